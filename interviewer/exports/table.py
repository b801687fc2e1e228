"""Interviews of several versions as tables: one of the interviews, and one for each repeat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, Self

from interviewer.exports.columns import Column, Columns, fixed
from interviewer.exports.dataset import Dataset, invitation
from interviewer.exports.spool import Spool
from interviewer.interview.plan import Plan, Step, more_key
from interviewer.interview.session import Session
from interviewer.questionnaire.expressions import Rounds
from interviewer.questionnaire.schema import Computed, Question, Questionnaire, Repeat
from interviewer.record.events import CONSENT_REFUSED
from interviewer.record.views import Answer

MAIN = "interviews"
INVITATION = "invitation: "
"""It stands before the heading of a column from the invitation list. No question's column can start so."""
POSITION, OPTIONS = "position: ", "options: "
_STATUSES = (("open", "Not finished"), ("complete", "Finished"), ("stopped", "Ended early"))
_TIMES = slice(3, 6)


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    rows: Callable[[], Iterator[list[Any]]]
    """Plain values, with None for an empty cell."""

    @property
    def headings(self) -> list[str]:
        return [column.name for column in self.columns]


class _Row(NamedTuple):
    """One interview as it is spooled. A repeat's value is its number of rounds."""

    stored_id: str
    variant: int
    fixed: list[Any]
    invitation: dict[str, str]
    values: dict[str, Any]
    statuses: dict[str, str]
    rounds: dict[str, list[Rounds]]
    """By the name of a repeat."""
    order: dict[str, Any]
    """How the interview was shuffled, by heading."""


