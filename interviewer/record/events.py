"""The events of an interview. They are stored for good: add kinds and optional fields, and change none."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from interviewer.record.views import Answer, Attachment, Flag, Method, Order, SummarySentence, Turn, TurnKind


def _now() -> datetime:
    return datetime.now(UTC)


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Focus(_Frozen):
    """What a turn is about, which decides how the reply to it is read."""

    kind: TurnKind
    key: str | None = None
    revisit: Literal["change", "add", "pick"] | None = None
    """The respondent came back to a settled question, or is picking one in the review."""
    probe: str | None = None
    fragment: str | None = None
    """The part of a value that has been given so far, such as a month without its day."""
    options: tuple[str, ...] = ()
    """Values of a long option list that are offered because they resemble the last reply."""
    keys: tuple[str, ...] = ()
    """The held values that a yes confirms, in the review or on a screen of their own. Or the round to be removed."""
    deciding: Literal["withdraw", "stop", "remove"] | None = None
    """What a yes does, where the turn asks "Shall I …?"."""
    signing: str | None = None
    """The typed name that a yes makes a signature."""


class Started(_Frozen):
    kind: Literal["started"] = "started"
    interview_id: str
    language: str
    today: date
    fixed_day: bool = False
    """The caller chose `today`, so it holds for every reply."""
    seed: str | None = None
    """What arms are drawn from. Null where nothing is left to chance, as for answers that were collected elsewhere."""
    model: str | None = None
    at: datetime = Field(default_factory=_now)


class Shuffled(_Frozen):
    kind: Literal["shuffled"] = "shuffled"
    sections: list[list[int]]
    """For each shuffled section, in the file's order: the places of its items in the file, as they are now to come."""
    order: Order


class Invited(_Frozen):
    kind: Literal["invited"] = "invited"
    label: str
    """How staff named the person on the invitation."""
    details: dict[str, str] = {}
    """The other columns of the person's row in the list of invitations."""


class Asked(_Frozen):
    kind: Literal["asked"] = "asked"
    turn: Turn
    focus: Focus


class Replied(_Frozen):
    kind: Literal["replied"] = "replied"
    turn: int
    text: str
    today: date
    at: datetime = Field(default_factory=_now)
    files: list[Attachment] = []
    private: bool = False
    """It is to a question that takes a file or a signature, so no model may read it."""


class Consented(_Frozen):
    kind: Literal["consented"] = "consented"
    wording: str


class Stored(_Frozen):
    """A question has this answer from now on. `turn` is the reply that it came from."""

    kind: Literal["stored"] = "stored"
    key: str
    answer: Answer
    turn: int | None = None
    skipped: bool = False
    """The script passed over the question."""
    model: str | None = None


class Reopened(_Frozen):
    """A question that was passed over is to be asked after all."""

    kind: Literal["reopened"] = "reopened"
    key: str


class Proposed(_Frozen):
    """A value was heard, and waits for the respondent's confirmation."""

    kind: Literal["proposed"] = "proposed"
    key: str
    value: Any
    quote: str
    method: Method
    confidence: float | None = None
    early: bool = False
    """It was said in reply to another question."""
    at_once: bool = False
    """It is confirmed in the next turn. Any other is held until the script needs it, or until the end."""
    turn: int | None = None
    read_by: str | None = None


class Withdrawn(_Frozen):
    """A proposal was turned down."""

    kind: Literal["withdrawn"] = "withdrawn"
    key: str


class Missed(_Frozen):
    """Words that gave no value. `cause` is "unclear" where they use up an attempt."""

    kind: Literal["missed"] = "missed"
    key: str | None
    text: str
    cause: Literal["unclear", "fault", "aside"]


class Pressed(_Frozen):
    """The respondent passed on a required question and was asked once more."""

    kind: Literal["pressed"] = "pressed"
    key: str


class Shown(_Frozen):
    """A note or a section's heading was shown."""

    kind: Literal["shown"] = "shown"
    key: str


