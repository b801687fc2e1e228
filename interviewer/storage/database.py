"""Opens a database, brings its tables up to date, and turns its faults into clear errors."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from interviewer.base import settings
from interviewer.base.errors import StorageError
from interviewer.storage import codec
from interviewer.storage.postgres import Postgres
from interviewer.storage.sqlite import MEMORY as MEMORY
from interviewer.storage.sqlite import SQLite
from interviewer.storage.tables import REVISION, SEALED, notes

PURGE_SECONDS = 30.0
SLOW_PURGE_SECONDS = 3.0
_CALM = 50
KEY, _PURGE_OWED = "key", "purge_owed"
KEYED = sa.exists().where(notes.c.name == KEY)

_NOTE = sa.select(notes.c.value).where(notes.c.name == sa.bindparam("name"))
_migrating = threading.Lock()  # Alembic keeps its context in module globals.


class Database:
    def __init__(self, location: str | os.PathLike[str], *, unlock: bool = True) -> None:
        """Without `unlock` no key is needed, and no payload may be read or written."""
        url = _url(os.fspath(location))
        self._backend = SQLite(url) if url.get_backend_name() == "sqlite" else Postgres(url)
        self.name = self._backend.name
        self.codec = codec.Codec()
        self._closed = self._plain = False
        self._calm_until = 0.0
        try:
            self._migrate()
            if unlock and self.name != MEMORY:
                self.unlock()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._connected() as connection:
            self._backend.revive(connection)
            yield connection

    @contextmanager
    def writing(self, *, shared: bool = False) -> Iterator[sa.Connection]:
        """One transaction, with no other writer beside it.

        Those that are `shared` may run beside each other, and must rest on a unique key or a conditional update.
        """
        with self.transaction(shared=shared) as connection:
            self.check_key(connection)
            yield connection

    @contextmanager
    def transaction(self, *, shared: bool) -> Iterator[sa.Connection]:
        """As `writing`, for a caller who saves a statement by making `KEYED` a condition of its own first write."""
        with self._backend.writers, self._connected() as connection:
            self._backend.begin(connection, shared)
            yield connection
            connection.commit()

    def check_key(self, connection: sa.Connection) -> None:
        """Nothing may be written in the clear once another program has encrypted the database."""
        if self._plain and connection.scalar(_NOTE, {"name": KEY}):
            raise StorageError(f"The database {self.name} has been encrypted. Set the key, and start again.")

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For long work on the whole file. Writers in any process wait for it, however long it takes."""
        with self._backend.writers, self._backend.alone():
            yield

    def note(self, name: str) -> str | None:
        with self.reading() as connection:
            value: str | None = connection.scalar(_NOTE, {"name": name})
        return value

    def unlock(self) -> None:
        """Take the key from the settings. A database that holds nothing yet is encrypted from now on."""
        secret, wrapped = settings.key(), self.note(KEY)
        if secret is None:
            if wrapped:
                raise StorageError(
                    f"The database {self.name} is encrypted. Give its key in INTERVIEWER_KEY_FILE or INTERVIEWER_KEY."
                )
            self._plain = True
        elif opened := codec.unwrap(secret, wrapped or self._adopt(secret)):
            self.codec = opened
        else:
            raise StorageError(f"This is not the key of the database {self.name}. Nothing has been changed.")

    def scrub(self) -> bool:
        """Empty the write-ahead log, where deleted text would otherwise stay. False where a reader holds it."""
        with self.reading() as connection:
            return self._backend.scrub(connection)

    def owe_purge(self, connection: sa.Connection) -> None:
        """Within the transaction that deletes, so that a crash cannot leave the purge undone for good."""
        connection.execute(notes.delete().filter_by(name=_PURGE_OWED))
        connection.execute(notes.insert(), {"name": _PURGE_OWED, "value": os.urandom(8).hex()})

    def purge(self, *, patient: bool = False) -> None:
        """Rewrite the files without what was deleted, where that is owed.

        Replies wait meanwhile, so a `patient` call leaves it owed for a while after a slow one.
        """
        if self.note(_PURGE_OWED) is None:
            return
        if patient and time.monotonic() < self._calm_until:
            self.scrub()
            return
        with self.alone():
            began = time.monotonic()
            if (owed := self.note(_PURGE_OWED)) is None:
                return
            with self.reading() as connection:
                self._backend.rewrite(connection)
            until = time.monotonic() + PURGE_SECONDS
            while not self.scrub():
                if time.monotonic() > until:
                    raise StorageError(
                        f"Another program is reading {self.name}, so deleted text may still be in its files. "
                        "Close that program, and run this again."
                    )
                time.sleep(0.05)
            with self.writing() as connection:
                connection.execute(notes.delete().filter_by(name=_PURGE_OWED, value=owed))
            if (taken := time.monotonic() - began) > SLOW_PURGE_SECONDS:
                self._calm_until = time.monotonic() + _CALM * taken

    def close(self) -> None:
        self._closed = True
        self._backend.engine.dispose()

    @contextmanager
    def _connected(self) -> Iterator[sa.Connection]:
        with self._backend.turns:
            if self._closed:
                raise StorageError(f"The database {self.name} has been closed.")
            try:
                with self._backend.engine.connect() as connection:
                    yield connection
            except IntegrityError:
                raise
            except DBAPIError as error:
                raise StorageError(f"The database {self.name} {self._backend.explain(error)}.") from None
            except sa.exc.TimeoutError:
                raise StorageError(f"The database {self.name} is too busy: no connection came free.") from None

    def _adopt(self, secret: str) -> str:
        wrapped = codec.new_key(secret)[1]
        with self.writing() as connection:
            if first := connection.scalar(_NOTE, {"name": KEY}):
                return str(first)
            if any(connection.scalar(sa.select(table.c.codec).limit(1)) for table in SEALED):
                raise StorageError(
                    f"A key is set, but the database {self.name} is not encrypted. "
                    "Run `interviewer encrypt`, or unset the key."
                )
            connection.execute(notes.insert(), {"name": KEY, "value": wrapped})
        return wrapped

    def _migrate(self) -> None:
        with self.reading() as connection:
            if self._revision(connection) == REVISION:
                return
        from alembic import command
        from alembic.config import Config

        # A change of journal mode does not wait for locks, so programs that open a new file together take turns.
        try:
            with _migrating, self.alone():
                with self.reading() as connection:
                    self._backend.prepare(connection)
                with self.writing() as connection:
                    config = Config(attributes={"connection": connection})
                    config.set_main_option("script_location", "interviewer.storage:migrations")
                    command.upgrade(config, REVISION)
        except OSError as error:
            raise StorageError(f"The database {self.name} cannot be written: {error.strerror}.") from None

    def _revision(self, connection: sa.Connection) -> str | None:
        """Revisions are numbered, so one that sorts after ours is newer."""
        tables = sa.inspect(connection).get_table_names()
        if not tables:
            return None
        known = "alembic_version" in tables
        revision = str(connection.scalar(sa.text("SELECT version_num FROM alembic_version"))) if known else ""
        if revision > REVISION and "interviews" in tables:
            raise StorageError(
                f"The database {self.name} was written by a newer version of interviewer. Upgrade to open it."
            )
        if not revision or "interviews" not in tables:
            raise StorageError(f"The database {self.name} belongs to another program. Choose another.")
        return revision


def _url(location: str) -> sa.URL:
    if "://" not in location:
        if not location.strip():
            raise StorageError("The database's location is empty. Give a path, a URL or :memory:.")
        path = location if location == MEMORY else str(Path(location).expanduser().absolute())
        return sa.URL.create("sqlite", database=path)
    try:
        url = sa.make_url(location)
    except (ArgumentError, ValueError):
        raise StorageError("The database URL cannot be read. It looks like sqlite:///interviews.db.") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url
    if url.get_backend_name() != "sqlite":
        raise StorageError(f"Only SQLite and PostgreSQL databases are supported, not {url.get_backend_name()}.")
    return _url(url.database or MEMORY)
