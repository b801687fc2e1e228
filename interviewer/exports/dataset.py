"""What a format is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from interviewer.exports.anonymous import Mask
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire


@dataclass
class Dataset:
    """The interviews of one questionnaire, in all its versions. It is read once."""

    source: Iterable[Session]
    erased: Callable[[Sequence[str]], set[str]]
    """Those of the given interviews that have been erased by now."""
    template: Questionnaire | None = None
    """Gives the columns where there is no interview yet."""
    mask: Mask | None = None
    size: int = 0
    """How many have been exported so far."""
    warnings: list[str] = field(default_factory=list)

    def read(self) -> Iterator[tuple[str, Session]]:
        """One at a time, the oldest first. Each comes with its stored id, which is not to be written out."""
        for session in self.source:
            name = session.state.started.interview_id
            if self.mask:
                self.mask.apply(session)
            self.size += 1
            yield name, session

    def hidden(self, questionnaire: Questionnaire) -> frozenset[str]:
        """The names of the questions and computed values that are left out."""
        return self.mask.hidden(questionnaire) if self.mask else frozenset()


@dataclass(frozen=True)
class Part:
    """One file of an export."""

    name: str
    """What tells it from the first file, which has no name."""
    suffix: str
    write: Callable[[BinaryIO], None]
    is_ours: Callable[[bytes], bool] = lambda start: False
    """Whether a file that starts so is such a part of an earlier export."""
