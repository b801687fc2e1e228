"""Finds the quotes on a topic: by its words, and by meaning, which the model checks."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from interviewer.base.errors import ModelError
from interviewer.models.interface import Embedder
from interviewer.themes import prompts
from interviewer.themes.language import Text, clipped
from interviewer.themes.map_store import MapStore
from interviewer.themes.reading import Reader, Reading, unpack
from interviewer.themes.views import Quote, Tone
from interviewer.themes.work import Work

ALL = "main themes"

_TONES: dict[str, Tone] = {"bad": "complaint", "good": "praise"}
_NEAR, _WORTH_ASKING = 0.4, 0.1
_MOST_ASKED = 40
_UNRELATED = (
    "Saturn has dozens of moons.",
    "Whisk the yolks until they are pale.",
    "The treaty was signed at the end of the war.",
    "A prime number has no other divisors.",
    "Owls hunt at dusk.",
)
"""Unrelated texts, which show how high an embedding model scores texts that have nothing in common."""


class Search:
    def __init__(self, map_store: MapStore, work: Work) -> None:
        self._map_store, self.work = map_store, work

    def understand(self, question: str) -> tuple[Tone | None, list[str]]:
        """The tone that is asked for, and the topics. Without a model, the whole question is taken as the topic."""
        if model := self.work.model:
            with self.work.calling():
                listed = next(prompts.each(model, "topic", "", [question], 24))
                # A small model may copy a topic from its examples.
                copied = ", ".join(output for _, output in prompts.tasks()["topic"]["examples"]).split(", ")
                topics = filter(None, (topic.strip() for topic in listed.split(",")))
                own = [each for each in topics if each.lower() not in copied or self.names([each], question)]
                own = [each for each in own if each.lower() != "general"]
                # With the topic in sight, "What is said of the delays?" is taken to ask for complaints.
                # It gives way to a real word, since the model balks at a blank such as "X".
                masked = (
                    re.sub("|".join(map(re.escape, own)), "place", question, flags=re.IGNORECASE) if own else question
                )
                return _TONES.get(next(prompts.each(model, "tone", "", [masked], 24)).lower()), own
            self.work.notes.append("The question could not be read, so these are all the themes.")
            return None, []
        return None, [] if question.strip().casefold() in ("", ALL) else [question]

    def names(self, topics: Sequence[str], text: str) -> bool:
        language = self._map_store.language
        stems = set(Text(text, language).stems())
        return any((own := Text(topic, language).stems()) and stems.issuperset(own) for topic in topics)

    def by_meaning(self, topics: Sequence[str], groups: Sequence[tuple[str, Sequence[Quote]]]) -> set[Quote]:
        """Each group is a theme's name, empty for the other answers, and its quotes.

        The model judges the themes, and then the likeliest subjects. A quote whose subject it has not judged goes with
        its theme, so the cost does not grow with the answers.
        """
        near: dict[str, float] = {}
        try:
            if embedder := self.work.embedder:
                near = _nearness(topics, Reader(self._map_store).stored(), embedder)
        except ModelError as error:
            self.work.lose_embedder(error)
        themes = self._judged(topics, [name for name, quotes in groups if name and quotes])
        likely = {
            quote: near.get(quote.subject or quote.text, 0) + _NEAR * themes.get(name, False)
            for name, quotes in groups
            for quote in quotes
        }
        ranked = sorted((q for q in likely if q.subject and likely[q] >= _WORTH_ASKING), key=lambda q: -likely[q])
        subjects = self._judged(topics, list(dict.fromkeys(quote.subject.lower() for quote in ranked))[:_MOST_ASKED])
        found = {quote for quote, score in likely.items() if subjects.get(quote.subject.lower(), score >= _NEAR)}
        found |= {quote for name, quotes in groups if self.names(topics, name) for quote in quotes}
        # A subject such as "Dr Ito" says too little. Where it and its theme disagree, the words decide.
        split = {
            q: clipped(q.text, 200) for name, quotes in groups if themes.get(name) for q in quotes if q not in found
        }
        words = self._judged(topics, list(dict.fromkeys(split.values()))[:_MOST_ASKED])
        return found | {quote for quote, text in split.items() if words.get(text)}

    def _judged(self, topics: Sequence[str], subjects: Sequence[str]) -> dict[str, bool]:
        judged = {}
        if model := self.work.model:
            with self.work.calling():
                said = prompts.each(model, "about", f"Topic: {' or '.join(topics)}", subjects, 8)
                for done, (subject, line) in enumerate(zip(subjects, said, strict=True)):
                    self.work.progress("Looking for the topic", done, len(subjects))
                    judged[subject] = line.casefold().startswith("yes")
        return judged


def _nearness(topics: Sequence[str], readings: Iterable[Reading], embedder: Embedder) -> dict[str, float]:
    """By quote and by subject: from 0 for unrelated to 1 for the same as a topic."""
    vectors = embedder.embed([*topics, *_UNRELATED])
    wanted, unrelated = vectors[: len(topics)], vectors[len(topics) :]
    floor = np.clip((unrelated @ wanted.T).mean(axis=0), 0, 0.9)
    found: dict[str, float] = {}
    for reading in readings:
        if reading.embedder == embedder.name and reading.vectors:
            alike = (unpack(list(reading.vectors.values())) @ wanted.T - floor) / (1 - floor)
            found.update(zip(reading.vectors, alike.max(axis=1).tolist(), strict=True))
    return found
