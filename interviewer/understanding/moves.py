"""Conversation moves. A move is the whole reply, so "I had to stop work" is none."""

import re
from functools import cache
from typing import Literal

from interviewer.answers.base import Context
from interviewer.answers.yes_no import YesNo
from interviewer.base.phrases import Phrases
from interviewer.understanding.utterance import Span, Utterance, plain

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


def move_in(reply: Utterance, *, closed: bool = False) -> Move | None:
    """`closed` is for a yes-or-no question, where "quit" may well be the answer."""
    if reply.text.strip() in ("?", "??", "???"):
        return "help"
    if not closed and says(reply, "quit"):
        return "stop"
    if move := next((move for move in _MOVES if says(reply, move)), None):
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
    polite = not reply.words.pattern("filler").sub("", plain(rest.tokens)).strip()
    return first.value, nothing if polite or says(rest, "agree" if first.value else "disagree") else rest


@cache
def _edges(words: Phrases) -> re.Pattern[str]:
    filler = words.pattern("filler").pattern
    return re.compile(rf"^(?:{filler} )+|(?: {filler})+$")
