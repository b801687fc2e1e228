"""Proposes a question's codebook, and sorts its quotes into it.

Embeddings find the groups and place the clear quotes. The model words the themes, and places the others.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from interviewer.base.errors import InterviewerError, ModelError
from interviewer.models.interface import Model
from interviewer.themes import grouping, naming, prompts
from interviewer.themes.codebook import Code, Codebook
from interviewer.themes.grouping import Vectors
from interviewer.themes.language import Text, clipped
from interviewer.themes.map_store import MapStore
from interviewer.themes.points import NOTHING, OTHER, Point, Said
from interviewer.themes.reading import unpack
from interviewer.themes.work import Work

SAMPLE = 1000
"""At most this many quotes are compared with each other."""
PROPOSED, MOST = 15, 25
"""Themes of a new codebook, and with those that the program adds later."""

_GROWTH = 1.5
_SHARED_WEIGHT = 1.5
"""Of a label against the words, where those make several points. Otherwise both weigh the same."""
_LEAST_FIT, _CLEAR_FIT, _CLEAR_LEAD = 0.05, 0.25, 0.1
_LEAST_MEAN_FIT = 0.1
"""Every quote has nearest neighbours, so the leftovers form groups too, which have nothing in common."""
_RELATED = 0.2
_FEWEST_FOR_A_LATER_THEME = 3
_STEP = 32

T = TypeVar("T")


@dataclass(eq=False)
class _Quote:
    said: Said
    point: Point

    @property
    def text(self) -> str:
        return self.said.words(self.point)

    @property
    def is_shared(self) -> bool:
        """Its words make another point too, so only the subject tells them apart."""
        return sum(self.said.words(point) == self.text for point in self.said.points) > 1

    @property
    def shown(self) -> str:
        return f"({self.point.subject}) {self.text}" if self.is_shared else self.text


class Coder:
    """It changes the answers' points in place, and the caller stores them, also after an interruption."""

    def __init__(
        self,
        map_store: MapStore,
        work: Work,
        answers: Sequence[Said],
        vectors: Mapping[str, str] | None,
        embedder: str | None,
    ) -> None:
        """`embedder` is the name of the one that made the vectors."""
        self._embedder = embedder
        self._map_store, self._work, self._vectors, self._first = map_store, work, vectors, answers[0]
        self._quotes = [_Quote(said, point) for said in answers for point in said.points if point.theme != NOTHING]
        self._space: grouping.Space | None = None

    @property
    def _book(self) -> Codebook:
        return self._map_store.book(self._first.meaning)

    @property
    def _model(self) -> Model | None:
        return self._work.model if self._work.covers(self._first.question) else None

    def run(self) -> None:
        if anew := self._is_outgrown():
            self._propose()
        self._name()
        due = [quote for quote in self._quotes if self._book.is_due(quote.said, quote.point)]
        self._sort(due)
        if not anew and not self._book.closed and any(quote.point.theme == OTHER for quote in due):
            self._extend()
            self._name()

    @property
    def _means(self) -> int:
        return 2 * bool(self._model) + bool(self._vectors)

    def _is_outgrown(self) -> bool:
        """Until staff edit it, a codebook gives way to one from many more answers, or made with better means."""
        book, size = self._book, len(self._quotes)
        if self._work.again and self._work.covers(self._first.question):
            return True
        grown = size >= _GROWTH * book.size if book.codes else size != book.size
        return not book.edited and (self._means > book.means or (grown and self._means == book.means))

    def _propose(self) -> None:
        groups, seen = self._groups(self._quotes, 2, PROPOSED), self._book

        def propose(book: Codebook) -> None:
            if (book.newest, book.edited) != (seen.newest, seen.edited):
                raise InterviewerError("The themes were changed while the map was being updated. Update it again.")
            book.clear()
            book.size, book.means = len(self._quotes), self._means
            for quote in self._quotes:
                quote.point.theme, quote.point.settled = None, False
            _found(book, groups)

        self._map_store.revise(seen.question, propose)

    def _extend(self) -> None:
        """New themes, where several of the other answers have come to be clearly alike."""
        book = self._book
        others = [quote for quote in self._members()[OTHER] if not book.moved(quote.said, quote.point)]
        others = [quote for quote in others if quote.point.theme == OTHER]
        groups = self._groups(others, _FEWEST_FOR_A_LATER_THEME, MOST, _CLEAR_FIT)[: max(MOST - len(book.codes), 0)]
        if groups:
            self._map_store.revise(book.question, lambda book: _found(book, groups))

    def _groups(self, quotes: list[_Quote], people: int, most: int, fit: float = _LEAST_FIT) -> list[list[_Quote]]:
        # The same words count once, or they would be each other's only neighbours.
        alike: dict[str, list[_Quote]] = defaultdict(list)
        for quote in quotes:
            alike[quote.shown.casefold().strip(".! ")].append(quote)
        sample, groups = _sample(list(alike.values())), []
        if not sample:
            return []
        points = self._place([same[0] for same in sample])
        for members in grouping.communities(points, most):
            own = points[members]
            fits = (own * grouping.unit(own.sum(axis=0) - own)).sum(axis=1) if len(members) > 1 else np.ones(1)
            fitting: list[_Quote] = []
            for at, nearness in zip(members, fits, strict=True):
                # Words that fit no theme are one of their own, where several people gave them.
                apart = nearness < fit and _people(sample[at]) >= people
                for quote in sample[at]:
                    quote.point.fit = 1 if apart else float(nearness)
                if apart:
                    groups.append(sample[at])
                elif nearness >= fit:
                    fitting += sample[at]
            if fitting and np.mean([quote.point.fit for quote in fitting]) >= _LEAST_MEAN_FIT:
                groups.append(fitting)
        return sorted((group for group in groups if _people(group) >= people), key=_people, reverse=True)[:most]

    def _members(self) -> dict[int | None, list[_Quote]]:
        """By theme, the most typical first."""
        members: dict[int | None, list[_Quote]] = defaultdict(list)
        book = self._book
        for quote in sorted(self._quotes, key=lambda quote: -book.fit(quote.said, quote.point)):
            members[book.place(quote.said, quote.point)].append(quote)
        return members

    def _name(self) -> None:
        members, book = self._members(), self._book
        wanted = [theme for theme in book.codes if book.lacks_wording(theme) and _people(members[theme]) > 1]
        if not (wanted and self._model):
            return
        centres = {t: grouping.unit(self._place(members[t][:SAMPLE]).sum(axis=0)) for t in book.codes if members[t]}
        for done, theme in enumerate(wanted):
            # Two themes that get one name are merged where they are related. Otherwise the name is too wide.
            related = {other for other in centres if centres[other] @ centres[theme] >= _RELATED}
            taken = {self._book.text(other, "name").casefold() for other in self._book.codes.keys() - related}
            if model := self._model:
                self._work.progress("Naming themes", done, len(wanted))
                with self._work.calling():
                    self._word(model, theme, members[theme], taken)

    def _word(self, model: Model, theme: int, members: Sequence[_Quote], taken: set[str]) -> None:
        typical = list({quote.shown.casefold(): quote for quote in members[:SAMPLE]}.values())
        # From all over the better half, since the most typical few may be nearly the same words.
        shown = typical[:: max(len(typical) // (2 * naming.SHOWN), 1)][: naming.SHOWN]
        texts, subjects = [quote.text for quote in shown], [quote.point.subject for quote in shown]
        name, definition = naming.entry(
            model, Text(self._first.wording, self._map_store.language), texts, subjects, taken
        )
        sources = {quote.said.interview_id for quote in shown}

        def word(book: Codebook) -> None:
            twin = book.named(name) if name else None
            if twin is None or twin == theme:
                book.word(theme, "name", name, model.name, sources)
            elif theme in book.codes and not book.is_staffs(theme):
                book.merge(theme, twin)
            else:
                book.word(theme, "name", "", model.name, sources)
            book.word(theme, "definition", definition, model.name, sources)

        self._map_store.revise(self._first.meaning, word)

    def _sort(self, due: Sequence[_Quote]) -> None:
        if not due:
            return
        book, members = self._book, self._members()
        sums = {theme: self._described(theme) for theme in book.codes}
        counted = {quote: theme for theme in sums for quote in members[theme][:SAMPLE]}
        for theme in sums:
            if members[theme]:
                sums[theme] = sums[theme] + self._place(members[theme][:SAMPLE]).sum(axis=0)
        for start in range(0, len(due), _STEP):
            step, doubtful = due[start : start + _STEP], defaultdict(list)
            self._work.progress("Sorting quotes", start, len(due))
            places = dict(zip(step, self._place(step), strict=True))
            fits = {
                quote: {
                    theme: float(place @ grouping.unit(total - place * (counted.get(quote) == theme)))
                    for theme, total in sums.items()
                }
                for quote, place in places.items()
            }
            chosen: dict[_Quote, int] = {}
            for quote in step:
                chosen[quote], among = _guess(book, quote.point, fits[quote])
                if among:
                    doubtful[among].append(quote)
            for among, quotes in doubtful.items():
                for quote, theme in self._ask(among, quotes).items():
                    chosen[quote] = OTHER if self._is_far(quote, theme, fits[quote]) else theme
            for quote, theme in chosen.items():
                point = quote.point
                point.theme, point.known, point.settled = theme, book.newest, True
                point.fit = fits[quote].get(theme, 0)
                if theme in sums and quote not in counted:
                    sums[theme] = sums[theme] + places[quote]

    def _is_far(self, quote: _Quote, theme: int, fits: Mapping[int, float]) -> bool:
        """The model finds a theme for nearly any quote. A theme that staff worded or merged may rightly be far."""
        book = self._book
        if not self._vectors or quote.point.settled or theme not in fits:
            return False
        return fits[theme] < _LEAST_FIT and not (book.is_staffs(theme) or theme in book.merged.values())

    def _ask(self, among: tuple[int, ...], quotes: Sequence[_Quote]) -> dict[_Quote, int]:
        """Where the model's choice is not one that is open to a quote, the guess stands."""
        book, chosen = self._book, {}
        # A theme that was merged is still offered, since the name of the one that it joined may not cover it.
        offered = [*among, *(old for old, new in book.merged.items() if new in among)]
        offered = [theme for theme in offered if book.text(theme, "name")]
        names = {book.text(theme, "name").casefold(): book.merged.get(theme, theme) for theme in reversed(offered)}
        lines = [f"- {clipped(book.entry(theme), 240)}" for theme in offered]
        if names and (model := self._model):
            with self._work.calling():
                texts = [clipped(quote.shown, 500) for quote in quotes]
                said = prompts.each(model, "code", "\n".join(["Themes:", *lines]), texts, 32)
                for quote, line in zip(quotes, said, strict=True):
                    now, line = book.standing(quote.point.theme), line.casefold()
                    theme = names.get(line, names.get(line.partition(":")[0], OTHER if line == "none" else None))
                    if quote.point.settled and now is not None:
                        chosen[quote] = theme if theme in book.rivals(quote.point) else now
                    elif theme is not None and (theme != OTHER or now in (None, *names.values())):
                        chosen[quote] = theme
        return chosen

    def _described(self, theme: int) -> Vectors:
        """Where its name and definition lie. That counts as one quote, so a theme with no others can be found."""
        text, embedder = self._book.entry(theme), self._work.embedder
        vectors = None
        if text and embedder and embedder.name == self._embedder:
            try:
                vectors = embedder.embed([text])
            except ModelError as error:
                self._work.lose_embedder(error)
        place: Vectors = self._built_space().place([Text(text, self._map_store.language).stems()], vectors)[0]
        return place

    def _built_space(self) -> grouping.Space:
        self._space = self._space or grouping.Space(*self._features(_sample(self._quotes)))
        return self._space

    def _place(self, quotes: Sequence[_Quote]) -> Vectors:
        return self._built_space().place(*self._features(quotes))

    def _features(self, quotes: Sequence[_Quote]) -> tuple[list[list[str]], Vectors | None]:
        texts = [(quote.text, quote.point.label) for quote in quotes]
        stems = [Text(" ".join(pair), quote.said.language).stems() for pair, quote in zip(texts, quotes, strict=True)]
        if self._vectors is None:
            return stems, None
        words = unpack([self._vectors[text] for text, _ in texts])
        labels = unpack([self._vectors[label or text] for text, label in texts])
        weights = np.array([[_SHARED_WEIGHT if quote.is_shared else 1] for quote in quotes], np.float32)
        return stems, grouping.unit(words + weights * labels)


def _guess(book: Codebook, point: Point, fits: Mapping[int, float]) -> tuple[int, tuple[int, ...]]:
    """Its theme by nearness alone, and the themes among which the model should choose where that is doubtful."""
    ranked, now = sorted(fits, key=lambda theme: -fits[theme]), book.standing(point.theme)
    if point.settled and now is not None:
        rivals = book.rivals(point)
        rival = max(rivals, key=fits.__getitem__)
        guess = rival if fits[rival] > max(fits.get(now, 0), _CLEAR_FIT) else now
        if book.codes[rival].parent is not None:
            return guess, tuple(rivals)  # The theme that was split covers all its quotes, so it would always win.
        return guess, tuple(fits) if rival in ranked[:2] and fits[rival] >= _LEAST_FIT else ()
    best, second, *_ = (*(fits[theme] for theme in ranked), 0, 0)
    if best >= _CLEAR_FIT and best - second >= _CLEAR_LEAD:
        return ranked[0], ()
    return now or (ranked[0] if best >= 2 * _LEAST_FIT else OTHER), tuple(fits)


def _found(book: Codebook, groups: Sequence[Sequence[_Quote]]) -> None:
    """The model is not asked about these quotes again. It drew them to the theme with the vaguest name."""
    for group in groups:
        theme = book.add(Code())
        for quote in group:
            quote.point.theme, quote.point.known, quote.point.settled = theme, theme, True


def _people(quotes: Sequence[_Quote]) -> int:
    return len({quote.said.interview_id for quote in quotes})


def _sample(things: list[T]) -> list[T]:
    return random.Random(0).sample(things, SAMPLE) if len(things) > SAMPLE else things
