"""Reads one reply: rules first, and the model only for what they leave in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from interviewer.answers.base import Context, Mention
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.answers.yes_no import YesNo
from interviewer.understanding import closed, elsewhere
from interviewer.understanding.judge import Judge
from interviewer.understanding.reading import Finding, Reading, Topic
from interviewer.understanding.routing import Cues, Routes, is_free_text, route
from interviewer.understanding.short_text import listed_items, short_text
from interviewer.understanding.utterance import Span, Utterance, terms

LONGEST_ROUTED = 2000
"""A longer reply is a story. It is not searched for answers to other questions."""

_ASIDE_WORDS = 2


def read(
    reply: Utterance, asked: Topic | None, around: Callable[[], Sequence[Topic]], context: Context, judge: Judge
) -> Reading:
    """`asked` is None in the review. `around` gives the questions that the reply may be about as well.

    For an open question, `answer` only says that the reply is not about another question. Grading comes after.
    """
    kind = asked.answer if asked else None
    if asked and isinstance(kind, Open) and (kind.accept == "any" or len(reply.text) > LONGEST_ROUTED):
        return Reading(Finding(asked.key, reply.text))
    if asked and asked.listing and is_free_text(asked) and (items := listed_items(reply, asked)):
        return Reading(Finding(asked.key, items[0]), further=list(items[1:]))
    own = kind.find(reply.text, context) if kind else []
    if asked and _is_exact(reply, own):
        return Reading(Finding(asked.key, own[0].value, sure=True), unread=False)
    topics = () if _is_simple(reply, own) or len(reply.text) > LONGEST_ROUTED else around()
    routes = route(reply, asked, [] if isinstance(kind, YesNo) else own, topics, context, judge)
    cues = Cues.of(reply, reviewing=asked is None)
    stated = elsewhere.statements(reply, asked, topics, cues, context)
    reading = Reading(others=[*elsewhere.findings(reply, routes, cues), *(finding for finding, _ in stated)])
    if asked is None:
        return reading
    about = asked.subject(reply.words).terms
    about = about.union(*(t.subject(reply.words).terms for t in topics if any(f.key == t.key for f in reading.others)))
    claimed = [claim.span for claim in (*routes.own, *routes.others)]
    left = [token for token in reply.content(without=claimed) if terms([token], reply.words).isdisjoint(about)]
    settled = {topic.key for topic in topics if topic.settled}
    corrects = cues.rethink and any(finding.key in settled for finding in reading.others)
    elsewhere_only = len(left) <= 1 + corrects and (
        corrects or bool(stated) or any(claim.evidence >= 2 for claim in routes.others)
    )
    if isinstance(kind, Open):
        reading.answer = None if reading.others and elsewhere_only else Finding(asked.key, reply.text)
    elif asked.listing and isinstance(kind, Choice) and len({claim.mention.value for claim in routes.own}) > 1:
        first, *reading.further = dict.fromkeys(c.mention.value for c in sorted(routes.own, key=lambda c: c.span))
        reading.answer = Finding(asked.key, first)
    elif routes.own or (own and isinstance(kind, YesNo) and not corrects) or not (reading.others and elsewhere_only):
        reading.answer = _typed(reply, asked, routes, judge, context)
        if corrects and reading.answer and isinstance(kind, YesNo):
            reading.answer = replace(reading.answer, sure=False)
        quoted = Utterance(str(reading.answer.value), reply.words).plain.split() if reading.answer else []
        reading.unread = any(token.word not in quoted for token in left)
        reading.aside = len(left) >= _ASIDE_WORDS and bool(own or routes.own) and len(reply.clauses()) > 1
    if reading.answer is None and reply.tokens and reply.only_asks():
        reading.why = "side_question"
    return reading


def is_option(reply: Utterance, asked: Topic, context: Context) -> bool:
    """Whether the reply is one of the question's options, which comes before a move of the same words."""
    return isinstance(asked.answer, Choice | MultiChoice) and _is_exact(reply, asked.answer.find(reply.text, context))


def _is_exact(reply: Utterance, own: list[Mention]) -> bool:
    if len(own) != 1 or own[0].doubtful or own[0].value is None:
        return False
    return not (reply.text[: own[0].start] + reply.text[own[0].end :]).strip(" \t\n.!")


def _is_simple(reply: Utterance, own: list[Mention]) -> bool:
    """One value and nothing else of note, so there is no need to look at other questions."""
    if len(own) != 1:
        return False
    table, span = reply.words.words, Span(own[0].start, own[0].end)
    outside = (token.word for token in reply.tokens if not span.start <= token.start < span.end)
    return all(word in table["fillers"] or word in table["polite"] for word in outside) and not reply.has("rethink")


def _typed(reply: Utterance, asked: Topic, routes: Routes, judge: Judge, context: Context) -> Finding | None:
    if isinstance(asked.answer, YesNo):
        return closed.yes_or_no(reply, asked, routes, judge, context)
    if is_free_text(asked):
        return short_text(reply, asked, routes, judge, context)
    if routes.own:
        return closed.parsed_value(reply, routes, judge)
    if isinstance(asked.answer, Choice | MultiChoice):
        return closed.implied_option(reply, asked, judge, context)
    return None
