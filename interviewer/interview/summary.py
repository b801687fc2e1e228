"""The summary: the stored facts through the author's template, or through the default layout."""

from collections.abc import Iterator
from typing import Any, Self

from interviewer.base.errors import InterviewerError
from interviewer.base.text import translate
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.questionnaire import template
from interviewer.questionnaire.expressions import display
from interviewer.questionnaire.schema import Computed, Repeat
from interviewer.record.events import CONSENT_REFUSED, WITHDRAWN
from interviewer.record.views import Answer

_MISSING = ("declined", "unknown", "unresolved", "not_reached")


class Shown(str):
    """An answer in a template. It prints as a person reads it, and is false where it is no, empty or missing."""

    value: Any
    status: str
    quote: str | None

    def __new__(cls, text: str, answer: Answer) -> Self:
        shown = super().__new__(cls, text)
        shown.value, shown.status, shown.quote = answer.value, answer.status, answer.quote
        return shown

    def __bool__(self) -> bool:
        return self.value is not False and self.value not in (None, "", [])


def summarise(session: Session, *, for_staff: bool = True) -> str:
    """For the respondent, flags, hidden values and computed values that the author does not show are left out."""
    state = session.state
    if state.stopped_for in (CONSENT_REFUSED, WITHDRAWN):
        return ""
    if not (source := session.questionnaire.summary.template):
        return _default(session, for_staff)
    try:
        return template.render(translate(source, state.language), variables(session, for_staff)).strip()
    except InterviewerError as error:
        note = session.words.say("summary_template_failed", why=error) if for_staff else ""
        return f"{_default(session, for_staff)}\n\n{note}".strip()


def _steps(session: Session, for_staff: bool) -> Iterator[Step]:
    for step in session.plan.steps:
        computed = isinstance(step.item, Computed)
        public = step.item.show if isinstance(step.item, Computed) else step.visible
        if public or (for_staff and (computed or step.has_result)):
            yield step


def _answer(session: Session, step: Step) -> Answer:
    if not isinstance(step.item, Computed):
        return session.state.answers.get(step.key, Answer())
    value = session.state.computed.get(step.key)
    return Answer() if value is None else Answer(status="answered", value=value)


def _text(session: Session, step: Step) -> str:
    if not isinstance(step.item, Computed):
        say, held = session.words.say, session.state.proposals.get(step.key)
        if held is None:
            return session.shown_answer(step)
        # A held value is no fact, so the person's own words stand in its place.
        words = f"{say('summary_unconfirmed')}: {say('quoted', text=held.quote)}"
        return f"{session.shown_answer(step)} ({words})" if step.key in session.state.answers else f"({words})"
    value = session.state.computed.get(step.key)
    return "" if value is None else display(value, session.state.language, step.item.value.term.kind)


def _default(session: Session, for_staff: bool) -> str:
    state, say = session.state, session.words.say
    facts, missing = [], []
    for step in _steps(session, for_staff):
        answer, line = _answer(session, step), f"{session.caption(step)} {_text(session, step)}"
        if answer.unmet and for_staff:
            line += f" ({say('summary_unmet', criteria='; '.join(answer.unmet))})"
        if answer.status in ("answered", "partial"):
            facts.append(line)
        elif _is_missing(session, step):
            missing.append(line)
    sections = {
        "summary_flags": [f"[{flag.level}] {flag.text}" for flag in state.raised()] if for_staff else [],
        "": facts,
        "summary_missing": missing,
        "summary_unstored": list(_unstored(session)),
    }
    blocks = [
        "\n".join([f"{say(heading)}:", *(f"- {line}" for line in lines)] if heading else lines)
        for heading, lines in sections.items()
        if lines
    ]
    return "\n\n".join([translate(session.questionnaire.titles, state.language), *blocks])


def _is_missing(session: Session, step: Step) -> bool:
    """The questions after an early ending are not missed."""
    ended = session.state.ended
    passed_over = ended and ended.status == "complete" and step.key not in session.state.answers
    return step.has_result and _answer(session, step).status in _MISSING and not passed_over


def _unstored(session: Session) -> Iterator[str]:
    for key, texts in session.state.missed.items():
        step = session.plan.by_key.get(key) if key else None
        for text in dict.fromkeys(texts):
            yield f"{session.caption(step) if step else ''} {session.words.say('quoted', text=text)}".strip()


def variables(session: Session, for_staff: bool) -> dict[str, Any]:
    """What a template may name."""
    shown = set(_steps(session, for_staff))
    top: dict[str, Any] = {}
    rounds: dict[str, list[dict[str, Any]]] = {}
    answers: dict[str, Shown] = {}
    computed: dict[str, Shown] = {}
    for step in session.plan.steps:
        scope = rounds[step.repeat.key][step.rounds[-1] - 1] if step.repeat else top
        if isinstance(step.item, Repeat):
            scope[step.item.id] = rounds[step.key] = [{} for _ in range(session.state.sizes.get(step.key, 0))]
        elif isinstance(step.item, Computed) or step.has_result:
            value = Shown(_text(session, step), _answer(session, step)) if step in shown else Shown("", Answer())
            scope[step.item.id if isinstance(step.item, Computed) else step.question.id] = value
            if step in shown:
                (answers if step.has_result else computed)[step.key] = value
    return {
        "answers": answers,
        "computed": computed,
        "flags": [flag.model_dump() for flag in session.state.raised()] if for_staff else [],
        "missing": [session.label(step) for step in _steps(session, for_staff) if _is_missing(session, step)],
        "unstored": list(_unstored(session)),
        "title": translate(session.questionnaire.titles, session.state.language),
        **top,
    }
