"""One browser's hold on one interview. It knows nothing of Streamlit, whose runs may overlap or be cut short."""

import logging
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from interviewer.base.errors import InterviewerError, StaleTurn
from interviewer.interview.asking import reviewed
from interviewer.interview.nodes import LONGEST_REPLY
from interviewer.record.views import Turn
from interviewer.services.engine import Engine

LATEST_MESSAGES = 12

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Message:
    role: Literal["interviewer", "respondent"]
    text: str


@dataclass(frozen=True)
class Reply:
    turn: int
    """The turn that was on the screen when this was typed or clicked."""
    text: str
    typed: bool = False


@dataclass(frozen=True)
class Review:
    before: str
    rows: list[tuple[str, str]]
    after: str


@dataclass(frozen=True)
class Scene:
    """All that is drawn for one turn. It is replaced whole, so a run never sees half of a change."""

    turn: Turn
    earlier: list[Message]
    review: Review | None = None
    revisiting: bool = False
    stored: Any = None
    """The value that is being revisited."""


class Visit:
    """Raises UnknownInterview for a token that leads nowhere."""

    def __init__(self, engine: Engine, token: str) -> None:
        self.engine, self.token = engine, token
        self.interview_id = engine.store.linked(token)
        session = engine.session(self.interview_id)
        self.questionnaire, self.language, self.words = session.questionnaire, session.state.language, session.words
        self.scene = self._from_record()
        self.sending: Reply | None = None
        self.problem: Literal["stale", "too_long", "not_sent"] | None = None
        self.draft = ""
        """Typed words that were refused, to be put back in the box."""
        self.stopping = False
        self.shown = LATEST_MESSAGES
        self._delivering = threading.Lock()

    def send(self, reply: Reply) -> None:
        """Take the first reply to the present turn. Any other is a second click, or comes from an old screen."""
        if self.sending is None and reply.turn == self.scene.turn.number:
            self.problem, self.stopping = None, False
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
                self._advance(reply, self.engine.reply(self.interview_id, reply.text, reply.turn))
            except Exception as error:
                self._recover(reply, error)
            finally:
                self.sending, self.shown = None, LATEST_MESSAGES

    def _advance(self, reply: Reply, turn: Turn) -> None:
        # Another window may be further on, and a review or a revisit needs the stored answers.
        behind = self.engine.store.head(self.interview_id).turn != turn.number
        if behind or turn.kind == "review" or (turn.options and turn.options[-1].label == self.words.say("keep")):
            self.scene = self._from_record()
        else:
            said = [Message("interviewer", self.scene.turn.message), Message("respondent", reply.text)]
            self.scene = Scene(turn, [*self.scene.earlier, *said])

    def _recover(self, reply: Reply, error: Exception) -> None:
        stale = isinstance(error, StaleTurn)
        if not stale:
            log_fault(error)
        with suppress(InterviewerError):
            self.scene = self._from_record()
        # After a fault, a turn that has moved on means that the reply was saved and has now been read.
        if stale or self.scene.turn.number == reply.turn:
            self.problem = "stale" if stale else "not_sent"
            self.draft = reply.text if reply.typed else ""

    def _from_record(self) -> Scene:
        self.engine.resume(self.interview_id)
        session = self.engine.session(self.interview_id)
        state = session.state
        assert state.asked is not None
        turn, focus = state.asked.turn, state.asked.focus
        earlier = [Message(line.role, line.text) for line in state.transcript if line.turn < turn.number]
        if turn.kind == "review":
            steps = list(enumerate(reviewed(session), 1))
            listing = "\n".join(f"{n}. {session.caption(step)} {session.shown_answer(step)}" for n, step in steps)
            if listing and listing in turn.message:
                before, _, after = turn.message.rpartition(listing)
                rows = [(session.label(step), session.shown_answer(step)) for _, step in steps]
                return Scene(turn, earlier, Review(before.strip(), rows, after.strip()))
        answer = state.answers.get(focus.key) if focus.key else None
        revisiting = bool(focus.key and focus.revisit) and turn.kind != "confirm"
        return Scene(turn, earlier, revisiting=revisiting, stored=answer.value if answer else None)


def log_fault(error: Exception) -> None:
    """The text of an unforeseen error may quote an answer, so only its kind and place are logged."""
    if isinstance(error, InterviewerError):
        _log.error("%s", error)
    else:
        _log.error(
            "The page failed with %s:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        )
