"""Conversation moves. A move is the whole reply, so "I had to stop work" is none."""

import re
from functools import cache
from typing import Literal

from interviewer.answers.base import Context
from interviewer.answers.yes_no import YesNo
from interviewer.base.phrases import Phrases
from interviewer.understanding.reading import Topic
from interviewer.understanding.utterance import Span, Utterance

Move = Literal["skip", "unknown", "back", "help", "repeat", "stop"]

_MOVES: tuple[Move, ...] = ("skip", "unknown", "back", "help", "repeat", "stop")
_LONGEST = 160


def says(reply: Utterance, pattern: str) -> bool:
    """Whether the reply is this and nothing else, fillers apart."""
    if len(reply.plain) > _LONGEST:
        return False
    matches = reply.words.pattern(pattern).fullmatch
    bare = " ".join(reply.words.pattern("filler").sub("", reply.plain).split())
    return bool(matches(reply.plain) or matches(bare) or matches(_edges(reply.words).sub("", reply.plain)))


def move_in(reply: Utterance, asked: Topic | None = None) -> Move | None:
    """A word that may well be the answer to the asked question is no move: "quit", or "back" to "where?"."""
    if reply.text.strip() in ("?", "??", "???"):
        return "help"
    kind = asked.answer.name if asked else None
    worded = kind in ("open", "text")
    if not worded and kind != "yes_no" and says(reply, "quit"):
        return "stop"
    move = next((move for move in _MOVES if says(reply, move)), None)
    if asked and worded and move == "back" and len(reply.tokens) == 1 and asked.subject(reply.words).place:
        return None
    if worded and move == "stop" and reply.tokens[0].word in reply.words.words["merely"]:
        return None
    if move:
        return move
    # "I didn't catch that, could you repeat it?" is two moves, and the last one counts.
    clauses = reply.clauses() if len(reply.plain) <= _LONGEST else []
    parts = [part for span in clauses if not says(part := Utterance(reply.typed(span), reply.words), "filler")]
    moves = [next((move for move in _MOVES if says(part, move)), None) for part in parts]
    return moves[-1] if len(clauses) > 1 and moves and all(moves) else None


def assent(reply: Utterance, context: Context) -> tuple[bool | None, Utterance]:
    """The yes or no that opens a reply to a confirmation, and what follows it."""
    nothing = Utterance("", reply.words)
    for value, pattern in ((True, "agree"), (False, "disagree")):
        if says(reply, pattern):
            return value, nothing
    if reply.opens_with_no and says(rest := Utterance(reply.text[reply.tokens[0].end :], reply.words), "agree"):
        return False, rest
    mentions = YesNo().find(reply.text, context)
    if not mentions or len({mention.value for mention in mentions}) > 1 or mentions[0].doubtful:
        return None, reply
    first = mentions[0]
    lead = Utterance(reply.text[: first.start], reply.words)
    if lead.tokens and not says(lead, "filler"):
        return None, reply
    end = first.end
    for mention in mentions[1:]:
        if not reply.within(Span(end, mention.start)):
            end = mention.end
    rest = Utterance(reply.text[end:].lstrip(" ,.;:!-"), reply.words)
    parts = [Utterance(rest.typed(clause), reply.words) for clause in rest.clauses()[:5]]
    echo = "agree" if first.value else "disagree"
    adds_nothing = len(rest.clauses()) <= 5 and all(says(part, echo) or _is_polite(part) for part in parts)
    return first.value, nothing if adds_nothing else rest


def _is_polite(part: Utterance) -> bool:
    """ "Please", "sir", "thank you for your help"."""
    words = part.words
    rest = words.pattern("filler").sub("", part.plain).split()
    thanks = bool(part.tokens) and part.tokens[0].word in words.words["thanks"] and not part.content()
    return thanks or all(word in words.words["address"] for word in rest)


@cache
def _edges(words: Phrases) -> re.Pattern[str]:
    filler = words.pattern("filler").pattern
    return re.compile(rf"^(?:{filler} )+|(?: {filler})+$")
