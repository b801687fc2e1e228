"""The questionnaires on offer, kept level with their files and with what admins publish and withdraw."""

import logging
import threading
import time
from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from interviewer.base import settings
from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.engine.turns import Engine
from interviewer.questionnaire import shipped
from interviewer.questionnaire.loader import load_questionnaire, load_text
from interviewer.questionnaire.schema import Questionnaire
from interviewer.storage import forms

EVERY_SECONDS = 2.0
_SETTLING_SECONDS = 0.5
"""A file that was changed more recently may be half written."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    path: Path
    """For a form that is kept in the database, where its file would be."""
    good: Questionnaire | None = None
    """The last version that had no problem."""
    problems: tuple[str, ...] = ()
    stamp: object = None
    """What it was loaded from. It is loaded again when that differs."""

    @property
    def id(self) -> str:
        return self.good.id if self.good else self.path.stem

    @property
    def has_own_file(self) -> bool:
        return self.path.is_file() and not self.path.resolve().is_relative_to(shipped.folder())


class Catalogue(Mapping[str, Questionnaire]):
    """By the id that their interviews have. Reading it never waits."""

    def __init__(self, engine: Engine, sources: Sequence[str], loaded: Mapping[Path, Questionnaire]) -> None:
        self._engine, self._sources = engine, sources or [str(shipped.folder())]
        self._entries = {path: Entry(path, good) for path, good in loaded.items()}
        self._served: dict[str, Questionnaire] = {}
        self._refreshing = threading.Lock()
        self.refresh()

    def __getitem__(self, id: str) -> Questionnaire:
        return self._served[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._served)

    def __len__(self) -> int:
        return len(self._served)

    # These two keep to one moment's forms, even if one is withdrawn while they are gone through.
    def items(self) -> ItemsView[str, Questionnaire]:
        return self._served.items()

    def values(self) -> ValuesView[Questionnaire]:
        return self._served.values()

    def entries(self) -> dict[str, Entry]:
        """By id, with those that are withdrawn or broken. Of two with one id, the one that loads."""
        found = {entry.id: entry for entry in self._entries.values()}
        return found | {entry.id: entry for entry in self._entries.values() if entry.good}

    def place_for(self, id: str) -> tuple[Path, bool]:
        """For a new form: a file in the first served folder, or else a place in the database, which gives False."""
        for folder in (Path(source).expanduser() for source in self._sources):
            if folder.is_dir() and folder.resolve() != shipped.folder():
                return folder / f"{id}.yaml", True
        return _unfiled(id), False

    def refresh(self, settling: float = 0) -> None:
        with self._refreshing:
            kept = forms.every(self._engine.store.database)
            paths = self._files()
            filed = {self._entries[path].id for path in paths if path in self._entries}
            paths += [_unfiled(id) for id, one in kept.items() if one.published is not None and id not in filed]
            entries = {path: self._entries.get(path, Entry(path)) for path in paths}
            for path, entry in entries.items():
                taken = {other.id: other.path for other in entries.values() if other.good and other is not entry}
                text = kept[entry.id].published if entry.id in kept and not entry.has_own_file else None
                entries[path] = self._current(entry, text, taken, settling)
            withdrawn = {id for id, one in kept.items() if one.withdrawn}
            self._entries = entries
            self._served = {one.id: one.good for one in entries.values() if one.good and one.id not in withdrawn}

    @contextmanager
    def watched(self) -> Iterator[None]:
        closing = threading.Event()

        def watch() -> None:
            while not closing.wait(EVERY_SECONDS):
                try:
                    self.refresh(_SETTLING_SECONDS)
                except Exception as error:
                    _log.warning("The forms could not be looked at again: %s", error)

        watcher = threading.Thread(target=watch, name="forms", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            closing.set()
            watcher.join(timeout=5)

    def _files(self) -> list[Path]:
        """A named file or folder that has gone, as a network drive can, stays on offer."""
        found: dict[Path, Path] = {}
        for source in self._sources:
            try:
                files = shipped.find_files([source])
            except QuestionnaireError:
                files = [path for path in self._entries if path.is_relative_to(Path(source).expanduser())]
            for file in files:
                found.setdefault(file.resolve(), file)
        return list(found.values())

    def _current(self, entry: Entry, text: str | None, taken: Mapping[str, Path], settling: float) -> Entry:
        stamps = _stamps(entry.path, entry.good)
        if entry.good and entry.stamp is None and text is None:
            return replace(entry, stamp=(text, stamps))  # The server has just loaded it.
        # A broken one is tried every time, since what it lacks may be another file.
        is_level = entry.stamp == (text, stamps) and not entry.problems
        if is_level or any(0 <= time.time() - changed / 1e9 < settling for changed, _ in stamps):
            return entry
        try:
            loaded = load_questionnaire(entry.path) if text is None else load_text(text, entry.path)
            if loaded.id_from == "author" and loaded.id in taken:
                raise QuestionnaireError([f"{entry.path.name}: {taken[loaded.id].name} has this id too"])
            good = self._engine.register(loaded)
            if good.id in taken:
                raise QuestionnaireError([f"{entry.path.name}: it is a copy of {taken[good.id]}; give it an `id`"])
            self._engine.assistants.prepare(good)
        except InterviewerError as error:
            problems = tuple(str(error).splitlines())
            if problems != entry.problems:
                serving = "its last good version is still served" if entry.good else "it is not served"
                _log.warning("%s has a problem, so %s. %s", entry.path, serving, problems[0])
            return replace(entry, problems=problems, stamp=(text, stamps))
        return Entry(entry.path, good, stamp=(text, stamps))


def _unfiled(id: str) -> Path:
    """Nothing is in this folder, so such a form can read no file."""
    return settings.home() / "forms" / f"{id}.yaml"


def _stamps(path: Path, good: Questionnaire | None) -> list[tuple[int, int]]:
    found = []
    for file in dict.fromkeys((path.resolve(), *(good.files if good else ()))):
        with suppress(OSError):
            status = file.stat()
            found.append((status.st_mtime_ns, status.st_size))
    return found
