"""The API's bearer tokens. Only their hashes are kept."""

from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from interviewer.storage import audit
from interviewer.storage.database import Database
from interviewer.storage.store import token_hash
from interviewer.storage.tables import tokens

_ALL = sa.select(tokens.c.name, tokens.c.rights, tokens.c.created_at)
_BY_HASH = _ALL.where(tokens.c.token_hash == sa.bindparam("hash"))


@dataclass(frozen=True)
class Token:
    name: str
    rights: tuple[str, ...]
    created_at: datetime


def add(database: Database, name: str, secret: str, rights: tuple[str, ...], actor: str) -> bool:
    """False where the name is taken."""
    row = {"name": name, "token_hash": token_hash(secret), "rights": " ".join(rights), "created_at": datetime.now(UTC)}
    try:
        with database.writing(shared=True) as connection:
            connection.execute(tokens.insert(), row)
            audit.write(connection, actor, "token_create", name, ", ".join(rights))
    except IntegrityError:
        return False
    return True


def remove(database: Database, name: str, actor: str) -> bool:
    with database.writing(shared=True) as connection:
        if found := bool(connection.execute(tokens.delete().filter_by(name=name)).rowcount):
            audit.write(connection, actor, "token_revoke", name)
    return found


def every(database: Database) -> list[Token]:
    with database.reading() as connection:
        return [_token(*row) for row in connection.execute(_ALL.order_by(tokens.c.created_at))]


def find(database: Database, secret: str) -> Token | None:
    with database.reading() as connection:
        row = connection.execute(_BY_HASH, {"hash": token_hash(secret)}).first()
    return None if row is None else _token(*row)


def _token(name: str, rights: str, created_at: datetime) -> Token:
    return Token(name, tuple(rights.split()), created_at)
