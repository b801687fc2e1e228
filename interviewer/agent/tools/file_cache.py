"""What was read from files, read again when they change."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from interviewer.base.errors import InterviewerError

T = TypeVar("T")

_LARGEST = 100 * 2**20


def read_file(path: Path, name: str) -> bytes:
    try:
        if not path.is_file():
            raise InterviewerError(f"{name} is not a file")
        if path.stat().st_size > _LARGEST:
            raise InterviewerError(f"{name} is larger than {_LARGEST // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InterviewerError(f"{name} cannot be read: {error.strerror}") from None


class Watched(Generic[T]):
    def __init__(self, find: Callable[[], Mapping[str, Path]], read: Callable[[Mapping[str, Path]], T]) -> None:
        """`find` gives the files by the names that they are cited by."""
        self._find, self._read = find, read
        self._lock = threading.Lock()
        self._held: tuple[object, T] | None = None

    def get(self) -> T:
        with self._lock:
            try:
                files = self._find()
                facts = {path: path.stat() for path in files.values()}
            except OSError as error:
                raise InterviewerError(f"{Path(error.filename or '').name} cannot be read: {error.strerror}") from None
            stamp = [(path, fact.st_mtime_ns, fact.st_ctime_ns, fact.st_size) for path, fact in facts.items()]
            if self._held is None or self._held[0] != stamp:
                self._held = stamp, self._read(files)
            return self._held[1]


def cited(name: str, inner: Path = Path()) -> str:
    """Respondents see it, so it tells nothing of the folders above the configuration's own."""
    path = Path(name)
    outside = path.is_absolute() or ".." in path.parts or name.startswith("~")
    return ((Path(path.name) if outside else path) / inner).as_posix()
