"""Options that are ranges of numbers, such as "Under 20", "20 to 29" and "30 or older"."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, inf

from interviewer.answers.parsing import units
from interviewer.answers.parsing.amounts import amounts
from interviewer.answers.parsing.counts import counts
from interviewer.answers.parsing.labels import Hit
from interviewer.answers.parsing.measures import Measure, read_measures
from interviewer.answers.parsing.question_wording import Asking
from interviewer.answers.parsing.scan import Grammar, Scan

_MOST_OPTIONS = 40
_HAIR = Fraction(1, 10**9)
"""Turns "under 20" into a bound that includes its end."""


@dataclass(frozen=True)
class Band:
    option: int
    terms: Measure
    """The label's last number, for its unit, currency and period."""
    low: Fraction | float
    high: Fraction | float


def _limits(label: Scan, measure: Measure) -> tuple[Fraction | float, Fraction | float] | None:
    value, amount = measure.value, measure.amount
    if not amount.vague:
        return value, value
    lead, trail = label.after(measure.start, "<open_before>"), label.before(measure.end, "<open_after>")
    side = label.meaning("open_before", lead[0]) if lead else label.meaning("open_after", trail[0]) if trail else ""
    if amount.upper is not None:
        # The "k" of "10-20k" belongs to both ends.
        low = value * 1000 if value * 1000 <= amount.upper and label.before(amount.end, "<scales>") else value
        return low + _HAIR * (side == "above"), amount.upper
    if side in ("below", "at_most"):
        return -inf, value - _HAIR * (side == "below")
    return (value + _HAIR * (side == "above"), inf) if side else None


def _band(option: int, label: Scan) -> Band | None:
    """One range, or two numbers that make one: "1 year to less than 5 years"."""
    measures = read_measures(label, amounts(label))
    if not 1 <= len(measures) <= 2:
        return None
    first, last = measures[0], measures[-1]
    lower, upper = _limits(label, first), _limits(label, last)
    if not lower or not upper or (first is not last and (lower[0] == -inf or upper[0] != -inf)):
        return None
    if first is last and not first.amount.vague and first.start > 0:
        return None  # "Type 2"
    size = units.convert(Fraction(1), first.unit, last.unit) if first.unit and last.unit else Fraction(1)
    return Band(option, last, lower[0] * size, upper[1]) if size else None


def read_bands(labels: Sequence[str], grammar: Grammar) -> list[Band]:
    """Nothing, unless a label is a range."""
    if len(labels) > _MOST_OPTIONS:
        return []
    bands = [band for option, label in enumerate(labels) if (band := _band(option, Scan(label, grammar)))]
    return bands if any(band.low != band.high for band in bands) else []


def _in_terms_of(band: Band, measure: Measure, question: Asking) -> Fraction | None:
    """The reply's number in the band's unit and period, or None where the two cannot be compared."""
    value: Fraction | None = measure.value
    if measure.currencies and not set(measure.currencies) & set(band.terms.currencies):
        return None
    if measure.unit:
        unit = band.terms.unit or next(iter(question.units), "")
        value = units.convert(measure.value, measure.unit, unit)
    if value is not None and (rate := measure.rate):
        period = band.terms.rate.unit if band.terms.rate else question.period
        value = units.per_period(value, rate.count, rate.unit, period) if period else None
    if value is not None and question.wants_age:
        return Fraction(ceil(value) - 1 if measure.amount.nearly else floor(value))
    return value


def bands_hit(bands: list[Band], text: Scan, question: Asking) -> list[Hit]:
    """The band that holds each number of the reply. A number on the edge of two hits both, in doubt."""
    hits = []
    one_unit = len({band.terms.unit for band in bands} - {None}) < 2
    one_period = len({band.terms.rate.unit for band in bands if band.terms.rate}) < 2
    for measure in counts(text) if bands else ():
        amount = measure.amount
        if amount.vague or amount.out_of or not (measure.unit or one_unit) or not (measure.rate or one_period):
            continue
        values = ((band, _in_terms_of(band, measure, question)) for band in bands)
        holding = [(band, value) for band, value in values if value is not None and band.low <= value <= band.high]
        as_said = [(band, value) for band, value in holding if value == measure.value]
        for band, _ in as_said or holding:
            start, end = question.extent(measure, text)
            other_noun = end == measure.end and measure.counts_a_noun(text)
            other_period = bool(measure.rate) and not as_said
            doubtful = amount.doubtful or other_noun or other_period or len(as_said or holding) > 1
            hits.append(Hit(start, end, band.option, doubtful))
    return hits
