"""Takes one row through the script, as an interview would go, and ends it."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from interviewer.answers.base import Context
from interviewer.answers.date import Date
from interviewer.base.errors import InterviewerError
from interviewer.base.tables import Row
from interviewer.interview import flow
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.interview.starting import begin
from interviewer.interview.summary import summarise
from interviewer.questionnaire.schema import Ending, Questionnaire
from interviewer.record import events as e
from interviewer.record.views import Answer, Progress, Status, Turn
from interviewer.staff.loading.cells import value_of
from interviewer.staff.loading.columns import Columns
from interviewer.staff.loading.conventions import Ambiguous
from interviewer.understanding import watching
from interviewer.understanding.utterance import Utterance

LONGEST_CELL = 100_000

_PASSED: dict[str, Status] = {"declined": "declined", "unknown": "unknown", "unresolved": "unresolved"}
_STATUSES = ("answered", *_PASSED, "partial", "not_applicable", "not_reached")


@dataclass(frozen=True)
class Problem:
    line: int
    column: str | None
    cause: str


class Filling:
    """Check `problems` before using the rest."""

    def __init__(self, row: Row, columns: Columns, questionnaire: Questionnaire) -> None:
        self._row, self._columns = row, columns
        self.problems: list[Problem] = []
        self._values = {key: cell for key, heading in columns.values.items() if (cell := row.cells[heading])}
        self._statuses = {key: cell.lower() for key, name in columns.statuses.items() if (cell := row.cells[name])}
        self._check_row()
        self.day = self._own_day(questionnaire.language)
        """When the row was answered, where the file says."""
        try:
            self._session = self._begin(questionnaire, self.fixed("language"))
        except InterviewerError as error:
            self._refuse("language", str(error))
        if self.problems:
            return
        ending = self._walk()
        # After a bad value, what rests on it would only be reported as well.
        if not self.problems:
            self._check_stored(ending)

    def fixed(self, heading: str) -> str:
        return self._row.cells[heading] if heading in self._columns.fixed else ""

    def content(self) -> dict[str, Any]:
        """What the row says, however its file spells it."""
        answers = self._session.state.answers
        passed = {key: [None, status] for key, status in self._statuses.items() if status in _PASSED}
        return {key: answers[key].value for key in self._values} | passed

    def answers(self) -> dict[str, Answer]:
        """Those that the row gives, in the script's order."""
        said = set(self._said())
        return {
            step.key: self._session.state.answers[step.key] for step in self._session.plan.steps if step.key in said
        }

    def record(self, interview_id: str) -> list[e.Event]:
        """Nothing was shown, said or consented to here, so the record has none of that."""
        session = self._session
        for step in session.plan.steps:
            if step.key in self._values and step.question.answer.kind == "text":
                said = Utterance(session.state.answers[step.key].value, session.words)
                for flag, place in session.plan.watched.items():
                    if watching.by_phrase(said, flag):
                        flow.raise_flag(session, place, lasting=True)
        session.emit(e.Ended(status="complete", reason=e.LOADED))
        session.emit(e.Summarised(text=summarise(session)))
        answered = sum(session.state.answers[key].status != "not_reached" for key in session.settled)
        progress = Progress(answered=answered, total=session.plan.visible - len(session.passed))
        done = Turn(interview_id=interview_id, number=1, kind="done", message="", progress=progress, done=True)
        started = session.state.started.model_copy(update={"interview_id": interview_id})
        if self.fixed("end_reason") == e.LOADED:
            # An export has a loaded row under the day of its loading, which is not when it was answered.
            started = started.model_copy(update={"fixed_day": False})
        rest = (event for event in session.new[1:] if not isinstance(event, e.Shown))
        return [started, *rest, e.Asked(turn=done, focus=e.Focus(kind="done"))]

    def _begin(self, questionnaire: Questionnaire, language: str) -> Session:
        return begin(questionnaire, "", today=self.day, language=language, answers=None, model=None)

    def _own_day(self, language: str) -> date | None:
        if not (heading := self._columns.day) or not (cell := self._row.cells[heading]):
            return None
        try:
            context = Context(language, date.today())
            return date.fromisoformat(value_of(cell, Date(), context, self._columns.conventions[heading]))
        except Ambiguous as error:
            self._refuse(heading, _explained(error, cell))
        except ValueError:
            pass  # Such as "[not completed]". The answers are still good.
        return None

    def _refuse(self, column: str | None, cause: str) -> None:
        self.problems.append(Problem(self._row.line, column, cause))

    def _check_row(self) -> None:
        columns, cells = self._columns, self._row.cells
        if self._row.surplus:
            self._refuse(None, "the row has a cell under no heading; a text that holds the separator needs quotes")
        if self.fixed("consent").lower() == "false":
            self._refuse("consent", "consent was refused")
        for heading in filter(cells.get, columns.other_meanings):
            self._refuse(heading, "this answers a version of the question with another type, unit or wording")
        for key, status in self._statuses.items():
            if status not in _STATUSES:
                self._refuse(columns.statuses[key], f"{status!r} is not one of: {', '.join(_STATUSES)}")
            elif (status == "answered") != (key in self._values):
                cause = f"the status is {status}, but there is {'a' if key in self._values else 'no'} value"
                self._refuse(columns.statuses[key], cause)
        for key, cell in self._values.items():
            if len(cell) > LONGEST_CELL:
                self._refuse(columns.values[key], f"the cell has more than {LONGEST_CELL:,} characters")
        for heading in filter(cells.get, columns.rounds.values()):
            if not re.fullmatch("[0-9]{1,4}", cells[heading]):
                self._refuse(heading, f"{cells[heading]!r} is not a number of rounds")
        if not (self.problems or self._said()):
            self._refuse(None, "the row answers no question")

    def _said(self) -> list[str]:
        return [*self._values, *(key for key, status in self._statuses.items() if status in _PASSED)]

    def _walk(self) -> Ending | None:
        """Gives the ending that the row comes to, if any."""
        session, given = self._session, set[str]()
        hidden = {key for key in self._values if not self._is_asked(key)}
        while True:
            # The script never comes to a hidden question, so each is given as soon as the plan has it.
            if key := next((key for key in sorted(hidden - given) if self._is_open(key)), None):
                given.add(key)
                step = session.plan.by_key[key]
            elif (following := flow.next_step(session)) is None:
                return None
            elif isinstance(following.item, Ending):
                return following.item
            else:
                step = following
            flow.store(session, e.Stored(key=step.key, answer=self._more(step) if step.is_more else self._answer(step)))

    def _is_asked(self, key: str) -> bool:
        item = self._session.questionnaire.named[re.sub(r"\[\d+\]", "", key)]
        return not getattr(item, "hidden", False)

    def _is_open(self, key: str) -> bool:
        step = self._session.plan.by_key.get(key)
        return step is not None and flow.gate(self._session, step) == "open"

    def _answer(self, step: Step) -> Answer:
        session = self._session
        if step.key not in self._values:
            status = _PASSED.get(self._statuses.get(step.key, ""))
            return Answer(status=status, method="given") if status else Answer()
        cell, columns = self._values[step.key], self._columns
        try:
            answer, context = session.answer_type(step), session.context(step)
            value = value_of(cell, answer, context, columns.conventions[columns.values[step.key]])
        except ValueError as error:
            self._refuse(columns.values[step.key], _explained(error, cell))
            return Answer()
        return Answer(status="answered", value=value, method="given")

    def _more(self, step: Step) -> Answer:
        """A round is followed by another where the row has one. After an empty round nothing is known."""
        assert step.repeat
        repeat, number = step.repeat.key, step.rounds[-1]
        stated = self._row.cells[heading] if (heading := self._columns.rounds.get(repeat)) else ""
        this, following = (any(key.startswith(f"{repeat}[{n}].") for key in self._said()) for n in (number, number + 1))
        if stated:
            return Answer(status="answered", value=number < int(stated), method="given")
        # An export leaves the number of rounds empty where the person was not yet done.
        if this and (following or not (heading and self._columns.exported)):
            return Answer(status="answered", value=following, method="given")
        return Answer()

    def _check_stored(self, ending: Ending | None) -> None:
        session, columns = self._session, self._columns
        for key in self._said():
            heading = columns.values[key] if key in self._values else columns.statuses[key]
            step, answer = session.plan.by_key.get(key), session.state.answers.get(key)
            if step is None or answer is None or answer.method != "given":
                self._refuse(heading, self._why_not_asked(step, ending))
            elif answer.status == "answered" and (objection := session.objection(step, answer.value)):
                self._refuse(heading, objection)
        for key, status in self._statuses.items():
            answer = session.state.answers.get(key)
            if status == "not_applicable" and answer and key not in session.state.skipped:
                self._refuse(columns.statuses[key], "the status is not_applicable, but the question applies")

    def _why_not_asked(self, step: Step | None, ending: Ending | None) -> str:
        if step is None:
            return "the repeat has no such round: it does not apply, has fewer rounds, or an earlier one is empty"
        verdict = flow.gate(self._session, step)
        if verdict in ("open", "waiting") and ending:
            return f"the interview ends before this question ({ending.reason}), because {ending.when.source}"
        if verdict == "open":
            return "the row's other answers leave this question no option"
        condition = " and ".join(condition.source for condition, _ in step.guards)
        why = "is not so" if verdict == "not_applicable" else "rests on an answer that is missing"
        return f"the question is asked only when `{condition}`, which {why} in this row"


def _explained(error: ValueError, cell: str) -> str:
    cause = str(error) if repr(cell) in str(error) else f"{cell!r} cannot be used: {error}"
    if isinstance(error, Ambiguous) and error.flags:
        cause += f". To say it for the whole file, add {error.flags}"
    return cause.replace(repr(cell), repr(cell[:80] + "…" * (len(cell) > 80)))
