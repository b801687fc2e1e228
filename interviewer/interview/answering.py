"""Evaluates a reply to a question."""

from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.interview import topics
from interviewer.interview.asking import MOST_BUTTONS, next_probe
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step
from interviewer.record import events as e
from interviewer.record.views import Answer, OpenReply
from interviewer.understanding.elsewhere import named_topic
from interviewer.understanding.grading import Grade, grade
from interviewer.understanding.reader import read
from interviewer.understanding.reading import Finding, Reading, Topic
from interviewer.understanding.utterance import Utterance


def answer(outcome: Outcome, step: Step, focus: e.Focus, reply: Utterance, *, trusted: bool = True) -> None:
    """`reply` is the part of the reply that holds the answer. Where not `trusted`, any value is confirmed."""
    session, asked = outcome.session, topics.topic(outcome.session, step)
    ruling = outcome.evaluate(step.key, outcome.reply.text) if outcome.evaluate and not step.is_more else None
    if ruling is False or (isinstance(ruling, str) and ruling):
        retry(outcome, step, focus, ruling or session.words.say("not_understood"))
        return
    reading = read(reply, asked, lambda: topics.around(session, step, reply), session.context(step), outcome.judge)
    if focus.fragment and (whole := _completed(outcome, step, asked, focus.fragment, reply, reading.answer)):
        reading = Reading(whole)
    outcome.unread = reading.unread
    # Saying the same thing again is no progress, so it uses up an attempt like any reply that answers nothing.
    waiting = session.state.proposals
    reading.others = [f for f in reading.others if f.sure or f.key not in waiting or waiting[f.key].value != f.value]
    outcome.settle_others(reading.others)
    finding = reading.answer
    if finding is None:
        _no_answer(outcome, step, focus, reply, reading)
    elif isinstance(asked.answer, Open):
        _open_answer(outcome, step, focus, asked, reply.text, accepted=ruling is True)
    elif problem := finding.problem or _objection(outcome, step, asked, finding):
        retry(outcome, step, focus, problem, finding.fragment)
    else:
        _typed_answer(outcome, step, focus, finding if trusted else Finding(finding.key, finding.value), reading)


def retry(outcome: Outcome, step: Step, focus: e.Focus, why: str, fragment: str | None = None) -> None:
    """Use up an attempt. After the last one the words are kept, and the interview goes on."""
    session = outcome.session
    outcome.miss(step.key, "unclear")
    used = session.state.attempts[step.key]
    if used >= step.question.attempts:
        give_up(outcome, step)
        return
    outcome.tell(why)
    if used > 1:
        explain(outcome, step)
    outcome.focus = _again(focus, step).model_copy(update={"fragment": fragment})


def give_up(outcome: Outcome, step: Step) -> None:
    state = outcome.session.state
    stored = state.answers.get(step.key)
    if stored and stored.status == "partial":
        close_open_answer(outcome, step)
    elif stored:
        outcome.say_about("unchanged", step, outcome.session.shown_answer(step))
        outcome.accepted.append(e.Stored(key=step.key, answer=stored))
    else:
        outcome.say("moving_on")
        outcome.store(step.key, Answer(status="unresolved", quote="\n".join(state.missed[step.key])))


def explain(outcome: Outcome, step: Step) -> None:
    session = outcome.session
    hint = session.answer_type(step).hint(session.context(step))
    outcome.tell(session.render(step.question.help, step), None if hint in " ".join(session.notices) else hint)
    outcome.say("moves")


def close_open_answer(outcome: Outcome, step: Step) -> None:
    """No more follow-ups: what was said so far is the answer."""
    partial = outcome.session.state.answers[step.key]
    outcome.store(step.key, partial.model_copy(update={"status": "answered", "value": partial.quote}))


def _again(focus: e.Focus, step: Step) -> e.Focus:
    return e.Focus(kind="follow_up" if focus.probe else "retry", key=step.key, revisit=focus.revisit, probe=focus.probe)


def _completed(
    outcome: Outcome, step: Step, asked: Topic, fragment: str, reply: Utterance, alone: Finding | None
) -> Finding | None:
    """The value that an earlier part and this reply make together: "March 2020", then "the 5th"."""
    joined = f"{fragment} {reply.text}"
    for mention in asked.answer.find(joined, outcome.session.context(step)):
        if mention.start < len(fragment) < mention.end:
            plain = not joined[mention.end :].strip(" .!") and not mention.doubtful
            part = joined[mention.start : mention.end] if mention.incomplete else None
            return Finding(step.key, mention.value, sure=plain, problem=mention.problem, fragment=part)
    # Read alone, "it was the 5th" would take its month from today and not from what was just said.
    return Finding(step.key, alone.value) if alone and alone.value is not None else None


