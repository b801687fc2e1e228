"""A table that a tool's settings name, and its columns."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, TypeVar

from pydantic import BeforeValidator

from interviewer.agent.tools.base import Workshop
from interviewer.agent.tools.file_cache import Watched, cited, read_file
from interviewer.base.errors import InterviewerError
from interviewer.base.tables import Table, read_table
from interviewer.base.text import fold
from interviewer.questionnaire.problems import did_you_mean

T = TypeVar("T")


def _as_list(given: object) -> object:
    listed = given if isinstance(given, list | tuple) else [given]
    return [str(each) if type(each) in (int, float) else each for each in listed]


Names = Annotated[list[str], BeforeValidator(_as_list)]
"""A setting that is one name or several."""


def watched_table(workshop: Workshop, name: str, build: Callable[[Table, str], T]) -> Watched[T]:
    """It is read at once, so that a mistake shows when the configuration is loaded."""
    shown = cited(name)

    def read(data: bytes) -> T:
        table = read_table(data, shown)
        if shifted := next((row for row in table.rows if row.surplus), None):
            raise InterviewerError(
                f"{shown}:{shifted.line}: more cells than headings; "
                "the headings must be the first line, and a cell with a comma needs quotation marks"
            )
        return build(table, shown)

    watched = Watched(lambda: {shown: workshop.file(name)}, lambda files: read(read_file(files[shown], shown)))
    watched.get()
    return watched


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))


def guess(table: Table, usual: Iterable[str]) -> str | None:
    headings = {_plain(heading): heading for heading in reversed(table.headings)}
    return next((headings[name] for name in map(_plain, usual) if name in headings), None)


def column(table: Table, wanted: str, file: str) -> str:
    found = wanted if wanted in table.headings else guess(table, [wanted])
    if found is None:
        hint = did_you_mean(wanted, table.headings) or f"; it has {', '.join(table.headings)}"
        raise InterviewerError(f"{file} has no column {wanted!r}{hint}")
    return found
