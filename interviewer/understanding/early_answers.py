"""Answers to questions that are still to come: those in a story, and those beside another answer. None is sure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from interviewer.answers.base import Value
from interviewer.answers.choice import MultiChoice
from interviewer.answers.options import Options
from interviewer.answers.yes_no import YesNo
from interviewer.models.profiles import Reading
from interviewer.understanding import lists, text_answers
from interviewer.understanding.commands import Answer
from interviewer.understanding.excerpts import passages
from interviewer.understanding.judge import Judge, strength
from interviewer.understanding.situation import Topic
from interviewer.understanding.utterance import Span, Utterance
from interviewer.understanding.values import checked_ticks

_MOST_BESIDE = 5
"""How many questions are tried for the words beside an answer. Each costs the respondent a second or two."""


@dataclass(frozen=True)
class _Claim:
    topic: Topic
    answer: Answer
    likely: float
    span: Span | None = None


def in_story(reply: Utterance, topics: Sequence[Topic], judge: Judge) -> list[Answer]:
    """Every passage is read for every question that has no answer yet."""
    found: list[Answer] = []
    waiting = [topic for topic in topics if not topic.is_open]
    parts = passages(reply.text, judge.passage_tokens)
    judge.expect(len(waiting) * len(parts))
    for text in parts:
        passage, reader = (reply, judge) if len(parts) == 1 else (Utterance(text, reply.words), judge.about(text))
        # Where the calls may run out, the questions that the words point to come first.
        likeliest = sorted(waiting, key=lambda topic: not _has_a_trace(passage, topic, []))
        for claim in _read(passage, likeliest, [], reader):
            waiting.remove(claim.topic)
            found.append(replace(claim.answer, standing="confirm"))
            if claim.answer.value is True and claim.topic.listing:
                found += lists.rounds_in(passage, claim.topic.listing, reader)
    return found


def beside(reply: Utterance, topics: Sequence[Topic], taken: Sequence[Span], judge: Judge) -> list[Answer]:
    """What the reply says to other questions than the one asked. `taken` are the stretches that answer that one."""
    likely = [topic for topic in topics if not topic.is_open and _has_a_trace(reply, topic, taken)][:_MOST_BESIDE]
    return [claim.answer for claim in _read(reply, likely, taken, judge)]


def _read(reply: Utterance, topics: Sequence[Topic], taken: Sequence[Span], judge: Judge) -> list[_Claim]:
    return _settled([claim for topic in topics if (claim := _claim(reply, topic, taken, judge))])


def _has_a_trace(reply: Utterance, topic: Topic, taken: Sequence[Span]) -> bool:
    """A search that spares model calls, and decides nothing: a value of the type, a name, or a word of the question."""
    if topic.has_parser and not isinstance(topic.answer, YesNo):
        return bool(_mentions(reply, topic, taken))
    about = reply.stems_of(f"{topic.ask} {topic.label}")
    return (not topic.has_parser and bool(reply.names(without=taken))) or not about.isdisjoint(
        reply.stems(without=taken)
    )


def _mentions(reply: Utterance, topic: Topic, taken: Sequence[Span]) -> list[tuple[Value, Span]]:
    found = ((mention.value, Span(mention.start, mention.end)) for mention in topic.find(reply.text, asked=False))
    return [(value, span) for value, span in found if value is not None and not any(map(span.overlaps, taken))]


def _claim(reply: Utterance, topic: Topic, taken: Sequence[Span], judge: Judge) -> _Claim | None:
    judge.step()
    reading: Reading
    value: Value
    if isinstance(topic.answer, YesNo):
        if (shares := judge.box(topic)) is None:
            return None
        value, span, likely = shares["Yes"] > shares["No"], None, max(shares["Yes"], shares["No"])
        reading = "early_yes" if value else "early_no"
    else:
        if topic.has_parser and not isinstance(topic.answer, Options) and not _mentions(reply, topic, taken):
            return None
        if (said := judge.restate(topic)) is None or (found := _borne_out(reply, topic, said.text, taken)) is None:
            return None
        (value, span), likely, reading = found, min(strength(said), said.confidence or 0), "early_value"
    if not judge.profile.allows(reading, likely):
        return None
    if isinstance(topic.answer, MultiChoice) and span is None:
        named = [one for values, _ in _mentions(reply, topic, taken) for one in values]
        if not (value := checked_ticks(topic, value, named, judge)):
            return None
    quote = reply.sentence_of(span) if span else reply.closest_sentence(topic.ask)
    return _Claim(topic, Answer(topic.key, value, quote, "held", True, judge.confidence(likely)), likely, span)


def _borne_out(reply: Utterance, topic: Topic, said: str, taken: Sequence[Span]) -> tuple[Value, Span | None] | None:
    """The value that the model gave, and where the reply has it. Only an option may be there in other words."""
    if not topic.has_parser:
        found = text_answers.locate(reply, said)
        return (reply.typed(found[0]), found[0]) if found and not any(map(found[0].overlaps, taken)) else None
    read, mentions = topic.find(said), _mentions(reply, topic, taken)
    copied = reply.find_words(said)
    for value, span in mentions:
        if any(mention.value == value for mention in read) or (copied and copied.overlaps(span)):
            return value, span
    # With no answer to give, a small model may recite the options, or pick "Other".
    if not isinstance(topic.answer, Options) or len(read) != 1 or not read[0].value or read[0].doubtful:
        return None
    is_other = any(read[0].value in (other, [other]) for other in topic.answer.with_role("other"))
    return None if is_other else (read[0].value, None)


def _settled(claims: list[_Claim]) -> list[_Claim]:
    """A question gets one value, and a stretch answers one question: a name is not also that of the other side."""
    kept: list[_Claim] = []
    for claim in sorted(claims, key=lambda claim: -claim.likely):
        clashes = (
            other.topic is claim.topic or (other.span and claim.span and other.span.overlaps(claim.span))
            for other in kept
        )
        if not any(clashes):
            kept.append(claim)
    return kept
