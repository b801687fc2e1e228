"""One interview in brief, for lists, charts and counting. It is made again from the record whenever that moves."""

from collections import Counter
from datetime import date, datetime, tzinfo
from typing import Any

from pydantic import BaseModel

from interviewer.base.text import fold
from interviewer.interview.plan import MORE
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Computed
from interviewer.record.events import CONSENT_REFUSED, LOADED
from interviewer.record.views import Flag, Progress, Status
from interviewer.storage.store import URGENCY, Head


class Digest(BaseModel):
    interview_id: str
    questionnaire: str
    version: str
    language: str
    status: str
    end_reason: str | None
    started_at: datetime
    ended_at: datetime | None
    who: str
    """The label on the invitation, or empty. For a list, `staff.naming` fills it from the answers."""
    progress: Progress | None
    reached: str | None
    """Where an unfinished interview stands or was left: a question's key, "(consent)" or "(review)"."""
    statuses: dict[str, Status]
    """By key, for every question."""
    values: dict[str, Any]
    """By key: the answered questions, and the computed values that are not empty."""
    unconfirmed: list[str] = []
    """The keys that have no answer, but a value that the respondent has not confirmed. It is not in `values`."""
    retries: dict[str, int]
    """By key: how many replies used up an attempt."""
    flags: list[Flag]
    stated_day: date | None = None
    """The day that its file gave a loaded row."""

    def day(self, zone: tzinfo | None = None) -> date | None:
        """When it was answered. For a loaded row `started_at` is only when it was loaded."""
        return self.stated_day if self.end_reason == LOADED else self.started_at.astimezone(zone).date()

    @property
    def lacks_consent(self) -> bool:
        return (self.status, self.end_reason) == ("stopped", CONSENT_REFUSED)

    @property
    def seconds(self) -> float | None:
        """How long it took, where it was held here to its end."""
        timed = self.status == "complete" and self.end_reason != LOADED
        return (self.ended_at - self.started_at).total_seconds() if timed and self.ended_at else None


def digest_of(session: Session) -> Digest:
    state, steps = session.state, session.plan.steps
    asked = [(step, state.answers.get(step.key)) for step in steps if step.has_result]
    values = {step.key: answer.value for step, answer in asked if answer and answer.status == "answered"}
    computed = {step.key: state.computed.get(step.key) for step in steps if isinstance(step.item, Computed)}
    focus = None if state.ended and state.ended.status == "complete" else state.reached
    return Digest(
        interview_id=state.started.interview_id,
        questionnaire=session.questionnaire.id,
        version=session.questionnaire.version,
        language=state.language,
        status=state.ended.status if state.ended else "open",
        end_reason=state.ended.reason if state.ended else None,
        started_at=state.started.at,
        ended_at=state.ended.at if state.ended else None,
        who=state.invitee or "",
        progress=state.asked.turn.progress if state.asked else None,
        reached=focus and (focus.key or f"({focus.kind})"),
        statuses={step.key: answer.status if answer else "not_reached" for step, answer in asked},
        values=values | {key: value for key, value in computed.items() if value is not None},
        unconfirmed=[key for key in state.proposals if key not in values and not key.endswith(MORE)],
        retries=dict(Counter(state.retried)),
        flags=state.raised(),
        stated_day=state.started.today if state.started.fixed_day else None,
    )


def stand_in(head: Head) -> Digest:
    """For listing a damaged interview. Its one flag says so, and is urgent where the interview had an urgent one."""
    urgent = head.urgency == URGENCY["urgent"]
    text = "Damaged, or written by a newer version of interviewer. Its answers and flags cannot be read."
    return Digest(
        interview_id=head.id,
        questionnaire=head.questionnaire,
        version=head.version,
        language="",
        status=head.status,
        end_reason=None,
        started_at=head.started_at,
        ended_at=None,
        who="",
        progress=None,
        reached=None,
        statuses={},
        values={},
        retries={},
        flags=[Flag(id="(damaged)", level="urgent" if urgent else "warning", text=text)],
    )


def searchable(session: Session) -> str:
    """All that a search looks in, folded: the id, the invitation, the replies, the answers as shown, the flags."""
    state, by_key = session.state, session.plan.by_key
    said = (line.text for line in state.transcript if line.role == "respondent")
    stored = [(by_key[key], answer.value) for key, answer in state.answers.items() if key in by_key and answer.value]
    values = (text for step, value in stored if value is not True for text in (str(value), session.show(step, value)))
    invited = (state.invitee or "", *state.invitee_details.values())
    parts = (state.started.interview_id, *invited, *said, *values, *(flag.text for flag in state.raised()))
    return fold("\n".join(dict.fromkeys(parts)))
