"""Whether a passage answers a question, and which part of it does.

A search always has a best match. "What causes measles?" is near to "What causes mumps?" by any measure of likeness, so
the subject of a question is compared apart from what is asked about it.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

from interviewer.agents.tools.indexing.keywords import WEIGHTS, Entry, Keywords
from interviewer.agents.tools.indexing.reading import sentences
from interviewer.agents.tools.indexing.terms import Term

_SHORT_BODY = 60
"""In terms. A word in a longer body may be a mention in passing."""
_EXCERPT = 600


def subjects(terms: Sequence[Term]) -> list[Term]:
    return [term for term in terms if term.kind == "subject"]


def share(terms: Sequence[Term], keys: Collection[str]) -> float:
    weights = {term.key: WEIGHTS[term.kind] for term in terms}
    return sum(weight for key, weight in weights.items() if key in keys) / (sum(weights.values()) or 1)


class Match:
    def __init__(self, query: Sequence[Term], entry: Entry, index: Keywords) -> None:
        self.query, self.entry, self._index = query, entry, index
        asked = {term.key for term in query}
        about = subjects(entry.title) or entry.title
        self.unasked = [term for term in about if term.key not in asked]
        """What the heading is about, and the question is not."""
        self.untitled = [term for term in subjects(query) if term.key not in entry.head]
        """What the question is about, and the heading is not."""
        self.missing = [term for term in self.untitled if not self._discusses(term.key)]
        whole, unnamed = (sum(map(index.telling, {term.key for term in terms})) for terms in (about, self.unasked))
        self.named = 1 - unnamed / whole if whole else 0.0
        """How much of the heading's subject the question names."""
        self._aspects = {term.key for term in query if term.kind == "aspect"}

    def _discusses(self, key: str) -> bool:
        body = self.entry.body
        return body[key] * _SHORT_BODY >= body.total() > 0

    @property
    def same_aspect(self) -> bool:
        """The heading asks what the question asks, or both ask nothing in particular."""
        titled = {term.key for term in self.entry.title if term.kind == "aspect"}
        return bool(titled & self._aspects) or not (titled or self._aspects)

    @property
    def lacks_aspect(self) -> bool:
        return bool(self._aspects) and not any(map(self.entry.has, self._aspects))

    @property
    def narrower(self) -> list[Term]:
        """The words that make another thing of the passage's subject, as "yellow" does of "fever"."""
        return [
            extra
            for one, two in pairwise(self.query)
            if two.joined and one.kind == two.kind == "subject" and (one.key, two.key) not in self.entry.pairs
            for extra, known in ((one, two), (two, one))
            if extra in self.missing and known.key in self.entry.head
        ]

    def by_words(self) -> bool:
        return not self.lacks_aspect and not self.narrower and (self._by_heading() or self._by_body())

    def _by_heading(self) -> bool:
        entry = self.entry
        if not subjects(self.query):
            return self.named >= 0.5 and share(self.query, entry.head) >= 0.5
        if len(self.untitled) == len(subjects(self.query)):
            return False
        if not self.missing:
            return self.named >= 0.4 or entry.body.total() <= _SHORT_BODY
        return self.named >= 0.75 and share(self.query, entry.head | entry.body.keys()) >= 0.55

    def _by_body(self) -> bool:
        """The question's words stand close together in the text."""
        entry, wanted = self.entry, subjects(self.query)
        if share(self.query, entry.head | entry.body.keys()) < 0.6:
            return False
        if not wanted:
            return entry.body.total() <= _SHORT_BODY and share(self.query, entry.head | entry.body.keys()) >= 0.75
        # Under a heading that is about something else, a mention is no answer.
        if self.missing and subjects(entry.title) and self.named < 0.75:
            return False
        around = entry.head if not self.missing else frozenset[str]()
        return any(
            share(wanted, keys | around) >= 0.66 and share(self.query, keys | around) >= 0.6
            for keys in self._windows(sentences(entry.passage.text))
        )

    def _windows(self, parts: Sequence[str]) -> list[set[str]]:
        keys = [{term.key for term in self._index.words.terms(part)} for part in parts]
        return [set[str]().union(*keys[at : at + 3]) for at in range(len(keys))]

    def excerpt(self) -> str:
        """Whole sentences: the first ones, unless the question asks for something that the heading does not name."""
        text = self.entry.passage.text
        if len(text) <= _EXCERPT * 1.5:
            return text
        parts = sentences(text)
        sought = [term for term in self.query if term.key not in self.entry.head]
        start = 0
        if any(term.kind != "everyday" for term in sought):
            own = [share(sought, {term.key for term in self._index.words.terms(part)}) for part in parts]
            fits = [share(sought, keys) + first / 2 for keys, first in zip(self._windows(parts), own, strict=True)]
            start = fits.index(max(fits))
        return ("… " if start else "") + shortened(" ".join(parts[start:]), _EXCERPT)


def shortened(text: str, length: int) -> str:
    """Its first sentences, with a mark where more follows."""
    if len(text) <= length:
        return text
    kept, *rest = sentences(text)
    for part in rest:
        if len(kept) + len(part) >= length:
            return f"{kept} …"
        kept += f" {part}"
    return kept
