"""Takes turns against the record. A turn is two commits: the reply, and then all that follows from it."""

import logging
import os
import threading
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, tzinfo
from functools import cached_property
from weakref import WeakValueDictionary

from interviewer.base import settings
from interviewer.base.errors import InterviewerError, LimitReached, StaleTurn, UnknownInterview
from interviewer.engine import idle
from interviewer.engine.assistants import AssistantCache
from interviewer.engine.leaving import would_end
from interviewer.engine.limits import Limits
from interviewer.engine.narrator import Narrator
from interviewer.engine.resending import repeated_turn
from interviewer.engine.sent_files import NO_FILES, SentFiles
from interviewer.engine.versions import Versions
from interviewer.interview import interventions, narrative, randomising, warming
from interviewer.interview.archive import Archive
from interviewer.interview.evaluating import Evaluate
from interviewer.interview.nodes import checked, replied
from interviewer.interview.result import result_of
from interviewer.interview.session import Session
from interviewer.interview.starting import begin
from interviewer.interview.summary import summarise
from interviewer.interview.threads import Thread, Threads
from interviewer.models.interface import Model
from interviewer.models.queue import one_turn
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record import events as e
from interviewer.record.state import fold
from interviewer.record.views import Result, Turn
from interviewer.storage import erasure
from interviewer.storage.store import Head, Store, is_valid_id

_log = logging.getLogger(__name__)


