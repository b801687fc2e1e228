"""Reads the answer to a question whose type has a parser."""

from dataclasses import replace

from interviewer.answers.base import Context, Value
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.base.text import fold
from interviewer.understanding.claims import Claim
from interviewer.understanding.doubts import is_doubtful
from interviewer.understanding.framing import frame_of
from interviewer.understanding.judge import Judge
from interviewer.understanding.reading import Finding, Topic
from interviewer.understanding.routing import Routes
from interviewer.understanding.utterance import Utterance, terms

MOST_OPTIONS = 12
"""How many options the model chooses among."""


def parsed_value(reply: Utterance, routes: Routes, judge: Judge) -> Finding | None:
    """The value that the parser found, sure where nothing around it leaves a doubt."""
    claim = max(routes.own, key=lambda claim: claim.evidence)
    rivals = [other for other in routes.own if other.mention.value != claim.mention.value]
    tied = [other for other in rivals if claim.evidence - other.evidence < 1]
    if tied and not reply.has("rethink") and not reply.has("edit"):
        return Finding(claim.topic.key, problem=reply.words.say("several"))
    if tied:
        claim = max((claim, *tied), key=lambda claim: claim.span)
    topic, mention = claim.topic, claim.mention
    if mention.value is None:
        return Finding(
            topic.key, problem=mention.problem, fragment=reply.typed(claim.span) if mention.incomplete else None
        )
    if claim.foreign and claim.evidence < 1 and _denied_elsewhere(reply, claim):
        return None
    finding = Finding(topic.key, mention.value)
    undisputed = not tied and all(other.evidence < 0 for other in rivals) and claim.span not in routes.contested
    doubtful = not undisputed or is_doubtful(reply, claim, routes.values)
    if not claim.foreign:
        return replace(finding, sure=not doubtful)
    # One unknown word can turn a fact around, as in "2 drinks fewer" or "I skipped the 7 pm dose".
    tolerant = not frame_of(topic.ask, reply.words).fact or reply.has("years_old")
    if claim.evidence >= 1 and not doubtful and claim.foreign == 1 and tolerant:
        return replace(finding, sure=True)
    verdict = judge.relevant(topic.ask, reply.text)
    if verdict is None:
        return finding
    if verdict.yes < 0.1 and claim.evidence < 0:
        return None
    # The model can tell an unrelated remark from an answer, but not one date from another. Nor does being on the topic
    # make it the fact that was asked for: "I reported it on 5 March" is about the accident.
    anchored = claim.foreign == 1 or claim.evidence >= 1 or not topic.subject(reply.words).specific
    sure = not doubtful and anchored and tolerant and judge.affirms(verdict)
    return replace(finding, sure=sure, by_model=True, confidence=round(verdict.yes, 3) if verdict.measured else None)


def _denied_elsewhere(reply: Utterance, claim: Claim) -> bool:
    """ "No date yet, I moved in on 1 May": another clause says that there is no answer."""
    subject = claim.topic.subject(reply.words)
    about = subject.terms | {claim.topic.answer.name}
    for clause in reply.clauses():
        tokens = reply.within(clause)
        if clause.overlaps(claim.span) or not reply.negated(tokens):
            continue
        if terms(tokens, reply.words) & about or not reply.content(clause):
            return True
    return False


def implied_option(reply: Utterance, topic: Topic, judge: Judge, context: Context) -> Finding | None:
    """The option that a reply means without naming it. It is always confirmed."""
    answer = topic.answer
    assert isinstance(answer, Choice | MultiChoice)

    def value_of(option: Value) -> Value:
        return [option] if isinstance(answer, MultiChoice) else option

    if reply.only_asks() or not reply.tokens or len(answer.options) > MOST_OPTIONS:
        return None
    # An option that is named here and was not found is negated: "not satisfied".
    labels = {
        button.label: button.value
        for button in answer.buttons(context.language)
        if f" {Utterance(button.label, reply.words).plain} " not in f" {reply.plain} "
    }
    verdict = judge.relevant(topic.ask, reply.text) if labels else None
    if verdict and verdict.yes < 0.5:
        return None
    if verdict and len(labels) == 1:
        return Finding(topic.key, value_of(*labels.values()))
    picked = judge.pick(topic.ask, reply.text, list(labels)) if verdict else None
    for label, value in labels.items():
        if picked and fold(picked.text).strip(" .\"'") == fold(label).strip(" .\"'"):
            return Finding(topic.key, value_of(value), by_model=True, confidence=picked.confidence)
    return Finding(topic.key, value_of(reply.text.strip())) if answer.other and len(reply.text) <= 200 else None
