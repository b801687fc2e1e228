"""Watches every reply for what the author wants staff to know at once. Doubt raises the flag."""

from collections.abc import Sequence
from functools import lru_cache

from interviewer.base.phrases import Phrases
from interviewer.questionnaire.schema import Flag
from interviewer.understanding.excerpts import passages
from interviewer.understanding.judge import Judge
from interviewer.understanding.utterance import Span, Token, Utterance, stem

MOST_CALLS = 5
DOUBT = 0.4

_GAP = 2
"""How many other words may stand between the words of a phrase: "pain in my *whole* chest"."""


def by_phrase(reply: Utterance, flag: Flag) -> bool:
    """Whether the reply holds one of the flag's phrases, other than plainly denied ("no chest pain")."""
    stems = [stem(token.word, reply.words) for token in reply.tokens]
    for phrase in flag.phrases:
        wanted = _stems(phrase, reply.words)
        if not phrase.isascii() and len(wanted) == 1 and phrase.casefold() in reply.text.casefold():
            return True
        for index, root in enumerate(stems):
            begins = wanted and root == wanted[0]
            if begins and _follows(stems, index, wanted[1:]) and not _denied(reply, reply.tokens[index]):
                return True
    return False


def by_criterion(reply: Utterance, ask: str, flags: Sequence[Flag], judge: Judge) -> tuple[list[Flag], bool]:
    """The flags whose criterion the reply may meet, and whether the model read all of it for all of them."""
    checks = [(flag, passage) for passage in passages(reply.text) for flag in flags]
    raised: list[Flag] = []
    complete = len(checks) <= MOST_CALLS
    for flag, passage in checks[:MOST_CALLS]:
        verdict = judge.mentions(ask, passage, flag.criterion or "")
        complete = complete and verdict is not None
        if verdict and verdict.yes >= DOUBT and flag not in raised:
            raised.append(flag)
    return raised, complete


@lru_cache(maxsize=4096)
def _stems(phrase: str, words: Phrases) -> list[str]:
    return [stem(token.word, words) for token in Utterance(phrase, words).tokens]


def _follows(stems: list[str], index: int, rest: list[str]) -> bool:
    if not rest:
        return True
    nearby = range(index + 1, min(index + 2 + _GAP, len(stems)))
    return any(stems[other] == rest[0] and _follows(stems, other, rest[1:]) for other in nearby)


def _denied(reply: Utterance, first: Token) -> bool:
    """Only a denial that stands right before the phrase counts: "never had such chest pain" is none."""
    table = reply.words.words
    before = [token.word for token in reply.before(Span(first.start, first.end)) if token.word not in table["having"]]
    rest = reply.after(Span(first.start, first.end))
    return bool(before) and before[-1] in table["denials"] and len(rest) <= 5
