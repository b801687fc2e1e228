"""A cell as a stored value. Nobody is there to confirm a guess, so what could be read in two ways is refused."""

import re
from collections import defaultdict
from collections.abc import Mapping

from interviewer.answers.base import AnswerType, Context, Value
from interviewer.answers.date import Date
from interviewer.answers.options import Options
from interviewer.base.tables import Table
from interviewer.questionnaire.schema import Question
from interviewer.staff.loading.choices import choice_of, namings_shown
from interviewer.staff.loading.conventions import Conventions, Mark, Naming, Order, Stated
from interviewer.staff.loading.dates import date_of, order_shown, time_of
from interviewer.staff.loading.numbers import mark_shown, number_of

_ESCAPED = re.compile(r"'(?:[\t\r]|[\s\0-\x1f']*[-=+@－＝＋＠])")
"""The apostrophe with which an export keeps a spreadsheet from running text as a formula."""


def habits_of(
    table: Table, questions: Mapping[str, Question], language: str, stated: Stated, *, exported: bool = False
) -> dict[str, Conventions]:
    """By heading, as `questions` is. A column of dates that shows no order follows the file's other dates."""
    cells = {heading: {row.cells[heading] for row in table.rows} - {""} for heading in questions}
    orders: dict[str, set[Order]] = {heading: set() for heading in questions}
    marks: set[Mark] = set()
    namings: dict[str, set[Naming]] = defaultdict(set)
    for heading, question in questions.items():
        answer = question.answer
        if isinstance(answer, Date):
            orders[heading].update(filter(None, (*map(order_shown, cells[heading]), stated.dates)))
        elif answer.kind == "number":
            # A workbook's own numbers come with a point, whatever the marks in its texts.
            marks.update(filter(None, (mark_shown(cell) for cell in cells[heading] if not table.typed)))
        elif isinstance(answer, Options) and not exported and answer.has_labels_like_codes(language):
            namings[question.name].update(
                way for cell in cells[heading] for way in namings_shown(cell, answer, language)
            )
    any_order = frozenset(order for shown in orders.values() for order in shown)
    return {
        heading: Conventions(
            frozenset(orders[heading]) or any_order,
            frozenset(marks),
            frozenset(namings[question.name]),
            stated,
            exported,
            table.typed,
        )
        for heading, question in questions.items()
    }


def value_of(
    cell: str, answer: AnswerType, context: Context, conventions: Conventions, *, written_today: bool = False
) -> Value:
    """Raises ValueError with the cause. Only a cell that was `written_today` may hold a date such as "tomorrow"."""
    if conventions.exported and _ESCAPED.match(cell):
        cell = cell[1:]
    if isinstance(answer, Options):
        return choice_of(cell, answer, context, conventions)
    if isinstance(answer, Date):
        return date_of(cell, answer, context, conventions, written_today)
    if answer.kind == "time":
        return time_of(cell, answer, context)
    return number_of(cell, answer, context, conventions) if answer.kind == "number" else answer.coerce(cell, context)