class Engine:
    """What `Interviewer` does, and the little more that the product's own fronts need. Safe across threads."""

    def __init__(
        self,
        database: str | os.PathLike[str],
        model: Model | None,
        confidence: float,
        evaluate: Evaluate | None = None,
        *,
        warming: bool = True,
        allow_web: bool = False,
    ) -> None:
        self.store = Store(database)
        self.archive = Archive(self.store)
        self._versions = Versions(self.archive)
        self.limits = Limits(self.store.database)
        self.model = model
        self.allow_web = settings.allow_web(allow_web)
        self.assistants = AssistantCache(model, allow_web=self.allow_web)
        self.threads = Threads(model, confidence, evaluate, self.assistants)
        self._warming = warming
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()
        self.narrator = Narrator(self.store, self._load, model)

    def close(self) -> None:
        self.narrator.close()
        self.store.close()

    def warm(self) -> None:
        """Have the model load, and read the examples that every prompt begins with. It returns at once."""
        if self.model:
            warming.warm(self.model)

    def register(self, questionnaire: Questionnaire) -> Questionnaire:
        """Check its helper, store its version, and give it with the id that its interviews have in this database."""
        self.assistants.build(questionnaire)
        return self._versions.register(questionnaire)

    def start(
        self,
        questionnaire: Questionnaire,
        *,
        today: date | str | None = None,
        language: str | None = None,
        answers: Mapping[str, object] | None = None,
        interview_id: str | None = None,
        invitee: str | None = None,
        invitee_details: Mapping[str, str] | None = None,
        link: str | None = None,
        seed: str | None = None,
    ) -> Turn:
        if interview_id is None:
            interview_id = uuid.uuid4().hex[:16]
        elif not is_valid_id(interview_id):
            raise InterviewerError("An interview's id is text of 1 to 128 printable characters.")
        elif link is not None:
            with suppress(UnknownInterview):
                self.store.head(interview_id)
                link = None  # It has begun, so nothing more is required of its link.
        questionnaire = self.register(questionnaire)
        name = self.model.name if self.model else None
        seed = randomising.new_seed(questionnaire) if seed is None else seed
        thread = Thread(
            begin(
                questionnaire,
                interview_id,
                today=today,
                language=language,
                answers=answers,
                model=name,
                seed=seed,
                link=link,
            ),
            0,
        )
        if invitee or invitee_details:
            thread.session.emit(e.Invited(label=invitee or "", details=dict(invitee_details or {})))
        self.threads.run(thread, None)
        if self.store.create(interview_id, questionnaire.id, questionnaire.version, thread.session.new):
            return self._committed(thread)
        if (other := self.store.head(interview_id).questionnaire) != questionnaire.id:
            raise InterviewerError(f"The id {interview_id!r} belongs to an interview with the questionnaire {other!r}.")
        return self.go_on(interview_id)

    def reply(
        self,
        interview_id: str,
        text: str,
        turn: int | None = None,
        zone: tzinfo | None = None,
        files: SentFiles = NO_FILES,
    ) -> Turn:
        """`zone` is the respondent's, where it is not this machine's."""
        text = checked(text)
        # Fixed before any wait, so that a reply sent twice never answers the next, unseen question.
        number = self._head(interview_id).turn if turn is None else turn
        with self._lock(interview_id):
            while True:
                thread = self._thread(interview_id, awaiting=number)
                state = thread.session.state
                if pending := state.pending:
                    after = self._finish(thread, again=True)
                    if after and state.stopped_for == e.WITHDRAWN:
                        return after
                    if turn is None and after and after.kind == "retry" and pending.text != text:
                        number = after.number
                elif state.stopped_for == e.IDLE and number in (state.number - 1, state.number):
                    number = state.number - 1 if turn is None else number
                    self._reopen(thread)
                elif number != state.number or state.ended:
                    self.threads.put_back(thread)
                    record = self.store.events(interview_id)
                    if (later := idle.asked_again(record, number)) == number:
                        return repeated_turn(thread.session, record, number, text, files.described(number))
                    number = later
                else:
                    self._admit(thread, text, files)
                    reply = replied(thread.session, text, zone).model_copy(update={"files": files.described(number)})
                    contents = {one.id: upload.content for one, upload in zip(reply.files, files.uploads, strict=True)}
                    saved = self._save(thread, reply, contents)
                    if saved and (after := self._finish(thread, again=False)):
                        return after

    def resume(self, interview_id: str) -> Turn:
        """The present turn, after reading any reply in hand. An interview that has ended stays so."""
        with self._lock(interview_id):
            while (thread := self._thread(interview_id)).session.state.pending:
                if after := self._finish(thread, again=True):
                    return after
            return self._committed(thread)

    def go_on(self, interview_id: str) -> Turn:
        """The present turn for a respondent who has come back."""
        self.reopen(interview_id)
        return self.resume(interview_id)

    def reopen(self, interview_id: str) -> None:
        """Open an interview again if it was stopped as idle. Any other is left as it is."""
        with self._lock(interview_id):
            while self._head(interview_id).status == "stopped":
                if (thread := self._load(interview_id)).session.state.stopped_for != e.IDLE:
                    return
                self._reopen(thread)

    def stop(self, interview_id: str, reason: str, *, sequence: int | None = None) -> None:
        """End an open interview, after reading any reply in hand. With `sequence`, only if it has not moved since."""
        with self._lock(interview_id):
            while not (thread := self._thread(interview_id)).session.state.ended:
                if sequence not in (None, thread.sequence):
                    return
                if thread.session.state.pending:
                    self._finish(thread, again=True)
                    continue
                interventions.stop(thread.session, reason)
                self.store.append(interview_id, thread.sequence, thread.session.new)

    def erase(self, interview_ids: Sequence[str], actor: str, detail: str = "") -> int:
        try:
            return erasure.erase(self.store.database, interview_ids, actor, detail)
        finally:
            self.forget_erased()

    def withdraw(self, interview_id: str) -> None:
        self.erase([interview_id], "respondent", "withdrawal")

    def is_erased(self, interview_id: str) -> bool:
        """So it is after a `done` turn that confirmed a withdrawal, and there is then no result."""
        return bool(self.store.erased([interview_id]))

    def forget_erased(self) -> None:
        """Drop the threads of erased interviews, whichever process erased them."""
        for interview_id in self.store.erased(self.threads.held()):
            self.threads.drop(interview_id)

    def result(self, interview_id: str, *, wait: bool = True) -> Result:
        """With `wait`, a narrative that this engine is writing is waited for."""
        if wait:
            self.narrator.wait(str(interview_id))
        return result_of(self.session(interview_id))

    def is_narrating(self, interview_id: str) -> bool:
        return self.narrator.is_writing(interview_id)

    def shows_narrative(self, interview_id: str) -> bool:
        return narrative.is_for_respondent(self.session(interview_id))

    def respondent_summary(self, interview_id: str) -> str | None:
        """The summary without what is for staff alone, or None where the author shows none or it is erased."""
        if self.is_erased(interview_id):
            return None
        session = self.session(interview_id)
        return summarise(session, for_staff=False) or None if session.questionnaire.summary.show else None

    def session(self, interview_id: str) -> Session:
        """The interview as the record has it now, for reading."""
        return self._load(interview_id).session

    def live(self, interview_id: str) -> Session:
        """The thread's own session, which spares folding the record. It is only for the one who takes the turns."""
        thread = self._thread(interview_id)
        self.threads.put_back(thread)
        return thread.session

    def _reopen(self, thread: Thread) -> None:
        """Where another attempt got there first, nothing is written."""
        interventions.resume(thread.session)
        self.store.append(thread.session.state.started.interview_id, thread.sequence, thread.session.new)

    def _admit(self, thread: Thread, text: str, files: SentFiles) -> None:
        interview_id, asked = thread.session.state.started.interview_id, thread.session.state.asked
        try:
            if files.uploads and not (asked and asked.turn.attach and asked.focus.key == files.key):
                raise StaleTurn("The files are for a question that is not being asked any more.")
            self.limits.admit_files(interview_id, sum(len(one.content) for one in files.uploads))
            self.limits.admit_reply(
                thread.session, text, lambda: would_end(self._load(interview_id), text, self._without_model)
            )
        except (LimitReached, StaleTurn):
            self.threads.put_back(thread)
            raise

    @cached_property
    def _without_model(self) -> Threads:
        return Threads(None, settings.DEFAULT_CONFIDENCE, None)

    def _lock(self, interview_id: str) -> threading.Lock:
        """It only saves the model a second reading. The record's conditions are what keep a turn single."""
        with self._guard:
            return self._locks.setdefault(str(interview_id), threading.Lock())

    def _thread(self, interview_id: str, *, awaiting: int | None = None) -> Thread:
        """Level with the record. One at the turn `awaiting` is given unchecked, for a caller whose write checks it."""
        held = self.threads.take(interview_id) if is_valid_id(interview_id) else None
        if held is None:
            return self._load(interview_id)
        state = held.session.state
        if state.number == awaiting or (sequence := self._head(interview_id).sequence) == held.sequence:
            return held
        missed = self.store.events(interview_id, after=held.sequence) if sequence > held.sequence else []
        # A refused consent ends the interview, and blanks the events before it.
        if not missed or any(isinstance(event, e.Ended) for event in missed):
            return self._load(interview_id)
        for event in missed:
            state.apply(event)
        return Thread(Session(held.session.questionnaire, state), held.sequence + len(missed))

    def _head(self, interview_id: str) -> Head:
        try:
            return self.store.head(interview_id)
        except UnknownInterview:
            self.forget_erased()
            raise

    def _load(self, interview_id: str) -> Thread:
        questionnaire = self._versions.get(self._head(interview_id).version)
        events = self.store.events(interview_id)
        return Thread(Session(questionnaire, fold(events)), len(events))

    def _save(self, thread: Thread, event: e.Event, files: Mapping[str, bytes] | None = None) -> bool:
        if not self.store.append(thread.session.state.started.interview_id, thread.sequence, [event], files=files):
            return False
        thread.session.state.apply(event)
        thread.sequence += 1
        return True

    def _finish(self, thread: Thread, *, again: bool) -> Turn | None:
        """Read the pending reply. None where another attempt got there first."""
        state = thread.session.state
        assert state.pending is not None
        interview_id, pending = state.started.interview_id, state.pending
        try:
            with one_turn(), self.narrator.giving_way():
                self.threads.run(thread, {"text": pending.text})
        except Exception as error:
            if not again:
                raise
            # A reply that cannot be read a second time must not block the interview for good.
            _log.error("A reply could not be read (%s). Its words are kept.", type(error).__name__)
            thread = self._load(interview_id)
            if thread.session.state.pending != pending:
                return None
            self.threads.run(thread, {"text": pending.text, "unreadable": True})
        if thread.session.state.stopped_for == e.WITHDRAWN:
            # The erasure is this turn's second commit, so no ending is stored for a webhook to tell of.
            self.withdraw(interview_id)
        elif not self.store.append(interview_id, thread.sequence, thread.session.new):
            return None
        return self._committed(thread)

    def _committed(self, thread: Thread) -> Turn:
        session = thread.session
        thread.sequence += len(session.new)
        session.new.clear()
        assert session.state.asked is not None
        turn = session.state.asked.turn
        self._prepare(session, turn)
        self.threads.put_back(thread)
        return turn.model_copy(update={"alerts": list(turn.alerts), "options": list(turn.options)})

    def _prepare(self, session: Session, turn: Turn) -> None:
        """Give the model what it can do while the person reads and types."""
        if self.model is None or not self._warming:
            return
        if narrative.is_due(session):
            self.narrator.begin(turn.interview_id)
        else:
            warming.warm_for(self.model, session, turn)
