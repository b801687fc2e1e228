"""Hands a respondent's own question to the helper, and keeps the interview where it was."""

from interviewer.answers.open import Open
from interviewer.interview.assistants import Asker
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.record import events as e
from interviewer.record.views import Flag
from interviewer.understanding.enquiry import Enquiry, enquiry_in
from interviewer.understanding.reading import Finding
from interviewer.understanding.utterance import Utterance

FLAG = "side_question"


def find(outcome: Outcome, step: Step | None) -> Enquiry | None:
    """None where there is no helper, or where a question is what the answer is meant to be."""
    session, enquiry = outcome.session, enquiry_in(outcome.reply) if outcome.helper else None
    if enquiry is None or step is None or not isinstance(kind := step.question.answer, Open):
        return enquiry
    insists = any(earlier.question == enquiry.text for earlier in session.state.helped[-1:])
    invited = Utterance(session.render(step.question.ask, step), session.words).has("invites_questions")
    return None if kind.accept == "any" or insists or invited else enquiry


def is_all_of_it(outcome: Outcome, step: Step | None, focus: e.Focus) -> bool:
    """Whether the reply is not to be read as an answer. "Is 3 pm all right?" is read."""
    enquiry = outcome.enquiry
    if enquiry is None or not enquiry.whole:
        return False
    if step is None or focus.kind == "confirm":
        return enquiry.form == "question"
    kind = outcome.session.answer_type(step)
    if not isinstance(kind, Open):
        has_value = any(mention.value is not None for mention in kind.find(enquiry.text, outcome.session.context(step)))
        return enquiry.form == "question" and (outcome.reply.has("question_word") or not has_value)
    if enquiry.form == "question":
        return True
    if outcome.helped(_asker(outcome.session)).known:
        return True
    if enquiry.form == "request" and not focus.probe and not focus.revisit:
        outcome.settle(Finding(step.key, outcome.reply.text))
        outcome.focus = e.Focus(kind="confirm", key=step.key)
        return True
    outcome.enquiry = None
    return False


def answer(outcome: Outcome, step: Step | None) -> None:
    """Once the rest of the reply has been read."""
    session, enquiry = outcome.session, outcome.enquiry
    if enquiry is None or any(isinstance(event, e.Ended) for event in outcome.accepted):
        return
    answered = bool(outcome.accepted) or any(isinstance(event, e.Proposed) for event in session.new[outcome.mark :])
    if answered and (enquiry.whole or enquiry.form == "wish"):
        return
    if session.alerts:
        # An urgent message must not wait for the helper.
        _note(outcome, enquiry.text)
        return
    _record(outcome, outcome.helped(_asker(session)), None if answered else step)


def go_on(outcome: Outcome, waiting: e.Helped) -> None:
    """The reply is to the helper's own question."""
    assert outcome.helper is not None
    if outcome.session.alerts:
        _note(outcome, waiting.question)
    else:
        _record(outcome, outcome.helper.resume(waiting, outcome.reply.text, _asker(outcome.session)), None)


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
    elif helped.sources:
        cited = f"{helped.answer}\n{say('helper_source', sources='; '.join(helped.sources))}"
        helped = helped.model_copy(update={"answer": cited})
    session.emit(helped)


def _note(outcome: Outcome, question: str) -> None:
    session = outcome.session
    session.emit(e.Missed(key=None, text=question, cause="aside"))
    if FLAG not in session.state.flags:
        flag = Flag(id=FLAG, level="info", text=session.staff_words.say("side_question_flag"))
        session.emit(e.Flagged(flag=flag, lasting=True))