class Tables:
    """Making one reads every interview, once. Close it after use."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._spool = dataset, Spool()
        self._variants: list[tuple[Questionnaire, str]] = []
        self._sizes: dict[str, int] = {}
        self._invitation_headings: dict[str, None] = {}
        self._order_headings: dict[str, None] = {}
        try:
            self._read()
        except BaseException:
            self._spool.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def main(self, *, wide: bool) -> Table:
        """A wide table has columns for every round of the repeats too."""
        names = Names(most=255)
        invited = [
            fixed(names.take(INVITATION + heading), "text", f"From the invitation list: {heading}")
            for heading in self._invitation_headings
        ]
        columns = Columns([*_fixed_columns(self._id_column(), self._dataset.exact_times), *invited])
        layouts = [
            [
                (step, columns.place(step, step.key, *variant))
                for step in self._steps(variant[0], self._sizes if wide else {})
                if wide or not step.repeat
            ]
            for variant in self._variants
        ]
        orders = list(map(_order_column, self._order_headings))
        return Table(MAIN, [*columns.all, *orders], partial(self._main_rows, layouts, len(columns.all)))

    def repeats(self) -> list[Table]:
        found: dict[str, tuple[Columns, dict[int, list[tuple[Step, int]]]]] = {}
        for number, (questionnaire, language) in enumerate(self._variants):
            for step in self._steps(questionnaire, {}):
                item = step.item
                assert isinstance(item, Question | Computed | Repeat)
                if isinstance(item, Repeat) and item.name not in found:
                    outer = [fixed(f"{name}.round", "number", f"The round of {name}, from 1") for name in item.repeats]
                    first = [self._id_column(), *outer, fixed("round", "number", "The round, from 1")]
                    found[item.name] = Columns(first, item.name), {}
                if item.repeats:
                    columns, layouts = found[".".join(item.repeats)]
                    layouts.setdefault(number, []).append((step, columns.place(step, item.id, questionnaire, language)))
        names = Names(MAIN, "codebook", "spss-codebook")
        return [
            Table(names.take(name), columns.all, partial(self._repeat_rows, name, layouts, len(columns.all)))
            for name, (columns, layouts) in found.items()
        ]

    def _read(self) -> None:
        # The language is part of a variant, since it gives money its currency where the author names none.
        numbers: dict[tuple[str, str], int] = {}
        for stored_id, session in self._dataset.read():
            variant = numbers.setdefault((session.questionnaire.version, session.state.language), len(numbers))
            if variant == len(self._variants):
                self._variants.append((session.questionnaire, session.state.language))
            self._sizes |= {key: max(size, self._sizes.get(key, 1)) for key, size in session.state.sizes.items()}
            row = _row(stored_id, variant, session)
            self._invitation_headings |= dict.fromkeys(row.invitation)
            self._order_headings |= dict.fromkeys(sorted(row.order))
            self._spool.add(tuple(row))
        if not self._variants and (template := self._dataset.template):
            self._variants.append((template, template.language))

    def _id_column(self) -> Column:
        anonymiser = self._dataset.anonymiser
        label = f"A random id that holds for this export alone. {anonymiser.caution}" if anonymiser else None
        return fixed("interview_id", "text", label or "The interview's id")

    def _steps(self, questionnaire: Questionnaire, sizes: dict[str, int]) -> Iterator[Step]:
        """Those that have a column, with one round at least of every repeat."""
        hidden = self._dataset.hidden(questionnaire)
        repeats = (item for item in questionnaire.named.values() if isinstance(item, Repeat))
        first_rounds = {repeat.key((1,) * len(repeat.repeats)): 1 for repeat in repeats}
        for step in Plan(questionnaire, first_rounds | sizes).steps:
            item = step.item
            has_column = isinstance(item, Computed | Repeat) or step.has_result
            if has_column and isinstance(item, Question | Computed | Repeat) and item.name not in hidden:
                yield step

    def _spooled(self) -> Iterator[_Row]:
        for batch in self._spool.batches():
            erased = self._dataset.erased([entry[0] for entry in batch])
            yield from (_Row(*entry) for entry in batch if entry[0] not in erased)

    def _main_rows(self, layouts: list[list[tuple[Step, int]]], width: int) -> Iterator[list[Any]]:
        self._dataset.size = 0
        for row in self._spooled():
            cells = [*row.fixed, *map(row.invitation.get, self._invitation_headings)]
            cells += [None] * (width - len(cells))
            cells[_TIMES] = [at and self._dataset.moment(datetime.fromisoformat(at)) for at in cells[_TIMES]]
            for step, place in layouts[row.variant]:
                cells[place] = row.values.get(step.key)
                if not isinstance(step.item, Computed):
                    cells[place + 1] = row.statuses.get(step.key) or _beyond_the_rounds(row, step)
            self._dataset.size += 1
            yield [*cells, *map(row.order.get, self._order_headings)]

    def _repeat_rows(self, name: str, layouts: dict[int, list[tuple[Step, int]]], width: int) -> Iterator[list[Any]]:
        for row in self._spooled():
            for rounds in row.rounds.get(name, ()):
                cells = [row.fixed[0], *rounds, *[None] * (width - len(rounds) - 1)]
                for step, place in layouts.get(row.variant, ()):
                    assert isinstance(step.item, Question | Computed | Repeat)
                    cells[place] = row.values.get(key := step.item.key(rounds))
                    if not isinstance(step.item, Computed):
                        cells[place + 1] = row.statuses[key]
                yield cells


class Names:
    """Names for files, sheets or variables: no two differ only in case, and none has more than `most` bytes."""

    def __init__(self, *taken: str, most: int = 100) -> None:
        self._taken, self._most = {name.casefold() for name in taken}, most

    def take(self, wanted: str) -> str:
        name, number = self._cut(wanted, ""), 1
        while name.casefold() in self._taken:
            name = self._cut(wanted, f"_{(number := number + 1)}")
        self._taken.add(name.casefold())
        return name

    def _cut(self, name: str, end: str) -> str:
        data, room = name.encode("utf-8"), self._most - len(end)
        return (name if len(data) <= room else data[:room].decode("utf-8", "ignore").rstrip("._")) + end


def answer_at(session: Session, step: Step) -> Answer:
    """The answer, also for a round that this interview does not have. `step` may be of a larger plan."""
    if step.key in session.plan.by_key:
        return session.state.answers.get(step.key, Answer())
    repeat = step.repeat
    while repeat and repeat.key not in session.plan.by_key:
        repeat = repeat.repeat
    assert repeat
    return Answer(status="not_applicable" if _is_closed(session, repeat) else "not_reached")


def _is_closed(session: Session, repeat: Step) -> bool:
    """Whether it is known that the repeat has no further round."""
    assert isinstance(repeat.item, Repeat)
    size = session.state.sizes.get(repeat.key)
    if size and not repeat.item.count and size < repeat.item.max:
        return session.state.answers.get(more_key(repeat, size), Answer()).value is False
    return size is not None


def _beyond_the_rounds(row: _Row, step: Step) -> str:
    repeat = step.repeat
    while repeat and repeat.key not in row.statuses:
        repeat = repeat.repeat
    assert repeat
    return "not_applicable" if row.statuses[repeat.key] in ("answered", "not_applicable") else "not_reached"


def _row(stored_id: str, variant: int, session: Session) -> _Row:
    state = session.state
    row = _Row(stored_id, variant, _fixed(session), invitation(state), {}, {}, {}, _order(session))
    for step in session.plan.steps:
        item, key = step.item, step.key
        if isinstance(item, Computed):
            row.values[key] = state.computed.get(key)
        elif isinstance(item, Repeat):
            size, closed = state.sizes.get(key), _is_closed(session, step)
            row.rounds.setdefault(item.name, []).extend((*step.rounds, number + 1) for number in range(size or 0))
            # An open-ended repeat has its first round before anything is asked, so only a final count is a value.
            row.values[key] = size if closed else None
            begun = not closed and any(heard.startswith(f"{key}[") for heard in state.answers.keys() - state.skipped)
            row.statuses[key] = ("answered" if size else "not_applicable") if closed else "not_reached"
            row.statuses[key] = "partial" if begun and size else row.statuses[key]
        elif step.has_result:
            answer = state.answers.get(key)
            row.statuses[key] = answer.status if answer else "not_reached"
            if answer and answer.status == "answered":
                row.values[key] = answer.value
    return row


def _order(session: Session) -> dict[str, Any]:
    """The headings start with a word and a colon, which no question's column can."""
    if session.state.shuffled is None:
        return {}
    order = session.state.shuffled.order
    positions = {POSITION + name: position for name, position in order.positions.items()}
    return positions | {OPTIONS + name: values for name, values in order.options.items()}


