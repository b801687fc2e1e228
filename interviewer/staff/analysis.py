"""Puts a staff member's question or query to the analyst, and audits it."""

from collections.abc import Callable
from datetime import date, datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import BinaryIO

from interviewer.agent.tools.base import Workshop
from interviewer.analyst.asking import OnStep, answer_query, answer_question
from interviewer.analyst.context import Context
from interviewer.analyst.findings import Analysis, Finding
from interviewer.analyst.table import Column
from interviewer.base.errors import InterviewerError
from interviewer.exports import csv
from interviewer.exports.columns import fixed
from interviewer.exports.table import Table
from interviewer.interview.archive import Archive
from interviewer.models.embedding import find_embedder
from interviewer.models.interface import Embedder, Model
from interviewer.questionnaire.schema import Questionnaire
from interviewer.staff.actor import Actor
from interviewer.storage import audit
from interviewer.themes import Progress

LONGEST_QUESTION = 600


def checked(question: str) -> str:
    question = " ".join(_storable(question).split())
    if not any(map(str.isalnum, question)) or len(question) > LONGEST_QUESTION:
        raise InterviewerError(f"The question must have some words, and at most {LONGEST_QUESTION} characters.")
    return question


class Analyst:
    def __init__(
        self,
        archive: Archive,
        name: str,
        actor: Actor,
        present: Questionnaire | None = None,
        *,
        today: date | None = None,
        zone: tzinfo | None = None,
    ) -> None:
        """`present` is the questionnaire as it is now. Without it, the version that was last begun gives the tools."""
        actor.demand("read", name)
        versions = archive.store.versions(name)
        self._archive, self._name, self._actor, self._zone = archive, name, actor, zone
        self._questionnaire = present or (archive.questionnaire(versions[-1]) if versions else None)
        self._today = today or datetime.now(zone).date()

    def ask(
        self,
        question: str,
        model: Model | None,
        *,
        after: str = "",
        embedder: Callable[[], Embedder | None] = find_embedder,
        allow_web: bool = False,
        on_step: OnStep | None = None,
        progress: Progress | None = None,
    ) -> Analysis:
        """`after` is the question that this one follows on."""
        question, after = checked(question), after and checked(after[:LONGEST_QUESTION])
        # Before the work, since a step shows answers also when the run is broken off.
        self._audit("ask", "the web is allowed" * allow_web)
        folder = (self._questionnaire and self._questionnaire.folder) or Path.cwd()
        workshop = Workshop(folder, allow_network=allow_web, model=model, embedder=cache(embedder))
        return answer_question(question, after, self._context(workshop, progress), on_step)

    def run(self, sql: str) -> Analysis:
        self._audit("ask", "a query")
        return answer_query(_storable(sql), self._context())

    def columns(self) -> list[Column]:
        return list(self._context().table.columns.values())

    def write(self, finding: Finding, file: BinaryIO) -> None:
        """Its rows, as CSV."""
        self._actor.demand("export", self._name)
        self._audit("export", "the table of an answer")
        headings = [fixed(heading, "text", heading) for heading in finding.headings]
        csv.write(Table(self._name, headings, lambda: map(list, finding.rows)), file)

    def _context(self, workshop: Workshop | None = None, progress: Progress | None = None) -> Context:
        workshop = workshop or Workshop(Path.cwd())
        return Context(self._archive, self._name, self._questionnaire, workshop, self._today, self._zone, progress)

    def _audit(self, action: str, detail: str) -> None:
        audit.log(self._archive.store.database, self._actor.name, action, self._name, detail)


def _storable(text: str) -> str:
    """A lone surrogate, which a terminal can produce, can be neither saved nor sent."""
    return text.encode("utf-8", "replace").decode("utf-8").replace("\0", "")
