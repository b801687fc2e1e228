"""A reply in normal form, and patterns over it that are written once for all languages.

A pattern is a regular expression in which `<name>` stands for any phrase of that list or table in the language's file.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from interviewer.answers.base import Mention
from interviewer.answers.parsing.spelled import Edit, Speller
from interviewer.answers.words import words
from interviewer.base.text import fold

Match = re.Match[str]

LETTER = r"[^\W\d_]"
_NAME = re.compile(r"(?<!\?P)<([a-z_]+)>")
_LETTER = re.compile(LETTER)
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_LOOK_BACK = 48


def _key(phrase: str) -> str:
    return re.sub(r"(?<=\w)'(?=\w)", "", phrase.replace("-", " "))


def _edge(character: str) -> str:
    return r"\w" if character.isdigit() else LETTER if character.isalpha() else ""


def _alternatives(phrases: Iterable[str]) -> str:
    """Longest first, and each only as a whole word. Grouping by first character keeps a failed match cheap."""
    by_first: dict[str, list[str]] = defaultdict(list)
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        rest = re.sub(r"\\[ -]", "[ -]", re.escape(phrase[1:]))
        rest = re.sub(r"(?<=\w)'(?=\w)", "'?", rest)
        by_first[phrase[0]].append(rest + (r"(?!\w)" if phrase[-1].isdigit() else ""))
    by_edge: dict[str, list[str]] = defaultdict(list)
    for first, rests in by_first.items():
        by_edge[_edge(first)].append(f"{re.escape(first)}(?:{'|'.join(rests)})")
    groups = [(f"(?<!{edge})" if edge else "") + f"(?:{'|'.join(heads)})" for edge, heads in by_edge.items()]
    return f"(?:(?:{'|'.join(groups)})(?!(?<={LETTER}){LETTER}))" if groups else "(?!)"


class Grammar:
    """A language's vocabulary in normal form, and its compiled patterns."""

    def __init__(self, language: str) -> None:
        self.words = words(language)
        self.speller = Speller(self.words)
        self._phrases: dict[str, dict[str, str]] = {}
        self._meanings: dict[str, dict[str, str]] = {}
        self._patterns: dict[str, re.Pattern[str]] = {}

    def phrases(self, name: str) -> dict[str, str]:
        if name not in self._phrases:
            forms: dict[str, str] = {}
            for phrase, meaning in self.words.table(name).items():
                for form in {fold(phrase), fold(phrase.lower().translate(_WITHOUT_UMLAUTS))}:
                    forms[form] = meaning
                    if not (normal := Scan(form, self).text).isdigit():
                        forms[normal] = meaning
            self._phrases[name] = forms
        return self._phrases[name]

    def meaning(self, name: str, phrase: str) -> str | None:
        """What a matched phrase stands for: empty in a list, and None where it is not listed."""
        if name not in self._meanings:
            self._meanings[name] = {_key(form): meaning for form, meaning in self.phrases(name).items()}
        return self._meanings[name].get(_key(phrase))

    def pattern(self, template: str) -> re.Pattern[str]:
        if template not in self._patterns:
            self._patterns[template] = re.compile(
                _NAME.sub(lambda name: _alternatives(self.phrases(name[1])), template)
            )
        return self._patterns[template]


@lru_cache(maxsize=32)
def grammar(language: str) -> Grammar:
    return Grammar(language)


class Scan:
    """`text` is the reply folded, with single spaces and with number words as digits. Positions refer to `text`."""

    def __init__(self, reply: str, language: Grammar) -> None:
        self.reply = reply
        self.grammar = language
        self.words = language.words
        folded = fold(reply)
        self._edits: list[Edit] = list(language.speller.edits(folded))
        self._starts: list[int] = []
        pieces, at, growth = [], 0, 0
        for edit in self._edits:
            pieces += [folded[at : edit.start], edit.text]
            self._starts.append(edit.start + growth)
            at, growth = edit.end, growth + len(edit.text) - (edit.end - edit.start)
        self.text = "".join(pieces) + folded[at:]

    def _source(self, position: int) -> tuple[int, int, bool]:
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position, position + 1, False
        edit = self._edits[index]
        past = position - self._starts[index] - len(edit.text)
        return (edit.start, edit.end, edit.spelled) if past < 0 else (edit.end + past, edit.end + past + 1, False)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text` lies in the reply."""
        return self._source(start)[0], self._source(end - 1)[1]

    def typed(self, start: int, end: int) -> str:
        return self.reply[slice(*self.span(start, end))]

    def spelled(self, position: int) -> bool:
        """Whether the digit here was typed as a word."""
        return self._source(position)[2]

    def all(self, template: str) -> Iterator[Match]:
        return self.grammar.pattern(template).finditer(self.text)

    def has(self, template: str, start: int = 0, end: int | None = None) -> Match | None:
        return self.grammar.pattern(template).search(self.text, max(0, start), len(self.text) if end is None else end)

    def after(self, position: int, template: str) -> Match | None:
        return self.grammar.pattern(template).match(self.text, position)

    def before(self, position: int, template: str) -> Match | None:
        return self.has(rf"(?:{template})\Z", position - _LOOK_BACK, position)

    def between(self, start: int, end: int, template: str) -> Match | None:
        return self.grammar.pattern(template).fullmatch(self.text, start, end) if 0 <= end - start <= 80 else None

    def meaning(self, name: str, phrase: str) -> str:
        return self.grammar.meaning(name, phrase) or ""

    def listed(self, name: str, phrase: str) -> bool:
        return self.grammar.meaning(name, phrase) is not None

    def is_whole(self, start: int, end: int) -> bool:
        """Whether the reply is this stretch and courtesies."""
        padding = r"(?:\W|<filler>)*+"
        return bool(self.between(0, start, padding) and self.between(end, len(self.text), padding))

    def noun_follows(self, position: int) -> bool:
        """Whether the next word might be what a number counts: anything but a known function word."""
        return bool(self.after(position, rf"[ -]?{LETTER}")) and not self.after(position, " <function>")

    def place(self, mentions: Iterable[Mention], *, in_any_language: bool = False) -> list[Mention]:
        """Mentions with their spans moved to the reply. Words of an unknown language could change most values."""
        placed = []
        for mention in sorted(mentions, key=lambda mention: mention.start):
            understood = in_any_language or self.words.known
            foreign = not understood and mention.value is not None and self._has_other_words(mention)
            start, end = self.span(mention.start, mention.end)
            placed.append(replace(mention, start=start, end=end, doubtful=mention.doubtful or foreign))
        return placed

    def _has_other_words(self, mention: Mention) -> bool:
        return len(self.text) - (mention.end - mention.start) > 80 or bool(
            _LETTER.search(self.text, 0, mention.start) or _LETTER.search(self.text, mention.end)
        )


@lru_cache(maxsize=16)
def scan(reply: str, language: str) -> Scan:
    """Cached, because every question of a form is offered the same reply."""
    return Scan(reply, grammar(language))


class Taken:
    """The stretches of a text that something has claimed."""

    def __init__(self, length: int, spans: Iterable[tuple[int, int]] = ()) -> None:
        self._marks = bytearray(length)
        for start, end in spans:
            self.add(start, end)

    def add(self, start: int, end: int) -> None:
        self._marks[start:end] = b"\1" * (end - start)

    def touches(self, start: int, end: int) -> bool:
        return self._marks.find(1, start, end) >= 0
