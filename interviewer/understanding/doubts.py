"""Reasons not to store a value in silence, although a parser read it."""

from interviewer.understanding.claims import Claim
from interviewer.understanding.reading import Subject
from interviewer.understanding.utterance import Span, Utterance, plain, stem


def is_doubtful(reply: Utterance, claim: Claim, values: list[Span]) -> bool:
    """`values` are the stretches that hold values, whose own words raise no doubt."""
    subject = claim.topic.subject(reply.words)
    sentence = reply.sentence(claim.span)
    outside = [t for t in reply.tokens if not any(span.start <= t.start < span.end for span in values)]
    around = plain(token for token in outside if sentence.start <= token.start < sentence.end)
    return (
        claim.mention.doubtful
        or claim.evidence < 0
        or reply.asks(sentence)
        or reply.negated(outside)
        or bool(reply.words.pattern("hedge").search(around))
        or about_someone_else(reply, sentence, subject, claim.span)
        or (claim.foreign > 0 and bool(subject.specific) and not subject.past and _is_past(reply, around))
    )


def about_someone_else(reply: Utterance, span: Span, subject: Subject, value: Span | None = None) -> bool:
    relatives = reply.words.words["relatives"]
    named = (
        token.word.removesuffix("s") for token in reply.within(span) if not (value and token in reply.within(value))
    )
    return any(word in relatives and stem(word, reply.words) not in subject.terms for word in named)


def _is_past(reply: Utterance, words: str) -> bool:
    return bool(reply.words.pattern("past").search(words))
