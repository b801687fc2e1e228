"""Which question does each value in a reply belong to? Rules weigh the words around it."""

from collections.abc import Sequence
from dataclasses import dataclass

from interviewer.answers.base import Mention
from interviewer.understanding.reading import Direction, Subject, Topic
from interviewer.understanding.utterance import Span, Token, Utterance, is_plain, plain, stem, terms

STRONG = 3
"""The weight of a word that sits right beside the value: "*from* Leeds", "two *children*"."""

_COUNTED = {"integer", "number"}
_TIMED = {"date", "time"}
_NAMED = {"choice", "multi_choice"}


@dataclass(frozen=True, eq=False)
class Claim:
    topic: Topic
    mention: Mention
    evidence: float
    """Above zero where the words around the value point to this question, and below where they point away."""
    foreign: int
    """How many words around it are explained neither by the question nor by another value."""

    @property
    def span(self) -> Span:
        return Span(self.mention.start, self.mention.end)


def weigh(reply: Utterance, found: Sequence[tuple[Topic, Mention]]) -> list[Claim]:
    """A claim for each mention that is not negated, and not just a part of a longer one."""
    spans = {Span(mention.start, mention.end) for _, mention in found}
    spots = sorted(span for span in spans if not any(other != span and other.holds(span) for other in spans))
    claims = []
    for topic, mention in found:
        span = Span(mention.start, mention.end)
        if span not in spots and topic.answer.name != "multi_choice" and not _inside_list(span, found):
            continue
        before, after = _window(reply, span, spots)
        if topic.answer.name not in _NAMED and reply.negated(before):
            continue
        subject = topic.subject(reply.words)
        foreign = [
            token
            for token in (*before, *after)
            if not is_plain(token.word, reply.words) and terms([token], reply.words).isdisjoint(subject.terms)
        ]
        claims.append(Claim(topic, mention, _evidence(reply, topic, span, before, after, spots), len(foreign)))
    return claims


def _inside_list(span: Span, found: Sequence[tuple[Topic, Mention]]) -> bool:
    """A multiple choice stretches from its first option to its last, over whatever lies between."""
    holders = [t for t, m in found if (m.start, m.end) != span and Span(m.start, m.end).holds(span)]
    return all(topic.answer.name == "multi_choice" for topic in holders)


def _window(reply: Utterance, span: Span, spots: Sequence[Span]) -> tuple[list[Token], list[Token]]:
    """The words of the value's clause. The noun after a number stays with that number."""
    others = [spot for spot in spots if not spot.overlaps(span)]
    taken = {token for spot in others for token in (*reply.within(spot), *_counted(reply, spot, spots))}
    return [t for t in reply.before(span) if t not in taken], [t for t in reply.after(span) if t not in taken]


def _counted(reply: Utterance, span: Span, spots: Sequence[Span]) -> list[Token]:
    """The words that directly follow a value and say what it counts."""
    nouns: list[Token] = []
    for token in reply.after(span)[:3]:
        if any(spot.start <= token.start < spot.end for spot in spots):
            continue
        concept = any(term.startswith("#") for term in terms([token], reply.words))
        if is_plain(token.word, reply.words) and not concept:
            break
        nouns.append(token)
    return nouns


def _evidence(
    reply: Utterance, topic: Topic, span: Span, before: list[Token], after: list[Token], spots: Sequence[Span]
) -> float:
    words, name = reply.words, topic.answer.name
    subject = topic.subject(words)
    near = terms((*before, *after), words)
    score = min(len(near & subject.specific), 2) + 0.25 * min(len(near & (subject.terms - subject.specific)), 2)
    if name in _COUNTED and (nouns := _counted(reply, span, spots)):
        counts = terms(nouns, words)
        matched = counts & subject.terms
        exact = any(not term.startswith("#") for term in matched)
        return STRONG + exact + score / 4 if matched else -1.0 if subject.specific else 0
    if name in _TIMED:
        said = _time_direction(reply, span, before, after, spots)
        return score + _agreement(said, subject.time_direction, before, subject, reply)
    if name == "text":
        return score + _place_evidence(reply, subject, span, before)
    return score


def _time_direction(
    reply: Utterance, span: Span, before: list[Token], after: list[Token], spots: Sequence[Span]
) -> Direction | None:
    if before and before[-1].word in reply.words.words["to"]:
        previous = [spot for spot in spots if spot.end <= before[-1].start]
        if previous and not reply.within(Span(previous[-1].end, before[-1].start)):
            return "end"
    return _nearest(reply, "time", before) or _nearest(reply, "time", after[:3])


def _nearest(reply: Utterance, kind: str, tokens: list[Token]) -> Direction | None:
    """The direction of the last such word."""
    text = plain(tokens)
    directions: tuple[Direction, ...] = ("start", "end")
    hits = [(m.end(), d) for d in directions for m in reply.words.pattern(f"{kind}_{d}").finditer(text)]
    return max(hits)[1] if hits else None


def _agreement(
    said: Direction | None, wanted: Direction | None, before: list[Token], subject: Subject, reply: Utterance
) -> float:
    if said is None or wanted is None:
        return 0
    if said == wanted:
        return STRONG
    # "When do you leave the hotel?" is about an end, and "I leave on Monday" answers it.
    cues = [t for t in before if _nearest(reply, "time", [t]) == said and t.word not in reply.words.words["function"]]
    if any(stem(cue.word, reply.words) in subject.terms for cue in cues):
        return 0
    return -1 if any(reply.words.pattern("leaving").fullmatch(cue.word) for cue in cues) else -STRONG


def _place_evidence(reply: Utterance, subject: Subject, span: Span, before: list[Token]) -> float:
    table = reply.words.words
    lead = [token for token in before if token.word not in table["articles"]]
    located = bool(before) and before[-1].word in table["place_markers"]
    own = len(terms(reply.within(span), reply.words) & subject.specific - {"#place"})
    titled = reply.within(span)[0].word in table["titles"]
    if not subject.place:
        return -STRONG if located and not own else min(own, 1) + 0.5
    if titled and not located:
        return -1
    editing = any(reply.words.pattern("change").fullmatch(token.word) for token in before)
    said = None if editing and not located else _nearest(reply, "place", lead)
    if said and subject.place_direction:
        return STRONG if said == subject.place_direction else -STRONG
    return 2 if located or "," in reply.typed(span) else 0.5 if said else 0
