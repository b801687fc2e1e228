"""Whether a value is said of the person, the time and the state of affairs that the question asks about.

"I was 90 kg", "I want to be 70 kg" and "he is 30 kg" each hold one clear weight, and none is the respondent's. The
words that can do this are too many to list, so for a question of fact the tables list those that are known not to.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from interviewer.base.phrases import Phrases
from interviewer.understanding.claims import Claim
from interviewer.understanding.reading import Topic, subject_of
from interviewer.understanding.utterance import Span, Token, Utterance, is_plain, plain, terms

_SIGNS = "+#*=<>"


class Frame(NamedTuple):
    """What the wording of a question takes for granted."""

    fact: bool
    """It asks what is or was so, and not what is wished or planned."""
    past: bool
    personal: bool
    """It is about the respondent, and nobody else."""
    of_others: bool
    action: bool
    """It asks what the respondent does, so that "I have £20" does not say what is spent."""
    words: frozenset[str]


@lru_cache(maxsize=4096)
def frame_of(question: str, words: Phrases) -> Frame:
    ask = Utterance(question, words)
    own = frozenset(token.word for token in ask.tokens)
    of_others = ask.has("third_party") or any(relative(word, words) for word in own)
    addressed, past = ask.has("addresses"), ask.has("asks_past")
    # "How many bedrooms?" has no verb, and only the respondent knows whether it means those had or those wanted.
    clipped = ask.has("question_word") and not (addressed or past or ask.has("asks_fact"))
    # Nor does "What is the date?" say what it is the date of.
    empty = not (addressed or past or subject_of("", "", question, words).specific)
    fact = not (clipped or empty or ask.has("asks_wish"))
    return Frame(fact, past, (addressed or fact) and not of_others, of_others, ask.has("asks_action"), own)


def relative(word: str, words: Phrases) -> str | None:
    """The relative that a word names, also as a plural or a possessive."""
    return next((form for form in (word, word.removesuffix("s")) if form in words.words["relatives"]), None)


def unechoed(tokens: Iterable[Token], frame: Frame) -> str:
    """These words without the question's own, so that "employed" is no past tense after "Are you employed?"."""
    return plain(token for token in tokens if token.word not in frame.words or len(token.word) < 5)


def is_reframed(reply: Utterance, claim: Claim, values: Sequence[Span]) -> bool:
    """`values` are the stretches that hold values, for this question or another."""
    topic, words = claim.topic, reply.words
    frame = frame_of(topic.ask, words)
    before = reply.outside(values, Span(reply.clause(claim.span).start, claim.span.start))
    after = reply.outside(values, Span(claim.span.end, reply.clause(claim.span).end))
    around = unechoed((*before, *after), frame)
    if frame.personal and words.pattern("third_person").search(around):
        return True
    if frame.of_others and frame.fact and words.pattern("own_value").fullmatch(plain(before)):
        return True
    if (topic.settled or topic.retried) and any(map(reply.has, ("edit", "forgot", "also", "remove"))):
        return False
    if _is_withdrawn(reply, claim, values):
        return True
    if not frame.fact:
        return frame.personal and _is_no_wish(around, topic, words)
    beside = reply.text[: claim.span.start][-2:] + reply.text[claim.span.end :][:2]
    return (
        any(sign in beside for sign in _SIGNS)
        or _is_no_fact(before, after, topic, words)
        or _says_more(reply, claim, values)
    )


def _is_no_wish(around: str, topic: Topic, words: Phrases) -> bool:
    """ "I got your letter" chooses no way to be reached, and "I work on Friday" says when not to come."""
    if not topic.subject(words).time_direction and words.pattern("occupied").search(around):
        return True
    stated = words.pattern("tenseless").sub("", around)
    return not frame_of(topic.ask, words).past and bool(words.pattern("bygone").search(stated))


def _is_no_fact(before: list[Token], after: list[Token], topic: Topic, words: Phrases) -> bool:
    """Only small words are judged here. Any other unexplained word already keeps the rules from being sure."""
    frame = frame_of(topic.ask, words)
    if topic.answer.name in ("date", "time") and not frame.past:
        scheduled = words.pattern("scheduled").match(plain(before))
        before = before[len(scheduled[0].split()) :] if scheduled else before
    if frame.action and topic.answer.name not in ("integer", "number", "quantity"):
        has = words.pattern("possesses").search(plain(before))
        if has and not _names_it(has[0].split()[-1], topic, words):
            return True
    left = [*_unlisted(before, "plain_lead", topic, words), *_unlisted(after, "plain_trail", topic, words)]
    stated = words.pattern("tenseless").sub("", unechoed((*before, *after), frame))
    return bool(
        words.pattern("wished").search(stated)
        or (not frame.past and words.pattern("past").search(" ".join(left)))
        or any(is_plain(word, words) and not _names_it(word, topic, words) for word in left)
    )


def _is_withdrawn(reply: Utterance, claim: Claim, values: Sequence[Span]) -> bool:
    """ "415 555 2671, sorry 2672": second thoughts follow, and no whole value with them."""
    rest = Span(claim.span.end, len(reply.text))
    if any(span.start >= rest.start for span in values):
        return False
    return reply.has("retracts", rest)


def _unlisted(tokens: Sequence[Token], pattern: str, topic: Topic, words: Phrases) -> list[str]:
    """The words that neither the pattern nor the question accounts for."""
    frame, direction = frame_of(topic.ask, words), topic.subject(words).time_direction
    allowed = {"bygone": frame.past, "third_person": frame.of_others, f"time_{direction}": direction}
    text = plain(token for token in tokens if not (direction and token.word in words.words["to"]))
    for name in ("tenseless", pattern, "filler", *filter(allowed.get, allowed)):
        text = words.pattern(name).sub("", text)
    return [word for word in text.split() if word not in frame.words or word in words.words["slanting"]]


def _names_it(word: str, topic: Topic, words: Phrases) -> bool:
    if word in words.words["slanting"]:
        return False
    return not terms([Token(0, 0, word)], words).isdisjoint(topic.subject(words).terms)


def _says_more(reply: Utterance, claim: Claim, values: Sequence[Span]) -> bool:
    """Whether a clause without a value may add to it or undo it: "2 boys and a girl", "married, separated"."""
    sentence = reply.sentence(claim.span)
    for clause in reply.clauses():
        if not sentence.holds(clause) or any(map(clause.overlaps, values)) or reply.has("aside", clause):
            continue
        left = _unlisted(reply.within(clause), "plain_lead", claim.topic, reply.words)
        if reply.words.pattern("plain_trail").sub("", " ".join(left)).strip():
            return True
    return False
