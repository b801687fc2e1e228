"""Opens a database, brings its tables up to date, and turns its faults into clear errors."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from interviewer.base.errors import StorageError
from interviewer.storage.tables import REVISION

MEMORY = ":memory:"
LOCK_SECONDS = 5.0

_ADVICE = {
    "locked": "is locked by another program. Close that program and try again",
    "readonly": "cannot be written. Check the permissions of the file and its folder",
    "unable to open": "cannot be opened. Check that it is a file and that its folder can be written",
    "not a database": "is not a database",
    "malformed": "is damaged. Restore it from a backup",
    "full": "cannot be written, because the disk is full",
}
_migrating = threading.Lock()  # Alembic keeps its context in module globals.


class Database:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        url = _url(os.fspath(location))
        self.name = url.database or MEMORY
        in_memory = self.name == MEMORY
        if not in_memory:
            _create_private(Path(self.name))
        # A database in memory lives in one connection, so its users take turns.
        self._turns: AbstractContextManager[Any] = threading.RLock() if in_memory else nullcontext()
        self._closed = False
        self._engine = sa.create_engine(
            url,
            connect_args={"check_same_thread": False, "timeout": LOCK_SECONDS, "isolation_level": None},
            hide_parameters=True,
            **({"poolclass": sa.StaticPool} if in_memory else {"max_overflow": -1}),
        )
        sa.event.listen(self._engine, "connect", _configure)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._turns:
            if self._closed:
                raise StorageError(f"The database {self.name} has been closed.")
            try:
                with self._engine.connect() as connection:
                    yield connection
            except IntegrityError:
                raise
            except DBAPIError as error:
                cause = str(error.orig)
                advice = next((text for sign, text in _ADVICE.items() if sign in cause), f"failed: {cause}")
                raise StorageError(f"The database {self.name} {advice}.") from None

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction. It takes the write lock first, since SQLite cannot wait to upgrade a read lock."""
        with self.reading() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def scrub(self) -> None:
        """Empty the write-ahead log, where erased text would otherwise stay."""
        with self.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._closed = True
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.reading() as connection:
            if self._revision(connection) == REVISION:
                return
        from alembic import command
        from alembic.config import Config
        from filelock import FileLock

        # A change of journal mode does not wait for locks, so programs that open a new file together take turns.
        alone = nullcontext() if self.name == MEMORY else FileLock(f"{self.name}.lock", mode=0o600)
        try:
            with _migrating, alone:
                with self.reading() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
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
            raise StorageError(f"The database {self.name} belongs to another program. Choose another file.")
        return revision


def _url(location: str) -> sa.URL:
    if "://" not in location:
        if not location.strip():
            raise StorageError("The database's location is empty. Give a path, a sqlite:/// URL or :memory:.")
        path = location if location == MEMORY else str(Path(location).expanduser().absolute())
        return sa.URL.create("sqlite", database=path)
    try:
        url = sa.make_url(location)
    except (ArgumentError, ValueError):
        raise StorageError("The database URL cannot be read. It looks like sqlite:///interviews.db.") from None
    if url.get_backend_name() != "sqlite":
        raise StorageError(f"Only SQLite databases are supported, not {url.get_backend_name()}.")
    return _url(url.database or MEMORY)


def _create_private(path: Path) -> None:
    """Only the owner may read a new database. SQLite gives its side files the same mode."""
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"The database {path} cannot be created: {error.strerror}.") from None


def _configure(connection: Any, _record: object) -> None:
    for setting in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {setting}")
