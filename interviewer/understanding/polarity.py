"""Reads the answer to a yes-or-no question, said outright or implied."""

from interviewer.answers.base import Context, Mention
from interviewer.base.text import fold
from interviewer.understanding.doubts import about_someone_else, has_ceased
from interviewer.understanding.elsewhere import statement
from interviewer.understanding.judge import Judge
from interviewer.understanding.moves import move_in, says
from interviewer.understanding.reading import Finding, Topic
from interviewer.understanding.utterance import Span, Utterance, plain

_UNRELATED, _RELATED_NO, _RELATED_YES = 0.005, 0.05, 0.5
"""Bounds on the relevance of an indirect answer. A no tends to speak of something else, so less is asked of it."""


def yes_or_no(reply: Utterance, topic: Topic, judge: Judge, context: Context, *, alone: bool) -> Finding | None:
    """`alone` is false where the reply also says something about other questions."""
    ask = Utterance(topic.ask, reply.words)
    if says(reply, "denial"):
        return Finding(topic.key, False, sure=True)
    said = topic.answer.find(reply.text, context)
    # "Fine" accepts an offer, but to "Any pain?" it is nearer to a no.
    soft = {
        m
        for m in said
        if m.value
        and fold(reply.text[m.start : m.end]) != fold(reply.words.say("yes"))
        and reply.has("soft_yes", reply.clause(Span(m.start, m.end)))
        and not ask.has("offer")
    }
    firm = [mention for mention in said if mention not in soft]
    if len({mention.value for mention in firm}) == 1:
        return _outright(reply, topic, firm, judge, ask)
    if soft and len(reply.tokens) == 1:
        return Finding(topic.key, True)
    return _implied(reply, topic, judge, ask, alone=alone and not said)


def _outright(reply: Utterance, topic: Topic, said: list[Mention], judge: Judge, ask: Utterance) -> Finding:
    value, spans = said[0].value, [Span(mention.start, mention.end) for mention in said]
    rest = reply.outside(spans)
    qualified = (
        said[0].doubtful
        or reply.words.pattern("hedge").search(plain(rest))
        or (rest and reply.asks(reply.sentences()[-1]))
        or (value and _is_taken_back(reply, topic, ask))
        or (not value and (stated := statement(reply, topic)) and stated[0])
    )
    if qualified:
        return Finding(topic.key, value)
    if not reply.negated(rest) if value else reply.negated(rest) or not reply.content(without=spans):
        return Finding(topic.key, value, sure=True)
    read = judge.means_yes(topic.ask, reply.text)
    if read and (read[0].yes > 0.5) == value and judge.trusts(read[0].confidence):
        return Finding(topic.key, value, sure=True, by_model=True, confidence=read[0].confidence)
    return Finding(topic.key, value)


def _is_taken_back(reply: Utterance, topic: Topic, ask: Utterance) -> bool:
    """A yes that is about another time, another person, or only some cases."""
    subject = topic.subject(reply.words)
    return (
        has_ceased(reply, reply.whole)
        or about_someone_else(reply, reply.whole, subject)
        or bool(reply.words.pattern("conditional").search(reply.words.pattern("harmless").sub("", reply.plain)))
        or (ask.has("about_now") and not subject.past and reply.has("past"))
    )


def _implied(reply: Utterance, topic: Topic, judge: Judge, ask: Utterance, *, alone: bool) -> Finding | None:
    if not reply.tokens or reply.only_asks() or says(reply, "chatter"):
        return None
    undecided = reply.has("undecided") or (ask.has("opinion") and reply.has("untried"))
    if undecided or move_in(Utterance(reply.typed(reply.sentences()[-1]), reply.words)):
        return None
    read = judge.means_yes(topic.ask, reply.text)
    if read is None:
        stated = statement(reply, topic)
        return Finding(topic.key, stated[0]) if stated else None
    verdict, neither = read
    # Any remark leans to yes or to no, so it must also be about the question.
    on_topic = judge.relevant(topic.ask, reply.text) if neither <= 0.5 else None
    if on_topic is None or on_topic.yes < _UNRELATED:
        return None
    value = verdict.yes > 0.5
    sure = (
        alone
        and judge.trusts(verdict.confidence)
        and neither < 0.15
        and on_topic.yes >= (_RELATED_YES if value else _RELATED_NO)
        and not reply.has("hedge")
        and not about_someone_else(reply, reply.whole, topic.subject(reply.words))
    )
    return Finding(topic.key, value, sure=sure, by_model=True, confidence=verdict.confidence)
