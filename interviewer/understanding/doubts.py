"""Reasons not to store a value in silence, although a parser read it."""

from interviewer.understanding.claims import Claim
from interviewer.understanding.framing import is_reframed, relative
from interviewer.understanding.reading import Subject
from interviewer.understanding.utterance import Span, Utterance, is_plain, plain, stem, terms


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
        or _is_another_measure(reply, claim, subject)
        or about_someone_else(reply, sentence, subject, claim.span)
        or (claim.foreign > 0 and bool(subject.specific) and not subject.past and _is_past(reply, around))
        or is_reframed(reply, claim, values)
    )


def about_someone_else(reply: Utterance, span: Span, subject: Subject, value: Span | None = None) -> bool:
    named = (token.word for token in reply.within(span) if not (value and token in reply.within(value)))
    return any((kin := relative(word, reply.words)) and stem(kin, reply.words) not in subject.terms for word in named)


def has_ceased(reply: Utterance, span: Span) -> bool:
    """ "I quit smoking", and not "I want to quit smoking"."""
    table, tokens = reply.words.words, reply.within(span)
    return any(
        token.word in table["ceased"] and not (index and tokens[index - 1].word in table["to"])
        for index, token in enumerate(tokens)
    )


def _is_another_measure(reply: Utterance, claim: Claim, subject: Subject) -> bool:
    """A value of the right type that the word before it, or the way of counting, gives another meaning."""
    kind, lead = claim.topic.answer.name, plain(reply.before(claim.span)[-1:])
    if kind in ("date", "time", "choice"):
        return bool(reply.words.pattern("until").fullmatch(lead)) and subject.time_direction != "end"
    if kind in ("integer", "number"):
        counts_self = reply.has("with_me") and Utterance(claim.topic.ask, reply.words).has("besides_you")
        an_age = reply.words.pattern("speaker_is").search(plain(reply.before(claim.span)))
        dates = any(token.word in reply.words.words["since"] for token in reply.before(claim.span)[-3:])
        return counts_self or dates or bool(an_age and "#age" not in subject.terms)
    if kind == "email":
        # In "it is jo smith@example.com", the word before may belong to the address.
        return (
            bool(lead)
            and not is_plain(lead, reply.words)
            and "#email" not in terms(reply.before(claim.span)[-1:], reply.words)
        )
    if kind == "text" and lead and reply.words.table["capitalised_nouns"] and lead not in reply.words.words["linkers"]:
        return True
    # "I am here for Dr Patel" holds a name, and not the person's own.
    asks_own_name = kind == "text" and Utterance(claim.topic.ask, reply.words).has("own_name")
    return asks_own_name and lead in reply.words.words["prepositions"]


def _is_past(reply: Utterance, words: str) -> bool:
    return bool(reply.words.pattern("past").search(words))
