"""What the wording of a question says about the number that it wants."""

import re
from dataclasses import dataclass
from functools import lru_cache

from interviewer.answers.parsing import units
from interviewer.answers.parsing.measures import Measure, Rate, rates
from interviewer.answers.parsing.scan import LETTER, Scan, Taken, grammar


@dataclass(frozen=True)
class Asking:
    scan: Scan
    units: tuple[str, ...]
    """Those that the answer is to be given in."""
    period: str | None
    """The day of "How many a day?"."""
    counting: bool
    """It asks how many."""

    def rate_of(self, measure: Measure, reply: Scan) -> Rate | None:
        """The measure's own rate, or else one that stands near it, as in "every week I get 200"."""
        if measure.rate or len(reply.text) > 2000:
            return measure.rate
        near = [
            rate
            for rate in rates(reply)
            if (rate.end <= measure.start and reply.between(rate.end, measure.start, r"[^\d.;]{0,30}"))
            or (rate.start >= measure.end and reply.between(measure.end, rate.start, r"[^\d;]{0,40}"))
        ]
        return near[0] if near else None

    @property
    def wants_age(self) -> bool:
        """Not so in "How many children under the age of 5?"."""
        return bool(self.scan.has("<age>")) and (not self.counting or bool(self.units))

    def names(self, noun: str) -> bool:
        """Whether the question has this word, give or take its ending."""
        if len(noun) < 3 or self.scan.listed("function", noun):
            return False
        stem = noun[: max(4, len(noun) - 2)]
        return any(word.startswith(stem) and len(word) <= len(noun) + 2 for word in re.findall(r"\w+", self.scan.text))

    def extent(self, measure: Measure, reply: Scan) -> tuple[int, int]:
        """The measure with the words around it that only repeat the question: "2 cigarettes a day", "41 years old"."""
        start, end = measure.start, measure.end
        if self.scan.has("<times>") and (times := reply.after(end, " ?(?:<times>|x(?!\\w))")):
            end = times.end()
        elif (noun := reply.after(end, rf"(?: <of>)? ?({LETTER}+)")) and self.names(noun[1]):
            end = end if reply.listed("rates", noun[1]) else noun.end()
        if self.wants_age and (old := reply.after(end, "[ -]<old>")):
            end = old.end()
        if units.dimension(measure.unit or "") == "time":
            dates_back = self.scan.has("<ago_after>|<ago_before>|<since>")
            lead = "(?:<lasting>|<ago_before>)" if dates_back else "<lasting>"
            if before := reply.before(start, f"{lead} (?:<about> )?"):
                start = before.start()
            if dates_back and (ago := reply.after(end, " <ago_after>")):
                end = ago.end()
        rate = self.rate_of(measure, reply) if self.period else measure.rate
        return rate.joined_to(start, end, reply) if rate else (start, end)


@lru_cache(maxsize=4096)
def asking(ask: str, language: str) -> Asking:
    question = Scan(ask, grammar(language))
    periods = rates(question)
    taken = Taken(len(question.text), ((rate.start, rate.end) for rate in periods))
    named = [
        (found.start(), question.meaning("units", found[0]))
        for found in question.all("<units>")
        if not taken.touches(*found.span()) and _is_unit(question, *found.span())
    ]
    period = periods[0].unit if periods else None
    how_many = question.has(rf"<how_many> ?(?:<whole> )?(?P<noun>(?!<function>){LETTER})?")
    if how_many and how_many["noun"]:
        counted = [
            unit
            for start, unit in named
            if 0 <= start - how_many.start("noun") <= 10 and not question.has("<function>", how_many.end(), start)
        ]
        others = [unit for _, unit in named if unit not in counted and units.dimension(unit) == "time"]
        return Asking(question, tuple(counted), period or next(iter(others), None), counting=True)
    wanted = [unit for _, unit in named]
    if not wanted and question.has("<age>"):
        wanted = ["year"]
    return Asking(question, tuple(wanted), period, counting=bool(how_many))


def _is_unit(question: Scan, start: int, end: int) -> bool:
    """A symbol such as "m" or "in" is a unit only in "(m)" or "in m"."""
    word = question.text[start:end]
    if word in "'\"":
        return False
    if question.listed("function", word) or (len(word) == 1 and word.isalpha()):
        return bool(question.before(start, r"\(|<in> |, ")) and not question.after(end, rf"[ ']{LETTER}")
    return True
