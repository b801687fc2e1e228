"""Erases interviews. What stays is a tombstone: the id, the questionnaire and the times."""

from collections.abc import Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from interviewer.storage import audit
from interviewer.storage.database import Database
from interviewer.storage.tables import (
    ERASED,
    conversations,
    events,
    extracts,
    findings,
    interviews,
    invitations,
    links,
    outbox,
)

_BATCH = 200


def erase(
    database: Database, interview_ids: Sequence[str], actor: str, detail: str = "", *, patient: bool = False
) -> int:
    """Gives the count. The words are in no file of the database when it returns, unless `patient` puts that off."""
    count = 0
    for start in range(0, len(interview_ids), _BATCH):
        with database.writing() as connection:
            count += sum(_erase(connection, name, actor, detail) for name in interview_ids[start : start + _BATCH])
            database.owe_purge(connection)
    database.purge(patient=patient)
    return count


def older_than(database: Database, moment: datetime, questionnaire: str | None = None) -> list[str]:
    """The ids of the interviews that were last active before this."""
    query = sa.select(interviews.c.id).where(interviews.c.status != ERASED, interviews.c.updated_at < moment)
    with database.reading() as connection:
        return list(
            connection.scalars(query if questionnaire is None else query.filter_by(questionnaire=questionnaire))
        )


def erase_leftovers(database: Database, moment: datetime, questionnaire: str | None = None) -> None:
    """Invitations that expired unused before this, and agents' questions that have had no reply since."""
    unused = invitations.delete().where(
        invitations.c.expires_at < moment, invitations.c.interview_id.not_in(sa.select(interviews.c.id))
    )
    with database.writing() as connection:
        if questionnaire is None:
            gone = connection.execute(unused).rowcount
            gone += connection.execute(conversations.delete().where(conversations.c.updated_at < moment)).rowcount
        else:
            gone = connection.execute(unused.where(invitations.c.questionnaire == questionnaire)).rowcount
        if gone:
            database.owe_purge(connection)


def erase_conversations(database: Database, prefix: str, moment: datetime) -> None:
    """The agents' questions whose ids begin so, and that were asked before this."""
    old = (conversations.c.id.startswith(prefix), conversations.c.updated_at < moment)
    with database.reading() as connection:
        if connection.scalar(sa.select(conversations.c.id).where(*old).limit(1)) is None:
            return
    with database.writing() as connection:
        connection.execute(conversations.delete().where(*old))
    database.scrub()


def _erase(connection: sa.Connection, interview_id: str, actor: str, detail: str) -> bool:
    # The sequence moves, so that a turn which is being read cannot be committed afterwards.
    tombstone = (
        interviews.update()
        .where(interviews.c.id == interview_id, interviews.c.status != ERASED)
        .values(
            status=ERASED,
            sequence=interviews.c.sequence + 1,
            turn=0,
            urgency=0,
            reviewed=False,
            updated_at=datetime.now(UTC),
        )
    )
    questionnaire = connection.scalar(tombstone.returning(interviews.c.questionnaire))
    if questionnaire is None:
        return False
    for table in (events, links, extracts, invitations, outbox):
        connection.execute(table.delete().where(table.c.interview_id == interview_id))
    connection.execute(findings.delete().where(findings.c.questionnaire == questionnaire))
    audit.write(connection, actor, "erase", interview_id, detail)
    return True
