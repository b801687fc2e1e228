"""A date or a time of day in a cell, as people and spreadsheets write it."""

import re
from dataclasses import replace
from datetime import date, timedelta

from interviewer.answers.base import AnswerType, Context, Value
from interviewer.answers.date import Date
from interviewer.answers.words import words
from interviewer.staff.loading.conventions import Ambiguous, Conventions, Order

_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:\s?[ap]\.?m\.?)?"
_TIME_AFTER = re.compile(rf"(?i)(?<=[0-9])(?:T|,? +){_CLOCK}(?: ?(?:Z|UTC|GMT))?(?: ?[-+][0-9:]{{1,5}})?\Z")
_NUMERIC = re.compile(r"([0-9]{1,2})( ?[-/.] ?| )([0-9]{1,2})(?: ?[-/.] ?| )([0-9]{4}|[0-9]{2})")
_NUMERIC_AMONG_WORDS = re.compile(r"(?<![0-9])0?([0-9]{1,2})\W{1,3}0?([0-9]{1,2})\W{1,3}[0-9]{2}")
_NAMED_WITH_A_SHORT_YEAR = re.compile(r"([0-9]{1,2}\.?[-/ ]?[^\W\d]+\.?|[^\W\d]+\.? [0-9]{1,2},?)[-/ ]?([0-9]{2})")
_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")
_DAY_ZERO = re.compile(r"1899-12-3[01][T ]|1900-01-0[01][T ]")
"""What a spreadsheet puts before a time that has no date."""
_OLDEST = 105
"""Nobody is taken to be older, where a year of birth has two digits."""
_YEARS_AHEAD = 20


def order_shown(cell: str) -> Order | None:
    """25/04/2020 shows the order, and 03/04/2020 does not."""
    found = _NUMERIC.fullmatch(_TIME_AFTER.sub("", cell))
    first, second = (int(found[1]), int(found[3])) if found else (0, 0)
    return "day-first" if second <= 12 < first <= 31 else "month-first" if first <= 12 < second <= 31 else None


def date_of(cell: str, answer: Date, context: Context, conventions: Conventions, written_today: bool) -> Value:
    text = _TIME_AFTER.sub("", cell)
    if re.fullmatch(r"[0-9]{5}(?:[.,][0-9]+)?", text):
        raise ValueError(f"{cell!r} is a spreadsheet's count of days; format the column as dates, and save it again")
    if found := _NUMERIC.fullmatch(text):
        month, day = _month_and_day(cell, found, context, conventions)
        return _in_year(cell, f"{{}}-{month:02}-{day:02}", found[4], answer, context)
    if found := _NAMED_WITH_A_SHORT_YEAR.fullmatch(text):
        return _in_year(cell, f"{found[1]} {{}}", found[2], answer, context)
    if (found := _NUMERIC_AMONG_WORDS.search(text)) and found[1] != found[2] and max(map(int, found.groups())) <= 12:
        raise Ambiguous(f"{cell!r} may have the day or the month first; write it as YYYY-MM-DD")
    value = answer.coerce(text, context)
    if not (written_today or _YEAR.search(text) or _holds_on_other_days(text, answer, context, value)):
        raise ValueError(f"{cell!r} depends on the day on which it was written; give the date as YYYY-MM-DD")
    return value


def time_of(cell: str, answer: AnswerType, context: Context) -> Value:
    return answer.coerce(cell[zero.end() :] if (zero := _DAY_ZERO.match(cell)) else cell, context)


def _month_and_day(cell: str, found: re.Match[str], context: Context, conventions: Conventions) -> tuple[int, int]:
    first, second, usual = int(found[1]), int(found[3]), words(context.language).date_order
    if usual == "ymd" and len(found[4]) == 2 and not conventions.stated.dates:
        raise Ambiguous(f"{cell!r} may begin with the year; write it as YYYY-MM-DD")
    orders: set[Order | None] = {order_shown(cell)} if max(first, second) > 12 else set(conventions.orders)
    # No spreadsheet puts the month first between dots.
    if not orders and "." in found[2] and usual == "dmy":
        orders = {"day-first"}
    if len(orders) != 1 and first != second:
        if orders:
            raise Ambiguous(
                f"{cell!r} is unclear, as both day-first and month-first are in use; write it as YYYY-MM-DD"
            )
        raise Ambiguous(
            f"{cell!r} may have the day or the month first, and no other date shows which; write it as YYYY-MM-DD",
            "--dates day-first or --dates month-first",
        )
    return (second, first) if "day-first" in orders else (first, second)


def _in_year(cell: str, template: str, year: str, answer: Date, context: Context) -> Value:
    """A year of two digits is the latest that fits the question."""
    if len(year) == 4:
        return _coerced(template.format(year), answer, context)
    today, birth = context.today, answer.asks_birth(context)
    latest = today.year + _YEARS_AHEAD - (today.year + _YEARS_AHEAD - int(year)) % 100
    fitting, refusal = [], None
    for full in (latest, latest - 100):
        try:
            fitting.append(_coerced(template.format(full), answer, context))
        except ValueError as error:
            refusal = refusal or error
    if birth:
        fitting = [value for value in fitting if str(today.year - _OLDEST) <= value <= today.isoformat()] or fitting
    if not fitting:
        raise refusal or ValueError(cell)
    if birth and len(fitting) > 1:
        raise Ambiguous(f"{cell!r} may be in {fitting[1][:4]} or {fitting[0][:4]}; write the year in full")
    # With `max: today`, a date that lies just ahead is a slip, and not a hundred years ago.
    if not birth and fitting[0] < str(today.year - _OLDEST + _YEARS_AHEAD):
        raise Ambiguous(f"{cell!r} would be in {fitting[0][:4]}; write the year in full")
    return fitting[0]


def _coerced(text: str, answer: Date, context: Context) -> Value:
    if text[:4].isdigit():
        try:
            date.fromisoformat(text)
        except ValueError:
            raise ValueError(words(context.language).say("no_such_date")) from None
    return answer.coerce(text, context)


def _holds_on_other_days(text: str, answer: Date, context: Context, value: Value) -> bool:
    unbounded = answer.model_copy(update={"min": None, "max": None})
    try:
        return bool(unbounded.coerce(text, replace(context, today=context.today + timedelta(days=400))) == value)
    except ValueError:
        return False
