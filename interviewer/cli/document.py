"""`interviewer document`."""

from pathlib import Path
from typing import Annotated

import typer

from interviewer.base import settings
from interviewer.base.errors import InterviewerError
from interviewer.cli import options, terminal

_STANDARD = "Write the standard record, though the questionnaire has a template."
_COPY = "Write the respondent's copy, which has no flags or hidden values."


def document(
    interview: Annotated[str, typer.Argument(metavar="ID", help="The interview's id, or the start of it.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write: FILE.pdf or FILE.docx.")],
    standard: Annotated[bool, typer.Option("--standard", help=_STANDARD)] = False,
    copy: Annotated[bool, typer.Option("--copy", help=_COPY)] = False,
    database: options.Database = None,
) -> None:
    """Write one interview as a PDF or a Word file, for the case file."""
    from interviewer.base import files
    from interviewer.documents.making import MEDIA_TYPES, template_format
    from interviewer.staff.actor import command_line
    from interviewer.staff.documents import Documents
    from interviewer.staff.records import Records

    file = output.expanduser()
    if (format := next((one for one in MEDIA_TYPES if file.suffix.lower() == f".{one}"), None)) is None:
        raise InterviewerError(f"The file's name must end in .pdf or .docx, and {file.name!r} does not.")
    # Nothing tells an earlier document from a template, or from a letter that somebody has worked on.
    files.check(file)
    with Records(settings.database() if database is None else database) as records:
        documents, head = Documents(records.archive, command_line()), records.head(interview)
        made = documents.document(head.id, format, template=not standard, for_staff=not copy)
        other = template_format(documents.design(records.archive.questionnaire(head.version)))
    files.write(file, lambda stream: stream.write(made.content))
    terminal.note(f"Wrote {file}.")
    if other not in (None, format) and not (standard or copy):
        terminal.note(f"This is the standard record. For the questionnaire's template, name a .{other} file.")
    for warning in made.warnings:
        terminal.warn(warning)
