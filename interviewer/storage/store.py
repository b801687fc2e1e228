"""The append-only record of every interview."""

import hashlib
import json
import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError

from interviewer.base.damage import Damaged
from interviewer.base.errors import StorageError, UnknownInterview
from interviewer.record.events import (
    EVENT,
    WITHDRAWN,
    Asked,
    Ended,
    Erased,
    Event,
    Flagged,
    Lowered,
    Replied,
    Resumed,
    Reviewed,
    Started,
)
from interviewer.storage import attachments, audit, old_refusals
from interviewer.storage.codec import Unreadable
from interviewer.storage.database import KEY_UNCHANGED, Database
from interviewer.storage.outbox import announce
from interviewer.storage.tables import (
    BLANK,
    ERASED,
    case_notes,
    events,
    extracts,
    interviews,
    invitations,
    links,
    outbox,
    questionnaires,
)
from interviewer.storage.without_consent import forbidding_reason, without_words

URGENCY = {"info": 1, "warning": 2, "urgent": 3}

_LIVING = interviews.c.status != ERASED
_HEAD = sa.select(interviews).where(interviews.c.id == sa.bindparam("interview"))
_EVENTS = (
    sa.select(events.c.sequence, events.c.codec, events.c.payload)
    .where(events.c.interview_id == sa.bindparam("interview"), events.c.sequence > sa.bindparam("after"))
    .order_by(events.c.sequence)
)
_ADVANCE = interviews.update().where(
    interviews.c.id == sa.bindparam("interview"), interviews.c.sequence == sa.bindparam("after"), KEY_UNCHANGED
)
_ADVANCE_WITH_NEWS = _ADVANCE.values(
    state=sa.case((interviews.c.state == "done", "in_progress"), else_=interviews.c.state)
)
"""Staff are not done with what they have not seen."""
_INSERT = events.insert()


@dataclass(frozen=True)
class Head:
    """Where an interview stands, without a word of what was said."""

    id: str
    questionnaire: str
    version: str
    status: str
    sequence: int
    turn: int
    started_at: datetime
    updated_at: datetime
    """When the respondent last wrote, or came back after an idle stop."""
    urgency: int
    """The highest level among its flags, by `URGENCY`, or 0."""
    reviewed: bool
    state: str
    """How far staff are with it: new, in_progress or done."""
    assignee: str | None


