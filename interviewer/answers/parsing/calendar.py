"""From the parts of a date to a day on the calendar, by bounds, tense and nearness."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from interviewer.answers.parsing.day_parts import DayParts
from interviewer.answers.parsing.scan import Scan

Precision = Literal["day", "month", "year"]
Tense = Literal["past", "future", "mixed", "none"]

# How many days away a date may be, and still be the only one that a person could mean.
_COMING_WEEKS = 60
_COMING_DAY_OF_MONTH = 21
_SURE_AHEAD = 270
_SURE_BEHIND = 120


class Missing(Exception):
    """The date cannot be had. `sentence` is the key of what the respondent is told."""

    def __init__(self, sentence: str, *, incomplete: bool = True) -> None:
        self.sentence = sentence
        self.incomplete = incomplete


@dataclass(frozen=True)
class Day:
    day: date
    precision: Precision = "day"
    doubtful: bool = False

    @property
    def stored(self) -> str:
        return self.day.isoformat()[: {"day": 10, "month": 7, "year": 4}[self.precision]]


def add(day: date, count: float, unit: str) -> date:
    """Months and years keep the day of the month, or end on the month's last."""
    if unit in ("day", "week"):
        return day + timedelta(days=round(count * (7 if unit == "week" else 1)))
    months = count * (12 if unit == "year" else 1)
    year, month = divmod(day.year * 12 + day.month - 1 + int(months), 12)
    moved = date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
    return moved + timedelta(days=round((months - int(months)) * 30))


def _tense_of(scan: Scan) -> Tense:
    kinds = {found.lastgroup for found in scan.all("<tenseless>|(?P<past><past_tense>)|(?P<future><future_tense>)")}
    if "past" in kinds:
        return "mixed" if "future" in kinds else "past"
    return "future" if "future" in kinds else "none"


def tense(question: Scan, reply: Scan) -> Tense:
    asked, replied = _tense_of(question), _tense_of(reply)
    if asked == "none" or replied == "none":
        return replied if asked == "none" else asked
    return asked if replied in (asked, "mixed") else "mixed"


