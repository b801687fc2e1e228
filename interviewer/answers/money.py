"""An amount of money, stored in the question's own currency and period."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from pydantic import field_validator

from interviewer.answers.base import Context, Mention, Value
from interviewer.answers.bounded import Bounded
from interviewer.answers.parsing import units
from interviewer.answers.parsing.counts import counts
from interviewer.answers.parsing.measures import Measure
from interviewer.answers.parsing.question_wording import Asking, asking
from interviewer.answers.parsing.scan import Scan, scan
from interviewer.answers.words import words
from interviewer.base.locales import show_money


@lru_cache(maxsize=64)
def _local_currency(language: str) -> str:
    from babel.numbers import get_territory_currencies

    return next(iter(get_territory_currencies(words(language).region or "US")), "USD")


@lru_cache(maxsize=256)
def _is_code(code: str) -> bool:
    from babel.numbers import is_currency

    return bool(is_currency(code))


class Money(Bounded):
    name = "money"

    currency: str | None = None
    """An ISO 4217 code. Without one, that of the language's region."""
    per: Literal["hour", "day", "week", "month", "year"] | None = None

    @field_validator("currency")
    @classmethod
    def _known(cls, currency: str | None) -> str | None:
        if currency is not None and not _is_code(currency.strip().upper()):
            raise ValueError(f"unknown currency {currency!r}; use a three-letter code such as USD or EUR")
        return currency and currency.strip().upper()

    @field_validator("per", mode="before")
    @classmethod
    def _ignore_case(cls, given: object) -> object:
        return given.strip().lower() if isinstance(given, str) else given

    def currency_in(self, language: str) -> str:
        return self.currency or _local_currency(language)

    def find(self, reply: str, context: Context) -> list[Mention]:
        text, question = scan(reply, context.language), asking(context.ask, context.language)
        priced, bare, counted = [], [], []
        for found in counts(text):
            measure = self._as_money(found, text)
            if measure.currencies:
                priced.append(self._read(measure, text, question, context))
            elif context.asked and not measure.unit:
                noun = text.noun_follows(measure.end) and not (measure.rate and measure.rate.start <= measure.end + 1)
                mention = self._read(measure, text, question, context)
                if noun:
                    counted.append(replace(mention, doubtful=mention.value is not None))
                else:
                    bare.append(mention)
        return text.place(priced + bare or counted or self._zero(text, question.scan, context))

    def show(self, value: Value, language: str) -> str:
        amount = show_money(value, self.currency_in(language), language)
        return words(language).say(f"per_{self.per}", amount=amount) if self.per else amount

    def hint(self, context: Context) -> str:
        language = words(context.language)
        currency = self.currency_in(context.language)
        wanted = language.say(f"per_{self.per}", amount=currency) if self.per else currency
        return f"{language.say('hint_money', currency=wanted)} {self._limits(context.language)}".strip()

    def _as_money(self, measure: Measure, text: Scan) -> Measure:
        """Reads what the shared grammar cannot know to be money: cents, "$2m", and any currency's code."""
        amount, own = measure.amount, (self.currency_in(text.words.tag),)
        if measure.unit == "cent":
            return replace(measure, amount=replace(amount, value=amount.value / 100), currencies=own, unit=None)
        if million := text.after(amount.end, r"m\b"):
            amount = replace(amount, value=amount.value * 10**6, doubtful=True)
            return replace(measure, end=million.end(), amount=amount, unit=None)
        for code in (text.after(measure.end, r" ?([a-z]{3})\b"), text.before(measure.start, r"\b([a-z]{3}) ?")):
            if code and _is_code(typed := text.typed(*code.span(1))) and not text.listed("function", code[1]):
                start, end = min(measure.start, code.start(1)), max(measure.end, code.end(1))
                return replace(measure, start=start, end=end, currencies=(typed,))
        return measure

    def _read(self, measure: Measure, text: Scan, question: Asking, context: Context) -> Mention:
        period = self.per or question.period
        rate = question.rate_of(measure, text) if period else measure.rate
        start, end = rate.joined_to(measure.start, measure.end, text) if rate else (measure.start, measure.end)
        currency = self.currency_in(context.language)
        if measure.currencies and currency not in measure.currencies:
            return Mention(start, end, problem=text.words.say("other_currency", currency=currency))
        if measure.amount.vague or measure.amount.out_of:
            return Mention(start, end, problem=text.words.say("one_amount"))
        value, doubtful = measure.value, measure.amount.doubtful
        if not rate:
            named = self.per in (None, question.period, *question.units)
            dated = period and text.has("<week_shifts>|<month_shifts>|<year_shifts>", start - 30, end + 40)
            # "50k" is how a year's pay is spoken of.
            yearly = period not in (None, "year") and value >= 15_000 and text.before(measure.amount.end, r"\d ?k")
            doubtful |= bool(value) and (not named or bool(dated) or bool(yearly))
        elif not period:
            doubtful = True
        elif not rate.is_each(period):
            # An hourly wage says nothing about a month without the hours worked.
            if {rate.unit, period} & {"second", "minute", "hour"}:
                return Mention(start, end, problem=self.hint(context))
            value, doubtful = round(units.per_period(value, rate.count, rate.unit, period), 2), True
        return self._mention(start, end, value, doubtful or value * 100 != Fraction(int(value * 100)), context)
