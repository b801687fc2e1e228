"""What a member of staff does with interviews. Each method checks their right, and a change is in the audit log."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from interviewer.base.errors import Forbidden, InterviewerError, StaleTurn, UnknownInterview
from interviewer.engine.turns import Engine
from interviewer.interview import interventions, narrative
from interviewer.interview.digest import Digest, digest_of
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record import events as e
from interviewer.record.views import Status
from interviewer.staff.accounts import Accounts
from interviewer.staff.actor import Actor, Right
from interviewer.staff.interview_names import name_of
from interviewer.storage import audit, cases, derived, queue, tombstones
from interviewer.storage.cases import Note
from interviewer.storage.queue import Filter
from interviewer.storage.store import Head

__all__ = ["Case", "Casework", "Filter", "Row", "State"]

State = Literal["new", "in_progress", "done"]

PRESSING = Filter(level="urgent", reviewed=False)
LONGEST_NOTE = 10_000

_MOVED = "This interview has changed since it was shown. Look at it again, and repeat this if it is still right."


@dataclass(frozen=True)
class Row:
    head: Head
    digest: Digest


@dataclass(frozen=True)
class Case:
    head: Head
    """Its `sequence` goes with a correction or a review, so that neither rests on an old view."""
    session: Session
    who: str
    """What names it. It is empty where only its id does."""


class Casework:
    def __init__(self, engine: Engine, actor: Actor, served: Mapping[str, Questionnaire] | None = None) -> None:
        self._engine, self._actor, self._served = engine, actor, served or {}
        self._store, self._archive = engine.store, engine.archive

    def questionnaires(self) -> list[str]:
        """The ids of those that have interviews, and then of the others that are served. Only the actor's own."""
        every = dict.fromkeys([*self._store.questionnaires(), *self._served])
        return [name for name in every if self._actor.may("read", name)]

    def questionnaire(self, name: str) -> Questionnaire:
        """The version that is served, or else the one that was last begun."""
        self._actor.demand("read", name)
        return self._served.get(name) or self._archive.questionnaire(self._store.versions(name)[-1])

    def count(self, wanted: Filter) -> int:
        return queue.page(self._store.database, self._narrowed(wanted), limit=0)[1]

    def erasures(self) -> int:
        """A number that grows whenever any interview is erased."""
        return tombstones.count(self._store.database)

    def movement(self, questionnaire: str) -> int:
        """A number that grows whenever an interview of the questionnaire is begun, changed or erased."""
        self._actor.demand("read", questionnaire)
        return derived.movement(self._store.database, questionnaire)

    def head(self, interview_id: str, right: Right = "read") -> Head:
        """It demands the right. One outside the actor's questionnaires is as unknown as one that never was."""
        head = self._store.head(interview_id)
        if not self._actor.may("read", head.questionnaire):
            raise UnknownInterview(f"There is no interview with the id {interview_id!r}.")
        self._actor.demand(right, head.questionnaire)
        return head

    def rows(self, wanted: Filter, search: str = "", limit: int = 25, offset: int = 0) -> tuple[list[Row], int]:
        """One page of the queue, and the count of all that match. It refreshes itself, so its caller logs it."""
        wanted = self._narrowed(wanted)
        among = self._matching(search, wanted.questionnaire).__contains__ if search.strip() else None
        heads, total = queue.page(self._store.database, wanted, limit, offset, among)
        return self._rows(heads), total

    def waiting_beside(self, shown: list[Row], limit: int) -> tuple[list[Row], int]:
        """The first few urgent, unreviewed ones that are not among these, and the count of all such."""
        listed = {row.head.id for row in shown}
        heads, count = queue.page(
            self._store.database, self._narrowed(PRESSING), limit, 0, lambda one: one not in listed
        )
        return self._rows(heads), count

    def note(self, action: str, subject: str = "", detail: str = "") -> None:
        """In the audit log."""
        audit.log(self._store.database, self._actor.name, action, subject, detail)

    def view(self, interview_id: str, *, logged: bool = False) -> Case:
        """`logged` is for drawing again what has been logged as viewed."""
        head = self.head(interview_id)
        if not logged:
            self.note("view", head.id)
        session = self._archive.session(head)
        return Case(head, session, self._who(digest_of(session)))

    def correct(
        self, interview_id: str, sequence: int, key: str, value: object, reason: str, status: Status = "answered"
    ) -> list[e.Corrected]:
        """`value` is as for a given answer. Gives the change, and then those that followed from it."""
        return self._change(
            interview_id,
            sequence,
            lambda session: interventions.correct(session, key, status, value, self._actor.name, reason),
        )

    def add_round(self, interview_id: str, sequence: int, repeat: str, reason: str) -> list[e.Corrected]:
        """An empty round at the end of the repeat with this key. `correct` fills it."""
        return self._change(
            interview_id, sequence, lambda session: interventions.add_round(session, repeat, self._actor.name, reason)
        )

    def remove_round(
        self, interview_id: str, sequence: int, repeat: str, number: int, reason: str
    ) -> list[e.Corrected]:
        """The later rounds move up."""
        return self._change(
            interview_id,
            sequence,
            lambda session: interventions.remove_round(session, repeat, number, self._actor.name, reason),
        )

    def review(self, interview_id: str, sequence: int, done: bool = True) -> None:
        sequence = self._unmoved(interview_id, sequence).sequence
        self._append(
            interview_id, sequence, [e.Reviewed(by=self._actor.name, done=done)], "review" if done else "unreview"
        )

    def set_state(self, interview_id: str, sequence: int, state: State) -> None:
        """Nobody can be done with an interview that has moved on since it was shown."""
        if state not in get_args(State):
            raise InterviewerError(f"A state is one of {', '.join(get_args(State))}.")
        head = self._unmoved(interview_id, sequence) if state == "done" else self.head(interview_id, "work")
        if not cases.set_state(self._store.database, head, state, self._actor.name):
            raise StaleTurn(_MOVED)

    def colleagues(self, questionnaire: str | None = None) -> list[str]:
        """Those who can be assigned its interviews, or those of any of the actor's questionnaires."""
        names = [name for name in self.questionnaires() if questionnaire in (None, name)]
        return Accounts(self._store.database).working_on(names)

    def assign(self, interview_id: str, assignee: str | None) -> None:
        head = self.head(interview_id, "work")
        if assignee is not None and assignee not in self.colleagues(head.questionnaire):
            raise InterviewerError(f"{assignee} has no account that can work on this interview.")
        cases.assign(self._store.database, head.id, assignee, self._actor.name)

    def notes(self, interview_id: str) -> list[Note]:
        return cases.notes(self._store.database, self.head(interview_id).id)

    def add_note(self, interview_id: str, text: str) -> None:
        head, text = self.head(interview_id, "work"), text.strip()
        if not 0 < len(text) <= LONGEST_NOTE:
            raise InterviewerError(f"A note has 1 to {LONGEST_NOTE:,} characters.")
        if not cases.add_note(self._store.database, head.id, text, self._actor.name):
            raise StaleTurn(_MOVED)

    def may_remove(self, note: Note) -> bool:
        """Its author may, and whoever could erase the whole interview."""
        return note.by == self._actor.name or self._actor.has("erase")

    def remove_note(self, interview_id: str, note_id: str) -> None:
        for note in cases.notes(self._store.database, self.head(interview_id, "work").id):
            if note.id == note_id:
                if not self.may_remove(note):
                    raise Forbidden("Only its author or an admin can remove a note.")
                cases.remove_note(self._store.database, note, self._actor.name)

    def erase(self, interview_id: str) -> None:
        self._engine.erase([self.head(interview_id, "erase").id], self._actor.name)

    def _narrowed(self, wanted: Filter) -> Filter:
        return replace(wanted, within=self._actor.questionnaires if self._actor.has("read") else frozenset())

    def _matching(self, search: str, questionnaire: str | None) -> set[str]:
        noted: dict[str, str] = {}
        for note in cases.notes(self._store.database):
            noted[note.interview_id] = f"{noted.get(note.interview_id, '')}\n{note.text}"
        return self._archive.matching(search, questionnaire, noted)

    def _rows(self, heads: list[Head]) -> list[Row]:
        briefs = self._archive.briefly(heads)
        return [Row(head, digest.model_copy(update={"who": self._who(digest)})) for head, digest in briefs]

    def _who(self, digest: Digest) -> str:
        if not digest.values:
            return digest.who
        return name_of(digest, self._archive.questionnaire(digest.version), self._served.get(digest.questionnaire))

    def _change(
        self, interview_id: str, sequence: int, make: Callable[[Session], list[e.Corrected]]
    ) -> list[e.Corrected]:
        head = self._unmoved(interview_id, sequence)
        session = self._archive.session(head)
        if session.state.pending:
            # The respondent's reply comes first, also where a crash has left it unread.
            self._engine.resume(interview_id)
            raise StaleTurn(_MOVED)
        changes = make(session)
        detail = f"{changes[0].key} {changes[0].round or ''}".strip()
        self._append(interview_id, head.sequence, session.new, "correct", detail)
        if narrative.is_due(session):
            self._engine.narrator.begin(head.id, again=True)
        return changes

    def _unmoved(self, interview_id: str, sequence: int) -> Head:
        """A narrative that has arrived since changes no answer."""
        head = self.head(interview_id, "work")
        since = self._store.events(interview_id, after=sequence) if 0 < sequence < head.sequence else []
        if head.sequence - sum(isinstance(event, e.Narrated) for event in since) != sequence:
            raise StaleTurn(_MOVED)
        return head

    def _append(self, interview_id: str, sequence: int, new: list[e.Event], action: str, detail: str = "") -> None:
        if not self._store.append(
            interview_id, sequence, new, audited=(self._actor.name, action, interview_id, detail)
        ):
            raise StaleTurn(_MOVED)
