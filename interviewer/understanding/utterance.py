"""A reply as words, clauses and sentences."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import snowballstemmer

from interviewer.base.phrases import Phrases
from interviewer.base.text import fold

_WORD = re.compile(r"[^\W_]+(?:['\"][^\W_]+)*|&")
_SENTENCE_END = re.compile(r"[!?;\n。！？]+|(?<!\w)(\w*+)(?<!\.)\.++(?=\s|$)|(?<=[^\W\d]{2})\.(?=[A-Z][a-z])")
"""A word or a run of dots is tried only from its start, or a long one would take minutes."""
_CLAUSE_END = re.compile(r",(?!\d)|\s[-–—]\s|[()，]")
_stemming = threading.Lock()  # A Snowball stemmer keeps its word in itself.


class Token(NamedTuple):
    start: int
    end: int
    word: str
    """Folded, and without apostrophes."""


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Utterance:
    def __init__(self, text: str, words: Phrases) -> None:
        self.text = text
        self.words = words
        self.tokens = list(_tokenise(text, words))
        self.plain = plain(self.tokens)
        self.whole = Span(0, len(text))
        self._starts = [token.start for token in self.tokens]

    def within(self, span: Span) -> list[Token]:
        return self.tokens[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

    def before(self, span: Span) -> list[Token]:
        """The words of the same clause before the span."""
        return self.within(Span(self.clause(span).start, span.start))

    def after(self, span: Span) -> list[Token]:
        return self.within(Span(span.end, self.clause(span).end))

    def typed(self, span: Span | Token) -> str:
        return self.text[span.start : span.end]

    def has(self, pattern: str, span: Span | None = None) -> bool:
        return bool(self.words.pattern(pattern).search(plain(self.within(span)) if span else self.plain))

    def sentence(self, span: Span) -> Span:
        return _around(self._sentence_ends, span)

    def clause(self, span: Span) -> Span:
        return _around(self._clause_ends, span)

    def clauses(self) -> list[Span]:
        spans = map(Span, self._clause_ends, self._clause_ends[1:])
        return [span for span in spans if self.within(span)]

    def sentences(self) -> list[Span]:
        spans = map(Span, self._sentence_ends, self._sentence_ends[1:])
        return [span for span in spans if self.within(span)]

    def asks(self, span: Span) -> bool:
        """Whether this stretch is a question that is put back, and no request such as "could we say five?"."""
        tokens, table = self.within(span), self.words.words
        while tokens and (tokens[0].word in table["joiners"] or self.words.pattern("filler").fullmatch(tokens[0].word)):
            tokens = tokens[1:]
        if not tokens or self.words.pattern("request").match(plain(tokens)):
            return False
        return self.typed(self.sentence(span)).rstrip().endswith(("?", "？")) or self._opens_as_question(tokens)

    def only_asks(self) -> bool:
        """Whether every sentence is a question or a request."""
        return all(
            self.typed(span).rstrip().endswith(("?", "？")) or self._opens_as_question(self.within(span))
            for span in self.sentences()
        )

    def _opens_as_question(self, tokens: Sequence[Token]) -> bool:
        table = self.words.words
        first, second = tokens[0].word, tokens[1].word if len(tokens) > 1 else ""
        if first in table["auxiliaries"]:
            return second in table["subjects"] or (second.isdigit() and len(tokens) > 3 and first in table["being"])
        # "When I walk" and "what I want" begin answers.
        return first in table["asking"] and bool(second) and second not in table["subjects"]

    def content(self, span: Span | None = None, *, without: Iterable[Span] = ()) -> list[Token]:
        """The words that say something of their own, outside the given stretches."""
        return [token for token in self.outside(without, span) if not is_plain(token.word, self.words)]

    def outside(self, spans: Iterable[Span], within: Span | None = None) -> list[Token]:
        taken = {token.start for span in spans for token in self.within(span)}
        return [token for token in (self.within(within) if within else self.tokens) if token.start not in taken]

    def negated(self, tokens: Sequence[Token]) -> bool:
        """A "no" that opens the reply is an interjection, and negates nothing."""
        if tokens and tokens[0] == self.tokens[0] and self.opens_with_no:
            tokens = tokens[1:]
        rest = self.words.pattern("harmless").sub("", plain(tokens))
        return not self.words.words["negations"].isdisjoint(rest.split())

    @cached_property
    def opens_with_no(self) -> bool:
        if not self.tokens or self.tokens[0].word != fold(self.words.say("no")):
            return False
        if len(self.tokens) == 1 or self.text[self.tokens[0].end : self.tokens[1].start].strip():
            return True
        return self.tokens[1].word in self.words.words["after_no"]

    @cached_property
    def _sentence_ends(self) -> list[int]:
        titles = self.words.words["titles"] | self.words.words["shortened"]
        ends = [
            match.end()
            for match in _SENTENCE_END.finditer(self.text)
            if not (word := match[1]) or not (word.lower() in titles or (len(word) == 1 and word.isalpha()))
        ]
        return sorted({0, *ends, len(self.text)})

    @cached_property
    def _clause_ends(self) -> list[int]:
        joiners = (token.start for token in self.tokens if token.word in self.words.words["joiners"])
        return sorted({*self._sentence_ends, *joiners, *(match.end() for match in _CLAUSE_END.finditer(self.text))})


def plain(tokens: Iterable[Token]) -> str:
    return " ".join(token.word for token in tokens)


def is_plain(word: str, words: Phrases) -> bool:
    """Whether a word only carries a value, as "need" does in "I need two"."""
    table = words.words
    return word in table["function"] or word in table["negations"] or stem(word, words) in _carriers(words)


@lru_cache(maxsize=50_000)
def stem(word: str, words: Phrases) -> str:
    with _stemming:
        return str(_stemmer(words).stemWord(word[:40]))


def terms(tokens: Iterable[Token], words: Phrases) -> frozenset[str]:
    """What these words are about: their stems, and the concepts that they point to."""
    found: set[str] = set()
    for token in tokens:
        root = stem(token.word, words)
        found.update(_concepts(words).get(root, ()))
        if token.word not in words.words["function"] and token.word not in words.words["negations"]:
            found.add(root)
    return frozenset(found)


@cache
def _stemmer(words: Phrases) -> Any:
    return snowballstemmer.stemmer(words.table["stemmer"])


@cache
def _carriers(words: Phrases) -> frozenset[str]:
    return frozenset(stem(word, words) for word in words.words["carriers"])


@cache
def _concepts(words: Phrases) -> dict[str, list[str]]:
    concepts: dict[str, list[str]] = {}
    for name, members in words.table["concepts"].items():
        for member in members.split():
            concepts.setdefault(stem(member, words), []).append(f"#{name}")
    return concepts


def _tokenise(text: str, words: Phrases) -> Iterable[Token]:
    for match in _WORD.finditer(fold(text)):
        start, word = match.start(), match[0].replace('"', "'")
        head, mark, rest = word.partition("'")
        if mark and head in words.words["elisions"]:
            yield Token(start, start + len(head), head)
            start, word = start + len(head) + 1, rest
        yield Token(start, match.end(), word.replace("'", "").replace("ß", "ss"))


def _around(ends: list[int], span: Span) -> Span:
    first = ends[max(bisect_right(ends, span.start) - 1, 0)]
    return Span(first, ends[min(bisect_left(ends, max(span.end, span.start + 1)), len(ends) - 1)])
