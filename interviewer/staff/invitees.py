"""Reads the people to invite: a list with one on each line, or a table with columns of its own and known answers."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from interviewer.answers.base import Context
from interviewer.base.encoding import decode
from interviewer.base.errors import InterviewerError
from interviewer.base.tables import Row, Table, read_table
from interviewer.interview.starting import begin
from interviewer.questionnaire.problems import did_you_mean
from interviewer.questionnaire.schema import Questionnaire
from interviewer.questionnaire.value_forms import spelling
from interviewer.staff import list_headings, same_person
from interviewer.staff.loading.cells import habits_of, value_of
from interviewer.staff.loading.conventions import Stated
from interviewer.staff.loading.totals import NO_PERSON, is_total
from interviewer.storage.invitations import Invitee

LABEL, LANGUAGE = "label", "language"

_MOST_PROBLEMS = 20
_ROUND = re.compile(r"\[\d+\]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d\b|\d\d?[-/. ]+(\d\d?|[^\W\d]+)[-/. ]+\d{2,4}\b|[^\W\d]+ \d\d?,? \d{4}")


def read_invitees(
    questionnaire: Questionnaire,
    source: bytes | str,
    name: str = "The list",
    warn: Callable[[str], None] = lambda _: None,
    *,
    headed: bool | None = None,
) -> list[Invitee]:
    """`source` is pasted text or a file's bytes. Raises for all faulty rows at once, so that none is invited twice.

    `headed` says whether the first line is a heading. Without it, a first line that could be either is refused.
    """
    data = source.encode("utf-8", "replace") if isinstance(source, str) else source
    problems: list[str] = []
    notes: list[str] = []
    is_text = isinstance(source, str) or name.lower().endswith(".txt")
    lines = _plain_lines(questionnaire, decode(data, name), name, headed) if is_text else None
    if lines is not None:
        entries = [(number, Invitee(label=line)) for number, line in lines]
    elif headed is False:
        entries = _unheaded(read_table(data, name), name)
    else:
        table = read_table(data, name, lambda heading: _is_known(questionnaire, heading))
        sheet = _Sheet(questionnaire, table, name, headed=bool(headed))
        entries, notes = list(sheet.entries(problems)), list(sheet.notes())
    if headed is not False:
        problems += [
            f"{name}, line {line}: this looks like headings. They must be in the first line, and only there."
            for line, invitee in entries
            if _is_heading_row(questionnaire, invitee.label)
        ]
    invitees = _each_once(questionnaire, entries, name, problems, notes)
    if problems:
        more = [f"… and {len(problems) - _MOST_PROBLEMS} more."] * (len(problems) > _MOST_PROBLEMS)
        raise InterviewerError("\n".join([*problems[:_MOST_PROBLEMS], *more, "Nobody has been invited."]))
    if not invitees:
        raise InterviewerError(f"{name} names nobody.")
    if notes:
        warn("\n".join(notes))
    return invitees


def fitting(questionnaire: Questionnaire, invitee: Invitee) -> dict[str, object]:
    """The values that the questionnaire still takes. It may have changed, and then asks for the others."""
    kept: dict[str, object] = {}
    for key, value in invitee.answers.items():
        try:
            begin(questionnaire, "trial", today=None, language=None, answers={**kept, key: value}, model=None)
        except InterviewerError:
            continue
        kept[key] = value
    return kept


def _plain_lines(
    questionnaire: Questionnaire, text: str, name: str, headed: bool | None
) -> list[tuple[int, str]] | None:
    """Each person with their line's number, or None for a table. A line such as "Smith, John" is a name."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines and headed is not False:
        first, *rest = (line for _, line in lines)
        if headed or "\t" in first or any(_is_known(questionnaire, cell) for cell in _split(first)):
            return None
        if list_headings.stands_out(first, rest):
            raise _unclear(name, first)
    return [(number, " ".join(line.split())) for number, line in lines]


