"""Decides what the next turn is, and words it."""

from interviewer.answers.attached import Attached
from interviewer.answers.base import Button
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.answers.signature import Signature
from interviewer.answers.yes_no import YesNo
from interviewer.interview import completion, flow, screens
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Ending
from interviewer.record import events as e
from interviewer.record.views import Answer, Attach, Option, Progress, Turn
from interviewer.understanding.excerpts import excerpt
from interviewer.understanding.judge import MOST_OPTIONS
from interviewer.understanding.open_answers import probe_for


def next_focus(session: Session, wanted: e.Focus | None) -> e.Focus:
    """`wanted` is what the last reply calls for, such as a retry. The review stands for "no question is left"."""
    state, plan = session.state, session.plan
    if wanted and wanted.deciding:
        return wanted
    if session.questionnaire.consent and state.consent is None:
        return e.Focus(kind="consent")
    if wanted and _still_stands(session, wanted):
        return wanted
    if due := _due(session):
        return _confirming(session, due)
    # A question that a model chose may lie ahead of the script, and its follow-ups come first.
    ahead = (plan.by_key[key] for key in reversed(state.heard) if state.answers[key].status == "partial")
    step = (next(ahead, None) if state.led else None) or flow.next_step(session)
    held = sorted(state.proposals, key=session.position)
    if step is None or isinstance(step.item, Ending):
        if held and not session.questionnaire.review:
            return _confirming(session, held)
        return e.Focus(kind="review", keys=tuple(held))
    # A signature vouches for the answers before it, and its wording may name them.
    if held and step.key not in held and isinstance(step.question.answer, Signature):
        return _confirming(session, held)
    if (partial := state.answers.get(step.key)) and isinstance(kind := step.question.answer, Open):
        written = state.probed.get(step.key)
        return e.Focus(
            kind="follow_up", key=step.key, probe=written.text if written else next_probe(session, kind, partial)
        )
    return e.Focus(kind="confirm" if step.key in state.proposals else "ask", key=step.key)


def _still_stands(session: Session, wanted: e.Focus) -> bool:
    state = session.state
    if wanted.key is None:
        return all(key in state.proposals for key in wanted.keys) and wanted.kind != "consent"
    if wanted.key not in session.plan.by_key or wanted.key in state.skipped:
        return False
    # A correction that was made on the way is confirmed first.
    corrected = any(key in state.answers and key != wanted.key for key in state.proposals)
    return wanted.key in state.proposals if wanted.kind == "confirm" else not corrected


def _due(session: Session) -> list[str]:
    """The held values that cannot wait: the readers differed, an answer would change, or a flag would be raised."""
    state, flagging = session.state, flow.flagged_by_held(session)
    due = (
        key
        for key, held in state.proposals.items()
        if held.at_once or key in state.answers or key in flagging or key not in session.plan.by_key
    )
    return sorted(due, key=session.position)


def _confirming(session: Session, keys: list[str]) -> e.Focus:
    if len(keys) == 1 and keys[0] in session.plan.by_key:
        return e.Focus(kind="confirm", key=keys[0])
    return e.Focus(kind="confirm", keys=tuple(keys))


def next_probe(session: Session, kind: Open, answer: Answer) -> str | None:
    """The follow-up for the first unmet criterion that has had none, or None where they are used up."""
    if len(answer.replies[1:]) >= kind.follow_ups:
        return None
    return next(iter(_unasked_probes(session, kind, answer)), session.words.say("probe_plain"))


def has_own_probe(session: Session, kind: Open, answer: Answer) -> bool:
    """Whether an unmet criterion still has a follow-up of its own to ask."""
    return bool(set(_unasked_probes(session, kind, answer)) - {session.words.say("probe_plain")})


def _unasked_probes(session: Session, kind: Open, answer: Answer) -> list[str]:
    asked = [reply.probe for reply in answer.replies[1:]]
    unmet = (criterion for criterion in kind.criteria if criterion.text in answer.unmet)
    probes = (probe_for(criterion, session.words, session.state.language) for criterion in unmet)
    return [probe for probe in probes if probe not in asked]


def is_models(session: Session, key: str, probe: str | None) -> bool:
    """Whether a model worded this follow-up, which waits for its reply."""
    written = session.state.probed.get(key)
    led = probe is not None and any(event.probe == probe for event in session.state.led[-1:])
    return led or bool(written and written.model and written.text == probe)


def ending(session: Session) -> e.Ended:
    """The event that completes an interview with no question left."""
    step = flow.next_step(session)
    reason = step.item.reason if step and isinstance(step.item, Ending) else "finished"
    return e.Ended(status="complete", reason=reason)


