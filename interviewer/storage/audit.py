"""The log of who saw, changed, exported or erased what. It holds ids and counts, and nobody's words."""

from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from interviewer.storage.database import Database
from interviewer.storage.tables import audit


@dataclass(frozen=True)
class Entry:
    id: int
    at: datetime
    actor: str
    action: str
    subject: str
    """The id of an interview or a questionnaire, or the name of an account."""
    detail: str


def write(connection: sa.Connection, actor: str, action: str, subject: str = "", detail: str = "") -> None:
    """Within the transaction of the deed itself."""
    row = {"at": datetime.now(UTC), "actor": actor, "action": action, "subject": subject, "detail": detail}
    connection.execute(audit.insert(), row)


def log(database: Database, actor: str, action: str, subject: str = "", detail: str = "") -> None:
    with database.writing(shared=True) as connection:
        write(connection, actor, action, subject, detail)


def entries(database: Database, subject: str | None = None, limit: int | None = None, offset: int = 0) -> list[Entry]:
    """The newest first."""
    query = sa.select(audit).order_by(audit.c.id.desc()).limit(limit).offset(offset)
    with database.reading() as connection:
        rows = connection.execute(query if subject is None else query.where(audit.c.subject == subject))
        return [Entry(*row) for row in rows]
