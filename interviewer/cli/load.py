"""`interviewer load`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interviewer.base import settings
from interviewer.cli import options, progress, terminal
from interviewer.staff.loading.conventions import Mark, Naming, Order, Stated

if TYPE_CHECKING:
    from interviewer.staff.loading.loader import Placed, Report

_LISTED = 10


def load(
    questionnaire: Annotated[str, typer.Argument(help="A file, a shipped name or an id.")],
    file: Annotated[Path, typer.Argument(help="A CSV file or a workbook: a row a person, question ids as headings.")],
    dates: Annotated[Order | None, typer.Option(help="How to read 03/04/2025, where no other date shows it.")] = None,
    decimal: Annotated[Mark | None, typer.Option(help="The decimal mark, where no number shows it.")] = None,
    choices: Annotated[Naming | None, typer.Option(help="What a cell is, where a label looks like a code.")] = None,
    id_column: Annotated[str | None, typer.Option(help="The heading of the file's own ids for its rows.")] = None,
    date_column: Annotated[str | None, typer.Option(help="The heading of the days on which people answered.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Correct the rows that were loaded before.")] = False,
    database: options.Database = None,
    as_json: options.Json = False,
) -> None:
    """Bring in answers that were collected elsewhere. The exit status is 1 where a row is rejected."""
    from interviewer.staff.actor import operator
    from interviewer.staff.loading import loader

    location = settings.database() if database is None else database
    stated = Stated(dates, decimal, choices)
    with progress.bar() as advance:
        report = loader.load(
            questionnaire,
            file.expanduser(),
            location,
            operator(),
            advance,
            stated=stated,
            id_column=id_column,
            date_column=date_column,
            update=update,
        )
    for warning in report.warnings:
        terminal.warn(warning)
    if as_json:
        terminal.data(asdict(report))
    else:
        _describe(report, file.name)
    if report.rejected:
        raise typer.Exit(1)


def _describe(report: "Report", file: str) -> None:
    for problem in report.rejected:
        column = f" column {problem.column!r}:" if problem.column else ""
        terminal.say((f"{file}:{problem.line}:", "bold"), f"{column} {problem.cause}")
    terminal.say(f"Loaded {len(report.loaded)} of {terminal.count(report.rows, 'row')} into {report.questionnaire}.")
    if report.updated:
        terminal.say(f"Corrected {_lines(report.updated)}.")
    if report.already_loaded:
        terminal.say(
            f"Left out {_lines(report.already_loaded)}: already in the database. "
            "If these are other people with the same answers, tell them apart in a column named interview_id."
        )
    if report.erased:
        terminal.say(f"Left out {_lines(report.erased)}: erased earlier.")
    if report.rejected:
        rows = terminal.count(report.rejected_rows, "row")
        terminal.say((f"Rejected {rows}.", "red"), " Correct the file and load it again: no row is loaded twice.")


def _lines(rows: "list[Placed]") -> str:
    lines = ", ".join(str(row.line) for row in rows[:_LISTED]) + ", …" * (len(rows) > _LISTED)
    return f"{terminal.count(len(rows), 'row')} (line{'s' * (len(rows) > 1)} {lines})"