def _unheaded(table: Table, name: str) -> list[tuple[int, Invitee]]:
    first, *others = table.headings
    if others or any(row.surplus for row in table.rows):
        raise InterviewerError(f"{name} has several columns, so add a first row that names them.")
    return [(1, Invitee(label=first)), *((row.line, Invitee(label=row.cells[first])) for row in table.rows)]


def _unclear(name: str, first: str) -> InterviewerError:
    return InterviewerError(
        f"{name}: it is not clear whether {first[:80]!r} is a heading or a person. A table's first row names the "
        f"columns, such as {LABEL}. Remove any title above it, add such a row, or choose what the first line is."
    )


def _split(line: str) -> list[str]:
    return [cell.strip(' "') for cell in re.split("[,;|]", line)]


def _is_heading_row(questionnaire: Questionnaire, label: str) -> bool:
    """As under a title, or where two lists were put together."""
    cells = _split(label)
    return list_headings.is_about_a_person(label) or (
        len(cells) > 1 and sum(_is_known(questionnaire, cell) for cell in cells) > 1
    )


def _is_known(questionnaire: Questionnaire, heading: str) -> bool:
    return (
        bool(_question_key(questionnaire, heading))
        or spelling(heading) == LANGUAGE
        or list_headings.is_about_a_person(heading)
    )


def _question_key(questionnaire: Questionnaire, heading: str) -> str | None:
    """`per_day` for "Per day"."""
    names = {question.name for question in questionnaire.questions}
    if _ROUND.sub("", heading) in names:
        return heading
    return next((name for name in sorted(names) if spelling(name) == spelling(heading)), None)


def _each_once(
    questionnaire: Questionnaire, entries: list[tuple[int, Invitee]], name: str, problems: list[str], notes: list[str]
) -> list[Invitee]:
    people, lines = same_person.People(questionnaire), {id(invitee): line for line, invitee in entries}
    kept, copies = [], []
    for line, invitee in entries:
        if (earlier := people.find(invitee)) is None:
            people.add(invitee)
            kept.append(invitee)
        elif same_person.is_copy(invitee, earlier):
            copies.append((invitee, earlier))
        else:
            problems.append(
                f"{name}, line {line}: {invitee.label!r} seems to be the person of line {lines[id(earlier)]}, with "
                "other values. Keep one row, or give two people labels and ids of their own."
            )
    if copies:
        notes.append(
            f"In the list more than once, and invited once: {same_person.listed(copies)}. "
            "If these are different people, invite the others under labels that tell them apart."
        )
    return kept


