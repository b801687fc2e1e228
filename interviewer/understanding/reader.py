"""Reads one reply: rules first, and the model only for what they leave in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from interviewer.answers.base import Context, Mention
from interviewer.answers.choice import Choice, MultiChoice
from interviewer.answers.open import Open
from interviewer.answers.yes_no import YesNo
from interviewer.understanding import closed, elsewhere
from interviewer.understanding.claims import Claim
from interviewer.understanding.cues import Cues
from interviewer.understanding.judge import Judge
from interviewer.understanding.polarity import yes_or_no
from interviewer.understanding.reading import Finding, Reading, Topic
from interviewer.understanding.routing import Routes, is_free_text, route
from interviewer.understanding.short_text import listed_items, short_text
from interviewer.understanding.utterance import Span, Token, Utterance, terms

LONGEST_ROUTED = 2000
"""A longer reply is a story. It is not searched for answers to other questions."""

_LABELLED = ("email", "phone", "date", "time", "integer", "number", "money", "quantity")


def read(
    reply: Utterance, asked: Topic | None, around: Callable[[], Sequence[Topic]], context: Context, judge: Judge
) -> Reading:
    """`asked` is None in the review. `around` gives the questions that the reply may be about as well.

    For an open question, `answer` only says that the reply is not about another question. Grading comes after.
    """
    kind = asked.answer if asked else None
    anything = isinstance(kind, Open) and kind.accept == "any"
    if reply.has("steering") and not anything:
        # Orders to the interviewer answer nothing, and a weak model may obey them.
        return Reading(why="off_topic")
    if asked and isinstance(kind, Open) and (anything or len(reply.text) > LONGEST_ROUTED):
        return Reading(Finding(asked.key, reply.text))
    if asked and is_free_text(asked) and len(reply.text) > LONGEST_ROUTED:
        return Reading()
    listing = asked is not None and asked.opens_round and not asked.settled
    if asked and listing and is_free_text(asked) and (items := listed_items(reply, asked)):
        return Reading(Finding(asked.key, items[0]), further=list(items[1:]))
    own = kind.find(reply.text, context) if kind else []
    if asked and not isinstance(kind, YesNo) and _is_exact(reply, own):
        return Reading(Finding(asked.key, own[0].value, sure=True), unread=False)
    topics = () if _is_simple(reply, own) or len(reply.text) > LONGEST_ROUTED else around()
    routes = route(reply, asked, [] if isinstance(kind, YesNo) else own, topics, context, judge)
    cues = Cues.of(reply, asked)
    stated = elsewhere.statements(reply, asked, topics, cues, context)
    reading = Reading(others=[*elsewhere.findings(reply, routes, cues), *stated])
    if asked is None:
        return reading
    others = [topic for topic in topics if any(finding.key == topic.key for finding in reading.others)]
    left = _unexplained(reply, [asked, *others], routes, own)
    corrects = any(map(cues.reopen, others))
    if isinstance(kind, Open):
        # Nearly any words can be an open answer, so only a correction or a plainly labelled value is none.
        labelled = any(claim.evidence >= 2 and claim.topic.answer.name in _LABELLED for claim in routes.others)
        misplaced = (corrects or labelled) and len(left) <= 1 + corrects
        reading.answer = None if misplaced else Finding(asked.key, reply.text)
        return reading
    pointed = corrects or bool(stated) or any(claim.evidence >= 2 for claim in routes.others)
    misplaced = pointed and len(left) <= corrects + (not isinstance(kind, Choice) and not is_free_text(asked))
    if listing and isinstance(kind, Choice) and len(items := _values(routes)) > 1:
        reading.answer, reading.further = Finding(asked.key, items[0]), list(items[1:])
    elif isinstance(kind, YesNo):
        reading.answer = _yes_or_no(reply, asked, own, judge, context, misplaced, corrects, bool(others))
    elif routes.own or not misplaced:
        reading.answer = _typed(reply, asked, routes, judge, context)
    if reading.answer and isinstance(kind, Choice) and not routes.own:
        # The words that imply the option are not also some other question's name.
        guesses = {claim.topic.key for claim in routes.others if _is_guess(claim)}
        reading.others = [finding for finding in reading.others if finding.key not in guesses]
    quoted = Utterance(str(reading.answer.value), reply.words).plain.split() if reading.answer else []
    reading.unread = any(token.word not in quoted for token in left)
    spoke_on = len(reply.clauses()) > 1 or len(left) > 2
    reading.aside = reading.unread and spoke_on and bool(own or routes.own)
    if reading.answer is None and reply.tokens and reply.only_asks():
        reading.why = "side_question"
    return reading


def _yes_or_no(
    reply: Utterance,
    asked: Topic,
    own: list[Mention],
    judge: Judge,
    context: Context,
    misplaced: bool,
    corrects: bool,
    shared: bool,
) -> Finding | None:
    """In "no, make that 4 pm" and "yes, I smoke", the first word may belong to what follows it."""
    opens_with_no = bool(own) and not own[0].value
    if misplaced and (not own or (corrects and opens_with_no)):
        return None
    finding = yes_or_no(reply, asked, judge, context, alone=not shared)
    adds = any(token.word in reply.words.words["joiners"] for token in reply.tokens)
    borrowed = (opens_with_no and corrects) or (misplaced and (opens_with_no or not adds))
    return replace(finding, sure=False) if finding and borrowed else finding


def _unexplained(reply: Utterance, topics: list[Topic], routes: Routes, own: list[Mention]) -> list[Token]:
    """The words that are neither a value nor an echo of these questions."""
    about = frozenset[str]().union(*(topic.subject(reply.words).terms for topic in topics))
    claimed = [claim.span for claim in (*routes.own, *(other for other in routes.others if not _is_guess(other)))]
    claimed += [Span(mention.start, mention.end) for mention in own if isinstance(mention.value, bool)]
    return [token for token in reply.content(without=claimed) if terms([token], reply.words).isdisjoint(about)]


def _is_guess(claim: Claim) -> bool:
    return is_free_text(claim.topic) and not claim.topic.settled and claim.evidence < 1


def _values(routes: Routes) -> list[str]:
    return list(dict.fromkeys(claim.mention.value for claim in sorted(routes.own, key=lambda claim: claim.span)))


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
    if is_free_text(asked):
        return short_text(reply, asked, routes, judge, context)
    if routes.own:
        return closed.parsed_value(reply, routes, judge)
    if isinstance(asked.answer, Choice | MultiChoice):
        return closed.implied_option(reply, asked, judge, context)
    return None
