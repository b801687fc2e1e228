"""`interviewer list`, `show` and `export`."""

import io
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interviewer.base import settings
from interviewer.base.errors import InterviewerError
from interviewer.cli import options, terminal
from interviewer.cli.terminal import Part

if TYPE_CHECKING:
    from interviewer.interview.session import Session
    from interviewer.record.views import Answer, Result
    from interviewer.services.records import Entry

_HEADINGS = ("Id", "Started", "Last", "Questionnaire", "Status", "Flags")
_LEVELS = {"urgent": "bold red", "warning": "yellow", "info": "cyan"}
_STATUSES = {"complete": "green", "open": "yellow"}


def list_interviews(
    questionnaire: Annotated[str | None, typer.Argument(help="Only this id, shipped name or file.")] = None,
    database: options.Database = None,
    as_json: options.Json = False,
) -> None:
    """List the stored interviews, and the shipped questionnaires."""
    from interviewer.questionnaire.shipped import shipped
    from interviewer.services.records import Records

    with Records(settings.database() if database is None else database) as records:
        if database and not records.exists:
            terminal.warn(f"there is no database at {records.file}.")
        entries = list(records.entries(questionnaire))
    if as_json:
        terminal.data([entry.model_dump(mode="json") for entry in entries])
        return
    if entries:
        terminal.table([[(heading, "bold") for heading in _HEADINGS], *map(_line, entries)])
    else:
        terminal.say("No interviews yet.")
    if questionnaire is None:
        terminal.say(("\nShipped questionnaires: ", "dim"), ", ".join(shipped()))


def _line(entry: "Entry") -> list[Part]:
    progress = entry.progress
    status = f"open, {progress.answered}/{progress.total}" if progress and entry.status == "open" else entry.status
    same_day = entry.started_at.astimezone().date() == entry.updated_at.astimezone().date()
    return [
        entry.interview_id,
        _local(entry.started_at),
        _local(entry.updated_at)[slice(11, None) if same_day else slice(10)],
        entry.questionnaire,
        (status, _STATUSES.get(entry.status, "")),
        (
            ", ".join(f"{flag.id} (urgent)" if flag.level == "urgent" else flag.id for flag in entry.flags),
            _LEVELS[entry.flags[0].level] if entry.flags else "",
        ),
    ]


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def show(
    interview: Annotated[str, typer.Argument(metavar="ID", help="The interview's id, or the start of it.")],
    transcript: Annotated[bool, typer.Option("--transcript", help="Also show the whole conversation.")] = False,
    database: options.Database = None,
    as_json: options.Json = False,
) -> None:
    """Show one interview: its flags, its summary, and each answer with the words that it came from."""
    from interviewer.interview.result import result_of
    from interviewer.services.records import Records

    with Records(settings.database() if database is None else database) as records:
        session = records.session(interview)
    result = result_of(session)
    if as_json:
        terminal.data(result.model_dump(mode="json"))
        return
    _overview(result, session.questionnaire.title)
    if result.answers:
        _heading("Answers")
    for key, answer in result.answers.items():
        _answer(session, key, answer)
    if result.computed:
        _heading("Computed")
    for key, value in result.computed.items():
        terminal.block((f"{key}: ", "bold"), ("empty", "dim") if value is None else str(value))
    if transcript:
        _heading("Transcript")
        for line in result.transcript:
            terminal.block((f"{line.turn}. {line.role.capitalize()}", "dim"))
            terminal.block((line.text, "cyan" if line.role == "respondent" else ""), indent=4)


def _overview(result: "Result", title: str) -> None:
    terminal.say((title, "bold"), f", interview {result.interview_id}")
    reason = f" ({result.end_reason})" if result.end_reason not in (None, "finished") else ""
    last = f"ended {_local(result.ended_at)}" if result.ended_at else f"updated {_local(result.updated_at)}"
    terminal.say(
        (result.status + reason, _STATUSES.get(result.status, "")), f", started {_local(result.started_at)}, {last}"
    )
    reader = f"read with {result.model}" if result.model else "read by rules alone"
    terminal.say((f"{result.questionnaire} version {result.version}, {result.language}, {reader}", "dim"))
    if result.flags:
        _heading("Flags")
    for flag in result.flags:
        terminal.block((f"[{flag.level}] ", _LEVELS[flag.level]), flag.text, (f" ({flag.id})", "dim"))
    if result.summary.text:
        _heading("Summary")
        terminal.block(result.summary.text)
    if result.summary.narrative:
        _heading("Narrative, written by the model (it may contain mistakes)")
        terminal.block(result.summary.narrative)


def _answer(session: "Session", key: str, answer: "Answer") -> None:
    step = session.plan.by_key.get(key)
    if step is None:  # A proposal for a round that has not begun.
        value, label = "", ""
    else:
        value = session.show(step, answer.value) if answer.status == "answered" else ""
        label = " ".join(session.label(step).split())
    how = [answer.status, answer.method, answer.confidence and f"confidence {answer.confidence:.2f}"]
    lost = answer.status in ("unresolved", "declined", "unknown", "partial")
    terminal.block(
        (key, "bold"), f"  {label}  ", (f"({', '.join(map(str, filter(None, how)))})", "yellow" if lost else "dim")
    )
    if value:
        terminal.block((value, "cyan"), indent=4)
    if answer.proposed is not None:
        proposed = session.show(step, answer.proposed) if step else str(answer.proposed)
        terminal.block(("not confirmed: ", "yellow"), proposed, indent=4)
    if answer.quote and answer.quote != value:
        terminal.block(("said: ", "dim"), f"“{answer.quote}”", indent=4)
    if answer.unmet:
        terminal.block(("not covered: ", "dim"), "; ".join(answer.unmet), indent=4)


def _heading(text: str) -> None:
    terminal.say("\n", (text, "bold underline"))


def export(
    questionnaire: Annotated[str, typer.Argument(help="An id, a shipped name or a file.")],
    format: Annotated[
        str | None, typer.Option("--format", help="csv or json. By default, as the file's name ends, or else csv.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write. By default, standard output.")
    ] = None,
    database: options.Database = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Export every interview of a questionnaire, finished or not."""
    from interviewer.services.export_file import save, writer_for
    from interviewer.services.records import Records

    if as_json and (format or "json").lower() != "json":
        raise InterviewerError(f"--json and --format {format} ask for different formats. Give one of them.")
    file = None if output is None or str(output) == "-" else output.expanduser()
    write = writer_for("json" if as_json else format, file)
    with Records(settings.database() if database is None else database) as records:
        dataset = records.dataset(questionnaire)
        if file:
            save(dataset, write, file, records.file)
            terminal.note(f"Wrote {terminal.count(dataset.size, 'interview')} to {file}.")
        elif sys.stdout.isatty():
            write(dataset, held := io.BytesIO())
            terminal.raw(held.getvalue().decode("utf-8-sig"))
        else:
            write(dataset, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        if not dataset.size:
            others = ", ".join(records.questionnaires())
            place = records.file or "the database"
            terminal.warn(f"{place} has no interview of {questionnaire}" + (f", only of: {others}." if others else "."))