@dataclass(frozen=True)
class Calendar:
    """What settles the parts that were left out."""

    today: date
    low: date
    high: date
    tense: Tense
    birth: bool
    precision: Precision
    first_weekday: int

    def allows(self, day: Day) -> bool:
        size = len(day.stored)
        return self.low.isoformat()[:size] <= day.stored <= self.high.isoformat()[:size]

    @property
    def looks_back(self) -> bool:
        return self.high <= self.today or (self.tense == "past" and self.low < self.today)

    def settle(self, parts: DayParts) -> Day:
        """Raises Missing. The result may lie out of bounds."""
        try:
            found = self._anchor(parts)
            for offset in parts.offsets:
                found = self._moved(found, float(offset.count), offset.unit, parts)
        except (ValueError, OverflowError):
            raise Missing("no_such_date", incomplete=False) from None
        if found.precision != "day" and self.precision not in (found.precision, "year"):
            raise Missing("which_day" if found.precision == "month" else f"which_{self.precision}_of_year")
        contradicted = parts.weekday not in (None, found.day.weekday()) and not parts.offsets
        return replace(found, doubtful=found.doubtful or parts.doubtful or contradicted)

    def _moved(self, found: Day, count: float, unit: str, parts: DayParts) -> Day:
        day = add(found.day, count, unit)
        if unit in ("day", "week") or parts.days is None:
            return replace(found, day=day, doubtful=found.doubtful or parts.rough or count % 1 != 0)
        # "3 months ago" names a month at best.
        precision: Precision = "month" if unit == "month" and self.precision != "day" else self.precision
        return Day(day, precision, doubtful=precision != unit or parts.rough)

    def _anchor(self, parts: DayParts) -> Day:
        today = self.today
        if parts.days is not None:
            return Day(today + timedelta(days=parts.days))
        year, month = parts.year, parts.month
        if parts.months is not None:
            moved = add(today, parts.months, "month")
            year, month = moved.year, moved.month
        elif parts.years is not None:
            year = today.year + parts.years
        if month is None and parts.day is None:
            if year is None:
                return self._in_week(parts)
            return self._in_year(year, replace(parts, month=1), "year")
        if month is None:
            if year is not None or self.birth:
                raise Missing("which_month")
            return self._day_of_month(parts)
        parts = replace(parts, month=month)
        precision: Precision = "month" if parts.day is None and parts.nth is None else "day"
        return self._in_any_year(parts, precision) if year is None else self._in_year(year, parts, precision)

    def _on(self, year: int, month: int, parts: DayParts) -> date:
        last = monthrange(year, month)[1]
        if parts.nth is not None and parts.weekday is not None:
            days = [day for day in range(1, last + 1) if date(year, month, day).weekday() == parts.weekday]
            if parts.nth > len(days):
                raise ValueError
            return date(year, month, days[parts.nth - 1 if parts.nth > 0 else -1])
        return date(year, month, last if parts.day == -1 else 1 if parts.day is None else parts.day)

    def _existing(self, months: list[tuple[int, int]], parts: DayParts, precision: Precision) -> list[Day]:
        days = []
        for year, month in months:
            try:
                days.append(Day(self._on(year, month, parts), precision))
            except ValueError:
                continue
        if not days:
            raise ValueError
        return days

    def _in_year(self, year: int, parts: DayParts, precision: Precision) -> Day:
        month = parts.month or 0
        if year >= 100:
            return Day(self._on(year, month, parts), precision)
        century = self.today.year // 100 * 100
        both = self._existing([(century - 100 + year, month), (century + year, month)], parts, precision)
        fitting = [day for day in both if self.allows(day)] or both
        if self.birth or self.tense == "past":
            fitting = [day for day in fitting if day.day <= self.today] or fitting
        elif self.tense == "future":
            fitting = [day for day in fitting if day.day >= self.today] or fitting
        # A date lies further behind more often than it lies far ahead.
        best = min(fitting, key=lambda day: abs(day.day - self.today) * (4 if day.day > self.today else 1))
        return replace(best, doubtful=len(fitting) > 1)

    def _in_any_year(self, parts: DayParts, precision: Precision) -> Day:
        month, this_year = parts.month or 0, self.today.year
        self._on(2000, month, replace(parts, nth=None))
        if precision == "month" and self.precision == "day":
            raise Missing("which_day")
        if self.birth:
            raise Missing("which_year")
        if self.high.year - self.low.year <= 1:
            years = range(self.low.year, self.high.year + 1)
        elif self.high.year < this_year - 1 or self.low.year > this_year + 1:
            raise Missing("which_year")
        else:
            years = range(this_year - 1, this_year + 2)
        try:
            days = self._existing([(year, month) for year in years], parts, precision)
        except ValueError:
            raise Missing("which_year") from None
        return self._choose(days, parts, _COMING_WEEKS, _SURE_AHEAD)

    def _day_of_month(self, parts: DayParts) -> Day:
        centre = min(max(self.today, self.low), self.high)
        if abs(centre - self.today).days > 62 and (self.high - self.low).days > 31:
            raise Missing("which_month")
        months = [add(centre, step, "month") for step in range(-2, 3)]
        days = self._existing([(day.year, day.month) for day in months], parts, "day")
        found = self._choose(days, parts, _COMING_DAY_OF_MONTH, 31)
        if parts.weeks is not None:
            middle = add(self.today, parts.weeks, "week")
            nearest = min(days, key=lambda day: abs(day.day - middle))
            return replace(nearest, doubtful=abs(nearest.day - middle).days > 6)
        return replace(found, doubtful=found.doubtful or (found.day == self.today and parts.weekday is None))

    def _in_week(self, parts: DayParts) -> Day:
        today = self.today
        if parts.weekday is None:
            raise Missing("which_day")
        weekday = parts.weekday

        def of_week(weeks: int) -> list[date]:
            """By weeks that begin on Monday, and by the locale's own."""
            starts = [
                (first, today - timedelta(days=(today.weekday() - first) % 7)) for first in (0, self.first_weekday)
            ]
            return [start + timedelta(days=7 * weeks + (weekday - first) % 7) for first, start in starts]

        if parts.weeks is not None:
            days = of_week(parts.weeks)
            against_tense = days[0] < today if self.tense == "future" else days[0] > today and self.tense == "past"
            return Day(days[0], doubtful=days[0] != days[1] or against_tense)
        ahead = today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)
        behind = today - timedelta(days=(today.weekday() - weekday - 1) % 7 + 1)
        if parts.lean:
            nearest = ahead if parts.lean > 0 else behind
            if abs(parts.lean) == 2:
                return Day(nearest)
            if abs(parts.lean) == 3:
                return Day(add(nearest, parts.lean // 3, "week"), doubtful=True)
            return Day(nearest, doubtful=set(of_week(parts.lean)) != {nearest})
        if weekday == today.weekday():
            return Day(today if parts.lean == 0 else behind if self.looks_back else ahead, doubtful=True)
        return self._choose([Day(behind), Day(ahead)], parts, 7, 7)

    def _choose(self, days: list[Day], parts: DayParts, coming: int, furthest: int) -> Day:
        """One of several dates that all fit what was said, in order."""

        def distance(day: Day) -> int:
            today = self.today if day.precision == "day" else self.today.replace(day=1)
            return (day.day - today).days

        fitting = [day for day in days if self.allows(day)]
        if not fitting:
            return min(days, key=lambda day: abs(distance(day)))
        behind = [day for day in fitting if distance(day) <= 0]
        ahead = [day for day in fitting if distance(day) >= 0]
        if parts.lean:
            side = [day for day in days if distance(day) * parts.lean > 0] or days
            found = side[0] if parts.lean > 0 else side[-1]
            # In March, "next May" may be this year's or next year's.
            return replace(found, doubtful=abs(parts.lean) != 2 and found.day.year == self.today.year)
        if self.looks_back and behind:
            return replace(behind[-1], doubtful=self.high > self.today and -distance(behind[-1]) > _SURE_BEHIND)
        if len(fitting) == 1 or self.low >= self.today:
            return fitting[0]
        if ahead and self.tense == "future":
            return replace(ahead[0], doubtful=distance(ahead[0]) > furthest)
        if ahead and distance(ahead[0]) <= coming:
            return replace(ahead[0], doubtful=self.tense != "none")
        named = [day for day in fitting if day.day.weekday() == parts.weekday]
        return replace(min(named or fitting, key=lambda day: abs(distance(day))), doubtful=True)
