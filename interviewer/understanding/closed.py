"""Reads the answer to a question whose type has a parser."""

from dataclasses import replace

from interviewer.answers.base import Context, Value
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.base.text import fold
from interviewer.understanding.claims import Claim
from interviewer.understanding.doubts import about_someone_else, is_doubtful
from interviewer.understanding.elsewhere import statement
from interviewer.understanding.judge import Judge
from interviewer.understanding.moves import move_in
from interviewer.understanding.reading import Finding, Topic
from interviewer.understanding.routing import Routes
from interviewer.understanding.utterance import Span, Utterance, terms

MOST_OPTIONS = 12
"""How many options the model chooses among."""

_UNRELATED, _RELATED = 0.005, 0.1
"""Bounds on the relevance of an indirect answer, which by its nature seems less on the topic than a direct one."""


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
    if claim.evidence >= 1 and not doubtful and claim.foreign == 1:
        return replace(finding, sure=True)
    verdict = judge.relevant(topic.ask, reply.text)
    if verdict is None:
        return finding
    if verdict.yes < 0.1 and claim.evidence < 0:
        return None
    # The model can tell an unrelated remark from an answer, but not one date from another.
    anchored = claim.foreign == 1 or claim.evidence >= 1 or not topic.subject(reply.words).specific
    sure = not doubtful and anchored and judge.affirms(verdict)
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


def yes_or_no(reply: Utterance, topic: Topic, routes: Routes, judge: Judge, context: Context) -> Finding | None:
    said = topic.answer.find(reply.text, context)
    explicit = said[0].value if len({mention.value for mention in said}) == 1 else None
    if explicit is not None:
        rest = [t for t in reply.tokens if not any(m.start <= t.start < m.end for m in said)]
        content = reply.content(without=(Span(m.start, m.end) for m in said))
        agrees = not reply.negated(rest) if explicit else reply.negated(rest) or not content
        hedged = said[0].doubtful or reply.has("hedge") or (bool(rest) and reply.asks(reply.sentences()[-1]))
        if not hedged and agrees and (explicit or not _affirms_subject(reply, topic)):
            return Finding(topic.key, explicit, sure=True)
    elif (
        reply.only_asks()
        or any(move_in(Utterance(reply.typed(s), reply.words)) for s in reply.sentences()[-1:])
        or reply.has("undecided")
    ):
        return None
    read = judge.means_yes(topic.ask, reply.text)
    if read is None:
        stated = statement(reply, topic)
        value = explicit if explicit is not None else stated[0] if stated else None
        return None if value is None else Finding(topic.key, value)
    verdict, neither = read
    value = verdict.yes > 0.5
    if explicit is not None:
        sure = value == explicit and not hedged and judge.trusts(verdict.confidence)
        return Finding(topic.key, explicit, sure=sure, by_model=sure, confidence=verdict.confidence if sure else None)
    if neither > 0.5:
        return None
    sure = judge.trusts(verdict.confidence) and neither < 0.15 and not (said or routes.others or reply.has("hedge"))
    if sure := sure and not about_someone_else(reply, reply.whole, topic.subject(reply.words)):
        # Any remark leans to yes or to no, so it must also be about the question.
        on_topic = judge.relevant(topic.ask, reply.text)
        if on_topic and on_topic.yes < _UNRELATED:
            return None
        sure = on_topic is not None and on_topic.yes >= _RELATED
    return Finding(topic.key, value, sure=sure, by_model=True, confidence=verdict.confidence)


def _affirms_subject(reply: Utterance, topic: Topic) -> bool:
    stated = statement(reply, topic)
    return bool(stated and stated[0])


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
