"""Invitations. Of a link's token only the hash is kept."""

import secrets
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from interviewer.storage import audit
from interviewer.storage.database import Database
from interviewer.storage.store import token_hash
from interviewer.storage.tables import interviews, invitations, links

_LISTED = sa.select(invitations, interviews.c.status).outerjoin(
    interviews, interviews.c.id == invitations.c.interview_id
)


class Invitee(BaseModel):
    """The stored payload: add optional fields, and change none."""

    label: str
    language: str | None = None
    answers: dict[str, Any] = {}


@dataclass(frozen=True)
class Invitation:
    interview_id: str
    """The id that its interview has, or will have."""
    questionnaire: str
    invitee: Invitee
    created_at: datetime
    expires_at: datetime
    status: str | None = None
    """Its interview's, once that is begun."""

    @property
    def expired(self) -> bool:
        return self.expires_at <= datetime.now(UTC)


def add(
    database: Database, questionnaire: str, invitees: Sequence[Invitee], expires_at: datetime, actor: str
) -> list[tuple[Invitation, str]]:
    """Each with its token."""
    made = [
        (Invitation(uuid.uuid4().hex[:16], questionnaire, invitee, datetime.now(UTC), expires_at), _token())
        for invitee in invitees
    ]
    rows = [
        {
            "interview_id": one.interview_id,
            "token_hash": token_hash(token),
            "questionnaire": questionnaire,
            "created_at": one.created_at,
            "expires_at": expires_at,
            **database.codec.seal(invitations, (one.interview_id,), one.invitee.model_dump_json().encode("utf-8")),
        }
        for one, token in made
    ]
    with database.writing() as connection:
        connection.execute(invitations.insert(), rows)
        audit.write(connection, actor, "invite", questionnaire, f"{len(rows)} made")
    return made


def by_token(database: Database, token: str) -> Invitation | None:
    return next(iter(_read(database, invitations.c.token_hash == token_hash(token))), None)


def by_id(database: Database, interview_id: str) -> Invitation | None:
    return next(iter(_read(database, invitations.c.interview_id == interview_id)), None)


def of(database: Database, questionnaire: str) -> list[Invitation]:
    """The newest first."""
    return _read(database, invitations.c.questionnaire == questionnaire)


def renew(database: Database, interview_id: str, expires_at: datetime, actor: str) -> str | None:
    """A new token. Every earlier link to its interview stops working."""
    token = _token()
    change = invitations.update().filter_by(interview_id=interview_id)
    with database.writing() as connection:
        if not connection.execute(change, {"token_hash": token_hash(token), "expires_at": expires_at}).rowcount:
            return None
        connection.execute(links.delete().filter_by(interview_id=interview_id))
        audit.write(connection, actor, "renew", interview_id)
    return token


def revoke(database: Database, interview_id: str, actor: str) -> bool:
    """Its interview stays, and no link leads to it."""
    with database.writing() as connection:
        if not connection.execute(invitations.delete().filter_by(interview_id=interview_id)).rowcount:
            return False
        connection.execute(links.delete().filter_by(interview_id=interview_id))
        audit.write(connection, actor, "revoke", interview_id)
    database.scrub()
    return True


def _token() -> str:
    return secrets.token_urlsafe(24)


def _read(database: Database, condition: sa.ColumnElement[bool]) -> list[Invitation]:
    with database.reading() as connection:
        rows = connection.execute(_LISTED.where(condition).order_by(invitations.c.created_at.desc())).all()
    return [
        Invitation(
            row.interview_id,
            row.questionnaire,
            Invitee.model_validate_json(database.codec.open(invitations, (row.interview_id,), row.codec, row.payload)),
            row.created_at,
            row.expires_at,
            row.status,
        )
        for row in rows
    ]
