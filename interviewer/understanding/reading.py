"""What goes into the reading of a reply, and what comes out."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from interviewer.answers.base import AnswerType, Value
from interviewer.base.phrases import Phrases
from interviewer.understanding.utterance import Utterance, is_plain, terms

Direction = Literal["start", "end"]


class Subject(NamedTuple):
    """What a question is about, going by its wording, label and id."""

    terms: frozenset[str]
    specific: frozenset[str]
    """The terms that say more than "what is the date"."""
    past: bool
    place: bool
    place_direction: Direction | None
    time_direction: Direction | None


@dataclass(frozen=True, eq=False)
class Topic:
    """A question that a reply may be about."""

    key: str
    id: str
    answer: AnswerType
    ask: str
    label: str = ""
    settled: bool = False
    """It was asked before, so a value for it is a correction."""
    value: Value = None
    near: bool = False
    """It was just asked or is about to be, so a value may be for it even where no word points to it."""
    retried: bool = False
    """The respondent has tried it before, so "I meant …" is about this question."""
    opens_round: bool = False
    """It is the first question of a repeat, so a reply may list several values, one for each round."""

    def subject(self, words: Phrases) -> Subject:
        return subject_of(self.id, self.label, self.ask, words)


@dataclass(frozen=True)
class Finding:
    key: str
    value: Value = None
    sure: bool = False
    confidence: float | None = None
    by_model: bool = False
    problem: str | None = None
    """Why the value that was given cannot be used."""
    fragment: str | None = None


@dataclass
class Reading:
    answer: Finding | None = None
    """For the question that was asked."""
    others: list[Finding] = field(default_factory=list)
    """Corrections, and answers that were given early."""
    further: list[Value] = field(default_factory=list)
    """The rest of a list, one value for each further round of a repeat."""
    why: str = "not_understood"
    """The sentence that explains a retry."""
    unread: bool = True
    """The reply has words that no value explains."""
    aside: bool = False
    """The reply says a good deal more than what is stored from it."""


@lru_cache(maxsize=8192)
def subject_of(name: str, label: str, ask: str, words: Phrases) -> Subject:
    parts = [Utterance(text, words) for text in (name.replace("_", " ").rstrip("0123456789"), label, ask)]
    # "How many a day?" does not count days.
    rates = {word for part in parts for rate in words.pattern("rate").findall(part.plain) for word in rate.split()}
    tokens = [token for part in parts for token in part.tokens if len(token.word) > 1 and token.word not in rates]
    about = terms(tokens, words)
    worded = [
        token for part in parts[1:] for token in part.tokens if not (is_plain(token.word, words) or token.word in rates)
    ]
    return Subject(
        terms=about,
        specific=terms(worded, words) | {term for term in about if term.startswith("#")},
        past=parts[2].has("past") or not about.isdisjoint({"#birth"}),
        place="#place" in about or "#place" in terms(parts[0].tokens, words),
        place_direction=_direction(parts, "place", ("start", "end")),
        time_direction=_direction(parts, "time", ("end", "start")),
    )


def _direction(parts: list[Utterance], kind: str, order: tuple[Direction, Direction]) -> Direction | None:
    """ "Where are you going from?" is about a start, and "the departure time of the return flight" about an end."""
    return next((direction for part in parts for direction in order if part.has(f"{kind}_{direction}")), None)
