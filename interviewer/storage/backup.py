"""Copies a whole database to one file, and back. An encrypted one stays encrypted, so neither needs the key."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from interviewer.base.errors import StorageError
from interviewer.storage import audit
from interviewer.storage.database import Database


def back_up(database: Path, target: Path, actor: str) -> None:
    """A snapshot of one moment. Interviews go on meanwhile."""
    if target.exists():
        raise StorageError(f"{target} exists already, and was left as it is. Choose another file.")
    with Database(database, unlock=False) as source:
        _copy(database, target)
        audit.log(source, actor, "backup")


def restore(backup: Path, database: Path, actor: str) -> None:
    """It never replaces a database, nor joins the write-ahead log of one that was moved away."""
    if there := next((path for end in ("", "-wal") if (path := Path(f"{database}{end}")).exists()), None):
        raise StorageError(
            f"{there} exists, and was left as it is. Stop the server and move that file away, with any -wal and -shm "
            "beside it, or give another --database."
        )
    if not backup.is_file():
        raise StorageError(f"There is no file {backup}.")
    database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _copy(backup, database)
    with closing(sqlite3.connect(database)) as connection:
        # A backup is kept without a write-ahead log, so that it can be read from a read-only disk.
        connection.execute("PRAGMA journal_mode=WAL")
    with Database(database, unlock=False) as restored:
        audit.log(restored, actor, "restore")


def _copy(source: Path, target: Path) -> None:
    """The target appears whole and checked, or not at all. It holds no deleted text, since VACUUM writes it anew."""
    try:
        folder = tempfile.TemporaryDirectory(dir=target.parent, prefix=".copy-")
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        raise StorageError(f"{target} cannot be written: {cause}.") from None
    with folder:
        scratch = Path(folder.name, target.name)
        scratch.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as connection:
                connection.execute("VACUUM INTO ?", (str(scratch),))
            with closing(sqlite3.connect(scratch)) as connection:
                connection.execute("SELECT count(*) FROM interviews")
                if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise StorageError(f"{source} is damaged.")
            Database(scratch, unlock=False).close()
        except (sqlite3.Error, StorageError) as error:
            raise StorageError(f"{source} cannot be copied: {str(error).replace(str(scratch), source.name)}") from None
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
