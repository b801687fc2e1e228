"""Reads the answer to a yes-or-no question, said outright or implied."""

from interviewer.answers.base import Context, Mention
from interviewer.base.text import fold
from interviewer.understanding.doubts import about_someone_else, has_ceased
from interviewer.understanding.elsewhere import statement
from interviewer.understanding.framing import frame_of, unechoed
from interviewer.understanding.judge import Judge
from interviewer.understanding.moves import move_in, says
from interviewer.understanding.reading import Finding, Topic
from interviewer.understanding.utterance import Span, Token, Utterance, is_plain, plain, terms

_UNRELATED, _RELATED_NO, _RELATED_YES = 0.005, 0.05, 0.5
"""Bounds on the relevance of an indirect answer. A no tends to speak of something else, so less is asked of it."""

_IRONY = ("🙄", "😒", "🙃", " /s")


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
        or reply.text.rstrip().endswith("?")
        or (rest and reply.asks(reply.sentences()[-1]))
        or (_is_taken_back(reply, topic, ask, rest) if value else _leaves_room(reply, topic, rest))
    )
    if qualified:
        return Finding(topic.key, value)
    if (_only_affirms if value else _only_denies)(reply, topic, rest, ask):
        return Finding(topic.key, value, sure=True)
    # The model follows the opening word, also in "yes, in the family" and "no, it's under control".
    read = None if _asks_a_fact(ask) else judge.means_yes(topic.ask, reply.text)
    if read and (read[0].yes > 0.5) == value and judge.trusts(read[0].confidence):
        return Finding(topic.key, value, sure=True, by_model=True, confidence=read[0].confidence)
    return Finding(topic.key, value)


def _asks_a_fact(ask: Utterance) -> bool:
    return frame_of(ask.text, ask.words).fact and not ask.has("offer")


def _is_taken_back(reply: Utterance, topic: Topic, ask: Utterance, rest: list[Token]) -> bool:
    """A yes that is about another time, another person, a wish, or only some cases."""
    # To "Do you mind?", a yes usually means "go ahead".
    if ask.has("asks_to_mind") or any(sign in reply.text for sign in _IRONY):
        return True
    if len(reply.tokens) < 2:
        return False
    frame, pattern = frame_of(topic.ask, reply.words), reply.words.pattern
    said = unechoed(reply.tokens, frame)
    fact, timed = _asks_a_fact(ask), not frame.past or ask.has("asks_period")
    return bool(
        has_ceased(reply, reply.whole)
        or about_someone_else(reply, reply.whole, topic.subject(reply.words))
        or pattern("conditional").search(pattern("harmless").sub("", reply.plain))
        or any(map(reply.has, ("ironic", "partly")))
        or (ask.has("offer") and pattern("restricts").search(plain(rest)))
        or (not frame.past and pattern("past").search(pattern("tenseless").sub("", said)))
        or (fact and (pattern("yet_to_come").search(said) or (timed and pattern("another_time").search(said))))
        or (fact and frame.personal and any(map(reply.has, ("third_person", "wished", "asks_for"))))
        or (fact and reply.has("has_done") and reply.tokens[-1].word not in frame.words)
    )


def _leaves_room(reply: Utterance, topic: Topic, rest: list[Token]) -> bool:
    """ "No, not much" and "no, I don't know" are less than a no."""
    if len(reply.tokens) < 2:
        return False
    stated = statement(reply, topic)
    own = frame_of(topic.ask, reply.words).words
    limits = reply.words.pattern("limited").finditer(plain(rest))
    return bool(stated and stated[0]) or any(found[0] not in own for found in limits)


def _only_affirms(reply: Utterance, topic: Topic, rest: list[Token], ask: Utterance) -> bool:
    """Whether the rest of the reply repeats the question or names a detail, as in "yes, penicillin"."""
    if not rest or reply.negated(rest):
        return not rest
    words = reply.words
    if reply.has("also") or not (_asks_a_fact(ask) or ask.has("asks_need")):
        return True
    added = _added(reply, topic, rest)
    detail = words.pattern("detail_lead").sub("", added).split()
    # "Yes, I sent one" is a sentence of its own, and no detail.
    if detail and rest[0].word in words.words["speaker"] and plain(rest[1:2]) == detail[0]:
        return False
    return words.words["function"].isdisjoint(detail) and not words.pattern("no_detail").search(added)


def _only_denies(reply: Utterance, topic: Topic, rest: list[Token], ask: Utterance) -> bool:
    """Whether the rest of the reply denies what was asked, and no other thing as "no, not in the house" does."""
    if not rest or not reply.negated(rest):
        return all(is_plain(token.word, reply.words) for token in rest)
    added = set(_added(reply, topic, rest).split()) - reply.words.words["negations"]
    return not added or (not _asks_a_fact(ask) and all(is_plain(word, reply.words) for word in added))


def _added(reply: Utterance, topic: Topic, rest: list[Token]) -> str:
    """The words that neither echo the question nor only lend weight."""
    words = reply.words
    own, about = frame_of(topic.ask, words).words, topic.subject(words).terms
    text = words.pattern("filler").sub("", words.pattern("emphasis").sub("", plain(rest)))
    return " ".join(w for w in text.split() if w not in own and terms([Token(0, 0, w)], words).isdisjoint(about))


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
