"""The append-only record of every interview."""

import hashlib
import json
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError

from interviewer.base.errors import StorageError, UnknownInterview
from interviewer.record.events import CONSENT_REFUSED, EVENT, Asked, Ended, Erased, Event, Replied
from interviewer.storage.database import Database
from interviewer.storage.tables import events, interviews, links, questionnaires

_JSON, _ERASED = "json", "erased"

_HEAD = sa.select(interviews).where(interviews.c.id == sa.bindparam("interview"))
_ADVANCE = interviews.update().where(
    interviews.c.id == sa.bindparam("interview"), interviews.c.sequence == sa.bindparam("after")
)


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


class Store:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self._database = Database(location)

    def close(self) -> None:
        self._database.close()

    def keep_definition(self, version: str, questionnaire: str, definition: Mapping[str, Any]) -> None:
        with self._database.writing() as connection:
            if not connection.scalar(sa.select(questionnaires.c.version).where(questionnaires.c.version == version)):
                row = {"version": version, "id": questionnaire, "definition": json.dumps(definition)}
                connection.execute(questionnaires.insert(), row)

    def definition(self, version: str) -> dict[str, Any]:
        with self._database.reading() as connection:
            query = sa.select(questionnaires.c.definition).where(questionnaires.c.version == version)
            return dict(json.loads(connection.execute(query).scalar_one()))

    def create(self, interview_id: str, questionnaire: str, version: str, first: Sequence[Event]) -> bool:
        """False where the id is taken."""
        progress = _progress(0, first)
        row = {"id": interview_id, "questionnaire": questionnaire, "version": version, "status": "open", **progress}
        try:
            with self._database.writing() as connection:
                connection.execute(interviews.insert(), {**row, "started_at": progress["updated_at"]})
                connection.execute(events.insert(), _rows(interview_id, 0, first))
        except IntegrityError:
            return False
        return True

    def append(self, interview_id: str, after: int, new: Sequence[Event]) -> bool:
        """Add all the events or none. False where the interview's sequence is no longer `after`."""
        refused = any(isinstance(event, Ended) and event.reason == CONSENT_REFUSED for event in new)
        with self._database.writing() as connection:
            moved = connection.execute(_ADVANCE, {"interview": interview_id, "after": after, **_progress(after, new)})
            if not moved.rowcount:
                return False
            if refused:
                said = events.update().where(events.c.interview_id == interview_id, events.c.sequence > 1)
                connection.execute(said, {"codec": _ERASED, "payload": b""})
            connection.execute(events.insert(), _rows(interview_id, after, new))
        if refused:
            self._database.scrub()
        return True

    def head(self, interview_id: str) -> Head:
        row = None
        if is_valid_id(interview_id):
            with self._database.reading() as connection:
                row = connection.execute(_HEAD, {"interview": interview_id}).first()
        if row is None:
            raise UnknownInterview(f"There is no interview with the id {interview_id!r}.")
        return _head(row)

    def heads(self, questionnaire: str | None = None) -> list[Head]:
        """The oldest first."""
        query = sa.select(interviews).order_by(interviews.c.started_at, interviews.c.id)
        if questionnaire is not None:
            query = query.where(interviews.c.questionnaire == questionnaire)
        with self._database.reading() as connection:
            return [_head(row) for row in connection.execute(query)]

    def events(self, interview_id: str) -> list[Event]:
        """Every event in order. Their count is the interview's sequence."""
        query = sa.select(events.c.codec, events.c.payload).where(events.c.interview_id == interview_id)
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(events.c.sequence)).all()
        return [_decode(*row) for row in rows]

    def link(self, interview_id: str) -> str:
        """A new resume token. Only its hash is kept."""
        token = secrets.token_urlsafe(24)
        with self._database.writing() as connection:
            row = {"token_hash": _hash(token), "interview_id": interview_id, "created_at": datetime.now(UTC)}
            connection.execute(links.insert(), row)
        return token

    def linked(self, token: str) -> str:
        with self._database.reading() as connection:
            found = connection.scalar(sa.select(links.c.interview_id).where(links.c.token_hash == _hash(token)))
        if found is None:
            raise UnknownInterview("This link leads to no interview.")
        return str(found)


def is_valid_id(interview_id: object) -> bool:
    return isinstance(interview_id, str) and 0 < len(interview_id) <= 128 and interview_id.isprintable()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest()


def _head(row: sa.Row[Any]) -> Head:
    fields = row._asdict()
    return Head(**{**fields, **{name: fields[name].replace(tzinfo=UTC) for name in ("started_at", "updated_at")}})


def _progress(after: int, new: Sequence[Event]) -> dict[str, Any]:
    progress: dict[str, Any] = {"sequence": after + len(new), "updated_at": datetime.now(UTC)}
    for event in new:
        if isinstance(event, Asked):
            progress["turn"] = event.turn.number
        elif isinstance(event, Ended):
            progress["status"] = event.status
    return progress


def _rows(interview_id: str, after: int, new: Sequence[Event]) -> list[dict[str, Any]]:
    return [
        {
            "interview_id": interview_id,
            "sequence": sequence,
            "reply_to": event.turn if isinstance(event, Replied) else None,
            "codec": _JSON,
            "payload": EVENT.dump_json(event),
        }
        for sequence, event in enumerate(new, after + 1)
    ]


def _decode(codec: str, payload: bytes) -> Event:
    if codec == _ERASED:
        return Erased()
    try:
        if codec == _JSON:
            return EVENT.validate_json(payload)
    except ValidationError:
        pass
    raise StorageError("This interview was written by a newer version of interviewer, or its record is damaged.")