class Store:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.database = Database(location)
        self.on_commit: Callable[[str, Sequence[Event]], None] = lambda interview_id, new: None
        """Told of the events that this object has stored, in the thread that stored them."""
        with suppress(StorageError):  # A full disk must not keep anyone from erasing. It is tried at each opening.
            old_refusals.blank(self.database)

    def close(self) -> None:
        self.database.close()

    def definition(self, version: str) -> tuple[dict[str, Any], Path | None, str]:
        """With the folder that it was last loaded from, and the id that it is stored under."""
        query = questionnaires.select().filter_by(version=version)
        with self.database.reading() as connection:
            row = connection.execute(query).one()
        return json.loads(row.definition), row.folder and Path(row.folder), row.id

    def versions(self, questionnaire: str) -> list[str]:
        """Those that have interviews, in the order in which each was last begun."""
        query = sa.select(interviews.c.version).where(_LIVING, interviews.c.questionnaire == questionnaire)
        with self.database.reading() as connection:
            return list(connection.scalars(query.group_by("version").order_by(sa.func.max(interviews.c.started_at))))

    def questionnaires(self) -> list[str]:
        """The ids of those that have interviews."""
        with self.database.reading() as connection:
            return sorted(connection.scalars(sa.select(interviews.c.questionnaire).where(_LIVING).distinct()))

    def create(self, interview_id: str, questionnaire: str, version: str, first: Sequence[Event]) -> bool:
        """False where the id is taken."""
        progress = {**_progress(0, first), "urgency": _urgency(first)}
        row = {"id": interview_id, "questionnaire": questionnaire, "version": version, "status": "open", **progress}
        try:
            with self.database.writing(shared=True) as connection:
                connection.execute(interviews.insert(), {**row, "started_at": progress["updated_at"]})
                connection.execute(_INSERT, self._rows(interview_id, 0, first))
                # One that is over already was loaded from a file, and is no news.
                if row["status"] == "open":
                    announce(connection, self.database.codec, interview_id, first)
        except IntegrityError:
            return False
        self.on_commit(interview_id, first)
        return True

    def append(
        self,
        interview_id: str,
        after: int,
        new: Sequence[Event],
        audited: Sequence[str] = (),
        files: Mapping[str, bytes] | None = None,
    ) -> bool:
        """Add all the events or none. False where the interview's sequence is no longer `after`.

        `audited` is an entry for the audit log, as the arguments of `audit.write`. `files` are contents by id.
        """
        forbidden = forbidding_reason(new)
        expected = {"interview": interview_id, "after": after, "wrapped_key": self.database.wrapped_key}
        with self.database.transaction(shared=True) as connection:
            progress = _progress(after, new)
            moved = connection.execute(
                _ADVANCE_WITH_NEWS if "updated_at" in progress else _ADVANCE, expected | progress
            )
            if not moved.rowcount:
                self.database.check_key(connection)
                return False
            kept = self._blank(connection, interview_id, new) if forbidden else new
            connection.execute(_INSERT, self._rows(interview_id, after, kept))
            attachments.write(connection, self.database.codec, interview_id, files or {})
            if forbidden or any(isinstance(event, Flagged | Lowered) for event in new):
                urgency = _urgency(self._events(connection, interview_id))
                connection.execute(interviews.update().filter_by(id=interview_id), {"urgency": urgency})
            if forbidden != WITHDRAWN:
                announce(connection, self.database.codec, interview_id, kept)
            if audited:
                audit.write(connection, *audited)
        self.on_commit(interview_id, new)
        if forbidden:
            self.database.purge_soon()
        return True

    def head(self, interview_id: str) -> Head:
        row = None
        if is_valid_id(interview_id):
            with self.database.reading() as connection:
                row = connection.execute(_HEAD, {"interview": interview_id}).first()
        if row is None:
            raise UnknownInterview(f"There is no interview with the id {interview_id!r}.")
        if row.status == ERASED:
            raise _erased(interview_id)
        return Head(*row)

    def heads(self, questionnaire: str | None = None, *, starting: str = "") -> list[Head]:
        """The oldest first. With `starting`, only those whose id starts so."""
        query = sa.select(interviews).where(_LIVING).order_by(interviews.c.started_at, interviews.c.id)
        if starting:
            query = query.where(sa.func.substr(interviews.c.id, 1, len(starting)) == starting)
        if questionnaire is not None:
            query = query.where(interviews.c.questionnaire == questionnaire)
        with self.database.reading() as connection:
            return [Head(*row) for row in connection.execute(query)]

    def events(self, interview_id: str, *, after: int = 0) -> list[Event]:
        """In order. The count of all of them is the interview's sequence. Raises `Damaged`."""
        with self.database.reading() as connection:
            # The head is read first, since the record may grow in between and never shrinks but by erasure.
            head = connection.execute(_HEAD, {"interview": interview_id}).first()
            record = self._events(connection, interview_id, after)
        if head and after + len(record) >= head.sequence and (after or isinstance(record[0], Started)):
            return record
        self.head(interview_id)  # It raises where the interview has been erased.
        raise Damaged([interview_id])

    def link(self, interview_id: str) -> str:
        """A new resume token. Only its hash is kept."""
        token = secrets.token_urlsafe(24)
        with self.database.writing(shared=True) as connection:
            row = {"token_hash": token_hash(token), "interview_id": interview_id, "created_at": datetime.now(UTC)}
            connection.execute(links.insert(), row)
        return token

    def linked(self, token: str) -> str:
        return self.link_of(token)[0]

    def link_of(self, token: str) -> tuple[str, datetime]:
        """Its interview, and when it was made."""
        query = sa.select(links.c.interview_id, links.c.created_at).filter_by(token_hash=token_hash(token))
        with self.database.reading() as connection:
            found = connection.execute(query).first()
        if found is None:
            raise UnknownInterview("This link leads to no interview.")
        return found.interview_id, found.created_at

    def erased(self, interview_ids: Sequence[str]) -> list[str]:
        with self.database.reading() as connection:
            query = sa.select(interviews.c.id).where(~_LIVING, interviews.c.id.in_(interview_ids))
            return list(connection.scalars(query))

    def _blank(self, connection: sa.Connection, interview_id: str, new: Sequence[Event]) -> list[Event]:
        """Take the words out of what is stored. Gives what may be stored of the new events."""
        record = without_words([*(old := self._events(connection, interview_id)), *new])
        kept = [sequence for sequence, event in enumerate(record, 1) if not isinstance(event, Erased)]
        said = events.update().where(events.c.interview_id == interview_id, events.c.sequence.not_in(kept))
        connection.execute(said, BLANK)
        for table in (extracts, invitations, case_notes):
            connection.execute(table.delete().filter_by(interview_id=interview_id))
        attachments.delete(connection, interview_id)
        # A message holds no words, and one that waits may be the only news of an urgent flag.
        if not _urgency(record):
            connection.execute(outbox.delete().filter_by(interview_id=interview_id))
        self.database.owe_purge(connection)
        return record[len(old) :]

    def _events(self, connection: sa.Connection, interview_id: str, after: int = 0) -> list[Event]:
        opened = self.database.codec.open
        rows = connection.execute(_EVENTS, {"interview": interview_id, "after": after}).all()
        try:
            return [
                Erased()
                if codec == ERASED
                else EVENT.validate_json(opened(events, (interview_id, sequence), codec, payload))
                for sequence, codec, payload in rows
            ]
        except (Unreadable, ValidationError):
            self.database.check_key(connection)  # After a change of key nothing opens, and nothing is damaged.
            raise Damaged([interview_id]) from None

    def _rows(self, interview_id: str, after: int, new: Sequence[Event]) -> list[dict[str, Any]]:
        return [
            {
                "interview_id": interview_id,
                "sequence": sequence,
                "reply_to": event.turn if isinstance(event, Replied) else None,
                **(
                    BLANK
                    if isinstance(event, Erased)
                    else self.database.codec.seal(events, (interview_id, sequence), EVENT.dump_json(event))
                ),
            }
            for sequence, event in enumerate(new, after + 1)
        ]


def is_valid_id(interview_id: object) -> bool:
    return isinstance(interview_id, str) and 0 < len(interview_id) <= 128 and interview_id.isprintable()


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest()


def _progress(after: int, new: Sequence[Event]) -> dict[str, Any]:
    progress: dict[str, Any] = {"sequence": after + len(new)}
    if not after or isinstance(new[0], Replied):
        progress |= {"updated_at": datetime.now(UTC), "reviewed": False}
    for event in new:
        if isinstance(event, Asked):
            progress["turn"] = event.turn.number
        elif isinstance(event, Ended):
            progress["status"] = event.status
        elif isinstance(event, Resumed):
            progress |= {"status": "open", "updated_at": event.at, "reviewed": False}
        elif isinstance(event, Reviewed):
            progress["reviewed"] = event.done
    return progress


def _urgency(record: Iterable[Event]) -> int:
    standing: dict[str, int] = {}
    for event in record:
        if isinstance(event, Flagged):
            standing[event.flag.id] = URGENCY[event.flag.level]
        elif isinstance(event, Lowered):
            standing.pop(event.id, None)
    return max(standing.values(), default=0)


def _erased(interview_id: str) -> UnknownInterview:
    return UnknownInterview(f"The interview {interview_id!r} has been erased.")
