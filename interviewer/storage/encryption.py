"""Encrypts a database that already holds interviews."""

import os

import sqlalchemy as sa

from interviewer.base import settings
from interviewer.base.errors import StorageError
from interviewer.storage import audit, codec
from interviewer.storage.database import KEY, Database
from interviewer.storage.tables import SEALED, notes

_BATCH = 2000


def encrypt(location: str | os.PathLike[str], actor: str) -> bool:
    """All payloads or none, in one transaction. False where it was done before."""
    secret = settings.key()
    if secret is None:
        raise StorageError("There is no key. Put one in a file named by INTERVIEWER_KEY_FILE, or in INTERVIEWER_KEY.")
    with Database(location, unlock=False) as database:
        if plain := database.note(KEY) is None:
            sealer, wrapped = codec.new_key(secret)
            with database.alone(), database.writing() as connection:
                for table in SEALED:
                    _encrypt_table(connection, table, sealer)
                audit.write(connection, actor, "encrypt")
                connection.execute(notes.insert(), {"name": KEY, "value": wrapped})
                database.owe_purge(connection)
        database.unlock()
        database.purge()
        return plain


def _encrypt_table(connection: sa.Connection, table: sa.Table, sealer: codec.Codec) -> None:
    keys = list(table.primary_key)
    batch = sa.select(table.c.payload, *keys).where(table.c.codec == codec.PLAIN).order_by(*keys).limit(_BATCH)
    update = table.update().where(*(key == sa.bindparam(f"at_{key.name}") for key in keys))
    query = batch
    while rows := connection.execute(query).all():
        changes = [
            {f"at_{key.name}": value for key, value in zip(keys, place, strict=True)}
            | sealer.seal(table, tuple(place), payload)
            for payload, *place in rows
        ]
        connection.execute(update, changes)
        query = batch.where(sa.tuple_(*keys) > tuple(rows[-1][1:]))
