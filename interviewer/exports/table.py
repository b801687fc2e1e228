"""Interviews of several versions as one wide table, in which two meanings never share a column."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from interviewer.answers.money import Money
from interviewer.answers.quantity import Quantity
from interviewer.exports.dataset import Dataset
from interviewer.interview.plan import Plan, Step, more_key
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Computed, Question, Questionnaire, Repeat
from interviewer.record.events import CONSENT_REFUSED
from interviewer.record.views import Answer

FIXED = (
    "interview_id",
    "status",
    "end_reason",
    "started_at",
    "updated_at",
    "ended_at",
    "version",
    "language",
    "consent",
    "flags",
)
_WORDING_IN_A_NAME = 40


@dataclass(frozen=True)
class _Meaning:
    """All that must agree for two versions' values to share a column."""

    name: str
    type: str
    unit: str = ""
    wording: str = ""

    def describe(self) -> str:
        cut = self.wording if len(self.wording) <= _WORDING_IN_A_NAME else self.wording[:_WORDING_IN_A_NAME] + "…"
        return ": ".join(filter(None, (" ".join(filter(None, (self.type, self.unit))), cut)))


class Table:
    """Making one reads the interviews once, for the columns. `rows` reads them again."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.headings = list(FIXED)
        self._suffixes: dict[_Meaning, str] = {}
        self._taken = set(FIXED)
        self._places: dict[str, int] = {}
        # The language is part of a variant, since it gives money its currency where the author names none.
        variants: dict[tuple[str, str], Questionnaire] = {}
        sizes: dict[str, int] = {}
        for session in dataset.sessions():
            variants.setdefault(_variant(session), session.questionnaire)
            sizes |= {key: max(size, sizes.get(key, 1)) for key, size in session.state.sizes.items()}
        if not variants and (template := dataset.template):
            variants[template.version, template.language] = template
        self._layouts = {
            variant: list(self._lay_out(questionnaire, variant[1], sizes))
            for variant, questionnaire in variants.items()
        }

    def rows(self) -> Iterator[list[Any]]:
        """Plain values, with None for an empty cell."""
        for session in self._dataset.sessions():
            row = [*_fixed(session), *[None] * (len(self.headings) - len(FIXED))]
            for step, place in self._layouts[_variant(session)]:
                if isinstance(step.item, Computed):
                    row[place] = session.state.computed.get(step.key) if step.key in session.plan.by_key else None
                else:
                    answer = answer_at(session, step)
                    row[place : place + 2] = answer.value if answer.status == "answered" else None, answer.status
            yield row

    def _lay_out(
        self, questionnaire: Questionnaire, language: str, sizes: dict[str, int]
    ) -> Iterator[tuple[Step, int]]:
        repeats = (item for item in questionnaire.named.values() if isinstance(item, Repeat))
        first_rounds = {repeat.key((1,) * len(repeat.repeats)): 1 for repeat in repeats}
        for step in Plan(questionnaire, first_rounds | sizes).steps:
            if isinstance(step.item, Computed) or (isinstance(step.item, Question) and step.has_result):
                heading = step.key + self._suffix(_meaning(step.item, questionnaire, language))
                if heading not in self._places:
                    self._places[heading] = len(self.headings)
                    self.headings += [heading, f"{heading}.status"] if step.has_result else [heading]
                yield step, self._places[heading]

    def _suffix(self, meaning: _Meaning) -> str:
        """The oldest meaning of an id keeps the bare id, so that no later interview renames a column.

        No id holds a dot or a bracket, so neither a suffix nor `.status` can make another question's name. Letter
        case is ignored, as statistics packages ignore it.
        """
        if meaning not in self._suffixes:
            about = meaning.describe()
            choices = chain(("", f" ({about})"), (f" ({about} #{number})" for number in count(2)))
            suffix = next(choice for choice in choices if (meaning.name + choice).casefold() not in self._taken)
            self._taken.add((meaning.name + suffix).casefold())
            self._suffixes[meaning] = suffix
        return self._suffixes[meaning]


def answer_at(session: Session, step: Step) -> Answer:
    """The answer, also for a round that this interview does not have. `step` may be of a larger plan."""
    if step.key in session.plan.by_key:
        return session.state.answers.get(step.key, Answer())
    repeat = step.repeat
    while repeat and repeat.key not in session.plan.by_key:
        repeat = repeat.repeat
    assert repeat and isinstance(repeat.item, Repeat)
    size = session.state.sizes.get(repeat.key)
    if size and not repeat.item.count and size < repeat.item.max:
        closed = session.state.answers.get(more_key(repeat, size), Answer()).value is False
    else:
        closed = size is not None
    return Answer(status="not_applicable" if closed else "not_reached")


def _variant(session: Session) -> tuple[str, str]:
    return session.questionnaire.version, session.state.language


def _meaning(item: Question | Computed, questionnaire: Questionnaire, language: str) -> _Meaning:
    if isinstance(item, Computed):
        return _Meaning(item.name, "computed", "" if item.value.term.kind == "any" else item.value.term.kind)
    answer, unit = item.answer, ""
    if isinstance(answer, Quantity):
        unit = answer.unit
    elif isinstance(answer, Money):
        unit = answer.currency_in(language) + (f" per {answer.per}" if answer.per else "")
    wording = " ".join(item.ask.plain(questionnaire.language).split()) if item.automatic_id else ""
    return _Meaning(item.name, answer.name, unit, wording)


def _fixed(session: Session) -> list[Any]:
    state, ended = session.state, session.state.ended
    return [
        state.started.interview_id,
        ended.status if ended else "open",
        ended and ended.reason,
        state.started.at,
        state.updated_at,
        ended and ended.at,
        session.questionnaire.version,
        state.language,
        True if state.consent else False if ended and ended.reason == CONSENT_REFUSED else None,
        [f"{flag.id} ({flag.level})" for flag in state.raised()] or None,
    ]
