"""Hands a respondent's own question to the helper, and keeps the interview where it was."""

from interviewer.answers.open import Open
from interviewer.interview.assistants import Asker
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.record import events as e
from interviewer.record.views import Flag
from interviewer.understanding.enquiry import Enquiry, enquiry_in, only_acknowledges
from interviewer.understanding.moves import assent
from interviewer.understanding.reading import Finding
from interviewer.understanding.utterance import Utterance

FLAG = "side_question"
MOST_ASKS = 3
"""How often in a row the helper may ask something back."""

_AMENDING = ("also", "forgot", "remove", "rethink")


def sort_out(outcome: Outcome, step: Step | None, focus: e.Focus) -> bool:
    """Set a question in the reply apart, and leave the rest to be read. True where nothing is left."""
    if outcome.helper is None:
        return False
    reply, state = outcome.reply, outcome.session.state
    just_helped = bool(state.asked and state.helped and state.helped[-1].answer in (state.asked.turn.aside or ""))
    # "Ok, thanks" is meant for the helper, and is neither an answer nor a yes.
    if just_helped and only_acknowledges(reply):
        outcome.unread = False
        return True
    if step and focus.kind == "confirm" and _disowns_a_question(outcome, step):
        return True
    outcome.enquiry = enquiry = enquiry_in(reply, expected=just_helped)
    if enquiry is None:
        return False
    if step and focus.kind != "confirm" and isinstance(step.question.answer, Open):
        return _at_an_open_question(outcome, step, focus, enquiry)
    offers = _offers_a_value(outcome, step, enquiry)
    outcome.wary = offers or not enquiry.rest
    if enquiry.rest and enquiry.form == "question":
        outcome.reply = Utterance(enquiry.rest, reply.words)
    return not enquiry.rest and not offers and (enquiry.form == "question" or step is None or focus.kind == "confirm")


def _offers_a_value(outcome: Outcome, step: Step | None, enquiry: Enquiry) -> bool:
    """As "Is 3 pm all right?" does."""
    if enquiry.by_question_word:
        return False
    if step is None:
        amends = any(map(outcome.reply.has, _AMENDING)) or any(map(str.isdigit, enquiry.text))
        return amends and enquiry.form != "question"
    session = outcome.session
    found = session.answer_type(step).find(enquiry.text, session.context(step))
    return any(mention.value is not None for mention in found)


def _at_an_open_question(outcome: Outcome, step: Step, focus: e.Focus, enquiry: Enquiry) -> bool:
    """Nearly any words can be its answer, so what may be one is confirmed."""
    session, kind = outcome.session, step.question.answer
    assert isinstance(kind, Open)
    ask = Utterance(session.render(step.question.ask, step), session.words)
    if kind.accept == "any" or ask.has("invites_questions") or (enquiry.rest and enquiry.form != "question"):
        outcome.enquiry = None
        return False
    if enquiry.rest:
        return False
    insists = any(earlier.question == enquiry.text for earlier in session.state.helped[-1:])
    if not insists and (enquiry.form == "question" or outcome.helped(_asker(session)).known):
        return True
    if enquiry.form == "wish" and not insists:
        outcome.enquiry = None
        return False
    if not focus.probe and not focus.revisit:
        outcome.settle(Finding(step.key, outcome.reply.text))
        outcome.focus = e.Focus(kind="confirm", key=step.key)
    return True


def _disowns_a_question(outcome: Outcome, step: Step) -> bool:
    """It was not the answer, so it was a side question after all."""
    session, (agreed, rest) = outcome.session, assent(outcome.reply, outcome.context)
    enquiry = enquiry_in(Utterance(session.state.proposals[step.key].quote, session.words))
    if agreed is not False or rest.content() or enquiry is None or enquiry.rest or step.key in session.state.answers:
        return False
    session.emit(e.Withdrawn(key=step.key))
    outcome.enquiry, outcome.unread, outcome.focus = enquiry, False, e.Focus(kind="ask", key=step.key)
    return True


def answer(outcome: Outcome, step: Step | None) -> None:
    """Once the rest of the reply has been read."""
    session, enquiry = outcome.session, outcome.enquiry
    if enquiry is None or any(isinstance(event, e.Ended) for event in outcome.accepted):
        return
    answered = bool(outcome.accepted) or any(isinstance(event, e.Proposed) for event in session.new[outcome.mark :])
    if answered and (not enquiry.rest or enquiry.form == "wish"):
        return
    if session.alerts:
        # An urgent message must not wait for the helper.
        _note(outcome, enquiry.text)
        return
    _record(outcome, outcome.helped(_asker(session)), None if answered else step)


def go_on(outcome: Outcome, waiting: e.Helped) -> None:
    """The reply is to the helper's own question."""
    session = outcome.session
    assert outcome.helper is not None
    if session.alerts:
        _note(outcome, waiting.question)
    elif helped := outcome.helper.resume(waiting, outcome.reply.text, _asker(session)):
        asks = [earlier for earlier in session.state.helped[-MOST_ASKS:] if earlier.paused]
        if helped.paused and [earlier.question for earlier in asks] == [helped.question] * MOST_ASKS:
            helped = e.Helped(question=helped.question, answer="", known=False)
        _record(outcome, helped, None)


def _asker(session: Session) -> Asker:
    state = session.state
    fixed = {key: answer.value for key, answer in state.answers.items() if answer.method in ("given", "staff")}
    return Asker(state.language, state.today, {**fixed, "interview_id": state.started.interview_id}, state.helped[-3:])


def _record(outcome: Outcome, helped: e.Helped, step: Step | None) -> None:
    session, say = outcome.session, outcome.session.words.say
    if not helped.known:
        helped = helped.model_copy(update={"answer": say("helper_unknown"), "sources": []})
        _note(outcome, helped.question)
        if step:
            outcome.tell(session.render(step.question.help, step))
    elif helped.paused or helped.sources:
        below = say("helper_leave") if helped.paused else say("helper_source", sources="; ".join(helped.sources))
        helped = helped.model_copy(update={"answer": f"{helped.answer}\n{below}"})
    session.emit(helped)


def _note(outcome: Outcome, question: str) -> None:
    session = outcome.session
    session.emit(e.Missed(key=None, text=question, cause="aside"))
    if FLAG not in session.state.flags:
        flag = Flag(id=FLAG, level="info", text=session.staff_words.say("side_question_flag"))
        session.emit(e.Flagged(flag=flag, lasting=True))
