"""A measurement, stored in the question's own unit."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from pydantic import field_validator

from interviewer.answers.base import Context, Mention, Value
from interviewer.answers.bounded import Bounded
from interviewer.answers.parsing import units
from interviewer.answers.parsing.counts import counts, is_offset
from interviewer.answers.parsing.measures import HOURS_AND_MINUTES, Measure
from interviewer.answers.parsing.multiples import multiplied
from interviewer.answers.parsing.question_wording import Asking, asking
from interviewer.answers.parsing.scan import LETTER, Scan, grammar, scan
from interviewer.answers.words import LANGUAGES, words
from interviewer.base.locales import show_number
from interviewer.base.text import fold

_HUMAN = {"centimeter": (90, 230), "kilogram": (20, 300), "degree_Celsius": (33, 43)}
"""What someone who can answer a questionnaire may measure."""


def common_unit(name: str) -> str | None:
    for language in LANGUAGES:
        table = {fold(phrase): unit for phrase, unit in words(language).table("units").items()}
        if unit := table.get(fold(name)) or (name if name in table.values() else None):
            return unit
    return None


def _is_no_single_value(measure: Measure, question: Asking) -> bool:
    """A range, two figures such as "120/80", or an age of "almost 18"."""
    amount = measure.amount
    return amount.vague or bool(amount.out_of and not amount.is_fraction) or (amount.nearly and question.wants_age)


class Quantity(Bounded):
    name = "quantity"

    unit: str

    @field_validator("unit")
    @classmethod
    def _known(cls, unit: str) -> str:
        unit = unit.strip()
        if not common_unit(unit) and not units.rare_unit(unit):
            raise ValueError(f"unknown unit {unit!r}; try one such as kg, cm, °C or days, or type 'number' for a count")
        return unit

    @cached_property
    def _target(self) -> tuple[str, bool]:
        """The unit's name, and whether only pint knows it."""
        common = common_unit(self.unit)
        return common or units.rare_unit(self.unit) or self.unit, common is None

    def find(self, reply: str, context: Context) -> list[Mention]:
        text, question = scan(reply, context.language), asking(context.ask, context.language)
        measured, bare, foreign = [], [], []
        durations = context.asked and units.dimension(self._target[0]) == "time"
        for measure in multiplied(text, counts(text, durations)):
            if is_offset(text, measure) and not context.asked:
                continue
            if mention := self._with_unit(measure, text, question, context):
                measured.append(mention)
            elif not context.asked or measure.amount.article:
                continue
            elif measure.currencies or measure.unit not in (None, "degree") or self._has_own_unit(measure, text):
                foreign.append(Mention(measure.start, measure.end, problem=self.hint(context)))
            else:
                bare.append(self._bare(measure, text, question, context))
        found = measured or bare or foreign or self._zero(text, question.scan, context)
        return text.place(replace(one, doubtful=True) if self._is_inhuman(one, question) else one for one in found)

    def show(self, value: Value, language: str) -> str:
        return f"{show_number(value, language)} {self.unit}"

    def hint(self, context: Context) -> str:
        return (
            f"{words(context.language).say('hint_quantity', unit=self.unit)} {self._limits(context.language)}".strip()
        )

    def _is_inhuman(self, mention: Mention, question: Asking) -> bool:
        """Nobody is 1.75 cm or 5" tall: the unit is a slip."""
        if mention.value is None:
            return False
        for unit, (low, high) in _HUMAN.items():
            size = units.convert(Fraction(mention.value), self._target[0], unit)
            if size is not None and not low <= size <= high:
                return bool(question.scan.has("<own_body>"))
        return False

    def _has_own_unit(self, measure: Measure, text: Scan) -> bool:
        """ "2 puffs" are no milligrams. "70 kilso" is a slip of the finger, and "39 fever" can only be degrees."""
        from rapidfuzz.distance import OSA

        target = self._target[0]
        if not measure.counts_a_noun(text) or not text.words.known or units.dimension(target) == "temperature":
            return False
        noun = text.after(measure.end, rf"[ -]?({LETTER}+)")
        names = [name for name, unit in text.grammar.phrases("units").items() if unit == target and len(name) > 3]
        return not (noun and any(OSA.distance(noun[1], name) <= 1 + (len(name) > 7) for name in names))

    def _with_unit(self, measure: Measure, text: Scan, question: Asking, context: Context) -> Mention | None:
        target, rare = self._target
        unit, end = measure.unit, measure.end
        as_written = Scan(self.unit, grammar(context.language)).text if rare else ""
        at = measure.amount.end + text.text.startswith(" ", measure.amount.end)
        if rare and text.text.startswith(as_written, at) and not text.after(at + len(as_written), r"[\w/]"):
            unit, end = target, at + len(as_written)
        if unit == "meter" and target in ("minute", "hour") and text.before(end, r"\d ?m"):
            unit = "minute"
        if not unit:
            return None
        value = units.convert(measure.value, unit, target)
        if value is None and rare:
            value = units.convert_rare(measure.value, unit, target)
        if value is None:
            return None
        start, covered = question.extent(replace(measure, end=end), text)
        if _is_no_single_value(measure, question):
            return Mention(start, covered, problem=text.words.say(measure.amount.refusal))
        inexact = unit != target and (rare or not units.is_exact(unit, target))
        # "5.10 ft" is usually five feet ten.
        inexact |= unit in ("foot", "stone") and not measure.compound and measure.value.denominator != 1
        # "1.30 hours" is often an hour and a half.
        inexact |= unit == "hour" and bool(text.between(measure.amount.start, measure.amount.end, HOURS_AND_MINUTES))
        doubtful = measure.amount.doubtful or inexact or bool(text.after(end, "/(?!<units>)"))
        if rate := measure.rate:
            doubtful |= not rate.is_each(question.period)
            value = units.per_period(value, rate.count, rate.unit, question.period) if question.period else value
        exact = value == measure.value and (not measure.compound or 1000 % value.denominator == 0)
        stored = value if exact else units.rounded(value, Fraction(0) if measure.compound else measure.value)
        return self._mention(start, covered, stored, doubtful, context)

    def _bare(self, measure: Measure, text: Scan, question: Asking, context: Context) -> Mention:
        start, end = question.extent(measure, text)
        if _is_no_single_value(measure, question):
            return Mention(start, end, problem=text.words.say(measure.amount.refusal))
        target, rare = self._target
        rivals = {unit for unit in question.units if units.dimension(unit) == units.dimension(target)}
        named = rivals == {target} or (rare and len(self.unit) > 1 and fold(self.unit) in question.scan.text)
        other_rate = measure.rate and not measure.rate.is_each(question.period)
        doubtful = not named or measure.amount.doubtful or measure.counts_a_noun(text) or bool(other_rate)
        return self._mention(start, end, measure.value, doubtful, context)
