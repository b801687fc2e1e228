"""Evaluates a reply to a question."""

from dataclasses import replace

from interviewer.answers.base import AnswerType, Context, Value
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.interview import topics
from interviewer.interview.asking import MOST_BUTTONS, next_probe
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step
from interviewer.record import events as e
from interviewer.record.views import Answer, OpenReply
from interviewer.understanding.elsewhere import amended, named_topic
from interviewer.understanding.grading import Grade, grade
from interviewer.understanding.reader import read
from interviewer.understanding.reading import Finding, Reading, Topic
from interviewer.understanding.utterance import Span, Utterance


def answer(outcome: Outcome, step: Step, focus: e.Focus, reply: Utterance, *, trusted: bool = True) -> None:
    """`reply` is the part of the reply that holds the answer. Where not `trusted`, any value is confirmed."""
    session, asked = outcome.session, topics.topic(outcome.session, step)
    ruling = outcome.ruling(step)
    if isinstance(ruling, str):
        retry(outcome, step, focus, ruling)
        return
    if ruling and isinstance(asked.answer, Open):
        _open_answer(outcome, step, focus, asked, reply.text, accepted=True)
        return
    context = session.context(step)
    reading = read(reply, asked, lambda: topics.around(session, step, reply), context, outcome.judge)
    if focus.fragment and (whole := completed(asked.answer, context, step.key, focus.fragment, reply.text)):
        reading = Reading(whole)
    elif focus.fragment and reading.answer:
        # Read alone, "it was the 5th" takes its month from today and not from what was just said.
        trusted = trusted and len(reply.content()) > 2
    outcome.unread = reading.unread
    reading.others = outcome.settle_others(reading.others)
    finding = reading.answer
    adding = focus.revisit == "change" and (reply.has("forgot") or reply.has("also") or reply.has("remove"))
    if finding is None:
        _no_answer(outcome, step, focus, reply, reading)
    elif isinstance(asked.answer, Open):
        opening = Span(0, reply.tokens[:4][-1].end) if reply.tokens else reply.whole
        extends = adding and (reply.has("forgot", opening) or reply.has("also", opening))
        _open_answer(
            outcome,
            step,
            focus.model_copy(update={"revisit": "add"}) if extends else focus,
            asked,
            reply.text,
            accepted=False,
        )
    else:
        if adding and finding.value:
            finding = replace(finding, value=amended(reply, asked, finding.value))
        if take(outcome, step, focus, replace(finding, sure=finding.sure and trusted and not outcome.wary)):
            propose_rounds(outcome, step, reading.further)
            if reading.aside:
                outcome.miss(step.key, "aside")


def take(outcome: Outcome, step: Step, focus: e.Focus, finding: Finding) -> bool:
    """Store or propose a typed value. False where it is not allowed, and the question is asked again."""
    session = outcome.session
    problem = finding.problem or session.answer_type(step).check(finding.value, session.context(step))
    if problem := problem or session.objection(step, finding.value):
        retry(outcome, step, focus, problem, finding.fragment)
        return False
    outcome.settle(finding)
    if not finding.sure:
        outcome.focus = e.Focus(kind="confirm", key=step.key, revisit=focus.revisit)
    elif not step.is_more and (focus.revisit or finding.by_model):
        outcome.say_about("changed" if focus.revisit else "understood", step, session.show(step, finding.value))
    return True


def propose_rounds(outcome: Outcome, step: Step, values: list[Value]) -> None:
    """One value for this question in each of the rounds that follow its own."""
    for offset, value in enumerate(values, 1):
        key = step.question.key((*step.rounds[:-1], step.rounds[-1] + offset))
        if key not in outcome.session.state.heard:
            outcome.settle(Finding(key, value), early=True)


def completed(kind: AnswerType, context: Context, key: str, fragment: str, more: str) -> Finding | None:
    """The value that an earlier part and this one make together: "March 2020", then "the 5th"."""
    joined = f"{fragment} {more}"
    for mention in kind.find(joined, context):
        if mention.start < len(fragment) < mention.end:
            plain = not joined[mention.end :].strip(" .!") and not mention.doubtful
            part = joined[mention.start : mention.end] if mention.incomplete else None
            return Finding(key, mention.value, sure=plain, problem=mention.problem, fragment=part)
    return None


def retry(outcome: Outcome, step: Step, focus: e.Focus, why: str, fragment: str | None = None) -> None:
    """Use up an attempt. After the last one the words are kept, and the interview goes on."""
    session = outcome.session
    if outcome.enquiry:
        if outcome.enquiry.rest:
            outcome.miss(step.key, "aside")
            outcome.tell(why)
        outcome.focus = focus
        return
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
    # The replies of an answer that staff corrected are no longer what it says.
    kept = [] if earlier.method == "staff" else earlier.replies
    before = kept or ([OpenReply(text=earlier.value)] if earlier.value else [])
    replies = [*before, OpenReply(probe=focus.probe, text=text)]
    whole = "\n".join(reply.text for reply in replies)
    if problem := session.objection(step, whole):
        retry(outcome, step, focus, problem)
        return
    criteria = earlier.unmet if before else [criterion.text for criterion in kind.criteria]
    check_topic = kind.accept != "any" and not before
    result = (
        Grade("good", [])
        if accepted
        else grade(
            asked.ask,
            Utterance(whole, session.words),
            criteria,
            outcome.judge,
            session.state.language,
            check_topic=check_topic,
        )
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
