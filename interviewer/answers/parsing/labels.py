"""Find the labels of a list of options in a reply, in time that hardly depends on the list's length."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interviewer.answers.parsing.counts import is_pronoun
from interviewer.answers.parsing.scan import Grammar, Scan
from interviewer.base.text import fold

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0900-\u0963\u0970-\u0e7f"
_TOKEN = re.compile(
    rf"\d+(?:[.,]\d+)*º?\+?|[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+(?:'t\b)?[+#]*|[<>≤≥\U0001f300-\U0001faff]"
)
_MOST_TYPOS = 30


class Token(NamedTuple):
    start: int
    end: int
    word: str
    typo: bool = False


@dataclass(frozen=True)
class Hit:
    start: int
    end: int
    option: int
    doubtful: bool = False
    partial: bool = False
    """Only some of the label's words were said."""


def comparable(text: str) -> str:
    """For a whole reply against a whole label. Signs stay, since "A+" is not "A-"."""
    return " ".join(fold(unicodedata.normalize("NFC", text)).split()).strip(" .!¡\"'")


def _join(key: str, word: str) -> str:
    """Without spaces, so that "wi-fi", "wi fi" and "wifi" agree, but "1-2" and "12" do not."""
    word = word.replace("'", "")
    return f"{key} {word}" if key[-1:].isdigit() and word[0].isdigit() else key + word


