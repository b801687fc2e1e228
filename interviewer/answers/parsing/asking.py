"""What the wording of a question says about the number that it wants."""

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