class Sized(_Frozen):
    kind: Literal["sized"] = "sized"
    key: str
    rounds: int | None


class Calculated(_Frozen):
    kind: Literal["calculated"] = "calculated"
    key: str
    value: Any


class Flagged(_Frozen):
    kind: Literal["flagged"] = "flagged"
    flag: Flag
    lasting: bool = False
    """No later reply lowers it."""
    watched: bool | None = None
    """It was raised by the words of a reply, so no correction by staff lowers it either. Null before 0.3."""


class Lowered(_Frozen):
    kind: Literal["lowered"] = "lowered"
    id: str


class Ended(_Frozen):
    kind: Literal["ended"] = "ended"
    status: Literal["complete", "stopped"]
    reason: str
    at: datetime = Field(default_factory=_now)


class Resumed(_Frozen):
    """An interview that was stopped for want of a reply goes on."""

    kind: Literal["resumed"] = "resumed"
    at: datetime = Field(default_factory=_now)


class Summarised(_Frozen):
    kind: Literal["summarised"] = "summarised"
    text: str


class Narrated(_Frozen):
    """The model's narrative. It is empty where no sentence of it was supported by the record."""

    kind: Literal["narrated"] = "narrated"
    text: str
    model: str
    sentences: list[SummarySentence] = []
    left_out: int = 0
    shortened: bool = False
    """The answers were too long for the model, which was shown part of them."""


class Probed(_Frozen):
    """The follow-up that an open answer gets next. `model` is null where the plain one stands in for a failed draft."""

    kind: Literal["probed"] = "probed"
    key: str
    text: str
    model: str | None = None


class Helped(_Frozen):
    """The helper's reply to a side question. The next turn shows it."""

    kind: Literal["helped"] = "helped"
    question: str
    answer: str
    sources: list[str] = []
    known: bool = True
    paused: dict[str, Any] | None = None
    """The helper has asked something, and goes on from this."""


class Led(_Frozen):
    """What the model chose in an agent-led interview. Where it `stalled`, the script chose."""

    kind: Literal["led"] = "led"
    action: Literal["ask", "probe", "finish", "stalled"]
    key: str | None = None
    probe: str | None = None


class Corrected(_Frozen):
    """Staff changed an answer. This is the trail; the `Stored` before it made the change."""

    kind: Literal["corrected"] = "corrected"
    key: str
    before: Answer
    after: Answer
    by: str
    reason: str
    indirect: bool = False
    """It followed from the correction of another answer."""
    round: Literal["added", "removed"] | None = None
    """Staff added or removed a round. The change that is not `indirect` has that round's key, as `medicines[2]`."""
    at: datetime = Field(default_factory=_now)


class Reviewed(_Frozen):
    """Staff marked the interview as reviewed, or took that back. A later reply takes it back too."""

    kind: Literal["reviewed"] = "reviewed"
    by: str
    done: bool = True
    at: datetime = Field(default_factory=_now)


class Erased(_Frozen):
    """What is left of an event whose payload was erased."""

    kind: Literal["erased"] = "erased"


Event = Annotated[
    Started
    | Shuffled
    | Invited
    | Asked
    | Replied
    | Consented
    | Stored
    | Reopened
    | Proposed
    | Withdrawn
    | Missed
    | Pressed
    | Shown
    | Sized
    | Calculated
    | Flagged
    | Lowered
    | Ended
    | Resumed
    | Summarised
    | Narrated
    | Probed
    | Helped
    | Led
    | Corrected
    | Reviewed
    | Erased,
    Field(discriminator="kind"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)

CONSENT_REFUSED = "consent_refused"
WITHDRAWN = "withdrawn"
"""The respondent asked for their answers to be deleted. The engine then erases the interview."""
IDLE = "idle"
"""The end reason of an interview that was left alone for too long."""
LOADED = "loaded"
"""The end reason of answers that were collected elsewhere."""
