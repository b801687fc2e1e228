"""What a format is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire


@dataclass(frozen=True)
class Dataset:
    """The interviews of one questionnaire, in all its versions."""

    sessions: Callable[[], Iterator[Session]]
    """Reads them one at a time, the oldest first. Each call gives the same, even while interviews go on."""
    size: int
    template: Questionnaire | None = None
    """Gives the columns where there is no interview yet."""
