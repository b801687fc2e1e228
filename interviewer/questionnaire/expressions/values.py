"""What the operators mean. None is "not known", and spreads as null does in SQL."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any

from interviewer.questionnaire.expressions import dates

MAX_SIZE = 200_000
"""The most characters in a text, or entries in a list, that an expression may make."""

SKIPPED: Any = object()
"""Stands in a list for an answer that is not applicable. It never leaves an expression."""

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_TIME = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")
_WORDS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}

ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[Any, Any], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": math.pow,
}


def truth(value: Any) -> bool | None:
    """Whether a value holds as a condition. Zero, empty text and an empty list do not."""
    return None if value is None or value is SKIPPED else bool(value)


def negation(value: bool | None) -> bool | None:
    return None if value is None else not value


def some(values: Iterable[bool | None]) -> bool | None:
    result: bool | None = False
    for value in values:
        if value:
            return True
        if value is None:
            result = None
    return result


def every(values: Iterable[bool | None]) -> bool | None:
    return negation(some(map(negation, values)))


def as_number(value: Any) -> int | float | None:
    if isinstance(value, str):
        digits = value.strip()
        if len(digits) > 100 or not _NUMBER.fullmatch(digits):
            return None
        return int(digits) if digits.lstrip("+-").isdecimal() else tidy(float(digits))
    if isinstance(value, bool):
        return int(value)
    return value if isinstance(value, int | float) else None


def as_bool(value: Any) -> bool | None:
    if isinstance(value, str):
        return _WORDS.get(value.lower())
    return bool(value) if value in (0, 1) else None


def as_minutes(value: Any) -> int | None:
    found = _TIME.fullmatch(value) if isinstance(value, str) else None
    return int(found[1]) * 60 + int(found[2]) if found else None


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return joined([entry for entry in value if truth(entry) is not None], ", ")
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(tidy(value) if isinstance(value, float) else value)


def joined(entries: Iterable[Any], separator: str) -> str:
    texts = [as_text(entry) for entry in entries]
    if sum(map(len, texts)) + len(separator) * len(texts) > MAX_SIZE:
        raise OverflowError
    return separator.join(texts)


def flatten(values: Iterable[Any]) -> list[Any]:
    flat: list[Any] = []
    for value in values:
        flat.extend(flatten(value) if isinstance(value, list) else [value])
        if len(flat) > MAX_SIZE:
            raise OverflowError
    return flat


def tidy(number: float) -> int | float | None:
    """Without binary noise, so that 0.1 + 0.2 equals 0.3 and 30 / 3 is stored as 10."""
    if not abs(number) <= 1e100:
        return None
    if isinstance(number, int):
        return number
    rounded = float(f"{number:.15g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def equal(left: Any, right: Any) -> bool | None:
    if truth(left) is None or truth(right) is None:
        return None
    if isinstance(left, list) and isinstance(right, list):
        return set(map(as_text, left)) == set(map(as_text, right))
    if isinstance(left, list) or isinstance(right, list):
        return None
    if isinstance(left, bool) or isinstance(right, bool):
        return as_bool(left) == as_bool(right)
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    return as_number(left) == as_number(right)


def member(wanted: Any, among: Any) -> bool | None:
    """Whether a list holds a value, or a single value is that value."""
    if wanted is None or among is None:
        return None
    return some(equal(wanted, entry) for entry in flatten([among]) if entry is not SKIPPED)


def compare(sign: str, left: Any, right: Any, kinds: tuple[str, str]) -> bool | None:
    if sign in ("is", "is not"):
        same = left is right if left is None or right is None else bool(equal(left, right))
        return same == (sign == "is")
    if left is None or right is None:
        return None
    if sign in ("!=", "not in"):
        return negation(compare("==" if sign == "!=" else "in", left, right, kinds))
    if sign == "in":
        # '1' is in the text '10', but it is not the option '10'.
        return as_text(left) in right if isinstance(right, str) and kinds[1] != "choice" else member(left, right)
    if "date" in kinds:
        return _compare_dates(sign, left, right)
    if "time" in kinds:
        left, right = as_minutes(left), as_minutes(right)
    if sign == "==":
        return equal(left, right)
    first, second = as_number(left), as_number(right)
    if first is not None and second is not None:
        return ORDERINGS[sign](first, second)
    if isinstance(left, str) and isinstance(right, str) and first is None and second is None:
        return ORDERINGS[sign](left, right)
    return None


def _compare_dates(sign: str, left: Any, right: Any) -> bool | None:
    first, second = dates.span(left), dates.span(right)
    if not first or not second:
        return None
    if sign == "==":
        return True if first == second else None if first[0] <= second[1] and second[0] <= first[1] else False
    results = {ORDERINGS[sign](one, other) for one in first for other in second}
    return results.pop() if len(results) == 1 else None


def calculate(sign: str, left: Any, right: Any, kinds: tuple[str, str]) -> Any:
    if left is None or right is None:
        return None
    if sign == "+" and "text" in kinds and isinstance(left, str) and isinstance(right, str):
        return joined((left, right), "")
    first = None if kinds[0] == "date" else as_number(left)
    second = None if kinds[1] == "date" else as_number(right)
    if first is not None and second is not None:
        return tidy(_ARITHMETIC[sign](first, second))
    if sign in ("+", "-") and second is not None:
        return dates.shift(left, second if sign == "+" else -second)
    if sign == "+" and first is not None:
        return dates.shift(right, first)
    if sign != "-":
        return None
    start, end = as_minutes(right), as_minutes(left)
    return dates.days_between(right, left) if start is None or end is None else end - start


def result_kind(sign: str, left: str, right: str) -> str:
    """The kind of value that `calculate` gives."""
    if sign == "+" and "text" in (left, right) and "number" not in (left, right):
        return "text"
    if sign == "+" and "date" in (left, right):
        return "date"
    if sign == "-" and left == "date":
        return {"number": "date", "choice": "date", "any": "any"}.get(right, "number")
    return "any" if sign in ("+", "-") and "any" in (left, right) else "number"
