"""Writes an export to disk: all of it or none, for its owner alone, and never over what it was made from."""

import os
import tempfile
from pathlib import Path

from interviewer.base.errors import InterviewerError
from interviewer.exports.dataset import Dataset
from interviewer.exports.registry import FORMATS, Writer
from interviewer.questionnaire.shipped import SUFFIXES

_SQLITE = b"SQLite format 3\0"
_SIDE_FILES = ("", "-wal", "-shm", "-journal", ".lock")


def writer_for(name: str | None, file: Path | None) -> Writer:
    """Without a name, the file's suffix decides. CSV is the default."""
    suffix = file.suffix.lower().removeprefix(".") if file else ""
    if writer := FORMATS.get((name or suffix or "csv").lower()):
        return writer
    cause = f"There is no format {name!r}" if name else f"The format cannot be told from the suffix .{suffix}"
    raise InterviewerError(f"{cause}. Use --format with one of: {', '.join(FORMATS)}.")


def save(dataset: Dataset, write: Writer, file: Path, database: Path | None) -> None:
    try:
        if file.exists() and not file.is_file():  # A pipe or a device cannot be replaced.
            with file.open("wb") as stream:
                write(dataset, stream)
            return
        target = file.resolve()
        _protect(target, database)
        handle, scratch = tempfile.mkstemp(dir=target.parent, prefix=".export-", suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as stream:
                write(dataset, stream)
                stream.flush()
                os.fsync(handle)
            Path(scratch).replace(target)
        finally:
            Path(scratch).unlink(missing_ok=True)
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        raise InterviewerError(f"{file} cannot be written: {cause}.") from None


def _protect(target: Path, database: Path | None) -> None:
    ours = database is not None and str(target) in (f"{database.resolve()}{end}" for end in _SIDE_FILES)
    if target.is_file() and not ours:
        with target.open("rb") as opened:
            ours = opened.read(len(_SQLITE)) == _SQLITE
        if target.suffix.lower() in SUFFIXES:
            raise InterviewerError(f"{target} looks like a questionnaire, and was left as it is. Choose another file.")
    if ours:
        raise InterviewerError(f"{target} is a database, and was left as it is. Choose another file.")
