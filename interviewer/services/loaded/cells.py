"""A cell as a stored value. Nobody is there to confirm a guess, so what could be read in two ways is refused."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from interviewer.answers.base import AnswerType, Context, Value
from interviewer.answers.choice import MultiChoice
from interviewer.answers.date import Date
from interviewer.answers.parsing.amounts import read_digits
from interviewer.answers.words import words

_ESCAPED = re.compile(r"'(?:[\t\r]|[\s\0-\x1f']*[-=+@－＝＋＠])")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_DIGITS = re.compile(r"([-+]?)([0-9][0-9.,]{0,40})")
_DECIMAL_COMMA = re.compile(r"[-+]?([0-9]{1,15}|[0-9]{1,3}(\.[0-9]{3}){1,4}),([0-9]{1,2}|[0-9]{4,15})")
_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]+[0-9]{2}")


@dataclass(frozen=True)
class Habits:
    """How the other cells of a column are written, where they leave no doubt."""

    day_first: bool
    month_first: bool
    decimal_comma: bool

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Habits":
        pairs = list(filter(None, map(day_and_month, cells)))
        return cls(
            day_first=any(first > 12 for first, _ in pairs),
            month_first=any(second > 12 for _, second in pairs),
            decimal_comma=any(map(_DECIMAL_COMMA.fullmatch, cells)),
        )


def day_and_month(cell: str) -> tuple[int, int] | None:
    """The first two numbers of a date such as 03/04/2025, where they differ."""
    found = _DAY_AND_MONTH.match(cell)
    return (int(found[1]), int(found[2])) if found and int(found[1]) != int(found[2]) else None


def value_of(cell: str, answer: AnswerType, context: Context, habits: Habits, *, exported: bool) -> Value:
    """Raises ValueError with the cause."""
    if exported and _ESCAPED.match(cell):
        cell = cell[1:]
    if isinstance(answer, MultiChoice):
        return _several(cell, answer, context)
    if isinstance(answer, Date):
        return _date(cell, answer, context, habits)
    if answer.kind != "number":
        return answer.coerce(cell, context)
    return answer.coerce(_exported_number(cell) if exported else _number(cell, context, habits), context)


def _exported_number(cell: str) -> object:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell


def _number(cell: str, context: Context, habits: Habits) -> object:
    """A bare number is in the question's own unit, however its digits are marked."""
    mark = words(context.language).decimal_mark
    if _GROUPED.fullmatch(cell) and (mark != "." or habits.decimal_comma):
        raise ValueError(f"{cell!r} may mean thousands or decimals; write {re.sub('[.,]', '', cell)} or {cell}0")
    if _DECIMAL_COMMA.fullmatch(cell):
        return cell.replace(".", "").replace(",", ".")
    if "," in cell and (found := _DIGITS.fullmatch(cell)) and (read := read_digits(found[2], mark)) and not read[1]:
        return float(-read[0] if found[1] == "-" else read[0])
    return cell


def _date(cell: str, answer: Date, context: Context, habits: Habits) -> Value:
    value = answer.coerce(cell, context)
    if (pair := day_and_month(cell)) and max(pair) <= 12:
        month_first = int(value[5:7] or 0) == pair[0]
        if habits.day_first if month_first else habits.month_first:
            order = "day" if month_first else "month"
            raise ValueError(f"{cell!r} would be {value}, but other rows put the {order} first; write it as YYYY-MM-DD")
    if not _YEAR.search(cell) and not _holds_on_other_days(cell, answer, context, value):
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
