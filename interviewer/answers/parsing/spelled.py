"""Rewrite number words as digits, so that one grammar serves "the twenty-first" and "the 21st"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from interviewer.answers.words import Words
from interviewer.base.text import fold

ORDINAL = "º"
"""Follows the digits of every ordinal. `fold` never yields it, so it cannot come from the reply."""

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_NEXT_WORD = re.compile(r"(?:\s{1,8}|\s?-\s?)([^\W\d_]+)")
_NUMERAL = re.compile(r"(\d+)([^\d\s]*)")
_LONGEST_NUMBER = 30


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    spelled: bool = False


@lru_cache(maxsize=32768)
def _numeral(phrase: str, language: str) -> str | None:
    if len(phrase) > 250 or not (found := _NUMERAL.fullmatch(alpha2digit(phrase, language, 0))):
        return None
    return found[1] + (ORDINAL if found[2] else "")


class Speller:
    def __init__(self, words: Words) -> None:
        def folded(*names: str) -> set[str]:
            return {fold(phrase) for name in names for phrase in words.table(name)}

        self._language = words.code
        self._respell = words.table("respell")
        self._respell_pattern = re.compile("|".join(self._respell) or "(?!)")
        self._articles = folded("a")
        self._never_first = folded("not_numerals")
        self._scales = folded("scales")
        self._joiners = folded("and")
        self._points = folded("point")
        self._months = folded("short_months")
        self._joins_tens: bool = words.rules["and_joins_tens"]
        multipliers = "|".join(map(re.escape, folded("fractions", "loose_counts", "vague")))
        between = "|".join(map(re.escape, folded("a", "of")))
        self._multiplier = re.compile(rf"(?:[\d½¼¾]|\b(?:{multipliers}))(?:\s+(?:{between})){{0,2}}[\s-]*$")
        self._token = re.compile(
            rf"(?P<ending>(?<=\d)(?:{words.rules['ordinal_ending']})(?!\w))|(?P<word>{_WORD.pattern})"
            r"|(?P<gap>\s{2,}|[^\S \n])"
        )

    def edits(self, text: str) -> Iterator[Edit]:
        """The changes that normalise folded text, in order."""
        at, decimals = 0, False
        while token := self._token.search(text, at):
            start, at = token.span()
            if token["ending"]:
                yield Edit(start, at, ORDINAL)
            elif token["gap"]:
                yield Edit(start, at, "\n" if "\n" in token[0] else " ")
            elif number := self._number(text, start, at, decimals):
                at = number.end
                yield number
            else:
                decimals = token[0] in self._points
                if not token[0].isascii() and _ACCENTS.search(token[0]):
                    yield Edit(start, at, _ACCENTS.sub("", token[0]))

    def _read(self, phrase: str) -> str | None:
        return _numeral(self._respell_pattern.sub(lambda part: self._respell[part[0]], phrase), self._language)

    def _number(self, text: str, start: int, end: int, decimals: bool) -> Edit | None:
        first = phrase = _ACCENTS.sub("", text[start:end])
        if len(first) < 2 or first in self._never_first or not (digits := self._read(first)):
            return None
        if self._is_another_word(first, text, start, end):
            return None
        at, first_end = end, end
        for _ in range(_LONGEST_NUMBER):
            if digits == "0" or digits.endswith(ORDINAL) or not (following := _NEXT_WORD.match(text, at)):
                break
            word, at = following[1], following.end()
            if word in self._joiners and at - following.start() == at - end:
                if not self._joins_tens and not digits.endswith("00"):
                    break
                phrase += f" {word}"
                continue
            if len(word) < 2 or (decimals and word in self._scales) or not self._read(word):
                break
            if not (longer := self._read(f"{phrase} {word}")):
                break
            phrase, digits, end = f"{phrase} {word}", longer, at
        return None if first in self._articles and end == first_end else Edit(start, end, digits, spelled=True)

    def _is_another_word(self, word: str, text: str, start: int, end: int) -> bool:
        """The "million" of "1.5 million" is left to the grammar, and the French "sept" of "3 sept" is a month."""
        lead = text[max(0, start - 30) : start]
        if word in self._scales:
            return bool(self._multiplier.search(lead) or self._ends_in_number(lead))
        if word in self._months:
            dated = re.search(r"\d\w{0,2}[ /.-]?$", lead) or re.match(r"[ /.-]{1,2}\d", text[end : end + 3])
            return bool(dated or self._ends_in_number(lead))
        return False

    def _ends_in_number(self, lead: str) -> bool:
        last = re.search(r"([^\W\d_]{2,}) $", lead)
        return bool(last and last[1] not in self._articles and self._read(last[1]))
