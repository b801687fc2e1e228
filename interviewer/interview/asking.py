"""Decides what the next turn is, and words it."""

from interviewer.answers.base import Button
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.answers.yes_no import YesNo
from interviewer.interview import flow
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Ending
from interviewer.record import events as e
from interviewer.record.views import Answer, Option, Progress, Turn
from interviewer.understanding.grading import probe_for

MOST_BUTTONS = 30
"""A longer list of options is searched by typing."""

_REVIEW = e.Focus(kind="review")


def next_focus(session: Session, wanted: e.Focus | None) -> e.Focus:
    """`wanted` is what the last reply calls for, such as a retry. The review stands for "no question is left"."""
    state, plan = session.state, session.plan
    if session.questionnaire.consent and state.consent is None:
        return e.Focus(kind="consent")
    if wanted and wanted.key and (wanted.key not in plan.by_key or wanted.key in state.skipped):
        wanted = None
    if wanted and wanted.kind == "confirm" and wanted.key in state.proposals:
        return wanted
    if corrected := next((key for key in state.proposals if key in state.heard), None):
        return e.Focus(kind="confirm", key=corrected)
    if wanted and wanted.kind != "confirm":
        return wanted
    # A question that a model chose may lie ahead of the script, and its follow-ups come first.
    ahead = (plan.by_key[key] for key in reversed(state.heard) if state.answers[key].status == "partial")
    step = (next(ahead, None) if state.led else None) or flow.next_step(session)
    if step is None or isinstance(step.item, Ending):
        return _REVIEW
    if (partial := state.answers.get(step.key)) and isinstance(kind := step.question.answer, Open):
        return e.Focus(kind="follow_up", key=step.key, probe=next_probe(session, kind, partial))
    return e.Focus(kind="confirm" if step.key in state.proposals else "ask", key=step.key)


def next_probe(session: Session, kind: Open, answer: Answer) -> str | None:
    """The follow-up for the first unmet criterion that has had none, or None where they are used up."""
    asked = [reply.probe for reply in answer.replies[1:]]
    if len(asked) >= kind.follow_ups:
        return None
    unmet = (criterion for criterion in kind.criteria if criterion.text in answer.unmet)
    probes = (probe_for(criterion, session.words, session.state.language) for criterion in unmet)
    return next((probe for probe in probes if probe not in asked), session.words.say("probe_plain"))


def ending(session: Session) -> e.Ended:
    """The event that completes an interview with no question left."""
    step = flow.next_step(session)
    reason = step.item.reason if step and isinstance(step.item, Ending) else "finished"
    return e.Ended(status="complete", reason=reason)


def reviewed(session: Session) -> list[Step]:
    """The answers that the review lists, with the "no" that closed each repeat so that it can be reopened."""
    answers, steps = session.state.answers, (step for step in session.plan.steps if step.key in session.state.heard)
    return [step for step in steps if step.visible or (step.is_more and not answers[step.key].value)]


def ask(session: Session, focus: e.Focus, *, rules_only: bool) -> Turn:
    """Record the next turn. Its message opens with the notices that have gathered."""
    state = session.state
    step = session.plan.by_key[focus.key] if focus.key else None
    text, options = _question(session, step, focus) if step else _frame(session, focus)
    kind, aside = focus.kind, state.untold.answer if state.untold else None
    if state.untold and state.untold.paused:
        kind, aside, text, options = (kind, None, text, options) if kind == "done" else ("follow_up", aside, "", [])
    elif focus.probe and any(event.probe == focus.probe for event in state.led[-1:]):
        aside, text = "\n\n".join(filter(None, (aside, text))), ""
    intro = session.render(session.questionnaire.intro) if state.asked is None else ""
    refused = state.ended is not None and state.ended.reason == e.CONSENT_REFUSED
    turn = Turn(
        interview_id=state.started.interview_id,
        number=state.number + 1,
        kind=kind,
        question_id=focus.key,
        message="\n\n".join(filter(None, (*session.alerts, aside, intro, *session.notices, text))),
        alerts=list(session.alerts),
        aside=aside,
        options=options,
        multiple=bool(step and options and focus.kind != "confirm" and isinstance(step.question.answer, MultiChoice)),
        progress=Progress(
            answered=0 if refused else len(session.settled),
            total=session.plan.visible - (0 if refused else len(session.passed)),
        ),
        done=focus.kind == "done",
        rules_only=rules_only,
    )
    session.notices.clear()
    session.alerts.clear()
    session.emit(e.Asked(turn=turn, focus=focus))
    return turn


