"""What each column of a file of answers holds."""

import re
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from interviewer.answers.attached import Attached
from interviewer.answers.date import Date
from interviewer.answers.note import Note
from interviewer.base.errors import InterviewerError
from interviewer.base.tables import Table
from interviewer.exports.columns import meaning_of
from interviewer.exports.table import INVITATION, OPTIONS, POSITION
from interviewer.questionnaire.problems import did_you_mean
from interviewer.questionnaire.schema import Computed, Question, Questionnaire, Repeat
from interviewer.staff.loading.cells import habits_of
from interviewer.staff.loading.conventions import Conventions, Stated

_OF_AN_EXPORT = {"interview_id", "status", "end_reason", "version"}
_FIXED = {*_OF_AN_EXPORT, "started_at", "updated_at", "ended_at", "language", "consent", "consent.wording", "flags"}
_HEADING = re.compile(r"(?P<key>.*?)(?: \((?P<meaning>.*)\))?(?P<rounds>\.rounds)?(?P<status>\.status)?", re.DOTALL)
_ROUND = re.compile(r"\[([0-9]{1,4})\]")
_KEYS = ("interviewid", "responseid", "submissionid", "instanceid", "uuid", "recordid", "respondentid", "participantid")
"""What form tools call the id of a row, without spaces and signs. A plain "id" is often only the row's number."""
_DATES = (
    *("startedat", "interviewdate", "startdate", "starttime", "start"),
    *("submissiondate", "submissiontime", "submittedat", "datesubmitted", "recordeddate", "timestamp"),
)
"""What form tools call the moment of a row. A plain "date" may be of anything."""
_SUGGESTED = 0.6
_MISSPELT = 0.75


@dataclass
class Columns:
    """The three mappings lead from a key to its heading."""

    exported: bool
    """The file is one of our own exports."""
    values: dict[str, str] = field(default_factory=dict)
    statuses: dict[str, str] = field(default_factory=dict)
    rounds: dict[str, str] = field(default_factory=dict)
    fixed: set[str] = field(default_factory=set)
    """Those that tell of the interview as a whole."""
    other_meanings: list[str] = field(default_factory=list)
    """An export's columns for a question that had another type, unit or wording in some version."""
    unknown: dict[str, str | None] = field(default_factory=dict)
    """With the id that each may have been meant for."""
    key: str | None = None
    """The heading of the file's own ids for its rows."""
    day: str | None = None
    """The heading of the days on which the rows were answered."""
    conventions: dict[str, Conventions] = field(default_factory=dict)
    """By heading."""
    derived: list[str] = field(default_factory=list)
    """Computed values, which are worked out again."""


def is_heading(cell: str, questionnaire: Questionnaire) -> bool:
    return _bare(cell) in _KEYS or _item(cell, questionnaire) is not None


def columns_of(
    table: Table, questionnaire: Questionnaire, file: str, stated: Stated, keyed_by: str | None, dated_by: str | None
) -> Columns:
    headings = table.headings
    for named in (keyed_by, dated_by):
        if named is not None and named not in headings:
            raise InterviewerError(f"{file} has no column {named!r}{did_you_mean(named, headings)}")
    usual = (heading for name in _KEYS for heading in headings if _bare(heading) == name)
    columns = Columns(exported=_OF_AN_EXPORT.issubset(headings), key=keyed_by or next(usual, None))
    # In an export the oldest meaning of an id has the bare heading, so a marked one that fits comes first.
    for heading in sorted(headings, key=lambda heading: " (" not in heading):
        if columns.exported and (heading in _FIXED or heading.startswith((INVITATION, POSITION, OPTIONS))):
            columns.fixed.add(heading)
        elif not _place(columns, heading, questionnaire, file):
            if heading in ("interview_id", "language"):
                columns.fixed.add(heading)
            else:
                columns.unknown[heading] = None
    moments = (heading for name in _DATES for heading in (*columns.fixed, *columns.unknown) if _bare(heading) == name)
    columns.day = dated_by or next(moments, None)
    loadable = (item for item in questionnaire.questions if not isinstance(item.answer, Note | Attached))
    keys = [item.key((1,) * len(item.repeats)) for item in loadable]
    misspelt = []
    for heading in columns.unknown:
        columns.unknown[heading], sure = _meant(heading, questionnaire, keys, columns)
        if sure and not columns.exported and heading not in (columns.key, dated_by):
            misspelt.append(f"{file}: unknown column {heading!r}; did you mean {columns.unknown[heading]!r}?")
    if misspelt:
        # Loading without it would lose that question's answers, and loading again could not add them.
        raise InterviewerError("\n".join([*misspelt, "Nothing was loaded. Rename or remove these columns."]))
    if not columns.values:
        hints = "".join(f" Did you mean {key!r} for {name!r}?" for name, key in columns.unknown.items() if key)
        listed = ", ".join(keys[:20]) + ", …" * (len(keys) > 20)
        raise InterviewerError(
            f"{file} has no column that is named by a question's id in its first row: {listed}.{hints}"
        )
    items = {heading: questionnaire.named[_ROUND.sub("", key)] for key, heading in columns.values.items()}
    questions = {heading: item for heading, item in items.items() if isinstance(item, Question)}
    if columns.day:
        questions.setdefault(columns.day, Question(id="", ask=questionnaire.questions[0].ask, answer=Date()))
    columns.conventions = habits_of(table, questions, questionnaire.language, stated, exported=columns.exported)
    return columns


