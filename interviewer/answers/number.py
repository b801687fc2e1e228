"""Counts and plain numbers."""

from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

from interviewer.answers.base import Button, Context, Mention, Value
from interviewer.answers.bounded import Bounded
from interviewer.answers.parsing import units
from interviewer.answers.parsing.counts import counts, is_offset
from interviewer.answers.parsing.measures import HOURS_AND_MINUTES, Measure
from interviewer.answers.parsing.question_wording import Asking, asking
from interviewer.answers.parsing.scan import Scan, scan
from interviewer.answers.words import words

_LONGEST_SCALE = 11
_SCALES = (5, 10, 20, 100)


def _is_a_score(measure: Measure) -> bool:
    """ "7/10"."""
    return measure.amount.out_of == 10 and measure.value <= 1 and not measure.unit


def _is_another_notation(measure: Measure, text: Scan, question: Asking, context: Context) -> bool:
    """A year for a number of years, "6.30" for hours, or "twice" for a number of things."""
    start, end = measure.amount.start, measure.amount.end
    if "year" in question.units and not measure.unit and (question.counting or question.scan.has("<age>")):
        return 1900 <= measure.value <= context.today.year or text.text[:start][-1:] == "'" != text.text[end:][:1]
    if "hour" in question.units and text.between(start, end, HOURS_AND_MINUTES):
        return True
    counts_times = not question.counting or question.scan.has("<times>")
    return text.listed("exact_counts", text.text[start:end]) and not counts_times


def _counts_something_else(measure: Measure, text: Scan, question: Asking) -> bool:
    """ "5 ml" or "2 puffs", where milligrams are asked for."""
    dose = any(unit in units.DOSES for unit in question.units)
    if not measure.unit:
        return dose and measure.counts_a_noun(text)
    comparable = any(units.dimension(unit) == units.dimension(measure.unit) for unit in question.units)
    return not comparable and (dose or (question.counting and (bool(question.units) or measure.unit == "pack")))


class Number(Bounded):
    name = "number"

    def find(self, reply: str, context: Context) -> list[Mention]:
        text, question = scan(reply, context.language), asking(context.ask, context.language)
        measures = counts(text, context.asked and question.counting and "time" in map(units.dimension, question.units))
        found = [mention for measure in measures if (mention := self._read(measure, text, question, context))]
        if not found and context.asked:
            found = self._people(text, context) or self._zero(text, question.scan, context)
        return text.place(found)

    def hint(self, context: Context) -> str:
        return f"{words(context.language).say(f'hint_{self.name}')} {self._limits(context.language)}".strip()

    def _people(self, text: Scan, context: Context) -> list[Mention]:
        """ "just me", "both of us"."""
        if not (found := text.has("<people>")) or text.after(found.end(), r",? (?:<and>|<with>)"):
            return []
        mention = self._mention(*found.span(), int(text.meaning("people", found[0])), True, context)
        return [] if mention.problem else [mention]

    def _read(self, measure: Measure, text: Scan, question: Asking, context: Context) -> Mention | None:
        amount = measure.amount
        if (
            measure.unit == "meter"
            and question.wants_age
            and text.before(measure.end, r"\d ?m")
            and amount.value % 1 == 0
        ):
            measure = replace(measure, unit="month")
        offset = is_offset(text, measure)
        if offset and not (context.asked and question.units):
            return None
        if amount.article and not any(units.convert(Fraction(1), measure.unit or "", unit) for unit in question.units):
            return None
        if measure.value == self.max and text.before(measure.start, "(?<![^ ])<scale_of> "):
            return None
        start, end = question.extent(measure, text)
        if amount.vague:
            return Mention(start, end, problem=text.words.say(amount.refusal))
        value, doubtful = amount.value, amount.doubtful
        if amount.out_of:
            top = self.max if self.max is not None else amount.out_of * (f" {amount.out_of}" in question.scan.text)
            if top == amount.out_of:
                value *= amount.out_of
            elif amount.out_of in _SCALES and value <= 1 < top:
                return Mention(start, end, problem=self._limits(context.language))
            elif text.has("<out_of>", amount.start, amount.end) or _is_a_score(measure):
                value, doubtful = value * amount.out_of, True
            elif not amount.is_fraction:
                return Mention(start, end, problem=text.words.say(amount.refusal))
        if _counts_something_else(measure, text, question):
            return Mention(start, end, problem=text.words.say("other_terms"))
        converted = self._in_asked_terms(value, measure, text, question)
        doubtful |= converted != value
        if question.wants_age and not question.period:
            if (age := self._as_age(converted, amount.nearly)) is None:
                return Mention(start, end, problem=text.words.say("one_number"))
            converted = age
        if converted != value:
            value = self._round(converted, value)
        doubtful |= self._in_other_terms(measure, text, question)
        doubtful |= _is_another_notation(measure, text, question, context)
        doubtful |= offset and not question.scan.has("<ago_after>|<ago_before>|<since>")
        return self._mention(start, end, value, doubtful, context)

    def _in_asked_terms(self, value: Fraction, measure: Measure, text: Scan, question: Asking) -> Fraction:
        """The value in the question's own unit and period."""
        if measure.unit and measure.unit not in question.units:
            options = (units.convert(value, measure.unit, unit) for unit in question.units)
            value = next((option for option in options if option is not None), value)
        rate = question.rate_of(measure, text) if question.period else None
        if rate and question.period:
            return units.per_period(value, rate.count, rate.unit, question.period)
        return value

    def _in_other_terms(self, measure: Measure, text: Scan, question: Asking) -> bool:
        if measure.currencies and not (measure.unit and measure.unit in question.units):
            return bool(question.units) or (question.counting and not question.scan.has("<currencies>"))
        if measure.unit and measure.unit not in question.units:
            return True
        if not question.period:
            return measure.rate is not None
        nearby = text.has("<week_shifts>|<month_shifts>|<year_shifts>|<weekend>", measure.start - 30, measure.end + 40)
        return bool(nearby) and not measure.rate and not (nearby and nearby[0] in question.scan.text)

    def _round(self, converted: Fraction, given: Fraction) -> Fraction:
        return Fraction(str(units.rounded(converted, given)))

    def _as_age(self, value: Fraction, nearly: bool) -> Fraction | None:
        """None where no one number is meant: someone who is "almost 18" is not 18."""
        return None if nearly else value


class Integer(Number):
    name = "integer"

    min: int | None = None
    max: int | None = None

    def check(self, value: Value, context: Context) -> str | None:
        if isinstance(value, float) and not value.is_integer():
            return self.hint(context)
        return super().check(value, context)

    def buttons(self, language: str) -> list[Button]:
        """A short scale can be clicked."""
        if self.min is None or self.max is None or self.max - self.min >= _LONGEST_SCALE:
            return []
        return [Button(point, str(point)) for point in range(self.min, self.max + 1)]

    def _round(self, converted: Fraction, given: Fraction) -> Fraction:
        # Down, as ages are: a child of 18 months is 1.
        return Fraction(int(converted))

    def _as_age(self, value: Fraction, nearly: bool) -> Fraction | None:
        return Fraction(ceil(value) - 1 if nearly else floor(value))
