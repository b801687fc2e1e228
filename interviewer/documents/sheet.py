"""The standard record, as the blocks that both the PDF and the Word file lay out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from interviewer.answers.attached import PDF
from interviewer.base import environment
from interviewer.base.locales import locale_of, show_number
from interviewer.base.text import translate
from interviewer.documents.source import Picture, Source, own_file, picture_of
from interviewer.interview import narrative
from interviewer.interview.plan import Step
from interviewer.interview.result import result_of
from interviewer.interview.summary import summarise, variables
from interviewer.questionnaire.schema import Computed, Item, Section, walk
from interviewer.record.events import CONSENT_REFUSED
from interviewer.record.views import Attachment

_LETTER_PAPER = ("US", "CA", "MX", "PR", "PH", "CL", "CO", "VE")


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    """With none, and no `missing`, the row is a section's title."""
    missing: str = ""
    note: str = ""


@dataclass(frozen=True)
class Part:
    """A heading, and whichever of the rest it has, in this order."""

    heading: str
    text: str = ""
    rows: tuple[Row, ...] = ()
    signature: Picture | None = None
    typed: str = ""
    photo: Picture | None = None
    note: str = ""


@dataclass(frozen=True)
class Sheet:
    language: str
    letter: bool
    """The paper is US Letter, and not A4."""
    office: str
    logo: Picture | None
    title: str
    who: str
    facts: tuple[Row, ...]
    flags: tuple[tuple[str, str, str], ...]
    """Each with its level, the level's name, and its text."""
    parts: tuple[Part, ...]
    footer: str


def sheet_of(source: Source) -> Sheet:
    session, words, office = source.session, source.words, environment.Office.read()
    settings, state = source.design.document, session.state
    logo = own_file(source.design, settings.logo) if settings.logo else office.logo and Path(office.logo).expanduser()
    flags = state.raised() if source.for_staff else []
    refused = state.stopped_for == CONSENT_REFUSED
    made = words["made"].format(time=source.moment(datetime.now(UTC)))
    return Sheet(
        language=source.language,
        letter=locale_of(session.questionnaire.language).territory in _LETTER_PAPER,
        office=translate(settings.office or office.office, source.language),
        logo=picture_of(logo.read_bytes(), logo.name) if logo else None,
        title=translate(session.questionnaire.titles, source.language),
        who=source.who,
        facts=tuple(_facts(source, refused)),
        flags=tuple((flag.level, words[flag.level], flag.text) for flag in flags),
        parts=() if refused else (*_summary(source), *_answers(source), *_agreements(source), *_photos(source)),
        footer=f"{words['interview']} {state.started.interview_id} · {made}",
    )


def _facts(source: Source, refused: bool) -> Iterator[Row]:
    state, words = source.interview.state, source.words
    yield Row(words["status"], words["refused" if refused else state.ended.status if state.ended else "open"])
    yield Row(words["begun"], source.moment(state.started.at))
    if state.ended:
        yield Row(words["ended"], source.moment(state.ended.at))
    if state.language != source.language:
        yield Row(words["language"], locale_of(state.language).get_display_name(locale_of(source.language)) or "")
    if source.for_staff:
        yield from (Row(heading, cell) for heading, cell in state.invitee_details.items() if cell)
        if state.reviewed:
            yield Row(words["reviewed"], f"{state.reviewed.by}, {source.moment(state.reviewed.at)}")


def _summary(source: Source) -> Iterator[Part]:
    """The summary without a template is left out, since it is the list of answers once more."""
    session, heading = source.session, source.words["summary"]
    settings = session.questionnaire.summary
    if not (source.for_staff or settings.show):
        return
    if settings.template:
        yield Part(heading, summarise(session, for_staff=source.for_staff))
        heading = ""
    told = result_of(source.interview).summary.narrative
    if told and (source.for_staff or narrative.is_for_respondent(source.interview)):
        yield Part(heading, told, note=source.words["by_model"])


def _answers(source: Source) -> Iterator[Part]:
    session, rows = source.session, list[Row]()
    titles: list[tuple[Row, set[Item]]] = []
    known, state = variables(session, source.for_staff), session.state
    finished = state.ended is not None and state.ended.status == "complete"
    for step in session.plan.steps:
        if isinstance(step.item, Section) and step.item.title:
            titles.append((Row(session.render(step.item.title, step)), set(walk(step.item.items))))
        shown = known["computed" if isinstance(step.item, Computed) else "answers"].get(step.key)
        if not step.has_result and shown in (None, ""):
            continue
        unasked = finished and step.has_result and step.key not in state.answers and step.key not in state.proposals
        if shown is not None and shown.status != "not_applicable" and not unasked:
            said = shown.status in ("answered", "partial")
            # A section in which nothing applied gets no title.
            rows += [title for title, items in titles if step.item in items]
            rows.append(Row(session.label(step), shown * said, shown * (not said), _note(source, step)))
            titles.clear()
    yield Part(source.words["answers"], rows=tuple(rows))
    if source.for_staff and known["unstored"]:
        yield Part(session.words.say("summary_unstored"), "\n".join(known["unstored"]))


def _note(source: Source, step: Step) -> str:
    answer = source.session.state.answers.get(step.key)
    if answer is None or answer.signature:
        return ""
    return (
        source.words["corrected"]
        if answer.method == "staff"
        else "\n".join(_named(source, one) for one in answer.files)
    )


def _named(source: Source, file: Attachment) -> str:
    return f"{file.name} ({show_number(max(round(file.size / 1000), 1), source.language)} kB)"


def _agreements(source: Source) -> Iterator[Part]:
    session, state, words = source.session, source.session.state, source.words
    if state.consent and state.consented_at:
        yield Part(words["consent"], state.consent, note=words["agreed"].format(time=source.moment(state.consented_at)))
    settled = [session.plan.by_key[key] for key in state.heard if key in session.plan.by_key]
    for step in sorted(settled, key=lambda step: step.index):
        answer = state.answers[step.key]
        if signed := answer.signature:
            notes = [words["typed" if signed.name else "drawn"].format(time=source.moment(signed.at))]
            later = (other for other in settled[settled.index(step) :] if other.visible and other.index < step.index)
            if labels := "; ".join(map(session.label, later)):
                notes.append(words["since_signing"].format(labels=labels))
            heading = session.label(step) if step.question.label else session.shown_answer(step)
            drawn = source.signature(answer.files[0]) if answer.files else None
            yield Part(heading, signed.wording, signature=drawn, typed=signed.name or "", note="\n".join(notes))


def _photos(source: Source) -> Iterator[Part]:
    for step in source.session.plan.steps:
        if (answer := source.session.state.answers.get(step.key)) and not answer.signature:
            for position, file in enumerate(one for one in answer.files if one.media_type != PDF):
                yield Part("" if position else source.session.label(step), photo=source.picture(file), note=file.name)
