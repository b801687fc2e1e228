"""Evaluates a reply to "Is that right?"."""

from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.answers.text import Text
from interviewer.answers.yes_no import YesNo
from interviewer.interview import answering, reviewing, rounds
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step
from interviewer.record import events as e
from interviewer.record.views import Answer, OpenReply
from interviewer.understanding.elsewhere import joined
from interviewer.understanding.moves import assent
from interviewer.understanding.reading import Finding
from interviewer.understanding.utterance import Utterance


def evaluate(outcome: Outcome, step: Step, focus: e.Focus) -> None:
    session, state, kind = outcome.session, outcome.session.state, step.question.answer
    proposal, correcting = state.proposals[step.key], step.key in state.answers and not focus.revisit
    agreed, rest = assent(outcome.reply, outcome.context)
    # To "I have that as No", "yes, I do" may well mean the opposite.
    speaks = any(token.word in outcome.reply.words.words["speaker"] for token in outcome.reply.tokens)
    bare_no = not rest.tokens or isinstance(kind, YesNo) or (isinstance(kind, Open | Text) and not rest.content())
    again = e.Focus(kind="retry", key=step.key, revisit="change" if step.key in state.answers else None)
    if agreed and not rest.tokens and not (proposal.value is False and speaks):
        outcome.unread = False
        _accept(outcome, step, proposal)
    elif agreed is False and bare_no:
        _reject(outcome, step, focus, proposal, correcting=correcting)
    elif isinstance(kind, YesNo):
        session.emit(e.Withdrawn(key=step.key))
        answering.answer(outcome, step, again, outcome.reply, trusted=not agreed)
    elif other := (agreed is not False and _extended(outcome, step, proposal, rest)) or _qualified(
        outcome, step, proposal, rest
    ):
        session.emit(e.Withdrawn(key=step.key))
        answering.take(outcome, step, again, other)
    elif _stands(outcome, step, proposal, rest, agreed):
        _accept(outcome, step, proposal)
        if not kind.find(rest.text, session.context(step)) and rest.text.strip(" .!") != proposal.value:
            reviewing.corrections(outcome, rest, step, keep_words=True)
    else:
        # "No, it's Tuesday" holds the answer. Any words at all can pass for a text, so those are confirmed again.
        session.emit(e.Withdrawn(key=step.key))
        answering.answer(outcome, step, again, rest, trusted=not isinstance(kind, Text))


def _extended(outcome: Outcome, step: Step, proposal: e.Proposed, rest: Utterance) -> Finding | None:
    """The proposed list with the options that the reply adds, as in "yes, and a cough"."""
    kind = outcome.session.answer_type(step)
    if not isinstance(kind, MultiChoice) or rest.negated(rest.tokens) or rest.has("remove"):
        return None
    more = [value for mention in kind.find(rest.text, outcome.session.context(step)) for value in mention.value or ()]
    both = joined(kind, proposal.value, more)
    return Finding(step.key, both) if set(more) - set(proposal.value) else None


def _qualified(outcome: Outcome, step: Step, proposal: e.Proposed, rest: Utterance) -> Finding | None:
    """The value that the first words and this addition make together: "150", then "yes, pounds"."""
    kind, context = outcome.session.answer_type(step), outcome.session.context(step)
    if proposal.early or isinstance(kind, Choice | MultiChoice) or (rest.tokens and rest.asks(rest.whole)):
        return None
    heard = next((mention for mention in kind.find(proposal.quote, context) if mention.value == proposal.value), None)
    if heard is None or any(mention.value is not None for mention in kind.find(rest.text, context)):
        return None
    for start in (token.start for token in rest.tokens[:4]):
        finding = answering.completed(
            kind, context, step.key, proposal.quote[heard.start : heard.end], rest.text[start:]
        )
        if finding:
            return finding
    return None


def _stands(outcome: Outcome, step: Step, proposal: e.Proposed, rest: Utterance, agreed: bool | None) -> bool:
    """Whether the reply only says the proposal again, or adds to its yes nothing that bears on it."""
    kind = step.question.answer
    if agreed is False or rest.negated(rest.tokens) or any(map(rest.has, ("hedge", "rethink", "edit"))):
        return False
    if isinstance(kind, Text | Open):
        return rest.text.strip(" .!") == proposal.value or bool(agreed and not rest.content())
    values = [mention.value for mention in kind.find(rest.text, outcome.session.context(step))]
    return all(value == proposal.value for value in values) and bool(agreed or values)


def _accept(outcome: Outcome, step: Step, proposal: e.Proposed) -> None:
    session = outcome.session
    again = e.Focus(kind="retry", key=step.key, revisit="change" if step.key in session.state.answers else None)
    kind = session.answer_type(step)
    if problem := kind.check(proposal.value, session.context(step)) or session.objection(step, proposal.value):
        session.emit(e.Withdrawn(key=step.key))
        outcome.tell(problem)
        outcome.focus = again
        return
    answer = Answer(
        status="answered",
        value=proposal.value,
        quote=proposal.quote,
        method="confirmed",
        confidence=proposal.confidence,
        replies=[OpenReply(text=proposal.value)] if isinstance(kind, Open) else [],
    )
    outcome.store(step.key, answer)
    if again.revisit:
        outcome.say_about("changed", step, session.show(step, proposal.value))


def _reject(outcome: Outcome, step: Step, focus: e.Focus, proposal: e.Proposed, *, correcting: bool) -> None:
    session = outcome.session
    outcome.unread = False
    session.emit(e.Withdrawn(key=step.key))
    if correcting:
        outcome.say_about("unchanged", step, session.shown_answer(step))
    elif proposal.early:
        rounds.drop_item(session, step)
    else:
        session.emit(e.Missed(key=step.key, text=proposal.quote, cause="unclear"))
        if session.state.attempts[step.key] >= step.question.attempts:
            answering.give_up(outcome, step)
            return
        outcome.tell(session.words.say("rejected"), session.answer_type(step).hint(session.context(step)))
        outcome.focus = e.Focus(kind="retry", key=step.key, revisit=focus.revisit)
