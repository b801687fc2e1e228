"""A date, stored as YYYY-MM-DD, or as YYYY-MM or YYYY where the question accepts that."""

import datetime
import re
from typing import Self

from pydantic import field_validator, model_validator

from interviewer.answers.base import AnswerType, Context, Mention, Value
from interviewer.answers.parsing.calendar import Calendar, Day, Missing, Precision, add, tense
from interviewer.answers.parsing.day_parts import DayParts
from interviewer.answers.parsing.day_phrases import date_phrases, said
from interviewer.answers.parsing.question_wording import asking
from interviewer.answers.parsing.scan import Scan, scan
from interviewer.answers.words import words
from interviewer.base.locales import show_date
from interviewer.base.text import Translated, translate

_RELATIVE = re.compile(r"today(?: ?([+-]) ?([0-9]{1,5}) ?(day|week|month|year)s?)?")
_ISO = re.compile(r"([0-9]{4})(?:-([0-9]{2})(?:-([0-9]{2}))?)?")
_FINE_TO_COARSE: tuple[Precision, ...] = ("day", "month", "year")


def _stored(text: str) -> Day | None:
    if not (found := _ISO.fullmatch(text)):
        return None
    try:
        day = datetime.date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    except ValueError:
        return None
    return Day(day, "day" if found[3] else "month" if found[2] else "year")


def _bound(text: str | None, today: datetime.date, *, upper: bool) -> datetime.date:
    """A month or a year as an upper bound reaches to its last day."""
    unbounded = datetime.date.max if upper else datetime.date.min
    try:
        if relative := _RELATIVE.fullmatch(text or ""):
            return add(today, int(relative[1] + relative[2]), relative[3]) if relative[1] else today
        if not (fixed := _stored(text or "")):
            return unbounded
        return add(add(fixed.day, 1, fixed.precision), -1, "day") if upper else fixed.day
    except (ValueError, OverflowError):
        return unbounded


def _as_text(given: object) -> str:
    return given.isoformat()[:10] if isinstance(given, datetime.date) else " ".join(str(given).lower().split())


def _asks_birth(question: Scan) -> bool:
    return bool(question.has("<birth>")) and not question.has("<future_tense>")


def _with_lead(text: Scan, start: int, day: Day, calendar: Calendar) -> int:
    """Where the date starts, with the words before it that change nothing: "on the", "since", "at the end of"."""
    links = "<on>|<in>|<the>" + ("|<since>" if calendar.looks_back else "")
    links += "|<part_of_month>|<part_of_period>" if day.precision != "day" else ""
    lead = text.before(start, f"(?:(?:{links})[ -]?){{1,4}}")
    return lead.start() if lead else start


class Date(AnswerType):
    name = "date"
    kind = "date"

    min: str | None = None
    max: str | None = None
    precision: Precision = "day"
    _ask: Translated = ""

    @field_validator("min", "max", mode="before")
    @classmethod
    def _a_bound(cls, given: object) -> str | None:
        if given is None:
            return None
        text = _as_text(given)
        if not _stored(text) and not _RELATIVE.fullmatch(text):
            raise ValueError(f"{given!r} is not a date; write 2026-03-31, today, today + 30 days or today - 18 years")
        return text

    @field_validator("precision", mode="before")
    @classmethod
    def _ignore_case(cls, given: object) -> object:
        return given.strip().lower() if isinstance(given, str) else given

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        # A fixed bound is not compared with a moving one, or a stored questionnaire could stop loading one day.
        if self.min and self.max and self.min.startswith("today") == self.max.startswith("today"):
            low, high = self._bounds(datetime.date(2000, 1, 1))
            if low > high:
                raise ValueError(f"min ({self.min}) is after max ({self.max})")
        return self

    def asked_as(self, ask: Translated) -> Self:
        worded = self.model_copy()
        worded._ask = ask
        return worded

    def find(self, reply: str, context: Context) -> list[Mention]:
        text = scan(reply, context.language)
        phrases = date_phrases(text)
        if not phrases:
            return []
        question = asking(context.ask, context.language).scan
        calendar = Calendar(
            context.today,
            *self._bounds(context.today),
            tense=tense(question, text),
            birth=_asks_birth(question),
            precision=self.precision,
            first_weekday=text.words.locale.first_week_day,
        )
        clear = [parts for parts in phrases if not parts.weak]
        if not clear and context.asked:
            # A bare length of time dates only the start of something that still lasts.
            clear = [parts for parts in phrases if not parts.offsets or calendar.looks_back]
        elif self.precision == "year":
            clear += [
                parts for parts in phrases if said(parts) == {"year"} and text.before(parts.start, "(?:<in>|<since>) ")
            ]
        return text.place(self._read(parts, calendar, text, context) for parts in clear)

    def asks_birth(self, context: Context) -> bool:
        return _asks_birth(asking(context.ask, context.language).scan)

    def check(self, value: Value, context: Context) -> str | None:
        day = _stored(value) if isinstance(value, str) else None
        if not day or _FINE_TO_COARSE.index(day.precision) > _FINE_TO_COARSE.index(self.precision):
            return self.hint(context)
        low, high = (bound.isoformat()[: len(value)] for bound in self._bounds(context.today))
        return None if low <= value <= high else self._limits(context)

    def coerce(self, given: object, context: Context) -> Value:
        text = _as_text(given)
        value = text if _stored(text) else self._coerce_words(given, context)
        if problem := self.check(value, context):
            raise ValueError(problem)
        return value

    def show(self, value: Value, language: str) -> str:
        day = _stored(value)
        if not day or day.precision == "year":
            return str(value)
        if day.precision == "month":
            form = words(language).rules["month_format"]
        else:
            # The weekday helps to check "last Friday", but few know the one on which they were born.
            form = (
                "long" if self._ask and _asks_birth(asking(translate(self._ask, language), language).scan) else "full"
            )
        return show_date(day.day, language, form)

    def hint(self, context: Context) -> str:
        language = words(context.language)
        # Where month names are not understood in context, the example is in the form that always is.
        example = show_date(datetime.date(2024, 3, 25), context.language) if language.known else "2024-03-25"
        return f"{language.say(f'hint_{self.precision}', example=example)} {self._limits(context)}".strip()

    def _bounds(self, today: datetime.date) -> tuple[datetime.date, datetime.date]:
        return _bound(self.min, today, upper=False), _bound(self.max, today, upper=True)

    def _limits(self, context: Context) -> str:
        language = words(context.language)
        low, high = (
            setting and show_date(bound, context.language)
            for setting, bound in zip((self.min, self.max), self._bounds(context.today), strict=True)
        )
        return language.limits(low, high, "date")

    def _read(self, parts: DayParts, calendar: Calendar, text: Scan, context: Context) -> Mention:
        start, end = parts.start, parts.end
        if parts.vague:
            return Mention(start, end, problem=text.words.say("one_date"))
        if parts.weak and said(parts) == {"day"} and text.text[start:end] == text.text.strip(" .!"):
            return Mention(start, end, problem=text.words.say("which_month"), incomplete=True)
        try:
            day = calendar.settle(parts)
        except Missing as missing:
            return Mention(start, end, problem=text.words.say(missing.sentence), incomplete=missing.incomplete)
        if problem := self.check(day.stored, context):
            return Mention(start, end, problem=problem)
        # "Today is my birthday" gives no date of birth.
        unborn = calendar.birth and (day.day >= context.today or (parts.year is None and self.precision == "day"))
        return Mention(_with_lead(text, start, day, calendar), end, day.stored, day.doubtful or unborn)
