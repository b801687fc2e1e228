"""A server's work between turns: stopping idle interviews, expiring links, and reading replies left by a crash."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from interviewer.base import environment
from interviewer.base.damage import Damaged
from interviewer.base.errors import ExpiredLink, InterviewerError, UnknownInterview
from interviewer.engine.turns import Engine
from interviewer.record.events import IDLE
from interviewer.server import webhook_delivery
from interviewer.storage import activity, erasure, queue
from interviewer.storage.store import Store

__all__ = ["CHATS", "Retention", "admit", "running", "tidy"]

EVERY_SECONDS = 10.0
CHATS = "chat-"
"""The prefix of the ids of agent runs that wait for a reply through the API."""
CHATS_LAST = timedelta(days=1)

_A_ROUND = 200
_READING_LASTS = timedelta(minutes=10)
"""A reply that is unread for longer was left by a crash."""
_UNREAD_A_ROUND = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Retention:
    """Both count from the respondent's last reply. 0 means never."""

    idle_hours: float = 168
    link_days: float = 7

    @classmethod
    def chosen(cls, idle_hours: float | None = None, link_days: float | None = None) -> "Retention":
        """What is not given comes from the environment."""
        return cls(**environment.Retention.read(idle_hours=idle_hours, link_days=link_days).model_dump())


def admit(store: Store, token: str, retention: Retention) -> str:
    """The interview that a resume link reaches. Raises `ExpiredLink`, or `UnknownInterview` where there is none."""
    interview_id, made_at = store.link_of(token)
    last = max(made_at, store.head(interview_id).updated_at)
    if retention.link_days and datetime.now(UTC) - last > timedelta(days=retention.link_days):
        raise ExpiredLink("This link has expired.")
    return interview_id


def tidy(engine: Engine, retention: Retention) -> bool:
    """One bounded round. True where more is left to do."""
    engine.forget_erased()
    engine.store.database.purge()
    erasure.erase_conversations(engine.store.database, CHATS, datetime.now(UTC) - CHATS_LAST)
    archive, left = engine.archive, 0
    if retention.idle_hours:
        idle = queue.Filter(status="open", until=datetime.now(UTC) - timedelta(hours=retention.idle_hours))
        heads, left = queue.page(engine.store.database, idle, _A_ROUND, among=lambda name: name not in archive.damaged)
        for head, _ in archive.sessions(heads, damaged=[]):
            with suppress(UnknownInterview):
                engine.stop(head.id, IDLE, sequence=head.sequence)
    stale = [head for head in archive.stale() if head.id not in archive.damaged]
    archive.refresh(stale[:_A_ROUND])
    _read_replies_left(engine)
    return max(left, len(stale)) > _A_ROUND


def _read_replies_left(engine: Engine) -> None:
    """Such a reply may confirm a withdrawal or raise a flag, and its respondent may never come back."""
    before, damaged = datetime.now(UTC) - _READING_LASTS, engine.archive.damaged
    for interview_id in activity.with_unread_reply(engine.store.database, before, _UNREAD_A_ROUND + len(damaged)):
        with suppress(UnknownInterview, Damaged):
            engine.resume(interview_id)


@contextmanager
def running(engine: Engine, retention: Retention) -> Iterator[None]:
    """Tidy up and deliver webhooks in the background, for as long as this is open."""
    closing = threading.Event()

    def work() -> None:
        pause = 0.0
        while not closing.wait(pause):
            try:
                pause = 0.5 if tidy(engine, retention) else EVERY_SECONDS
            except Exception as error:
                # The text of an unforeseen error may quote an answer.
                _log.warning(
                    "Upkeep failed: %s", error if isinstance(error, InterviewerError) else type(error).__name__
                )
                pause = 6 * EVERY_SECONDS

    worker = threading.Thread(target=work, name="upkeep", daemon=True)
    worker.start()
    try:
        with webhook_delivery.running(engine.store.database):
            yield
    finally:
        closing.set()
        worker.join(timeout=5)
