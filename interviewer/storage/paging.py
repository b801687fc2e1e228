"""Goes through a questionnaire's interviews in bounded memory. No read stays open, to hold up an erasure."""

from collections.abc import Iterator

import sqlalchemy as sa

from interviewer.storage.database import Database
from interviewer.storage.store import Head
from interviewer.storage.tables import ERASED, interviews, questionnaires

PAGE = 200


def heads(database: Database, questionnaire: str) -> Iterator[Head]:
    """The oldest first, up to the newest that there is when the first is read."""
    started, mine = interviews.c.started_at, interviews.c.questionnaire == questionnaire
    with database.reading() as connection:
        newest = connection.scalar(sa.select(sa.func.max(started)).where(mine))
    if newest is None:
        return
    query = first = (
        sa.select(interviews)
        .where(mine, interviews.c.status != ERASED, started <= newest)
        .order_by(started, interviews.c.id)
        .limit(PAGE)
    )
    while True:
        with database.reading() as connection:
            page = [Head(*row) for row in connection.execute(query)]
        yield from page
        if len(page) < PAGE:
            return
        last = page[-1]
        query = first.where(started >= last.started_at, (started > last.started_at) | (interviews.c.id > last.id))


def every_version(database: Database, questionnaire: str) -> list[str]:
    """Also those that have no interview, or none any more."""
    with database.reading() as connection:
        return sorted(connection.scalars(sa.select(questionnaires.c.version).filter_by(id=questionnaire)))
