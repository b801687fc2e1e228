"""Finds a question that the respondent puts to us."""

from dataclasses import dataclass
from typing import Literal

from interviewer.understanding.utterance import Span, Utterance, plain

LONGEST = 500
"""A longer reply is a story, and its questions are part of it."""

Form = Literal["question", "request", "wish"]
"""A request ("Can I get a refill?") or a wish ("I am looking for a lawyer") may well be an answer."""


@dataclass(frozen=True)
class Enquiry:
    text: str
    form: Form
    whole: bool
    """The reply says nothing else."""


def enquiry_in(reply: Utterance) -> Enquiry | None:
    if len(reply.text) > LONGEST or reply.has("edit"):
        return None
    asking: dict[Span, Form] = {}
    for sentence in reply.sentences():
        starts = (clause.start for clause in reply.clauses() if sentence.holds(clause))
        for span in (Span(start, sentence.end) for start in (sentence.start, *starts)):
            if form := _form(reply, span):
                asking[span] = form
                break
    if not asking:
        return None
    rest = plain([token for token in reply.tokens if not any(s.start <= token.start < s.end for s in asking)])
    whole = not reply.words.pattern("filler").sub("", reply.words.pattern("lead_in").sub("", rest)).strip()
    text = " ".join(reply.typed(span).strip(" ,\n") for span in asking)
    return Enquiry(text, "question" if "question" in asking.values() else next(iter(asking.values())), whole)


def _form(reply: Utterance, span: Span) -> Form | None:
    words, marked = plain(reply.within(span)), reply.typed(span).rstrip(" !\n").endswith(("?", "？"))
    while filler := reply.words.pattern("filler").match(words) or reply.words.pattern("lead_in").match(words):
        words = words[filler.end() :].lstrip()

    def opens(pattern: str) -> bool:
        return " " in words and bool(reply.words.pattern(pattern).match(words))

    if opens("suggests"):
        return None
    if opens("enquires"):
        return "question"
    if opens("wishes"):
        return "wish"
    if marked and opens("begs"):
        return "request"
    return "question" if marked and opens("enquires_marked") else None
