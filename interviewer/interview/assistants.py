"""What the graph needs of an agent. An agent is handed text and gives back text, so it cannot store an answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, Protocol

from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.events import Helped


@dataclass(frozen=True)
class Asker:
    """What a helper is told of the person."""

    language: str
    today: date
    bound: Mapping[str, Any]
    """Values that were given beforehand or set by staff, and the interview's id. The respondent can set none."""
    earlier: Sequence[Helped]


class Helper(Protocol):
    """A fault gives a `Helped` that is not `known`, and is not raised."""

    def answer(self, question: str, asker: Asker) -> Helped: ...

    def resume(self, waiting: Helped, reply: str, asker: Asker) -> Helped | None:
        """None where the person has given the matter up."""


@dataclass(frozen=True)
class Brief:
    """What a leader chooses from."""

    title: str
    language: str
    open_questions: Mapping[str, str]
    """The wording by key, in the script's order."""
    last: tuple[str, str] | None
    """The latest question, and its answer."""
    may_probe: bool
    probes: Sequence[str]
    """The follow-ups that the latest question has had."""


@dataclass(frozen=True)
class Lead:
    action: Literal["ask", "probe", "finish"]
    text: str = ""
    """The key of the question to ask, or the wording of the probe."""


class Leader(Protocol):
    def lead(self, brief: Brief) -> Lead | None:
        """None where the model stalls."""


@dataclass(frozen=True)
class Assistants:
    helper: Helper | None = None
    leader: Leader | None = None


Staffing = Callable[[Questionnaire], Assistants]


def nobody(questionnaire: Questionnaire) -> Assistants:
    return Assistants()
