"""One browser's hold on one interview. It knows nothing of Streamlit, whose runs may overlap or be cut short."""

import logging
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, Literal

from interviewer.answers.attached import PDF, Upload
from interviewer.base.errors import (
    ExpiredLink,
    InterviewerError,
    LimitReached,
    StaleTurn,
    UnknownInterview,
    UnusableFile,
)
from interviewer.engine.attachments import Slot
from interviewer.engine.turns import Engine
from interviewer.interview import screens
from interviewer.interview.nodes import LONGEST_REPLY
from interviewer.interview.session import Session
from interviewer.record.events import IDLE, Focus
from interviewer.record.views import Progress, Turn
from interviewer.server import upkeep
from interviewer.server.logs import kind, place
from interviewer.understanding import progress

Closed = Literal["deleted", "expired", "gone", "left"]
LATEST_MESSAGES = 12

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Message:
    role: Literal["interviewer", "respondent", "assistant"]
    text: str


@dataclass(frozen=True)
class Reply:
    turn: int
    """The turn that was on the screen when this was typed or clicked."""
    text: str
    typed: bool = False
    stops: bool = False
    """It ends the interview, and its text is not read."""
    zone: tzinfo | None = None
    files: tuple[Upload, ...] = ()


@dataclass(frozen=True, eq=False)
class Staged:
    """A file that has been checked, and is stored once the respondent sends it."""

    upload: Upload
    preview: str


@dataclass(frozen=True)
class Scene:
    """All that is drawn for one turn. It is replaced whole, so a run never sees half of a change."""

    turn: Turn
    earlier: list[Message]
    sequence: int
    """How far the record had got."""
    review: screens.Screen | None = None
    revisiting: bool = False
    stored: Any = None
    """The value that is being revisited."""
    stopped_for: str | None = None


_NOTHING = Scene(
    Turn(interview_id="", number=0, kind="done", message="", progress=Progress(answered=0, total=0), done=True), [], 0
)


