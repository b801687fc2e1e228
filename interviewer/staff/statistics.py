"""The counts behind a questionnaire's charts. Versions share a chart only where they share a column in an export."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any

from interviewer.answers.options import Options
from interviewer.base.text import translate
from interviewer.exports.anonymous import Mask
from interviewer.exports.columns import About, Columns
from interviewer.interview.archive import Archive
from interviewer.interview.digest import Digest
from interviewer.interview.plan import Plan
from interviewer.questionnaire.schema import Computed, Question, Questionnaire, Repeat
from interviewer.questionnaire.wording import blanked
from interviewer.staff import distributions
from interviewer.staff.actor import Actor
from interviewer.staff.distributions import Bars
from interviewer.storage import paging

OTHER, NONE = "Other, in their own words", "None chosen"
UNCONFIRMED = "unconfirmed"
"""Counted beside the statuses of answers: a value was heard, and the respondent has not confirmed it."""

_MOST_OPTIONS = 20
_PLACES = {"(consent)": "The consent question", "(review)": "The final review"}


@dataclass
class Tally:
    """One question or computed value, with one meaning."""

    name: str
    about: About
    kind: str
    repeated: bool
    identifying: bool = False
    options: dict[str, None] = field(default_factory=dict)
    values: Counter[Any] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    reached: int = 0
    retried: int = 0
    """How often it needed another try, of the times that it was `reached`."""
    left: int = 0
    twin: bool = False
    """Another version has the same id with another meaning."""

    @property
    def title(self) -> str:
        unit = self.about.unit or (self.about.type.replace("_", " ") if self.twin else "")
        return blanked(f"{self.about.label} ({unit})" if unit else self.about.label)

    @property
    def answered(self) -> int:
        return self.statuses["answered"]

    @property
    def charted(self) -> bool:
        return not self.identifying and self.kind != "text"

    def bars(self) -> tuple[Bars, str]:
        """With a remark on them."""
        if not self.charted or not self.values:
            return [], ""
        if self.kind in ("date", "time"):
            return (distributions.dates if self.kind == "date" else distributions.times)(self.values), ""
        if self.kind == "number":
            ends = (distributions.median(self.values), min(self.values), max(self.values))
            middle, low, high = map(distributions.figure, ends)
            return distributions.numbers(self.values), f"Median {middle}, from {low} to {high}."
        # Not every text in a formula is one of its results.
        offered = {} if self.about.type == "computed" and self.kind == "choice" else self.options
        bars = [
            (label, self.values[label])
            for label in {**self.options, **self.values}
            if label in offered or label in self.values
        ]
        remark = "Several can be chosen." if self.kind == "list" else ""
        if len(bars) > _MOST_OPTIONS:
            shown = distributions.commonest(bars, _MOST_OPTIONS)
            return shown, f"The {len(shown)} most common of {len(bars)}. {remark}".strip()
        return bars, remark


@dataclass
class Report:
    endings: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    """By status and reason."""
    days: Counter[str] = field(default_factory=Counter)
    seconds: Counter[float] = field(default_factory=Counter)
    """How long the complete ones took."""
    left_elsewhere: Counter[str] = field(default_factory=Counter)
    tallies: list[Tally] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    """The ids of the interviews that are in none of these counts."""

    def count(self, status: str | None = None) -> int:
        return sum(count for (its, _), count in self.endings.items() if status in (None, its))

    def leaving(self) -> Bars:
        """Where unfinished interviews were left or now stand, the most common place first."""
        places = [*self.left_elsewhere.items(), *((tally.title, tally.left) for tally in self.tallies)]
        return distributions.commonest(places, len(places))

    def retrying(self) -> list[Tally]:
        return sorted((tally for tally in self.tallies if tally.retried), key=lambda tally: -tally.retried)


def report(
    archive: Archive,
    questionnaire_id: str,
    actor: Actor,
    present: Questionnaire | None = None,
    zone: tzinfo | None = None,
) -> Report:
    """`present` is the questionnaire as it is served now, which may mark more as identifying."""
    actor.demand("read", questionnaire_id)
    stored = [archive.questionnaire(each) for each in paging.every_version(archive.store.database, questionnaire_id)]
    counter = _Counter(archive, Mask([*stored, *([present] if present else [])]), zone)
    digests, counter.report.damaged = archive.digests(questionnaire_id)
    for digest in digests:
        counter.add(digest)
    tallies = counter.report.tallies = list(counter.tallies.values())
    meanings = Counter(tally.name for tally in tallies)
    for tally in tallies:
        tally.twin = meanings[tally.name] > 1
    return counter.report


_Layout = dict[str, tuple[Tally, dict[str, str]]]
"""By an item's name: its tally, and this version's label for each option."""


class _Counter:
    def __init__(self, archive: Archive, mask: Mask, zone: tzinfo | None) -> None:
        self._archive, self._mask, self._zone = archive, mask, zone
        self._columns = Columns(())
        self._layouts: dict[tuple[str, str], _Layout] = {}
        self.tallies: dict[int, Tally] = {}
        self.report = Report()

    def add(self, digest: Digest) -> None:
        layout, report = self._layout(digest.version, digest.language), self.report
        report.endings[digest.status, digest.end_reason] += 1
        if day := digest.day(self._zone):
            report.days[day.isoformat()] += 1
        if digest.status == "complete":
            report.seconds.update([] if digest.seconds is None else [round(digest.seconds)])
        elif digest.reached and _name(digest.reached) in layout:
            layout[_name(digest.reached)][0].left += 1
        elif digest.lacks_consent:
            report.left_elsewhere[_PLACES["(consent)"]] += 1
        else:
            report.left_elsewhere[_PLACES.get(digest.reached or "", "Between questions")] += 1
        for key, status in digest.statuses.items():
            tally, retried = layout[_name(key)][0], key in digest.retries
            tally.statuses[UNCONFIRMED if key in digest.unconfirmed else status] += 1
            tally.retried += retried
            tally.reached += retried or key == digest.reached or status not in ("not_reached", "not_applicable")
        for key, value in digest.values.items():
            tally, labels = layout[_name(key)]
            tally.statuses["answered"] += key not in digest.statuses
            if tally.charted:
                tally.values.update(_counted(tally, labels, value))

    def _layout(self, version: str, language: str) -> _Layout:
        """The language gives money its currency where the author names none."""
        if (version, language) in self._layouts:
            return self._layouts[version, language]
        questionnaire, layout = self._archive.questionnaire(version), self._layouts.setdefault((version, language), {})
        repeats = (item for item in questionnaire.named.values() if isinstance(item, Repeat))
        for step in Plan(questionnaire, {repeat.key((1,) * len(repeat.repeats)): 1 for repeat in repeats}).steps:
            item = step.item
            if isinstance(item, Computed) or (isinstance(item, Question) and step.has_result):
                place = self._columns.place(step, item.name, questionnaire, language)
                about = next(one for one, held in self._columns.all[place].abouts.items() if version in held)
                tally = self.tallies.setdefault(place, Tally(item.name, about, _kind(item), bool(item.repeats)))
                tally.about = about
                tally.identifying |= item.name in self._mask.hidden(questionnaire)
                labels = _labels(item, questionnaire.language)
                tally.options |= dict.fromkeys(("Yes", "No") if tally.kind == "bool" else labels.values())
                layout[item.name] = tally, labels
        return layout


def _name(key: str) -> str:
    return re.sub(r"\[\d+\]", "", key) if "[" in key else key


def _kind(item: Question | Computed) -> str:
    """A computed text may repeat someone's words, so it is charted only where it is one of the author's own."""
    if isinstance(item, Question):
        return item.kind
    kind = item.kind
    return kind if kind in ("number", "bool", "date", "time") else "choice" if _quoted(item) else "text"


def _labels(item: Question | Computed, language: str) -> dict[str, str]:
    """Bars go by label, since another version may give an option's value to another option."""
    if isinstance(item, Computed):
        return {text: text for text in _quoted(item)}
    options = item.answer.options if isinstance(item.answer, Options) else ()
    return {option.value: translate(option.label, language) for option in options}


def _quoted(item: Computed) -> list[str]:
    return [single or double for single, double in re.findall(r"'([^']+)'|\"([^\"]+)\"", item.value.source)]


def _counted(tally: Tally, labels: dict[str, str], value: Any) -> list[Any]:
    if tally.kind == "bool":
        return ["Yes" if value else "No"]
    if tally.kind not in ("choice", "list"):
        return [int(value) if isinstance(value, bool) else value]
    other = "Any other value" if tally.about.type == "computed" else OTHER
    chosen = value if tally.kind == "list" else [value]
    return list(dict.fromkeys(labels.get(str(one), other) for one in chosen)) or [NONE]
