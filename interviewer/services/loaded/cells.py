"""A cell as a stored value. Nobody is there to confirm a guess, so what could be read in two ways is refused."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from interviewer.answers.base import AnswerType, Context, Value
from interviewer.answers.choice import MultiChoice
from interviewer.answers.date import Date
from interviewer.answers.words import words

_ESCAPED = re.compile(r"'(?:[\t\r]|[\s\0-\x1f']*[-=+@－＝＋＠])")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")


def value_of(cell: str, answer: AnswerType, context: Context, *, exported: bool) -> Value:
    """Raises ValueError with the cause."""
    given: object = cell
    if exported and _ESCAPED.match(cell):
        given = cell = cell[1:]
    if isinstance(answer, MultiChoice):
        return _several(cell, answer, context)
    if answer.kind == "number" and exported:
        with suppress(ValueError):
            given = json.loads(cell)
    elif answer.kind == "number" and _GROUPED.fullmatch(cell) and words(context.language).decimal_mark != ".":
        plain, decimal = cell.replace(".", ""), cell.rstrip("0").rstrip(".")
        raise ValueError(f"{cell!r} may mean {plain} or {decimal}; write it without a mark for thousands")
    value = answer.coerce(given, context)
    if isinstance(answer, Date) and not _YEAR.search(cell) and not _holds_on_other_days(cell, answer, context, value):
        raise ValueError(f"{cell!r} depends on the day on which it was written; give the date as YYYY-MM-DD")
    return value


def _holds_on_other_days(cell: str, answer: Date, context: Context, value: Value) -> bool:
    unbounded = answer.model_copy(update={"min": None, "max": None})
    try:
        return bool(unbounded.coerce(cell, replace(context, today=context.today + timedelta(days=400))) == value)
    except ValueError:
        return False


def _several(cell: str, answer: MultiChoice, context: Context) -> Value:
    if cell.startswith("["):
        try:
            listed = json.loads(cell)
        except (ValueError, RecursionError):
            listed = None
        if isinstance(listed, list):
            return answer.coerce(listed, context)
    if ";" in cell and all(option.value != cell for option in answer.options):
        return answer.coerce([part.strip() for part in cell.split(";") if part.strip()], context)
    return answer.coerce(cell, context)
