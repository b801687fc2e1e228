"""Finds the communities among the answers to one question, without being told how many there are."""

import math
from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np

from interviewer.agents.mind_map.reading import Vectors

SAMPLE = 1000
"""At most this many passages are compared with each other. The rest join the nearest community."""

_VOCABULARY = 2000
_WORDS_SHARE = 0.3


class Space:
    """Places passages by their meaning and their words, leaving out what all answers to the question share."""

    def __init__(self, stems: Sequence[Sequence[str]], vectors: Vectors | None) -> None:
        size = len(stems)
        counts = Counter(stem for each in stems for stem in dict.fromkeys(each))
        self._rarity = {stem: math.log((size + 1) / count) for stem, count in counts.items()}
        self._columns = {stem: at for at, (stem, count) in enumerate(counts.most_common(_VOCABULARY)) if count > 1}
        self._centre = None if vectors is None else vectors.sum(axis=0) / (size + 5)

    def place(self, stems: Sequence[Sequence[str]], vectors: Vectors | None) -> Vectors:
        words = np.zeros((len(stems), len(self._columns)), np.float32)
        for row, each in enumerate(stems):
            weights = {stem: self._rarity.get(stem, 0) for stem in each}
            length = math.hypot(*weights.values()) or 1
            for stem in weights.keys() & self._columns.keys():
                words[row, self._columns[stem]] = weights[stem] / length
        if vectors is None or self._centre is None:
            return words
        meaning = unit(vectors - self._centre)
        return np.hstack([meaning * math.sqrt(1 - _WORDS_SHARE), words * math.sqrt(_WORDS_SHARE)])


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def communities(points: Vectors) -> list[list[int]]:
    alike = points @ points.T
    np.fill_diagonal(alike, -1)
    graph: nx.Graph[int] = nx.empty_graph(len(points))
    for one, row in enumerate(alike):
        for other in np.argsort(-row, kind="stable")[:5]:
            if row[other] > 0.1:
                graph.add_edge(one, int(other), weight=float(row[other]))
    if not graph.number_of_edges():
        return [[node] for node in graph]
    return sorted(map(sorted, nx.community.louvain_communities(graph, seed=0)))
