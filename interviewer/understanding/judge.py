"""What the model is asked about one reply. Each question is one short call, made only when it is needed."""

import logging
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar, get_args

from interviewer.answers.choice import MultiChoice
from interviewer.answers.options import Options
from interviewer.base.errors import ModelError
from interviewer.models.interface import Decision, Extraction, Model, Unusable
from interviewer.models.profiles import Profile, Reading, profile_for
from interviewer.understanding import progress, prompts
from interviewer.understanding.excerpts import excerpt
from interviewer.understanding.situation import Listing, Round, Topic

Intent = Literal["Answer", "Question", "Correction", "Unknown", "Private", "Earlier", "Delete", "Stop", "Irrelevant"]

MOST_CALLS = 240
"""For one reply. Only a long story in a long form comes near it."""
MOST_CHOICES = 9
"""Each is named by one digit, which is one token."""
_PASSAGE_TOKENS, _TASK_TOKENS = 1000, 500
MOST_OPTIONS = 30

_log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass
class Calls:
    """What has become of the model during one reply."""

    made: int = 0
    failed: bool = False
    measured: bool = True
    """False once the model has given a decision without probabilities."""
    steps: int = 0
    done: int = 0


class Judge:
    """Every question gives None where there is no model, it has failed on this reply, or the calls are used up."""

    def __init__(self, model: Model | None, floor: float, ask: str, reply: str, *, graded: bool = False) -> None:
        """`floor` is the operator's least confidence for storing a value. A `graded` question has criteria."""
        self._graded = graded
        self.model, self._floor, self._ask = model, floor, ask
        self._room = model.room if model else 0
        self.passage_tokens = max(min(prompts.room_left(self._room) - _TASK_TOKENS, _PASSAGE_TOKENS), 100)
        """How much of a reply the model is shown at once."""
        self._reply = excerpt(reply, ask, self.passage_tokens) if model else ""
        self.profile = profile_for(model) if model else Profile()
        self.calls = Calls()
        self._known: dict[tuple[Any, ...], Any] = {}

    @property
    def works(self) -> bool:
        return self.model is not None and not self.calls.failed

    def about(self, text: str, ask: str | None = None) -> Self:
        """For a part of the reply, or for earlier words."""
        other = copy(self)
        other._ask = self._ask if ask is None else ask
        other._reply = excerpt(text, other._ask, self.passage_tokens)
        return other

    def expect(self, steps: int) -> None:
        """A long reading begins, whose progress the respondent is shown."""
        self.calls.steps = self.calls.steps or steps

    def step(self) -> None:
        if self.calls.steps:
            self.calls.done += 1
            progress.report(self.calls.done, self.calls.steps)

    def may_store(self, reading: Reading, probability: float) -> bool:
        confidence = self.profile.confidence(reading, probability)
        as_measured = self.calls.measured or not self.profile.probabilities
        return as_measured and confidence is not None and self._floor <= confidence and self._floor < 1

    def confidence(self, probability: float, reading: Reading | None = None) -> float | None:
        """As it is recorded. For a reading that may store, it is on the scale of the operator's setting."""
        scaled = self.profile.confidence(reading, probability) if reading else None
        return round(probability if scaled is None else scaled, 3) if self.calls.measured else None

    def intent(self) -> tuple[Intent, float] | None:
        """What the reply does, and how likely that is. Where no intent stands out, it is "Irrelevant"."""
        if (shares := self._decide("move", get_args(Intent))) is None:
            return None
        likeliest = max(get_args(Intent), key=shares.__getitem__)
        stands_out = self.profile.allows("answers" if likeliest == "Answer" else "intent", shares[likeliest])
        # A wish to delete is put to the person first, so a doubt about it costs no more than asking again would.
        return (likeliest if stands_out or likeliest == "Delete" else "Irrelevant"), shares[likeliest]

    def on_topic(self) -> float | None:
        """How likely it is that the reply is about the question. It is asked only where the intent leaves a doubt."""
        intent = self.intent()
        return None if intent is None else intent[1] if intent[0] == "Answer" else self._yes("topic")

    def asks(self) -> float | None:
        return self._yes("asks")

    def box(self, topic: Topic) -> Mapping[str, float] | None:
        """The shares of Yes, No and Unknown."""
        name, blanks = self._for(topic, "box")
        return self._decide(name, ("Yes", "No", "Unknown"), **blanks)

    def restate(self, topic: Topic) -> Extraction | None:
        """The answer in a few words, for the type's parser. Its text is empty where the reply gives none.

        Its confidence is how far the model was from saying "NONE".
        """
        name, blanks = self._for(topic, "brief")
        if isinstance(topic.answer, Options) and len(topic.answer.options) <= MOST_OPTIONS:
            name, blanks = self._for(topic, "pick")
            blanks |= {"options": labels_of(topic), "count": _count(topic)}
        said = self._extract(name, 48, **blanks)
        if said is None or said.text or not self.profile.allows("hesitant", said.confidence or 0):
            return said
        # A small model says "NONE" too readily. Where it hesitated, it is asked again without that way out.
        forced = self._extract("forced", 48, other=excerpt(topic.ask, most=120))
        return forced and Extraction(forced.text, said.confidence, forced.openings)

    def gives(self, topic: Topic) -> bool:
        """Whether the reply has words that answer this question, with no options to guess among."""
        name, blanks = self._for(topic, "brief")
        said = self._extract(name, 48, **blanks)
        return said is not None and bool(said.text)

    def exact(self, topic: Topic, words: str | None = None) -> float | None:
        """How likely it is that the reply, or these words of it, answers this very question and not one like it."""
        reader = self.about(self._reply if words is None else words, topic.ask)
        shares = reader._decide("exact", ("Right", "Wrong"))
        return shares["Right"] if shares else None

    def covers(self, criterion: str) -> float | None:
        return self._yes("covers", point=excerpt(criterion, most=600))

    def signals(self, criterion: str) -> float | None:
        """For a flag, which a denial does not raise."""
        return self._yes("signals", point=excerpt(criterion, most=600))

    def which(self, topics: Sequence[Topic]) -> list[float] | None:
        """For each of at most `MOST_CHOICES` settled answers, how likely it is the one that the reply changes."""
        lines = "\n".join(f"{number}. {line_of(topic)}" for number, topic in enumerate(topics, 1))
        shares = self._decide("which", [str(number) for number in range(len(topics) + 1)], lines=lines)
        return [shares[str(number)] for number in range(1, len(topics) + 1)] if shares else None

    def changed(self, topic: Topic) -> Extraction | None:
        """A settled answer as it is after the reply."""
        return self._extract("change", 64, line=line_of(topic))

    def removes(self, round: Round) -> float | None:
        return self._yes("remove", line=excerpt(round.shown, most=80))

    def items(self, listing: Listing) -> list[list[str]] | None:
        """One row for each thing that the reply lists, with a cell for each of the repeat's questions."""
        said = self._extract("list", 120, columns=columns_of(listing))
        if said is None:
            return None
        return [[cell.strip() for cell in row.split("|")] for row in said.text.split(";") if row.strip()]

    def _for(self, topic: Topic, name: str) -> tuple[str, dict[str, str]]:
        return (name, {}) if topic.ask == self._ask else (f"other_{name}", {"other": excerpt(topic.ask, most=120)})

    def _yes(self, name: str, **blanks: str) -> float | None:
        # The last examples are answered with "Right" and "Wrong", and now and then the model goes on in that way.
        shares = self._decide(name, ("Yes", "No", "Right", "Wrong"), **blanks)
        return shares["Yes"] + shares["Right"] if shares else None

    def _decide(self, name: str, labels: Sequence[str], **blanks: str) -> Mapping[str, float] | None:
        prompt = prompts.task(self._room, name, self._ask, self._reply, self._graded, **blanks)

        def decide(model: Model) -> Decision:
            try:
                return model.decide(prompt, labels)
            except Unusable:  # It may echo the task's own words, such as the "Disagree" of a criterion.
                return model.decide(prompts.naming_labels(prompt, labels), labels)

        decision = self._call(prompt[-1], decide)
        if decision is None:
            return None
        self.calls.measured &= decision.measured
        return decision.shares

    def _extract(self, name: str, tokens: int, **blanks: str) -> Extraction | None:
        prompt = prompts.task(self._room, name, self._ask, self._reply, self._graded, **blanks)
        said = self._call(prompt[-1], lambda model: model.extract(prompt, tokens))
        if said is None:
            return None
        text = "" if is_nothing(said.text) else said.text
        self.calls.measured &= bool(said.openings)
        # These two may also open a real answer, such as "None of these".
        nothing = prompts.NOTHING if text else (*prompts.NOTHING, "None", "Wrong")
        doubt = sum(p for token, p in said.openings if token.strip() in nothing)
        return Extraction(text, max(1 - doubt, 0) if said.openings else float(bool(text)), said.openings)

    def _call(self, name: tuple[Any, ...], request: Callable[[Model], T]) -> T | None:
        if name not in self._known:
            if self.model is None or self.calls.failed or self.calls.made >= MOST_CALLS:
                return None
            self.calls.made += 1
            try:
                self._known[name] = request(self.model)
            except ModelError as error:
                _log.warning("A reply is read without the model: %s", error)
                self.calls.failed = True
                return None
        known: T = self._known[name]
        return known


def is_nothing(text: str) -> bool:
    return text.strip(" .\"'") in ("", "None", *prompts.NOTHING) or text.lstrip().startswith(prompts.ANOTHER_QUESTION)


def strength(said: Extraction) -> float:
    """The share of the likeliest answer. That of any answer at all would rate a guess among several as highly."""
    return max((share for token, share in said.openings if not is_nothing(token)), default=said.confidence or 0)


def labels_of(topic: Topic) -> str:
    return "; ".join(button.label for button in topic.answer.buttons(topic.context.language))


def line_of(topic: Topic) -> str:
    return f"{excerpt(topic.label, most=60)} = {excerpt(topic.shown, most=40)}"


def columns_of(listing: Listing) -> str:
    def column(field: Topic) -> str:
        few = isinstance(field.answer, Options) and len(field.answer.options) <= MOST_OPTIONS
        return excerpt(field.label, most=40) + (f" ({labels_of(field).replace(';', ',')})" if few else "")

    return " | ".join(map(column, listing.fields))


def _count(topic: Topic) -> str:
    return "all that apply" if isinstance(topic.answer, MultiChoice) else "one"