class _Sheet:
    """A table of people, and what each of its columns is for."""

    def __init__(self, questionnaire: Questionnaire, table: Table, name: str, *, headed: bool) -> None:
        self._questionnaire, self._table, self._name = questionnaire, table, name
        if not headed and not self._has_headings():
            raise _unclear(name, ", ".join(table.headings))
        self._keys = {heading: key for heading in table.headings if (key := _question_key(questionnaire, heading))}
        rest = [heading for heading in table.headings if heading not in self._keys]
        self._language = next((heading for heading in rest if spelling(heading) == LANGUAGE), None)
        self._own = [heading for heading in rest if spelling(heading) not in (LABEL, LANGUAGE)]
        meanings = [self._keys.get(heading) or spelling(heading) for heading in table.headings]
        if twice := next((key for key in meanings if meanings.count(key) > 1), None):
            raise InterviewerError(f"{name}: two columns are for {twice!r}.")
        self._naming = self._naming_columns()
        questions = {question.name: question for question in questionnaire.questions}
        asked = {heading: questions[_ROUND.sub("", key)] for heading, key in self._keys.items()}
        self._typed = {
            heading: one for heading, one in asked.items() if one.kind in ("date", "time", "number", "choice", "list")
        }
        """By heading: the questions whose cells can be written in more than one way."""
        self._conventions = habits_of(table, self._typed, questionnaire.language, Stated())

    def entries(self, problems: list[str]) -> Iterator[tuple[int, Invitee]]:
        """Each sound row's line and person. The others are added to `problems`."""
        rows = self._table.rows
        for row in rows:
            try:
                yield row.line, self._invitee(row)
            except InterviewerError as error:
                problems.append(f"{self._name}, line {row.line}: {error}")
        if is_total(rows):
            problems.append(f"{self._name}, line {rows[-1].line}: {NO_PERSON}.")

    def notes(self) -> Iterator[str]:
        """What staff should check of how it was read."""
        unused = [one.name for one in self._questionnaire.questions if one.name not in self._keys.values()]
        for heading in self._own:
            if not list_headings.is_about_a_person(heading) and (hint := did_you_mean(heading, unused)):
                yield f"The column {heading!r} is kept as your own, and answers no question{hint}"

    def _has_headings(self) -> bool:
        """A cell that comes again below itself, as "email" may, is a value."""
        headings = self._table.headings
        single = [heading for heading in headings if all(row.cells[heading] != heading for row in self._table.rows)]
        if any(_is_known(self._questionnaire, heading) for heading in single):
            return not any("@" in heading for heading in headings)
        return any(map(list_headings.may_be_heading, single)) and not any(map(list_headings.is_data, headings))

    def _naming_columns(self) -> list[str]:
        """The same for every row. No answer serves by its position alone, since it may be another person's name."""
        rows = self._table.rows
        headings = [one for one in self._table.headings if any(row.cells[one] for row in rows)] or self._table.headings
        by_key = {key: heading for heading, key in self._keys.items() if heading in headings}
        named_by = self._questionnaire.named_by or ()
        labels = [heading for heading in self._table.headings if spelling(heading) == LABEL]
        authors = [by_key[key] for key in named_by] if set(named_by) <= by_key.keys() else []
        if (
            found := labels
            or authors
            or list_headings.naming_columns(headings)
            or list_headings.naming_columns(self._table.headings)
        ):
            return found
        if headings[0] in self._own and not any(_DATE.match(row.cells[headings[0]]) for row in rows):
            return headings[:1]
        raise InterviewerError(f"{self._name}: no column says who each row is. Give one the heading {LABEL}.")

    def _invitee(self, row: Row) -> Invitee:
        if row.surplus:
            raise InterviewerError("It has more cells than there are columns. Put text with a comma in quotes.")
        label = " ".join(" ".join(row.cells[heading] for heading in self._naming).split())
        if not label:
            raise InterviewerError(f"The cell under {self._naming[0]!r} is empty, and it must say who this is.")
        given = {
            key: self._value(heading, row.cells[heading]) for heading, key in self._keys.items() if row.cells[heading]
        }
        # The table is written in the questionnaire's own language, whichever the person answers in.
        session = begin(self._questionnaire, "trial", today=None, language=None, answers=given, model=None)
        if closed := next((key for key in given if key in session.state.skipped), None):
            raise InterviewerError(f"A value is given for {closed!r}, which the other values rule out.")
        if language := self._language and row.cells[self._language]:
            language = begin(
                self._questionnaire, "trial", today=None, language=language, answers=None, model=None
            ).state.language
        return Invitee(
            label=label,
            language=language or None,
            answers={key: session.state.answers[key].value for key in session.plan.by_key if key in given},
            details={heading: row.cells[heading] for heading in self._own},
        )

    def _value(self, heading: str, cell: str) -> object:
        if (question := self._typed.get(heading)) is None:
            return cell
        language = self._questionnaire.language
        context = Context(language, date.today(), question.ask.plain(language))
        try:
            return value_of(cell, question.answer, context, self._conventions[heading], written_today=True)
        except ValueError as error:
            raise InterviewerError(f"The given answer for {question.name!r} cannot be used: {error}") from None