def _place(columns: Columns, heading: str, questionnaire: Questionnaire, file: str) -> bool:
    parts = _HEADING.fullmatch(heading)
    assert parts
    # A question inside a repeat may itself be called `status` or `rounds`.
    readings = (
        (heading, False, False),
        (heading.removesuffix(".status"), False, heading.endswith(".status")),
        (parts["key"] if columns.exported else "", bool(parts["rounds"]), bool(parts["status"])),
        (heading.removesuffix(".rounds"), heading.endswith(".rounds"), False),
    )
    possible = [
        (*found, rounds, status)
        for written, rounds, status in readings
        if (found := _item(written, questionnaire)) and isinstance(found[0], Repeat) == rounds
    ]
    if not possible:
        return False
    item, key, rounds, status = possible[0]
    if isinstance(item, Computed):
        columns.derived.append(heading)
    elif not (isinstance(item, Repeat) and status):
        places = columns.rounds if rounds else columns.statuses if status else columns.values
        meaning = re.sub(r" #\d+$", "", parts["meaning"] or "")
        fits = meaning in ("", meaning_of(item, questionnaire, questionnaire.language).describe())
        if columns.exported and (key in places or not fits):
            columns.other_meanings += [] if status else [heading]
        elif places.setdefault(key, heading) != heading:
            raise InterviewerError(f"{file}: the columns {places[key]!r} and {heading!r} are both for {key!r}.")
    return True


def _item(written: str, questionnaire: Questionnaire) -> tuple[Question | Computed | Repeat, str] | None:
    name, rounds = _ROUND.sub("", written), tuple(map(int, _ROUND.findall(written)))
    alike = [item for other, item in questionnaire.named.items() if other.casefold() == name.casefold()]
    item = questionnaire.named.get(name) or (alike[0] if len(alike) == 1 else None)
    if (
        item is None
        or len(rounds) != len(item.repeats)
        or (isinstance(item, Question) and isinstance(item.answer, Note | Attached))
    ):
        return None
    return (item, item.key(rounds)) if 0 not in rounds and item.key(rounds).casefold() == written.casefold() else None


def _meant(heading: str, questionnaire: Questionnaire, keys: list[str], columns: Columns) -> tuple[str | None, bool]:
    """The nearest key, and whether the heading is all but surely that key, which has no column of its own."""
    numbers = [max(int(number), 1) for number in re.findall("[0-9]{1,4}", heading)]
    spellings: dict[str, str] = {}
    for item in questionnaire.questions:
        if (key := item.key((1,) * len(item.repeats))) in keys:
            key = item.key(tuple(numbers)) if len(numbers) == len(item.repeats) else key
            for spelling in (item.ask.plain(questionnaire.language), item.name, key):
                spellings[_bare(spelling)] = key
    nearest = process.extractOne(_bare(heading), list(spellings), scorer=OSA.normalized_similarity)
    if not nearest or nearest[1] < _SUGGESTED:
        return None, False
    key = spellings[nearest[0]]
    return key, key not in columns.values and nearest[1] >= _MISSPELT


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())[:200]
