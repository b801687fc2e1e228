"""Limits on size and rate. Each process keeps its own count."""

import math
import os
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields

from interviewer.base.errors import InterviewerError

_MINUTE = 60.0
_MOST_KEYS = 100_000


@dataclass(frozen=True)
class Limits:
    """Rates are requests a minute, which may all come at once. 0 means no limit."""

    max_bytes: int = 2 * 1024 * 1024
    """The longest reply fits, even where JSON spells each character in twelve bytes."""
    rate: int = 300_000
    respondent_rate: int = 6_000
    failure_rate: int = 600

    @classmethod
    def chosen(cls) -> "Limits":
        found = {}
        for field in fields(cls):
            name = f"INTERVIEWER_API_{field.name.upper()}"
            if given := os.environ.get(name, "").strip():
                if not (given.isascii() and given.isdigit() and len(given) < 16):
                    raise InterviewerError(f"{name} must be a whole number, or 0 for no limit, not {given!r}.")
                found[field.name] = int(given)
        return cls(**found)


class Buckets:
    """A token bucket for each key. Only the event loop uses it, so it needs no lock."""

    def __init__(self, a_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._size, self._clock = a_minute, clock
        self._levels: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._levels)

    def wait(self, key: Hashable) -> int:
        """The seconds until there is room for a request, or 0."""
        level = self._level(key, self._clock())
        return math.ceil((1 - level) * _MINUTE / self._size) if self._size and level < 1 else 0

    def take(self, key: Hashable) -> int:
        """As `wait`, and counts the request where there is room."""
        if (wait := self.wait(key)) or not self._size:
            return wait
        now = self._clock()
        self._levels[key] = self._level(key, now) - 1, now
        self._levels.move_to_end(key)
        # A bucket that has been left for a minute is full, which is the same as having none.
        while len(self._levels) > _MOST_KEYS or now - next(iter(self._levels.values()))[1] > _MINUTE:
            self._levels.popitem(last=False)
        return 0

    def _level(self, key: Hashable, now: float) -> float:
        level, then = self._levels.get(key, (self._size, now))
        return min(self._size, level + (now - then) * self._size / _MINUTE)
