"""A questionnaire's charts: completion, where people leave, retries, and the answers."""

from dataclasses import dataclass

import streamlit as st

from interviewer.base.damage import left_out
from interviewer.base.text import fold
from interviewer.staff import distributions, statistics
from interviewer.staff.distributions import MOST_BARS, Bars
from interviewer.staff.statistics import Report, Tally
from interviewer.web import zones
from interviewer.web.staff import controls, guard, markup, terms

PAGE_SIZE = 24


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    bars: list[tuple[str, int, int]]
    """Each with its label, its count, and what that is a share of."""
    foot: str = ""

    def length(self, count: int, whole: int) -> float:
        """As a percentage of the longest bar."""
        return round(100 * count / whole / max(part / of for _, part, of in self.bars), 1)


def show(member: guard.Member) -> None:
    markup.heading("Charts", "Every stored interview counts, finished or not.")
    name = controls.questionnaire(member)
    member.saw("view-charts", name)
    with st.spinner("Counting…"):
        report = statistics.report(
            member.shared.engine.archive, name, member.actor, member.shared.questionnaires.get(name), zones.browser()
        )
    for note in left_out(report.damaged):
        markup.notice(note, "warning")
    if not report.count():
        markup.empty("No interviews yet", "The charts appear with the first interview.")
        return
    markup.write("tiles", tiles=_tiles(report))
    with st.container(key="overview"):
        markup.write("charts", charts=[_endings(report), _begun(report), _leaving(report), _retries(report)])
    markup.section("Answers")
    _answers(name, report.tallies)


def _tiles(report: Report) -> list[tuple[str, str]]:
    total = report.count()
    tiles = [("Begun", f"{total:,}"), *((title, f"{report.count(key):,}") for key, title in terms.STATUSES.items())]
    tiles.append(("Completion", markup.share(report.count("complete"), total)))
    if report.seconds:
        seconds = float(distributions.median(report.seconds))
        size, unit = (1, "s") if seconds < 120 else (60, "min") if seconds < 7200 else (3600, "h")
        tiles.append(("Median time to complete", f"{seconds / size:,.0f} {unit}"))
    return tiles


def _of(bars: Bars, total: int) -> list[tuple[str, int, int]]:
    return [(label, count, total) for label, count in bars]


def _endings(report: Report) -> Chart:
    bars = [
        (", ".join(filter(None, (terms.term(terms.STATUSES, status), terms.term(terms.ENDINGS, reason)))), count)
        for (status, reason), count in report.endings.most_common()
    ]
    return Chart("Completion", markup.count(report.count(), "interview"), _of(bars, report.count()))


def _leaving(report: Report) -> Chart:
    places, unfinished = report.leaving(), report.count() - report.count("complete")
    note = f"The last question shown. {unfinished:,} unfinished, of which {report.count('open'):,} still open"
    bars = _of(places[:MOST_BARS], unfinished)
    return Chart("Where people leave", note if places else "Nobody has left early.", bars, _more(len(places)))


def _retries(report: Report) -> Chart:
    tallies = report.retrying()
    note = "How often a reply could not be read, among those who reached the question"
    bars = [(tally.title, tally.retried, tally.reached) for tally in tallies[:MOST_BARS]]
    return Chart("Questions that cause retries", note if bars else "No retries so far.", bars, _more(len(tallies)))


def _more(places: int) -> str:
    return f"The {MOST_BARS} most common of {places:,}." if places > MOST_BARS else ""


def _begun(report: Report) -> Chart:
    undated = report.count() - report.days.total()
    foot = f"{undated:,} loaded without a date." if undated else ""
    return Chart("Interviews begun", "By date", _of(distributions.dates(report.days), report.count()), foot)


@guard.fragment()
def _answers(questionnaire: str, tallies: list[Tally]) -> None:
    charted, sought = [tally for tally in tallies if tally.charted], ""
    if len(charted) > PAGE_SIZE:
        sought = fold(st.text_input("Find a question", type="search", width=380).strip())
    found = [tally for tally in charted if sought in fold(f"{tally.name} {tally.title} {tally.about.wording}")]
    pager = controls.Pager("charts", PAGE_SIZE, (questionnaire, sought))
    pager.fit(len(found))
    if found:
        markup.write("charts", charts=[_answer(tally) for tally in found[pager.offset :][: pager.size]])
    elif charted:
        markup.empty("No question matches")
    pager.show(len(found))
    if rest := [tally for tally in tallies if not tally.charted]:
        markup.write("uncharted", rows=[(tally, _missing(tally)) for tally in rest])


def _answer(tally: Tally) -> Chart:
    bars, remark = tally.bars()
    notes = [
        markup.count(tally.answered, "computed value" if tally.about.type == "computed" else "answer"),
        "one for each round" * tally.repeated,
        f"other versions have another “{tally.name}”" * tally.twin,
    ]
    foot = f"{remark} {_missing(tally)}".strip()
    return Chart(tally.title, ", ".join(filter(None, notes)), _of(bars, tally.answered), foot)


def _missing(tally: Tally) -> str:
    return " ".join(f"{title}: {tally.statuses[key]:,}." for key, title in terms.MISSING.items() if tally.statuses[key])
