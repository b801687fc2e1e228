"""Finds a question that the respondent puts to us."""

import re
from dataclasses import dataclass
from typing import Literal

from interviewer.understanding.utterance import Span, Utterance, plain

LONGEST = 500
"""A longer reply is a story, and its questions are part of it."""

Form = Literal["question", "request", "wish"]
"""A request ("Can I get a refill?") or a wish ("I am looking for a lawyer") may well be an answer."""

_ASIDES = ("filler", "lead_in", "acknowledges")


@dataclass(frozen=True)
class Enquiry:
    text: str
    form: Form
    rest: str
    """What else the reply says, beside courtesies."""
    by_question_word: bool
    """It asks what, where or the like, so a value in it is not on offer as an answer."""


def enquiry_in(reply: Utterance, *, expected: bool = False) -> Enquiry | None:
    """`expected` is for just after another, when "And a deductible?" is one too."""
    if len(reply.text) > LONGEST or reply.has("edit"):
        return None
    asking: dict[Span, Form] = {}
    for sentence in reply.sentences():
        starts = [clause.start for clause in reply.clauses() if sentence.holds(clause)]
        inverted = [sentence.start + mark.start() for mark in re.finditer("¿", reply.typed(sentence))]
        for span in (Span(start, sentence.end) for start in sorted({sentence.start, *starts, *inverted})):
            if form := _form(reply, span, opening=span == sentence, expected=expected and len(starts) == 1):
                asking[span] = form
                break
    if not asking:
        return None
    edges = [0, *(edge for span in asking for edge in span), len(reply.text)]
    rest = " ".join(reply.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)).strip(" ,\n")
    return Enquiry(
        text=" ".join(reply.typed(span).strip(" ,\n") for span in asking),
        form="question" if "question" in asking.values() else next(iter(asking.values())),
        rest=rest if _substance(Utterance(rest, reply.words)) else "",
        by_question_word=any(reply.words.pattern("question_word").match(_substance(reply, span)) for span in asking),
    )


def only_acknowledges(reply: Utterance) -> bool:
    return bool(reply.tokens) and not _substance(reply)


def _substance(reply: Utterance, span: Span | None = None) -> str:
    """The words from the first that is no courtesy."""
    words = plain(reply.within(span or reply.whole))
    while lengths := [found.end() for name in _ASIDES if (found := reply.words.pattern(name).match(words))]:
        words = words[max(lengths) :].lstrip()
    return words


def _form(reply: Utterance, span: Span, *, opening: bool, expected: bool) -> Form | None:
    words, typed = _substance(reply, span), reply.typed(span).strip(" !\n")
    marked = typed.endswith(("?", "？"))

    def opens(pattern: str) -> bool:
        return " " in words and bool(reply.words.pattern(pattern).match(words))

    if opens("begs"):
        return "request"
    if expected and marked and words:
        return "question"
    if opens("suggests") or (not opening and not marked and opens("relative")):
        return None
    if opens("wishes"):
        return "wish"
    if opens("enquires") or (marked and opens("enquires_marked")):
        return "question"
    if opens("enquires_perhaps") or (typed.startswith("¿") and words.count(" ") > 1):
        return "request"
    return None
