"""A number in a cell, with either decimal mark. A bare one is in the question's own unit."""

import re
from decimal import Decimal

from interviewer.answers.base import AnswerType, Context, Value
from interviewer.answers.parsing.amounts import read_digits
from interviewer.answers.words import words
from interviewer.staff.loading.conventions import Ambiguous, Conventions, Mark

_SIGNS: dict[Mark, str] = {"point": ".", "comma": ","}
_FIGURE = re.compile(r"([^0-9.,]{0,20})([0-9](?:[0-9.,]|[ '\xa0\u202f](?=[0-9]{3})){0,40}(?<=[0-9]))([^0-9]{0,30})")
"""One figure, with its sign, currency or unit on either side."""
_EITHER = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_PLAIN = re.compile(r"[-+]?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][-+]?[0-9]{1,3})?")
_SPACES = re.compile(r"[ '\xa0\u202f]")


def mark_shown(cell: str) -> Mark | None:
    """70,5 and 1.250.000 show that a comma marks decimals. 1,250 shows nothing."""
    found = _FIGURE.fullmatch(cell)
    signs = re.findall("[.,]", found[2]) if found and not _EITHER.fullmatch(found[2]) else []
    if not found or not signs or not read_digits(_SPACES.sub("", found[2]), "."):
        return None
    groups_thousands = signs.count(signs[-1]) > 1
    return "comma" if (signs[-1] == ",") != groups_thousands else "point"


def number_of(cell: str, answer: AnswerType, context: Context, conventions: Conventions) -> Value:
    if _PLAIN.fullmatch(cell) and (conventions.exported or conventions.typed or "e" in cell.lower()):
        return answer.coerce(Decimal(cell), context)
    if not (found := _FIGURE.fullmatch(cell)):
        return answer.coerce(cell, context)
    before, figure, after = found.groups()
    mark = _decimal_mark(cell, figure, answer, context, conventions) if _EITHER.fullmatch(figure) else mark_shown(cell)
    if mark:
        whole, _, decimals = figure.partition(_SIGNS[mark])
        figure = re.sub("[^0-9]", "", whole) + (f".{decimals}" if decimals else "")
    figure = _SPACES.sub("", figure)
    if before not in ("", "-", "+") or after:
        # In words the language's own mark is read, and three decimals would be taken for thousands again.
        figure = re.sub(r"(\.[0-9]{3})\Z", r"\g<1>0", figure).replace(".", words(context.language).decimal_mark)
    return answer.coerce(before + figure + after, context)


def _decimal_mark(cell: str, figure: str, answer: AnswerType, context: Context, conventions: Conventions) -> Mark:
    """For a figure such as 1,250. One column may have been typed by another hand, so the language must agree."""
    if conventions.stated.decimal and conventions.marks <= {conventions.stated.decimal}:
        return conventions.stated.decimal
    usual: Mark = "comma" if words(context.language).decimal_mark == "," else "point"
    as_decimals = _SIGNS[usual] in figure
    countable = answer.name in ("integer", "money")
    evident = (usual == "point" and not countable) if as_decimals else countable
    if not conventions.stated.decimal and (conventions.marks == {usual} or (evident and not conventions.marks)):
        return usual
    raise Ambiguous(
        f"{cell!r} may mean thousands or decimals; write {re.sub('[.,]', '', figure)} or {figure}0",
        "" if len(conventions.marks) > 1 or conventions.stated.decimal else "--decimal point or --decimal comma",
    )