def _order_column(heading: str) -> Column:
    name = heading.partition(": ")[2]
    if heading.startswith(POSITION):
        return fixed(heading, "number", f"The place of {name} in its shuffled section, from 1")
    return fixed(heading, "text", f"The options of {name}, in the order in which they were offered")


def _fixed_columns(interview_id: Column, exact_times: bool) -> list[Column]:
    moment = "moment" if exact_times else "date"
    return [
        interview_id,
        fixed("status", "text", "The interview's status", _STATUSES),
        fixed("end_reason", "text", "Why it ended"),
        fixed("started_at", moment, "When it began (UTC)"),
        fixed("updated_at", moment, "When it last moved (UTC)"),
        fixed("ended_at", moment, "When it ended (UTC)"),
        fixed("version", "text", "The questionnaire's version"),
        fixed("language", "text", "The interview's language"),
        fixed("consent", "bool", "Whether consent was given. Empty if it was not asked for, or not answered"),
        fixed("flags", "text", "The flags that stand, each with its level"),
        fixed("consent.wording", "text", "The consent wording that was accepted"),
    ]


def _fixed(session: Session) -> list[Any]:
    state, ended = session.state, session.state.ended
    return [
        state.started.interview_id,
        ended.status if ended else "open",
        ended and ended.reason,
        state.started.at.isoformat(),
        state.updated_at.isoformat(),
        ended and ended.at.isoformat(),
        session.questionnaire.version,
        state.language,
        True if state.consent else False if state.stopped_for == CONSENT_REFUSED else None,
        [f"{flag.id} ({flag.level})" for flag in state.raised()] or None,
        state.consent,
    ]
