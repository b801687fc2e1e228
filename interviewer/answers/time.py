"""A time of day, stored as HH:MM."""

import datetime
import re
from typing import Self

from pydantic import field_validator, model_validator

from interviewer.answers.base import AnswerType, Context, Mention, Value
from interviewer.answers.parsing.clock import Clock, clock_times
from interviewer.answers.parsing.question_wording import asking
from interviewer.answers.parsing.scan import Scan, scan
from interviewer.answers.words import words
from interviewer.base.locales import show_time

_HOURS_OF = {
    "am": range(12),
    "pm": range(12, 24),
    "morning": range(1, 12),
    "midday": range(11, 16),
    "afternoon": range(12, 21),
    "evening": range(16, 25),
    "night": range(18, 30),
}
_WAKING_HOURS = range(7, 19)


def _stored(given: object) -> str | None:
    if isinstance(given, datetime.time):
        return given.strftime("%H:%M")
    found = (
        re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:[0-5][0-9])?", given.strip())
        if isinstance(given, str)
        else None
    )
    return f"{int(found[1]):02}:{found[2]}" if found else None


def _period_in(text: Scan) -> str | None:
    """The one part of the day that a text names apart from any time, as in "tonight, around 7"."""
    named = {
        text.meaning("periods", found[0]) or text.meaning("loose_periods", found[0])
        for found in text.all("<not_periods>|(<loose_periods>|<periods>)")
        if found[1]
    } - {"am", "pm"}
    return named.pop() if len(named) == 1 else None


def _could_be_an_hour(text: Scan, clock: Clock) -> bool:
    """For a bare number. "one" is seldom an hour inside a sentence."""
    if text.is_whole(clock.start, clock.end):
        return True
    pronoun = text.text[clock.start : clock.end] == "1" and text.spelled(clock.start)
    return not pronoun and not text.after(clock.end, " <of>")


class Time(AnswerType):
    name = "time"
    kind = "time"

    min: str | None = None
    max: str | None = None

    @field_validator("min", "max", mode="before")
    @classmethod
    def _a_time(cls, given: object) -> str | None:
        if given is None or (stored := _stored(given)):
            return None if given is None else stored
        found = cls().find(given, Context("en", datetime.date.min)) if isinstance(given, str) else []
        if len(found) != 1 or found[0].doubtful or found[0].problem:
            raise ValueError(f"{given!r} is not a time; write it as 09:00 or 17:30")
        return str(found[0].value)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min and self.max and self.min > self.max:
            raise ValueError(f"min ({self.min}) is after max ({self.max})")
        return self

    def find(self, reply: str, context: Context) -> list[Mention]:
        text = scan(reply, context.language)
        clocks = [clock for clock in clock_times(text) if clock.evident or clock.introduced]
        if not clocks and context.asked:
            clocks = [clock for clock in clock_times(text) if _could_be_an_hour(text, clock)]
        around = None
        if len(clocks) == 1 and not clocks[0].period:
            around = _period_in(text) or (
                _period_in(asking(context.ask, context.language).scan) if context.asked else None
            )
        return text.place(self._read(clock, around, text, context) for clock in clocks)

    def check(self, value: Value, context: Context) -> str | None:
        if not isinstance(value, str) or _stored(value) != value:
            return self.hint(context)
        return None if (self.min or "00:00") <= value <= (self.max or "23:59") else self._limits(context.language)

    def coerce(self, given: object, context: Context) -> Value:
        value = _stored(given) or self._coerce_words(given, context)
        if problem := self.check(value, context):
            raise ValueError(problem)
        return value

    def show(self, value: Value, language: str) -> str:
        return show_time(datetime.time.fromisoformat(value), language)

    def hint(self, context: Context) -> str:
        return f"{words(context.language).say('hint_time')} {self._limits(context.language)}".strip()

    def _limits(self, language: str) -> str:
        low, high = (bound and self.show(bound, language) for bound in (self.min, self.max))
        return words(language).limits(low, high, "time")

    def _read(self, clock: Clock, around: str | None, text: Scan, context: Context) -> Mention:
        start, end, hour = clock.start, clock.end, clock.hour
        if clock.vague:
            return Mention(start, end, problem=text.words.say("one_time"))
        if hour > 24 or clock.minutes > 59:
            return Mention(start, end, problem=text.words.say("no_such_time"))
        plain = clock.evident or clock.introduced or text.before(start, "<about> ") or text.is_whole(start, end)
        doubtful = clock.doubtful or not (plain or clock.period)
        # "2019" is more likely a year.
        doubtful |= not clock.evident and clock.minutes % 5 != 0
        period = clock.period or around
        fixed = (
            hour > 12 or hour == 0 or (clock.full and (not period or (hour == 12 and period not in ("am", "night"))))
        )
        hours = [hour] if fixed else sorted((hour % 12, hour % 12 + 12), key=lambda one: one not in _WAKING_HOURS)
        if period:
            fitting = [one for one in hours if one in _HOURS_OF[period] or one + 24 in _HOURS_OF[period]]
            # "Quarter to 12 in the morning" leads up to noon, and "quarter to 12 pm" is used for both.
            if hour == 12 and clock.minutes < 0 and period in ("am", "pm", "morning"):
                fitting, doubtful = [0 if period == "pm" else 12], doubtful or period != "morning"
            doubtful |= not fitting and not (hour in (0, 24) and period == "morning")
            hours = fitting or hours
        values = ["{:02}:{:02}".format(*divmod((one * 60 + clock.minutes) % 1440, 60)) for one in hours]
        allowed = [value for value in values if not self.check(value, context)]
        if not allowed:
            return Mention(start, end, problem=self._limits(context.language))
        if lead := text.before(start, "(?:<at> (?:<about> )?)?<hour_article> |<at> (?:<about> )?"):
            start = lead.start()
        return Mention(start, end, allowed[0], doubtful or len(allowed) > 1)