def _yes_and_no(session: Session, yes: str = "yes", no: str = "no") -> list[Option]:
    say = session.words.say
    return [Option(value=say("yes").lower(), label=say(yes)), Option(value=say("no").lower(), label=say(no))]


def _frame(session: Session, focus: e.Focus) -> tuple[str, list[Option]]:
    """The turns around the questions: consent, review and farewell."""
    say = session.words.say
    if focus.kind == "consent":
        return session.render(session.questionnaire.consent), _yes_and_no(session)
    if focus.kind == "done":
        return _farewell(session), []
    listed = list(enumerate(reviewed(session), 1))
    choices = _yes_and_no(session, "review_yes", "review_no")
    if focus.revisit == "pick":
        picks = [Option(value=str(number), label=f"{number}. {session.label(step)}") for number, step in listed]
        return say("review_pick"), [*picks, choices[0]]
    lines = "\n".join(f"{number}. {session.caption(step)} {session.shown_answer(step)}" for number, step in listed)
    return "\n\n".join(filter(None, (say("review"), lines, say("review_ask")))), choices


def _farewell(session: Session) -> str:
    ended = session.state.ended
    if ended and ended.status == "stopped":
        return session.words.say("consent_refused" if ended.reason == e.CONSENT_REFUSED else "stopped")
    step = flow.next_step(session)
    early = session.render(step.item.say, step) if step and isinstance(step.item, Ending) else ""
    return early or session.render(session.questionnaire.closing) or session.words.say("closing")


def _question(session: Session, step: Step, focus: e.Focus) -> tuple[str, list[Option]]:
    say, kind = session.words.say, session.answer_type(step)
    if focus.kind == "confirm":
        return _confirmation(session, step), _yes_and_no(session)
    if focus.probe:
        return focus.probe, []
    lines = [say("what_to_add") if focus.revisit == "add" else session.render(step.question.ask, step)]
    if isinstance(kind, Choice | MultiChoice) and len(kind.options) > MOST_BUTTONS:
        kind = kind.only(focus.options)
        lines += [] if focus.options else [say("type_to_search")]
    options = _yes_and_no(session) if isinstance(kind, YesNo) else _options(kind.buttons(session.state.language))
    if focus.revisit:
        lines.append(say("current", value=session.shown_answer(step)))
        if isinstance(kind, Open) and focus.revisit == "change" and session.state.answers[step.key].value:
            options.append(Option(value=say("add"), label=say("add")))
        options.append(Option(value=say("keep"), label=say("keep")))
    return "\n".join(lines), options


def _options(buttons: list[Button]) -> list[Option]:
    return [Option(value=b.value if isinstance(b.value, str) else b.label, label=b.label) for b in buttons]


def _confirmation(session: Session, step: Step) -> str:
    say, proposal = session.words.say, session.state.proposals[step.key]
    if isinstance(step.question.answer, Open):
        return say("confirm_open")
    value = say("quoted", text=session.show(step, proposal.value))
    if step.key in session.state.answers:
        old = say("quoted", text=session.shown_answer(step))
        return say("confirm_change", label=session.caption(step), old=old, value=value)
    if proposal.early:
        ask, kind = session.render(step.question.ask, step), session.answer_type(step)
        # Whoever confirms a list must have seen what else could be on it.
        if isinstance(kind, MultiChoice) and len(kind.options) <= MOST_BUTTONS:
            ask += "\n" + " · ".join(button.label for button in kind.buttons(session.state.language))
        return say("confirm_early", ask=ask, value=value)
    return say("confirm", value=value)
