"""Mistakes in a questionnaire, gathered so that the author sees all of them at once."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from interviewer.base.errors import QuestionnaireError

MAX_PROBLEMS = 500


class Place(NamedTuple):
    """Both parts are empty for a questionnaire that came as a dict."""

    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def describe(place: Place, subject: str, message: str) -> str:
    return ": ".join(part for part in (str(place), subject, message) if part)


class Problems:
    def __init__(self) -> None:
        self._found: dict[str, Place] = {}

    def add(self, place: Place, subject: str, message: str) -> None:
        self._found[describe(place, subject, message)] = place
        if len(self._found) >= MAX_PROBLEMS:
            raise QuestionnaireError([*self._lines(), f"stopped after {MAX_PROBLEMS} problems"])

    def raise_any(self) -> None:
        if self._found:
            raise QuestionnaireError(self._lines())

    def _lines(self) -> list[str]:
        return sorted(self._found, key=self._found.__getitem__)


def quoted(text: object) -> str:
    """A piece of the author's file, short enough for a message."""
    words = " ".join(str(text).split())
    return repr(words if len(words) <= 60 else words[:57] + "...")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message that names the nearest known word, or nothing where none is near."""
    nearest = process.extractOne(
        word[:100], list(known), scorer=OSA.normalized_similarity, processor=str.lower, score_cutoff=0.6
    )
    return f"; did you mean {nearest[0]!r}?" if nearest else ""
