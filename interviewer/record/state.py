"""The fold from events to an interview's state. It decides nothing: it only replays what was decided."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from interviewer.record import events as e
from interviewer.record.views import Answer, Flag, Line, Turn

_SCRIPTED = {"consent", "ask", "follow_up", "done"}


@dataclass
class State:
    started: e.Started
    today: date
    updated_at: datetime
    model: str | None
    shuffled: e.Shuffled | None = None
    invitee: str | None = None
    invitee_details: dict[str, str] = field(default_factory=dict)
    asked: e.Asked | None = None
    reached: e.Focus | None = None
    """The last turn that waited for a reply."""
    pending: e.Replied | None = None
    """A reply that is saved and has no next turn yet."""
    consent: str | None = None
    consented_at: datetime | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    heard: dict[str, None] = field(default_factory=dict)
    """The keys that the respondent or the caller settled, the latest last."""
    order: dict[str, None] = field(default_factory=dict)
    """The same keys, by when each was first settled."""
    latest: dict[str, None] = field(default_factory=dict)
    """The keys that are settled or held, the latest last."""
    skipped: set[str] = field(default_factory=set)
    proposals: dict[str, e.Proposed] = field(default_factory=dict)
    withdrawn: set[tuple[str, str, str]] = field(default_factory=set)
    """The key, the value's `repr` and the words of each proposal that was turned down."""
    attempts: Counter[str | None] = field(default_factory=Counter)
    retried: list[str] = field(default_factory=list)
    """The key of every attempt that was ever used up."""
    missed: dict[str | None, list[str]] = field(default_factory=dict)
    pressed: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)
    sizes: dict[str, int] = field(default_factory=dict)
    computed: dict[str, Any] = field(default_factory=dict)
    flags: dict[str, e.Flagged] = field(default_factory=dict)
    transcript: list[Line] = field(default_factory=list)
    private: set[int] = field(default_factory=set)
    """The turns whose replies no model may read."""
    foci: dict[int, e.Focus] = field(default_factory=dict)
    """What each turn was about, by its number."""
    ended: e.Ended | None = None
    summary: str | None = None
    narrated: e.Narrated | None = None
    probed: dict[str, e.Probed] = field(default_factory=dict)
    """The follow-ups that wait for a reply."""
    helped: list[e.Helped] = field(default_factory=list)
    untold: e.Helped | None = None
    """What the helper has to say in the next turn."""
    waiting: e.Helped | None = None
    """The helper's question, where the present turn is that."""
    led: list[e.Led] = field(default_factory=list)
    corrections: list[e.Corrected] = field(default_factory=list)
    reviewed: e.Reviewed | None = None

    @property
    def language(self) -> str:
        return self.started.language

    @property
    def stopped_for(self) -> str | None:
        """Why it was stopped. An author's ending may have any reason, also "withdrawn", but its status is complete."""
        return self.ended.reason if self.ended and self.ended.status == "stopped" else None

    @property
    def number(self) -> int:
        """The number of the turn that waits for a reply."""
        return self.asked.turn.number if self.asked else 0

    def raised(self) -> list[Flag]:
        """The flags that stand, the most urgent first."""
        order = ("urgent", "warning", "info")
        return sorted((event.flag for event in self.flags.values()), key=lambda flag: order.index(flag.level))

    def readable_replies(self, last: int = 0) -> list[str]:
        """Those that a model may read, among so many of the last lines, or among all."""
        lines = self.transcript[-last:]
        return [line.text for line in lines if line.role == "respondent" and line.turn not in self.private]

    def apply(self, event: e.Event) -> None:
        match event:
            case e.Asked(turn=turn):
                self.asked, self.pending = event, None
                self.foci[turn.number] = event.focus
                self.reached = self.reached if turn.done else event.focus
                self.waiting = self.untold if self.untold and self.untold.paused and turn.aside else None
                self.untold = None
                self.transcript += _lines(turn)
            case e.Replied():
                self.pending, self.today, self.updated_at = event, event.today, event.at
                self.reviewed = None
                self.transcript.append(Line(turn=event.turn, role="respondent", source="respondent", text=event.text))
                if event.private:
                    self.private.add(event.turn)
            case e.Consented():
                self.consent, self.consented_at = event.wording, self.updated_at
            case e.Stored():
                self._clear(event.key)
                self.answers[event.key] = event.answer
                self.model = event.model or self.model
                if event.skipped:
                    self.skipped.add(event.key)
                else:
                    self.heard[event.key] = self.order[event.key] = self.latest[event.key] = None
            case e.Reopened():
                self._clear(event.key)
            case e.Proposed():
                self.proposals[event.key] = event
                self.latest[event.key] = self.latest.pop(event.key, None)
            case e.Withdrawn():
                if proposal := self.proposals.pop(event.key, None):
                    self.withdrawn.add((event.key, repr(proposal.value), proposal.quote))
                if event.key not in self.heard:
                    self.latest.pop(event.key, None)
            case e.Missed():
                self.attempts[event.key] += event.cause == "unclear"
                if event.key and event.cause == "unclear":
                    self.retried.append(event.key)
                self.missed.setdefault(event.key, []).append(event.text)
            case e.Pressed():
                self.pressed.add(event.key)
            case e.Shown():
                self.shown.add(event.key)
            case e.Sized(rounds=None):
                self.sizes.pop(event.key, None)
            case e.Sized(rounds=int(rounds)):
                self.sizes[event.key] = rounds
            case e.Calculated():
                self.computed[event.key] = event.value
            case e.Flagged():
                self.flags[event.flag.id] = event
            case e.Lowered():
                self.flags.pop(event.id, None)
            case e.Ended():
                self.ended, self.updated_at = event, event.at
            case e.Resumed():
                self.ended = self.summary = self.reviewed = None
                self.updated_at = event.at
            case e.Summarised():
                self.summary = event.text
            case e.Narrated():
                self.narrated, self.model = event, event.model
            case e.Probed():
                self.probed[event.key] = event
            case e.Helped():
                self.helped.append(event)
                self.untold = event
            case e.Led():
                self.led.append(event)
            case e.Shuffled():
                self.shuffled = event
            case e.Invited():
                self.invitee, self.invitee_details = event.label, event.details
            case e.Corrected():
                self.corrections.append(event)
                self.narrated = None  # It told the old value, and is due again.
            case e.Reviewed():
                self.reviewed = event if event.done else None

    def _clear(self, key: str) -> None:
        self.answers.pop(key, None)
        self.heard.pop(key, None)
        self.latest.pop(key, None)
        self.proposals.pop(key, None)
        self.attempts.pop(key, None)
        self.probed.pop(key, None)
        self.skipped.discard(key)


def _lines(turn: Turn) -> list[Line]:
    if not turn.message:
        return []
    own = Line(
        turn=turn.number, role="interviewer", source="script" if turn.kind in _SCRIPTED else "system", text=turn.message
    )
    if not turn.aside:
        return [own]
    before, _, after = turn.message.partition(turn.aside)
    lines = [(own.source, before), ("model", turn.aside), (own.source, after)]
    return [own.model_copy(update={"source": source, "text": text.strip()}) for source, text in lines if text.strip()]


def fold(events: Iterable[e.Event]) -> State:
    rest = iter(events)
    started = next(rest)
    if not isinstance(started, e.Started):
        raise ValueError("A record begins with the event that started it.")
    state = State(started=started, today=started.today, updated_at=started.at, model=started.model)
    for event in rest:
        state.apply(event)
    return state
