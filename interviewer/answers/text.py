"""A short span of text, such as a name or a reference."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING

from pydantic import field_validator

from interviewer.answers.base import AnswerType, Context, Mention, Value
from interviewer.answers.words import words

if TYPE_CHECKING:
    import regex

_SECONDS = 0.25
"""For all matching on one reply, since an author's pattern can backtrack without end."""
_MOST_WORDS = 8
_MOST_REPEATS = 100_000
_OPENERS, _CLOSERS = "\"'“‘«([¿¡#", "\"'”’»)].,;:!?"


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    # The engine unrolls counted repeats as it compiles, and nested ones multiply.
    counts = [(bool(found[1]), int(found[2]) or 1) for found in re.finditer(r"([)}])?\{(\d{1,12})", pattern)]
    nested = math.prod(count for grouped, count in counts if grouped)
    if nested * max((count for grouped, count in counts if not grouped), default=1) > _MOST_REPEATS:
        raise ValueError("the pattern's repeat counts are too large")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"the pattern is not a valid regular expression: {error}") from None


def _stretches(reply: str, chunks: list[tuple[int, int]], first: int) -> Iterator[tuple[int, int, int]]:
    """Runs of whole words from `first`, longest first, each without and then with its outer punctuation."""
    start = chunks[first][0]
    lasts = range(min(first + _MOST_WORDS, len(chunks)) - 1, first - 1, -1)
    for last in ([len(chunks) - 1] if first == 0 else []) + list(lasts):
        end = chunks[last][1]
        stretch = reply[start:end]
        inner_start, inner_end = end - len(stretch.lstrip(_OPENERS)), start + len(stretch.rstrip(_CLOSERS))
        for span in dict.fromkeys([(inner_start, inner_end), (start, inner_end), (start, end)]):
            if span[0] < span[1]:
                yield *span, last


class Text(AnswerType):
    name = "text"
    kind = "text"

    pattern: str | None = None

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        if pattern is not None:
            _compiled(pattern)
        return pattern

    def find(self, reply: str, context: Context) -> list[Mention]:
        if self.pattern is None:
            return []
        deadline = monotonic() + _SECONDS
        chunks = [found.span() for found in re.finditer(r"\S+", reply)]
        mentions, first = [], 0
        while first < len(chunks) and monotonic() < deadline:
            for start, end, last in _stretches(reply, chunks, first):
                typed = reply[start:end]
                # A code is often typed in lower case.
                forms = [typed, typed.upper()] if any(map(str.isdigit, typed[:40])) or len(chunks) == 1 else [typed]
                if value := next((form for form in forms if self._matches(form, deadline)), None):
                    mentions.append(Mention(start, end, value, doubtful=value != typed))
                    first = last
                    break
            first += 1
        return mentions

    def check(self, value: Value, context: Context) -> str | None:
        if isinstance(value, str) and value.strip() and self._matches(value, monotonic() + _SECONDS):
            return None
        return words(context.language).say("bad_pattern" if self.pattern else "hint_text")

    def coerce(self, given: object, context: Context) -> Value:
        if isinstance(given, bool) or not isinstance(given, str | int):
            raise ValueError(f"expected some text, not {given!r}")
        value = str(given).strip()
        if self.check(value, context):
            raise ValueError(f"{value!r} does not match the pattern {self.pattern}" if value else "the text is empty")
        return value

    def hint(self, context: Context) -> str:
        return words(context.language).say("hint_pattern" if self.pattern else "hint_text")

    def _matches(self, text: str, deadline: float) -> bool:
        if self.pattern is None:
            return True
        left = deadline - monotonic()
        try:
            return left > 0 and _compiled(self.pattern).fullmatch(text, timeout=left) is not None
        except (TimeoutError, MemoryError):
            return False