class Visit:
    """Raises UnknownInterview for a token that leads nowhere, or no longer does."""

    def __init__(
        self, engine: Engine, token: str, retention: upkeep.Retention | None = None, *, kiosk: bool = False
    ) -> None:
        self.engine, self.token, self.kiosk = engine, token, kiosk
        self._retention = retention or upkeep.Retention()
        self.interview_id = upkeep.admit(engine.store, token, self._retention)
        session = engine.session(self.interview_id)
        self.questionnaire, self.language, self.words = session.questionnaire, session.state.language, session.words
        self.scene = self._from_record()
        self.began_ended = self.scene.turn.done
        self.sending: Reply | None = None
        self.problem: Literal["stale", "moved", "too_long", "not_sent", "not_deleted", "limit"] | None = None
        self.draft = ""
        """Typed words that were refused, to be put back in the box."""
        self.ticks: tuple[str | None, list[str]] = None, []
        """A question and what was ticked for it, to be put back after "Help" or a side question."""
        self.reading: tuple[int, int] | None = None
        """How far the reading of a story has got."""
        self.stopping = self.withdrawing = False
        self.ticket = secrets.token_urlsafe(24)
        """The key to `visit_routes.py`."""
        self.zone: tzinfo | None = None
        """The browser's, for the times in the respondent's copy."""
        self.refusal = ""
        """Why the files were not taken."""
        self._staged: tuple[str | None, list[Staged]] = None, []
        self.shown = LATEST_MESSAGES
        self.closed: Closed | None = None
        self.heard = time.monotonic()
        """When its page was last known to be open."""
        self._delivering = threading.Lock()

    def admit(self) -> None:
        """Check the link again. Where it is dead, all that was said is dropped and UnknownInterview is raised."""
        try:
            if self.closed:
                raise UnknownInterview("This visit is over.")
            upkeep.admit(self.engine.store, self.token, self._retention)
        except UnknownInterview as error:
            self.close("expired" if isinstance(error, ExpiredLink) else "gone")
            raise

    def close(self, reason: Closed) -> None:
        self.closed = self.closed or reason
        self.scene, self.sending, self.draft, self._staged = _NOTHING, None, "", (None, [])

    def catch_up(self) -> None:
        """Take in what staff, time or another window did."""
        self.admit()
        if self.sending is None and self.is_behind():
            with self._delivering:
                before, self.scene = self.scene, self._from_record()
            after = self.scene
            if not after.turn.done and (before.turn, before.review) != (after.turn, after.review):
                self.problem, self.stopping = "moved", False

    def is_behind(self) -> bool:
        self.heard = time.monotonic()
        try:
            self.admit()
            return self.sending is None and self.engine.store.head(self.interview_id).sequence != self.scene.sequence
        except UnknownInterview:
            return True
        except InterviewerError as error:
            log_fault(error)
            return False

    def withdraw(self) -> None:
        self.withdrawing = False
        try:
            self.admit()
            self.engine.withdraw(self.interview_id)
        except UnknownInterview:
            return
        except Exception as error:
            log_fault(error)
            self.problem = "not_deleted"
            return
        # A look at the link during the erasure has given another reason.
        self.closed = None
        self.close("deleted")

    def abandon(self) -> None:
        """For a kiosk, where nobody can come back."""
        self.engine.stop(self.interview_id, IDLE)
        self.close("left")

    @property
    def staged(self) -> list[Staged]:
        """For the question on the screen. They outlast "Help", as ticks do."""
        if self._staged[0] != self.scene.turn.question_id:
            self._staged = self.scene.turn.question_id, []
        return self._staged[1]

    def slot(self, turn: int) -> Slot:
        self.admit()
        if turn != self.scene.turn.number:
            raise StaleTurn("The file comes from an old screen.")
        return Slot.of(self.engine, self.interview_id, turn)

    def stage(self, slot: Slot, name: str, content: bytes) -> None:
        from interviewer.answers import photos

        upload = slot.take(name, content)
        preview = "" if upload.media_type == PDF else photos.preview(upload.content)
        with self._delivering:
            if slot.turn != self.scene.turn.number:
                raise StaleTurn("The interview moved on while the file was being sent.")
            # Where one file is wanted, a second takes its place. The same file twice is a double tap.
            others = [one for one in self.staged if slot.kind.most_files > 1 and one.upload.content != upload.content]
            slot.kind.admit_count(len(others) + 1, slot.language)
            self.staged[:], self.refusal = [*others, Staged(upload, preview)], ""

    def unstage(self, staged: Staged) -> None:
        self.staged[:] = [one for one in self.staged if one is not staged]

    def send(self, reply: Reply) -> None:
        """Take the first reply to the present turn. Any other is a second click, or comes from an old screen."""
        if self.sending is None and reply.turn == self.scene.turn.number:
            self.problem, self.refusal, self.stopping, self.withdrawing = None, "", False, False
            if len(reply.text) > LONGEST_REPLY:
                self.problem, self.draft = "too_long", reply.text
            else:
                self.sending = reply

    def deliver(self) -> None:
        """Wait for the engine to read what is being sent."""
        with self._delivering:
            if (reply := self.sending) is None:
                return
            try:
                if reply.stops:
                    self.engine.stop(self.interview_id, "respondent_stopped")
                    self.scene = self._from_record()
                elif reply.files:
                    Slot.of(self.engine, self.interview_id, reply.turn).send(reply.files, reply.zone)
                    self.scene, self._staged = self._from_record(), (None, [])
                else:
                    with progress.listening(lambda done, steps: setattr(self, "reading", (done, steps))):
                        turn = self.engine.reply(self.interview_id, reply.text, reply.turn, reply.zone)
                    self._advance(reply, turn)
            except UnknownInterview:
                self.close("gone")
            except UnusableFile as error:
                self.refusal = str(error)
            except Exception as error:
                self._recover(reply, error)
            finally:
                self.heard = time.monotonic()
                self.sending, self.reading, self.shown = None, None, LATEST_MESSAGES

    def _advance(self, reply: Reply, turn: Turn) -> None:
        if turn.done and self.engine.is_erased(self.interview_id):
            self.closed = None
            self.close("deleted")
            return
        if turn.question_id != self.ticks[0]:
            self.ticks = None, []
        # Another window may be further on, and a review, a revisit or an ending needs what is stored.
        head = self.engine.store.head(self.interview_id)
        revisit = turn.options and turn.options[-1].label == self.words.say("keep")
        if head.turn != turn.number or turn.question_id is None or revisit or self.scene.turn.aside:
            self.scene = self._from_record()
        else:
            said = [Message("interviewer", self.scene.turn.message), Message("respondent", reply.text)]
            self.scene = Scene(turn, [*self.scene.earlier, *said], head.sequence)

    def _recover(self, reply: Reply, error: Exception) -> None:
        stale = isinstance(error, StaleTurn)
        if not isinstance(error, StaleTurn | LimitReached):
            log_fault(error)
        with suppress(InterviewerError):
            self.scene = self._from_record()
        # After a fault, a turn that has moved on means that the reply was saved and has now been read.
        if stale or self.scene.turn.number == reply.turn:
            self.problem = "stale" if stale else "limit" if isinstance(error, LimitReached) else "not_sent"
            self.draft = reply.text if reply.typed else ""

    def _from_record(self) -> Scene:
        self.engine.resume(self.interview_id)
        # Read first, so that a change in between is seen as one still to be caught up with.
        sequence = self.engine.store.head(self.interview_id).sequence
        session = self.engine.session(self.interview_id)
        state = session.state
        assert state.asked is not None
        turn, focus = state.asked.turn, state.asked.focus
        earlier = [
            Message("assistant" if line.source == "model" else line.role, line.text)
            for line in state.transcript
            if line.turn < turn.number and (line.text or line.role == "respondent")
        ]
        if screens.is_screen(focus) and focus.revisit != "pick":
            return Scene(turn, earlier, sequence, _review(session, turn, focus))
        answer = state.answers.get(focus.key) if focus.key else None
        return Scene(
            turn,
            earlier,
            sequence,
            revisiting=bool(focus.key and focus.revisit) and turn.kind != "confirm",
            stored=answer.value if answer else None,
            stopped_for=state.stopped_for,
        )


def _review(session: Session, turn: Turn, focus: Focus) -> screens.Screen | None:
    """The answers as they are now, after all that the turn says before them. Staff may have corrected one since."""
    screen = screens.screen(session, focus)
    start = turn.message.find(f"{screen.opening}\n\n1. ", len("\n\n".join(filter(None, (*turn.alerts, turn.aside)))))
    return None if start < 0 else screen._replace(opening=turn.message[: start + len(screen.opening)])


def log_fault(error: Exception) -> None:
    """The text of an unforeseen error may quote an answer, so only its kind and place are logged."""
    if isinstance(error, InterviewerError):
        _log.error("%s", error)
    else:
        _log.error("The page failed with %s at %s", kind(error), place(error.__traceback__))