def ask(session: Session, focus: e.Focus, *, rules_only: bool) -> Turn:
    """Record the next turn. Its message opens with the notices that have gathered."""
    state = session.state
    step = session.plan.by_key[focus.key] if focus.key else None
    text, options = _question(session, step, focus) if step else _frame(session, focus)
    kind = "confirm" if focus.signing else focus.kind
    aside = state.untold.answer if state.untold else None
    if state.untold and state.untold.paused:
        kind, aside, text, options = (kind, None, text, options) if kind == "done" else ("follow_up", aside, "", [])
    elif focus.key and is_models(session, focus.key, focus.probe):
        aside, text = "\n\n".join(filter(None, (aside, text))), ""
    intro = session.render(session.questionnaire.intro) if state.asked is None else ""
    refused = state.stopped_for in (e.CONSENT_REFUSED, e.WITHDRAWN)
    notices = [] if refused else [*_just_held(session, focus), *session.notices]
    code, redirect = completion.code_and_redirect(session) if focus.kind == "done" else (None, None)
    told = code and session.words.say("completion_code", code=code)
    turn = Turn(
        interview_id=state.started.interview_id,
        number=state.number + 1,
        kind=kind,
        question_id=focus.key,
        message="\n\n".join(filter(None, (*session.alerts, aside, intro, *notices, text, told))),
        alerts=list(session.alerts),
        aside=aside,
        options=options,
        multiple=bool(step and options and focus.kind != "confirm" and isinstance(step.question.answer, MultiChoice)),
        attach=_attach(step) if step and kind in ("ask", "retry") else None,
        progress=Progress(
            answered=0 if refused else len(session.settled) + _held_count(session),
            total=session.plan.visible - (0 if refused else len(session.passed)),
        ),
        done=focus.kind == "done",
        rules_only=rules_only,
        completion_code=code,
        redirect=redirect,
    )
    session.notices.clear()
    session.alerts.clear()
    session.emit(e.Asked(turn=turn, focus=focus))
    return turn


def _attach(step: Step) -> Attach | None:
    if not isinstance(kind := step.question.answer, Attached):
        return None
    return Attach(
        type="signature" if isinstance(kind, Signature) else "file",
        accept=list(kind.accepts),
        max_files=kind.most_files,
        max_bytes=kind.most_bytes,
    )


def _just_held(session: Session, focus: e.Focus) -> list[str]:
    """What the last reply gave that is held, unless this turn shows it anyway."""
    state, shown = session.state, (focus.key, *focus.keys)
    fresh = (held for held in state.proposals.values() if held.turn == state.number and held.key not in shown)
    lines = [
        session.words.say("held", label=session.caption(step), value=session.show(step, held.value))
        for held in fresh
        if (step := session.step(held.key))
    ]
    return ["\n".join(lines)] if lines and focus.kind != "done" else []


def _held_count(session: Session) -> int:
    steps = (session.plan.by_key.get(key) for key in session.state.proposals if key not in session.state.answers)
    return sum(step.visible for step in steps if step)


def _yes_and_no(session: Session) -> list[Option]:
    say = session.words.say
    return [Option(value=say("yes").lower(), label=say("yes")), Option(value=say("no").lower(), label=say("no"))]


def _frame(session: Session, focus: e.Focus) -> tuple[str, list[Option]]:
    """The turns around the questions: consent, the review and its like, and the farewell."""
    say = session.words.say
    if focus.kind == "consent":
        return session.render(session.questionnaire.consent), _yes_and_no(session)
    if focus.kind == "done":
        return _farewell(session), []
    if focus.deciding:
        round = session.shown_round(focus.keys[0]) if focus.keys else ""
        return say(f"shall_{focus.deciding}", round=round), _yes_and_no(session)
    return screens.wording(session, focus)


def _farewell(session: Session) -> str:
    if reason := session.state.stopped_for:
        return session.words.say(reason if reason in (e.CONSENT_REFUSED, e.WITHDRAWN) else "stopped")
    step = flow.next_step(session)
    early = session.render(step.item.say, step) if step and isinstance(step.item, Ending) else ""
    return early or session.render(session.questionnaire.closing) or session.words.say("closing")


def _question(session: Session, step: Step, focus: e.Focus) -> tuple[str, list[Option]]:
    say, kind = session.words.say, session.answer_type(step)
    if focus.kind == "confirm":
        return _confirmation(session, step), _yes_and_no(session)
    if focus.signing:
        asks = say("confirm_signature", name=say("quoted", text=focus.signing))
        return f"{session.render(step.question.ask, step)}\n{asks}", _yes_and_no(session)
    if focus.probe:
        return focus.probe, []
    lines = [say("what_to_add") if focus.revisit == "add" else session.render(step.question.ask, step)]
    if isinstance(kind, Choice | MultiChoice) and len(kind.options) > MOST_OPTIONS:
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
    if isinstance(step.question.answer, Open) and not proposal.early and step.key not in session.state.answers:
        return say("confirm_open", value=say("quoted", text=excerpt(proposal.value, most=70)))
    value = say("quoted", text=session.show(step, proposal.value))
    if step.key in session.state.answers:
        old = say("quoted", text=session.shown_answer(step))
        return say("confirm_change", label=session.caption(step), old=old, value=value)
    if proposal.early or proposal.turn != session.state.number:
        ask, kind = session.render(step.question.ask, step), session.answer_type(step)
        # Whoever confirms a list must have seen what else could be on it.
        if isinstance(kind, MultiChoice) and len(kind.options) <= MOST_OPTIONS:
            ask += "\n" + " · ".join(button.label for button in kind.buttons(session.state.language))
        words = say("quoted", text=excerpt(proposal.quote, ask, 70))
        return say("confirm_early", ask=ask, value=value, words=words)
    return say("confirm", value=value)
