"""Begins an interview, with the values that are known beforehand."""

from collections.abc import Mapping
from datetime import date, datetime

from rapidfuzz import process

from interviewer.base.errors import InterviewerError
from interviewer.base.text import primary
from interviewer.interview import flow, link_values, randomising
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record import events as e
from interviewer.record.state import fold
from interviewer.record.views import Answer


def begin(
    questionnaire: Questionnaire,
    interview_id: str,
    *,
    today: date | str | None,
    language: str | None,
    answers: Mapping[str, object] | None,
    model: str | None,
    seed: str | None = None,
    link: str | None = None,
) -> Session:
    """Without a `seed` nothing is shuffled or drawn. Without a `link` none of its values is required."""
    started = e.Started(
        interview_id=interview_id,
        language=_language(questionnaire, language),
        today=_day(today),
        fixed_day=today is not None,
        model=model,
        seed=seed,
    )
    shuffled = None if seed is None else randomising.shuffled(questionnaire, seed)
    opening: list[e.Event] = [started, shuffled] if shuffled else [started]
    session = Session(questionnaire, fold(opening))
    session.new += opening
    flow.follow(session, session.plan.steps)
    if answers is not None and not isinstance(answers, Mapping):
        raise InterviewerError("`answers` must be a mapping from question id to value.")
    _give(session, {key: value for key, value in (answers or {}).items() if value is not None})
    if link is not None:
        link_values.fill(session, link)
    return session


def _day(today: date | str | None) -> date:
    if isinstance(today, date):
        return today.date() if isinstance(today, datetime) else today
    try:
        return date.today() if today is None else date.fromisoformat(today)
    except (TypeError, ValueError):
        raise InterviewerError(f"`today` must be a date or YYYY-MM-DD, not {today!r}.") from None


def _language(questionnaire: Questionnaire, wanted: str | None) -> str:
    """A tag with a region is kept, since it decides how dates and numbers are read."""
    if not wanted:
        return questionnaire.language
    if not isinstance(wanted, str):
        raise InterviewerError(f"`language` must be a tag such as 'es', not {wanted!r}.")
    offered = next((tag for tag in questionnaire.languages if primary(tag) == primary(wanted)), None)
    if offered and wanted.lower() == primary(wanted):
        return offered
    if not 2 <= len(primary(wanted)) <= 3 or not wanted.replace("-", "").replace("_", "").isalnum():
        raise InterviewerError(f"{wanted!r} is no language tag. On offer: {', '.join(questionnaire.languages)}.")
    return wanted.replace("_", "-")


def _give(session: Session, given: dict[str, object]) -> None:
    while given:
        steps = [step for key in given if (step := session.plan.by_key.get(key)) and step.has_result]
        for step in sorted(steps, key=lambda step: step.index):
            try:
                value = session.coerce(step, given.pop(step.key))
            except ValueError as error:
                raise InterviewerError(f"The given answer for {step.key!r} cannot be used: {error}") from None
            flow.store(session, e.Stored(key=step.key, answer=Answer(status="answered", value=value, method="given")))
            flow.follow(session, [session.plan.by_key[step.key]])
        if not steps and not _add_round(session, given):
            key = str(next(iter(given)))
            close = process.extractOne(key, [s.key for s in session.plan.steps if s.has_result], score_cutoff=70)
            hint = f"; did you mean {close[0]!r}?" if close else "."
            raise InterviewerError(f"An answer is given for {key!r}, but there is no such question to answer{hint}")


def _add_round(session: Session, given: Mapping[str, object]) -> bool:
    for step in session.plan.steps:
        if step.is_more and step.repeat and step.key not in session.state.answers:
            following = f"{step.repeat.key}[{step.rounds[-1] + 1}]."
            if any(str(key).startswith(following) for key in given):
                flow.store(
                    session, e.Stored(key=step.key, answer=Answer(status="answered", value=True, method="given"))
                )
                return True
    return False
