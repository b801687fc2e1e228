"""Evaluates a reply to "Any others?", which may already name the next item of a repeat."""

from dataclasses import replace

from interviewer.interview import answering, flow, topics
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step, more_key
from interviewer.interview.session import Session
from interviewer.record import events as e
from interviewer.understanding.judge import Judge
from interviewer.understanding.moves import assent, says
from interviewer.understanding.reader import read
from interviewer.understanding.reading import Finding
from interviewer.understanding.utterance import Utterance


def evaluate(outcome: Outcome, step: Step, focus: e.Focus) -> None:
    agreed, rest = assent(outcome.reply, outcome.context)
    if says(outcome.reply, "enough"):
        outcome.unread = False
        answering.take(outcome, step, focus, Finding(step.key, False, sure=True))
    elif agreed is not False and (items := _items(outcome, step, rest, sure_only=not agreed)):
        first = _opening(outcome.session, step)
        assert first is not None
        answering.take(outcome, step, focus, Finding(step.key, True, sure=True))
        answering.propose_rounds(outcome, first, items)
    else:
        answering.answer(outcome, step, focus, outcome.reply)


def drop_item(session: Session, step: Step) -> None:
    """A listed item was turned down. The next takes its round, and with none left the round is not begun."""
    if not (step.repeat and step.rounds[-1] > 1 and _opening(session, step) is step):
        return
    *outer, number = step.rounds
    while later := session.state.proposals.get(step.question.key((*outer, number + 1))):
        session.emit(later.model_copy(update={"key": step.question.key((*outer, number))}))
        session.emit(e.Withdrawn(key=later.key))
        number += 1
    more = session.plan.by_key.get(more_key(step.repeat, step.rounds[-1] - 1))
    if more and step.key not in session.state.proposals and not session.state.answers[more.key].quote:
        session.emit(e.Reopened(key=more.key))
        flow.follow(session, [step.repeat])


def _opening(session: Session, step: Step) -> Step | None:
    """The first question of the step's round."""
    first = next(other for other in session.plan.steps if other.repeat is step.repeat and other.rounds == step.rounds)
    return first if first.visible else None


def _items(outcome: Outcome, step: Step, rest: Utterance, *, sure_only: bool) -> list[object]:
    """The values for the first question of the coming rounds, as far as rules can read them."""
    session, first = outcome.session, _opening(outcome.session, step)
    if first is None or first.question.answer.name not in ("text", "choice") or not rest.content() or rest.has("edit"):
        return []
    asked = replace(topics.topic(session, first), settled=False, value=None)
    reading = read(rest, asked, lambda: (), session.context(first), Judge(None, 1))
    found = reading.answer
    if found is None or found.value is None or (sure_only and not (found.sure or reading.further)):
        return []
    return [found.value, *reading.further]
