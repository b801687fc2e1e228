"""Cuts answers into passages on one topic each, and sorts the passages into communities."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from interviewer.agents.mind_map import grouping
from interviewer.agents.mind_map.language import Text
from interviewer.agents.mind_map.reading import Said, Vectors, unpack

_BATCH = 1000
_SAME_TOPIC = 0.2


@dataclass
class Passage:
    answer: int
    start: int
    end: int
    stems: list[str]
    vector: Vectors | None
    community: int | None = None
    fit: float = 0


def sorted_passages(answers: Sequence[Said], vectors: Mapping[str, str] | None) -> list[Passage]:
    """In the order of the answers."""
    passages = [passage for at, said in enumerate(answers) for passage in _cut(at, said, vectors)]
    if not passages:
        return []
    sample = passages
    if len(passages) > grouping.SAMPLE:
        sample = random.Random(0).sample(passages, grouping.SAMPLE)
    space = grouping.Space(*_features(sample))
    points = space.place(*_features(sample))
    found = [members for members in grouping.communities(points) if len(members) > 1]
    if not found:
        return passages
    centres = grouping.unit(np.array([points[members].mean(axis=0) for members in found]))
    for number, members in enumerate(found):
        for member in members:
            sample[member].community, sample[member].fit = number, float(points[member] @ centres[number])
    return passages


def _features(passages: Sequence[Passage]) -> tuple[list[list[str]], Vectors | None]:
    vectors = [passage.vector for passage in passages if passage.vector is not None]
    return [passage.stems for passage in passages], grouping.unit(np.array(vectors)) if vectors else None


def _cut(at: int, said: Said, vectors: Mapping[str, str] | None) -> list[Passage]:
    if not said.sentences:
        return []
    vector = None if vectors is None else unpack([vectors[text] for text in said.texts()]).sum(axis=0)
    return [Passage(at, said.sentences[0][0], said.sentences[-1][1], Text(said.text, said.language).stems(), vector)]
