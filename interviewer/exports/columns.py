"""The columns of a table, in which two meanings never share one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, count

from interviewer.answers.base import AnswerType
from interviewer.answers.date import Date
from interviewer.answers.money import Money
from interviewer.answers.options import Options
from interviewer.answers.quantity import Quantity
from interviewer.base.text import translate
from interviewer.interview.plan import Step
from interviewer.questionnaire.schema import Computed, Question, Questionnaire, Repeat

Values = tuple[tuple[str, str], ...]
"""Codes, each with its label."""

REASONS: Values = (
    ("answered", "The value is there"),
    ("partial", "An open answer with a follow-up outstanding"),
    ("declined", "The respondent chose not to answer"),
    ("unknown", "The respondent did not know"),
    ("unresolved", "No reply could be read"),
    ("not_applicable", "Skipped because of other answers"),
    ("not_reached", "Not asked or not confirmed, or its condition rests on a missing answer"),
    ("", "This version of the questionnaire has no such question"),
)
ROUND_REASONS: Values = (
    ("answered", "The count is final"),
    ("partial", "There may be more rounds"),
    *REASONS[-3:],
)
_WORDING_IN_A_NAME = 40


@dataclass(frozen=True)
class About:
    """What the codebook says of a column, for one version or more."""

    type: str
    label: str
    wording: str = ""
    unit: str = ""
    values: Values = ()
    when: str = ""
    formula: str = ""
    identifying: bool = False


@dataclass
class Column:
    name: str
    kind: str
    """An answer's kind, or `moment` for a date with a time in UTC, or `any`."""
    abouts: dict[About, list[str]] = field(default_factory=dict)
    """Each with the versions that it holds for, the oldest first."""


def fixed(name: str, kind: str, label: str, values: Values = ()) -> Column:
    type = {"moment": "date and time", "bool": "yes_no", "number": "integer"}.get(kind, kind)
    return Column(name, kind, {About(type, label, values=values): []})


@dataclass(frozen=True)
class Meaning:
    """All that must agree for two versions' values to share a column."""

    name: str
    type: str
    unit: str = ""
    wording: str = ""

    def describe(self) -> str:
        cut = self.wording if len(self.wording) <= _WORDING_IN_A_NAME else self.wording[:_WORDING_IN_A_NAME] + "…"
        return ": ".join(filter(None, (" ".join(filter(None, (self.type, self.unit))), cut)))


class Columns:
    def __init__(self, first: Iterable[Column], within: str = "") -> None:
        """`within` is the name of the repeat whose table this is."""
        self.all = list(first)
        prefix = f"{within}." if within else ""
        self._taken = {(prefix + column.name).casefold() for column in self.all if "." not in column.name}
        self._suffixes: dict[Meaning, str] = {}
        self._places: dict[str, int] = {}

    def place(self, step: Step, heading: str, questionnaire: Questionnaire, language: str) -> int:
        """Where the step's value goes. Its reason comes next, unless it is computed."""
        item = step.item
        assert isinstance(item, Question | Computed | Repeat)
        about = _about(step, item, questionnaire, language)
        heading += self._suffix(meaning_of(item, questionnaire, language))
        heading += ".rounds" * isinstance(item, Repeat)
        kind = _kind(item)
        if heading not in self._places:
            self._places[heading] = len(self.all)
            self.all.append(Column(heading, kind))
            if not isinstance(item, Computed):
                reasons = ROUND_REASONS if isinstance(item, Repeat) else REASONS
                self.all.append(
                    fixed(f"{heading}.status", "text", f"Whether {heading} has a value, or why not", reasons)
                )
        column = self.all[self._places[heading]]
        column.kind = kind if column.kind == kind else "text"
        if questionnaire.version not in (versions := column.abouts.setdefault(about, [])):
            versions.append(questionnaire.version)
        return self._places[heading]

    def _suffix(self, meaning: Meaning) -> str:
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


def unit_of(answer: AnswerType, language: str) -> str:
    if isinstance(answer, Money):
        return answer.currency_in(language) + (f" per {answer.per}" if answer.per else "")
    return answer.unit if isinstance(answer, Quantity) else ""


def meaning_of(item: Question | Computed | Repeat, questionnaire: Questionnaire, language: str) -> Meaning:
    if isinstance(item, Repeat):
        return Meaning(f"{item.name}[]", "rounds")
    if isinstance(item, Computed):
        return Meaning(item.name, "computed", "" if item.value.term.kind == "any" else item.value.term.kind)
    wording = " ".join(item.ask.plain(questionnaire.language).split()) if item.automatic_id else ""
    return Meaning(item.name, item.answer.name, unit_of(item.answer, language), wording)


def _kind(item: Question | Computed | Repeat) -> str:
    if isinstance(item, Question):
        # No spreadsheet has a date that is only a month.
        return "text" if isinstance(item.answer, Date) and item.answer.precision != "day" else item.answer.kind
    return item.value.term.kind if isinstance(item, Computed) else "number"


def _about(step: Step, item: Question | Computed | Repeat, questionnaire: Questionnaire, language: str) -> About:
    main = questionnaire.language
    conditions = [condition.source for condition, _ in step.guards]
    when = " and ".join(f"({condition})" if len(conditions) > 1 else condition for condition in conditions)
    if isinstance(item, Repeat):
        return About("rounds", f"{translate(item.title or item.id, main)}: the number of rounds", when=when)
    label = translate(item.label, main) if item.label else ""
    if isinstance(item, Computed):
        return About("computed", label or item.id, when=when, formula=item.value.source, identifying=item.identifying)
    answer, wording = item.answer, " ".join(item.ask.plain(main).split())
    options = answer.options if isinstance(answer, Options) else ()
    return About(
        answer.name,
        label or wording,
        wording,
        unit_of(answer, language),
        tuple((option.value, translate(option.label, main)) for option in options),
        when,
        identifying=item.identifying,
    )