class Labels:
    """`names` has the label and the synonyms of each option."""

    def __init__(self, names: Sequence[Sequence[str]], grammar: Grammar) -> None:
        self._grammar = grammar
        self._phrases: dict[str, list[int]] = defaultdict(list)
        self._prefixes: set[str] = set()
        self._holders: dict[str, set[int]] = defaultdict(set)
        self._wordings: list[set[str]] = []
        self._names = names
        for option, own in enumerate(names):
            for index, name in enumerate(own):
                words = _TOKEN.findall(Scan(name, grammar).text)
                self._add(option, words)
                if index == 0:
                    self._wordings.append(set(words))
                    # A label may be said without its remark in brackets.
                    if "(" in name[1:]:
                        self._add(option, _TOKEN.findall(Scan(name[: name.index("(", 1)], grammar).text))
        self._forms = {form: word for word in self._holders for form in self._inflections(word)}
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in self._holders:
            self._by_initial[word[0]].append(word)

    def _add(self, option: int, words: list[str]) -> None:
        key = ""
        for word in words:
            key = _join(key, word)
            self._prefixes.add(key)
            self._holders[word].add(option)
        if key and option not in self._phrases[key]:
            self._phrases[key].append(option)

    def _inflections(self, word: str) -> Iterator[str]:
        for pair in self._grammar.words.rules["endings"] if word.isalpha() else ():
            for old, new in (pair, pair[::-1]):
                if word.endswith(old) and len(word) - len(old) + min(len(old), len(new)) >= 3:
                    yield word[: len(word) - len(old)] + new

    def _tokens(self, text: Scan, typos: bool) -> list[Token]:
        tokens, tries = [], _MOST_TYPOS if typos else 0
        for found in _TOKEN.finditer(text.text):
            word, typo = found[0], False
            if word not in self._holders and word not in self._prefixes and not text.listed("function", word):
                if word in self._forms:
                    word = self._forms[word]
                elif tries and len(word) >= 4 and word.isalpha():
                    tries -= 1
                    near = self._nearest(word)
                    word, typo = near or word, bool(near)
            tokens.append(Token(*found.span(), word, typo))
        return tokens

    def _nearest(self, word: str) -> str | None:
        """With the same first letter, so that "unsatisfied" is never a slip for "satisfied"."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        slips = 2 if len(word) >= 8 else 1
        found = process.extractOne(word, self._by_initial.get(word[0], []), scorer=OSA.distance, score_cutoff=slips)
        return found[0] if found and len(found[0]) >= 5 else None

    def find(self, text: Scan, asked: bool) -> list[Hit]:
        """In order, the longest match at each place. Negation is not looked at."""
        tokens = self._tokens(text, typos=asked)
        present = {token.word for token in tokens}
        hits: list[Hit] = []
        loose: list[Token] = []
        first = 0
        while first < len(tokens):
            last, options = self._longest(tokens, first, text)
            start, end = tokens[first].start, tokens[last].end
            doubt = self._doubt(text, tokens[first : last + 1], options[0], asked) if options else None
            if doubt is None:
                loose.append(tokens[first])
                first += 1
                continue
            doubt = doubt or len(options) > 1 or self._has_rival(text, tokens[first : last + 1], options[0], present)
            hits += [Hit(start, end, option, doubt) for option in options[:8]]
            first = last + 1
        return sorted(hits + self._partial(text, loose, asked), key=lambda hit: hit.start)

    def _longest(self, tokens: list[Token], first: int, text: Scan) -> tuple[int, list[int]]:
        key, best = "", (first, list[int]())
        for last in range(first, min(first + 60, len(tokens))):
            key = _join(key, tokens[last].word)
            if key in self._phrases:
                words = [token.word for token in tokens[first : last + 1]]
                # "not able" is not "notable".
                if len(words) == 1 or not any(
                    word not in self._holders and text.listed("function", word) for word in words
                ):
                    best = last, self._phrases[key]
            if key not in self._prefixes and (last > first or key[0] not in self._by_initial):
                break
        return best

    def _doubt(self, text: Scan, tokens: list[Token], option: int, asked: bool) -> bool | None:
        """None where the words are more likely to be ordinary ones than the label."""
        start, end, word = tokens[0].start, tokens[-1].end, tokens[0].word
        typo = any(token.typo for token in tokens)
        if not any(letter.isalpha() for token in tokens for letter in token.word.rstrip("º")):
            if (
                not asked
                or is_pronoun(text, start, end)
                or text.before(start, r"\d[:/.]")
                or text.after(end, r"[:/]\d")
            ):
                return None
            return bool(
                text.before(start, r"-|\d ?(?:<to>|<or>) ?") or text.after(end, r" ?(?:-|<to>|<or>) ?\d| <units>")
            )
        common = text.listed("common_labels", text.text[start:end])
        little = len(tokens) == 1 and word.isascii() and (len(word) == 1 or text.listed("function", word))
        if not common and not little:
            return typo
        if not asked:
            return None
        if text.listed("nouns", word):
            return None if text.listed("verbs", word) and text.before(start, "<before_verb> ") else False
        if text.is_whole(start, end) or (common and text.between(0, start, r"\W*") and text.after(end, "[,.;!]")):
            return False
        if common and not text.listed("interjection", word):
            return None if text.after(start, "<not_none>") else True
        return (
            True
            if start > 0 and len(word) < 3 and word != "i" and text.typed(start, end) in self._names[option]
            else None
        )

    def _has_rival(self, text: Scan, tokens: list[Token], option: int, present: set[str]) -> bool:
        """Whether a longer label may be meant: "extremely satisfied", where "Very satisfied" is on offer."""
        words = {token.word for token in tokens}
        rarest = min((self._holders.get(word, set()) for word in words), key=len)
        if len(rarest) > 200:
            return False
        longer = [
            self._wordings[other] - words for other in rarest if other != option and words < self._wordings[other]
        ]
        if not longer:
            return False
        start, end = tokens[0].start, tokens[-1].end
        if text.before(start, "<intensifiers> ") or text.after(end, ",? <intensifiers>"):
            return True
        near = set(_TOKEN.findall(text.text, max(0, start - 20), end + 20)) & present
        return any(rest <= near and not all(text.listed("function", word) for word in rest) for rest in longer)

    def _partial(self, text: Scan, tokens: list[Token], asked: bool) -> list[Hit]:
        """Words that only one label has, alone or together with their neighbours."""
        hits: list[Hit] = []
        holders: set[int] = set()
        start = end = 0
        for token in tokens:
            word = token.word
            if len(word) < (3 if asked else 4) or not word.isalpha() or word not in self._holders:
                continue
            if any(text.listed(name, word) for name in ("function", "common_labels", "intensifiers", "negators")):
                continue
            shared = holders & self._holders[word] if token.start - end <= 12 else set()
            if shared and hits and hits[-1].start == start:
                hits.pop()
            holders, start, end = shared or self._holders[word], start if shared else token.start, token.end
            if len(holders) == 1:
                hits.append(Hit(start, end, next(iter(holders)), doubtful=True, partial=True))
        return hits
