"""Looks things up in the audit log."""

from collections.abc import Sequence

import sqlalchemy as sa

from interviewer.storage.audit import Entry
from interviewer.storage.database import Database
from interviewer.storage.tables import ERASED, audit, interviews


def choices(database: Database) -> tuple[list[str], list[str]]:
    """The actors and the actions that occur."""
    with database.reading() as connection:
        pairs = connection.execute(sa.select(audit.c.actor, audit.c.action).distinct()).all()
    return sorted({actor for actor, _ in pairs}), sorted({action for _, action in pairs})


def page(
    database: Database, actor: str | None, action: str | None, subject: str, limit: int, offset: int
) -> tuple[list[Entry], int]:
    """The newest first, and the count of all that match. `subject` may be any part of one."""
    conditions = [audit.c[name] == value for name, value in (("actor", actor), ("action", action)) if value]
    if subject:
        conditions.append(audit.c.subject.icontains(subject, autoescape=True))
    query = sa.select(audit).where(*conditions).order_by(audit.c.id.desc()).limit(limit).offset(offset)
    with database.reading() as connection:
        total = connection.execute(sa.select(sa.func.count()).select_from(audit).where(*conditions)).scalar_one()
        return [Entry(*row) for row in connection.execute(query)], total


def interviews_among(database: Database, subjects: Sequence[str]) -> set[str]:
    query = sa.select(interviews.c.id).where(interviews.c.id.in_(subjects), interviews.c.status != ERASED)
    with database.reading() as connection:
        return set(connection.scalars(query))
