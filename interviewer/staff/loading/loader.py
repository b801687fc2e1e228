"""Brings in answers that were collected elsewhere. Each good row becomes a finished interview."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from interviewer.base.errors import InterviewerError
from interviewer.base.tables import Row, read_table
from interviewer.interview.archive import Archive
from interviewer.interview.session import Session
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.views import Answer
from interviewer.staff.loading import updates
from interviewer.staff.loading.columns import Columns, columns_of, is_heading
from interviewer.staff.loading.conventions import Stated
from interviewer.staff.loading.identity import RowIds
from interviewer.staff.loading.rows import Filling, Problem
from interviewer.staff.loading.totals import NO_PERSON, is_total
from interviewer.staff.records import Records
from interviewer.storage import audit, definitions, derived
from interviewer.storage.store import Head, Store

LARGEST_FILE = 200 * 2**20


@dataclass(frozen=True)
class Placed:
    line: int
    interview_id: str


@dataclass
class Report:
    """Every row is in one of the five lists. A rejected row is there once for each problem."""

    questionnaire: str
    rows: int
    loaded: list[Placed] = field(default_factory=list)
    already_loaded: list[Placed] = field(default_factory=list)
    updated: list[Placed] = field(default_factory=list)
    erased: list[Placed] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def rejected_rows(self) -> int:
        return len({problem.line for problem in self.rejected})


def load(
    given: str,
    file: Path,
    database: str,
    actor: str,
    progress: Callable[[str, int, int], None] | None = None,
    *,
    stated: Stated | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    update: bool = False,
) -> Report:
    """`given` is a file, a shipped name, or the id of stored interviews."""
    questionnaire = _questionnaire(given, database)
    table = read_table(_contents(file), file.name, lambda cell: is_heading(cell, questionnaire))
    # Pasting files together repeats the headings. In a single column that could be an answer.
    rows = [row for row in table.rows if len(row.cells) < 2 or list(row.cells.values()) != table.headings]
    columns = columns_of(table, questionnaire, file.name, stated or Stated(), id_column, date_column)
    if not rows:
        raise InterviewerError(f"{file.name} has headings and no rows.")
    with closing(Store(database)) as store:
        questionnaire = definitions.register(store.database, questionnaire)
        report = Report(questionnaire.id, len(rows), warnings=list(_warnings(columns, rows, questionnaire)))
        loader = _Loader(store, questionnaire, columns, report, actor if update else None)
        try:
            for done, row in enumerate(rows, 1):
                if done == report.rows and is_total(rows):
                    report.rejected.append(Problem(row.line, None, NO_PERSON))
                else:
                    loader.add(row)
                if progress:
                    progress("Loading rows", done, report.rows)
        finally:
            detail = f"{len(report.loaded)} of {report.rows} rows loaded, {report.rejected_rows} rejected"
            audit.log(store.database, actor, "load", questionnaire.id, detail)
    if columns.day and loader.undated:
        report.warnings.append(f"{loader.undated} of the rows have no date in {columns.day!r}, and count as undated.")
    return report


class _Loader:
    def __init__(
        self, store: Store, questionnaire: Questionnaire, columns: Columns, report: Report, corrector: str | None
    ) -> None:
        """Without a `corrector`, no stored answer is changed."""
        self._store, self._questionnaire, self._columns, self._report = store, questionnaire, columns, report
        self._corrector, self._archive = corrector, Archive(store)
        self._ids = RowIds(derived.secret(store.database, "load"), questionnaire, columns)
        self._present = {head.id for head in store.heads(questionnaire.id)}
        self._first_rows: dict[str, tuple[int, object]] = {}
        self.undated = 0

    def add(self, row: Row) -> None:
        report, questionnaire = self._report, self._questionnaire
        # An export's row may be of an interview that this very database has, or had.
        if self._columns.exported and self._is_known(Placed(row.line, row.cells["interview_id"])):
            return
        filling = Filling(row, self._columns, questionnaire)
        if filling.problems:
            report.rejected += filling.problems
            return
        by_content, by_key = self._ids.by_content(row, filling), self._ids.by_key(row)
        placed = Placed(row.line, by_key or by_content)
        first_line, content = self._first_rows.setdefault(placed.interview_id, (row.line, filling.content()))
        if content != filling.content():
            self._reject(
                row, f"line {first_line} has the same id, with other answers; keep one row, or tell them apart"
            )
        elif by_key and by_key in self._present:
            self._compare(row, placed, filling)
        elif not (self._is_known(placed) or (by_key and self._is_known(Placed(row.line, by_content)))):
            name = placed.interview_id
            made = self._store.create(name, questionnaire.id, questionnaire.version, filling.record(name))
            (report.loaded if made else report.already_loaded).append(placed)
            self.undated += filling.day is None

    def _is_known(self, placed: Placed) -> bool:
        if placed.interview_id in self._present:
            self._report.already_loaded.append(placed)
        elif self._store.erased([placed.interview_id]):
            self._report.erased.append(placed)
        else:
            return False
        return True

    def _compare(self, row: Row, placed: Placed, filling: Filling) -> None:
        """Two files may each number their rows from 1, so a changed row is never taken for a correction unasked."""
        try:
            stored = self._archive.session(head := self._store.head(placed.interview_id))
            if not (changes := updates.differences(stored, filling.answers())):
                self._report.already_loaded.append(placed)
            elif self._corrector is None:
                self._reject(
                    row,
                    f"this id was loaded before, with other answers to {', '.join(changes)}. If the row corrects "
                    "them, add --update. If it is another person, give it an id of its own",
                )
            else:
                self._correct(stored, head, changes, self._corrector)
                self._report.updated.append(placed)
        except InterviewerError as error:
            self._reject(row, str(error))

    def _correct(self, stored: Session, head: Head, changes: dict[str, Answer], actor: str) -> None:
        if not self._means_the_same(stored.questionnaire, changes):
            raise InterviewerError(
                "this id was loaded with a version in which these questions had other types or units"
            )
        updates.correct(stored, changes, actor)
        if not self._store.append(head.id, head.sequence, stored.new, (actor, "correct", head.id, " ".join(changes))):
            raise InterviewerError("the interview was changed meanwhile; load the file again")

    def _means_the_same(self, earlier: Questionnaire, changes: dict[str, Answer]) -> bool:
        names = {re.sub(r"\[\d+\]", "", key) for key in changes}
        before, now = (
            {one.name: one.answer.model_dump() for one in version.questions if one.name in names}
            for version in (earlier, self._questionnaire)
        )
        return before == now

    def _reject(self, row: Row, cause: str) -> None:
        self._report.rejected.append(Problem(row.line, self._columns.key, cause))


def _questionnaire(given: str, database: str) -> Questionnaire:
    if Path(given).expanduser().is_file():
        return load_questionnaire(given)
    with Records(database) as records:
        name, loaded = records.identify(given)
        return loaded or records.archive.questionnaire(records.store.versions(name)[-1])


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InterviewerError(f"{file} cannot be read: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise InterviewerError(f"{file} is larger than {LARGEST_FILE >> 20} MB. Split it.")
    return data


def _warnings(columns: Columns, rows: list[Row], questionnaire: Questionnaire) -> Iterator[str]:
    for heading, key in columns.unknown.items():
        if heading not in (columns.key, columns.day):
            hint = f"; did you mean {key!r}?" if key else "."
            yield f"the column {heading!r} is no question's id, and is not stored{hint}"
    if columns.derived:
        yield f"these columns are not read, since they are worked out from the answers: {', '.join(columns.derived)}."
    if judged := [flag.id for flag in questionnaire.flags if flag.criterion]:
        yield f"no model reads the rows, so the criteria of these flags are not checked: {', '.join(judged)}."
    if columns.exported:
        yield "an export's ids, times of day, consent and flags are not carried over. The answers raise flags anew."
        if count := sum(row.cells["status"] != "complete" for row in rows):
            yield f"{count} of the rows are of unfinished interviews. Those that are loaded count as finished."
        if count := sum(row.cells["version"] != questionnaire.version for row in rows):
            yield f"{count} of the rows are of another version. Check that its questions and units were the same."