def _objection(outcome: Outcome, step: Step, asked: Topic, finding: Finding) -> str | None:
    session = outcome.session
    return asked.answer.check(finding.value, session.context(step)) or session.objection(step, finding.value)


def _typed_answer(outcome: Outcome, step: Step, focus: e.Focus, finding: Finding, reading: Reading) -> None:
    session = outcome.session
    outcome.settle(finding)
    if not finding.sure:
        outcome.focus = e.Focus(kind="confirm", key=step.key, revisit=focus.revisit)
    elif focus.revisit:
        outcome.say_about("changed", step, session.show(step, finding.value))
    elif finding.by_model and not step.is_more:
        outcome.say_about("understood", step, session.show(step, finding.value))
    for offset, value in enumerate(reading.further, 1):
        key = step.question.key((*step.rounds[:-1], step.rounds[-1] + offset))
        outcome.settle(Finding(key, value), early=True)
    if reading.aside:
        outcome.miss(step.key, "aside")


def _no_answer(outcome: Outcome, step: Step, focus: e.Focus, reply: Utterance, reading: Reading) -> None:
    session, words = outcome.session, outcome.session.words
    if reading.others:
        if not any(finding.key in session.state.answers for finding in reading.others):
            outcome.say("noted")
        outcome.focus = focus if focus.revisit or focus.probe else None
    elif reply.has("edit") and (named := named_topic(reply, topics.around(session, step, reply))):
        outcome.revisit(session.plan.by_key[named.key])
    elif outcome.judge.failed:
        fault(outcome, step, focus)
    else:
        kind = session.answer_type(step)
        long_list = isinstance(kind, Choice | MultiChoice) and len(kind.options) > MOST_BUTTONS
        close = (
            kind.suggest(reply.text, session.state.language)
            if isinstance(kind, Choice | MultiChoice) and long_list
            else []
        )
        hint = words.say("closest") if close else kind.hint(session.context(step))
        retry(outcome, step, focus, f"{words.say(reading.why)} {hint}".strip())
        if outcome.focus and close:
            outcome.focus = outcome.focus.model_copy(update={"options": tuple(button.value for button in close)})


def fault(outcome: Outcome, step: Step, focus: e.Focus) -> None:
    """The product failed, not the person, so no attempt is used."""
    outcome.miss(step.key, "fault")
    outcome.say("fault")
    explain(outcome, step)
    outcome.focus = _again(focus, step)


def _open_answer(outcome: Outcome, step: Step, focus: e.Focus, asked: Topic, text: str, *, accepted: bool) -> None:
    session, kind = outcome.session, asked.answer
    assert isinstance(kind, Open)
    earlier = session.state.answers.get(step.key, Answer()) if focus.probe or focus.revisit == "add" else Answer()
    before = earlier.replies or ([OpenReply(text=earlier.value)] if earlier.value else [])
    replies = [*before, OpenReply(probe=focus.probe, text=text)]
    whole = "\n".join(reply.text for reply in replies)
    if problem := session.objection(step, whole):
        retry(outcome, step, focus, problem)
        return
    criteria = earlier.unmet if before else [criterion.text for criterion in kind.criteria]
    check_topic = kind.accept != "any" and not before
    result = (
        Grade("good", []) if accepted else grade(asked.ask, whole, criteria, outcome.judge, check_topic=check_topic)
    )
    if result.verdict == "off_topic":
        retry(outcome, step, focus, session.words.say("side_question" if outcome.reply.only_asks() else "off_topic"))
        return
    if result.verdict == "unsure":
        outcome.settle(Finding(step.key, whole, by_model=True, confidence=result.confidence))
        outcome.focus = e.Focus(kind="confirm", key=step.key, revisit=focus.revisit)
        return
    graded = Answer(
        status="partial",
        quote=whole,
        method="model" if result.by_model else "rules",
        confidence=result.confidence,
        replies=replies,
        unmet=result.unmet if result.by_model or accepted else earlier.unmet,
    )
    if focus.revisit == "add" or not result.unmet or next_probe(session, kind, graded) is None:
        graded = graded.model_copy(update={"status": "answered", "value": whole})
    outcome.store(step.key, graded)
