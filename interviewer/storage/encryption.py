"""Encrypts a database that already holds interviews."""

import os

import sqlalchemy as sa

from interviewer.base import settings
from interviewer.base.errors import StorageError
from interviewer.storage import codec
from interviewer.storage.database import KEY, Database
from interviewer.storage.tables import metadata, notes

_BATCH = 2000


def encrypt(location: str | os.PathLike[str]) -> int:
    """All payloads or none, in one transaction. Gives their count, which is 0 where it was done before."""
    secret = settings.key()
    if secret is None:
        raise StorageError("There is no key. Put one in a file named by INTERVIEWER_KEY_FILE, or in INTERVIEWER_KEY.")
    with Database(location, unlock=False) as database:
        count = 0
        if database.note(KEY) is None:
            sealer, wrapped = codec.new_key(secret)
            with database.alone(), database.writing() as connection:
                tables = (table for table in metadata.sorted_tables if "payload" in table.c)
                count = sum(_encrypt_table(connection, table, sealer) for table in tables)
                connection.execute(notes.insert(), {"name": KEY, "value": wrapped})
                database.owe_purge(connection)
        database.unlock()
        database.purge()
        return count


def _encrypt_table(connection: sa.Connection, table: sa.Table, sealer: codec.Codec) -> int:
    keys = list(table.primary_key)
    batch = sa.select(table.c.payload, *keys).where(table.c.codec == codec.PLAIN).order_by(*keys).limit(_BATCH)
    update = table.update().where(*(key == sa.bindparam(f"at_{key.name}") for key in keys))
    count, query = 0, batch
    while rows := connection.execute(query).all():
        changes = [
            {f"at_{key.name}": value for key, value in zip(keys, place, strict=True)}
            | sealer.seal(table, tuple(place), payload)
            for payload, *place in rows
        ]
        connection.execute(update, changes)
        count, query = count + len(rows), batch.where(sa.tuple_(*keys) > tuple(rows[-1][1:]))
    return count
