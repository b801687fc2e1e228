"""What a format is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import BinaryIO

from interviewer.base.files import Recognise
from interviewer.exports.anonymous import Anonymiser
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.events import CONSENT_REFUSED
from interviewer.record.state import State
from interviewer.record.views import Attachment


@dataclass
class Dataset:
    """The interviews of one questionnaire, in all its versions. It is read once."""

    source: Iterable[Session]
    erased: Callable[[Sequence[str]], set[str]]
    """Those of the given interviews that have been erased by now."""
    content: Callable[[str, Attachment], bytes]
    """Reads a file of the interview with this id."""
    template: Questionnaire | None = None
    """Gives the columns where there is no interview yet."""
    anonymiser: Anonymiser | None = None
    size: int = 0
    """How many have been exported so far."""
    warnings: list[str] = field(default_factory=list)

    def read(self) -> Iterator[tuple[str, Session]]:
        """One at a time, the oldest first. Each comes with its stored id, which is not to be written out."""
        for session in self.source:
            name = session.state.started.interview_id
            if session.state.stopped_for == CONSENT_REFUSED:
                # Its flags are kept so that staff can act on them. Without consent they are no data.
                session.state = replace(session.state, flags={}, summary="")
            if self.anonymiser:
                self.anonymiser.apply(session)
            self.size += 1
            yield name, session

    def hidden(self, questionnaire: Questionnaire) -> frozenset[str]:
        """The names of the questions and computed values that are left out."""
        return self.anonymiser.hidden(questionnaire) if self.anonymiser else frozenset()

    @property
    def exact_times(self) -> bool:
        return self.anonymiser is None or self.anonymiser.exact_times

    def moment(self, at: datetime) -> date:
        """A time as it may be written out: exactly, or as its day in UTC."""
        return at if self.exact_times else at.astimezone(UTC).date()


def invitation(state: State) -> dict[str, str]:
    """The invitation's label and the other columns of its row in the list, by heading."""
    details = state.invitee_details
    heading = "label" if details.get("label", state.invitee) == state.invitee else "label (shown)"
    return ({heading: state.invitee} if state.invitee else {}) | details


@dataclass(frozen=True)
class Part:
    """One file of an export."""

    name: str
    """What tells it from the first file, which has no name."""
    suffix: str
    write: Callable[[BinaryIO], None]
    replaces: Recognise | None = None
    """Whether a file is such a part of an earlier export."""
