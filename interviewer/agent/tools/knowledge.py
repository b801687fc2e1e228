"""`knowledge`: answers from the author's own files."""

import logging
import threading
from collections.abc import Mapping
from pathlib import Path

from babel import Locale
from pydantic import Field, create_model

from interviewer.agent.tools.base import Searched, Situation, Source, Strict, Tool, Workshop
from interviewer.agent.tools.columns import Names
from interviewer.agent.tools.file_cache import Watched, cited, read_file
from interviewer.agent.tools.indexing.index import Hit, Index, indexes
from interviewer.agent.tools.indexing.passages import SUFFIXES, Passage, read_passages
from interviewer.agent.tools.indexing.terms import language_of
from interviewer.answers.words import words
from interviewer.base.errors import InterviewerError

_PATIENCE = 25.0
"""Seconds that a call waits for the first indexing, before it goes on with keywords."""
_LONGEST_QUERY = 1000

_log = logging.getLogger(__name__)


class Knowledge(Tool):
    description = "Searches the reference files. Use it for any question that no other tool is made for."

    class Settings(Strict):
        files: Names = Field(min_length=1)
        results: int = Field(3, ge=1, le=10)

    class Arguments(Strict):
        query: str

    def __init__(self, settings: Settings, workshop: Workshop) -> None:
        super().__init__(settings, workshop)
        self._passages = Watched(self._files, self._read)
        self._lock = threading.Lock()
        self._indexed: tuple[list[Passage], dict[str, Index]] | None = None
        passages = self._passages.get()
        codes = {language_of([each.title, each.text]) for each in passages[:: len(passages) // 50 + 1]}
        languages = " or ".join(sorted(str(Locale(code).english_name) for code in codes))
        query = Field(description=f"the whole question, worded to stand alone, in {languages}")
        vars(self)["Arguments"] = create_model("Arguments", __base__=self.Arguments, query=(str, query))

    def warm(self) -> None:
        for index in self._indexes().values():
            index.prepare()

    def run(self, arguments: Arguments, situation: Situation) -> Searched:
        hits = self._search(arguments.query[-_LONGEST_QUERY:], situation)
        found = {Source(hit.passage.name, hit.excerpt, hit.passage.title): hit.plain for hit in hits}
        plain = tuple(source for source in found if found[source])
        text = "\n".join(source.shown for source in plain) or "The files have nothing on this."
        return Searched(text, plain, found=bool(plain), candidates=tuple(found))

    def _search(self, query: str, situation: Situation) -> list[Hit]:
        by_language = self._indexes()
        spoken = language_of([query], words(situation.language).code)
        for index in by_language.values():
            index.prepare(0)
        hits: list[Hit] = []
        for language in sorted(by_language, key=lambda language: language != spoken):
            by_language[language].prepare(_PATIENCE)
            found = by_language[language].search(query, self.settings.results)
            if any(hit.plain for hit in found):
                return found
            hits += found
        return hits[: self.settings.results]

    def _indexes(self) -> dict[str, Index]:
        with self._lock:
            passages = self._passages.get()
            if self._indexed is None or self._indexed[0] is not passages:
                self._indexed = passages, indexes(passages, self.workshop.embedder)
            return self._indexed[1]

    def _files(self) -> dict[str, Path]:
        found: dict[Path, str] = {}
        for name in self.settings.files:
            path = self.workshop.file(name)
            if path.is_dir():
                for inner in sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file()):
                    if inner.suffix.lower() in SUFFIXES and not any(part[0] in ".~" for part in inner.parts):
                        # A link in the folder may lead out of it.
                        found.setdefault(self.workshop.file(str(Path(name, inner))), cited(name, inner))
            elif path.suffix.lower() in SUFFIXES:
                found.setdefault(path, cited(name))
            else:
                raise InterviewerError(f"{name} cannot be searched; the files must be {', '.join(SUFFIXES)}")
        names = list(found.values())
        return {
            name if names.count(name) == 1 else f"{name} ({names[: at + 1].count(name)})": path
            for at, (path, name) in enumerate(found.items())
        }

    def _read(self, files: Mapping[str, Path]) -> list[Passage]:
        named = {self.workshop.file(name) for name in self.settings.files}
        passages: list[Passage] = []
        for name, path in files.items():
            try:
                passages += read_passages(read_file(path, name), name, path.suffix)
            except InterviewerError as error:
                if path in named:
                    raise
                _log.warning("Left out of the search: %s", error)
        if not passages:
            raise InterviewerError(f"there is no text to search in {', '.join(self.settings.files)}")
        return passages
