"""The questions that a reply may be about. Their number is bounded, so a turn costs the same in any form."""

from collections import defaultdict
from functools import lru_cache
from itertools import islice

from interviewer.base.phrases import phrases
from interviewer.base.text import translate
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire, Repeat
from interviewer.understanding.reading import Topic, subject_of
from interviewer.understanding.utterance import Utterance, terms

CONSIDERED = 10
"""How many of the latest answers, and of the coming questions, are always considered."""

_NEAR = 4

_RARE = 3
"""A word leads to questions farther away where at most this many use it."""


def topic(session: Session, step: Step, *, near: bool = False) -> Topic:
    question, answer = step.question, session.state.answers.get(step.key)
    opens_round = step.repeat and isinstance(repeat := step.repeat.item, Repeat) and repeat.items[0] is question
    return Topic(
        key=step.key,
        id=question.id,
        answer=session.answer_type(step),
        ask=session.render(question.ask, step),
        label=translate(question.label or "", session.state.language),
        settled=answer is not None,
        value=answer.value if answer else None,
        near=near,
        retried=bool(session.state.attempts[step.key]) or answer is not None,
        opens_round=bool(opens_round),
    )


def around(session: Session, asked: Step | None, reply: Utterance) -> list[Topic]:
    """The latest answers first, then the coming questions, then any others that the reply's words lead to."""
    state, plan = session.state, session.plan
    latest = [plan.by_key[key] for key in islice(reversed(state.heard), CONSIDERED) if key in plan.by_key]
    ahead = plan.steps[session.cursor : session.cursor + 3 * CONSIDERED]
    coming = [step for step in ahead if step.visible and step is not asked and step.key not in state.answers]
    index = _index(session.questionnaire, state.language)
    names = [name for term in sorted(terms(reply.tokens, reply.words)) for name in index.get(term, ())]
    named = (step for name in names for step in reversed(plan.by_name.get(name, [])[-_RARE:]))
    near = {*latest[:_NEAR], *coming[:_NEAR]}
    return [
        topic(session, step, near=step in near)
        for step in dict.fromkeys((*latest, *coming[:CONSIDERED], *islice(named, CONSIDERED)))
        if step is not asked and step.visible and step.key not in state.skipped and _may_follow(session, step, asked)
    ]


def _may_follow(session: Session, step: Step, asked: Step | None) -> bool:
    """What is said in one round of a repeat is not about the same question in another round."""
    if not step.rounds or not asked or not asked.repeat or asked.repeat is not step.repeat:
        return True
    return step.rounds == asked.rounds or (
        step.key in session.state.answers and step.item is not asked.item and asked.is_more
    )


@lru_cache(maxsize=64)
def _index(questionnaire: Questionnaire, language: str) -> dict[str, list[str]]:
    users: dict[str, list[str]] = defaultdict(list)
    for question in questionnaire.questions:
        label = translate(question.label or "", language)
        for term in subject_of(question.id, label, question.ask.plain(language), phrases(language)).terms:
            users[term].append(question.name)
    return {term: names for term, names in users.items() if len(names) <= _RARE}
