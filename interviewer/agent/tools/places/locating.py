"""From the place that the model was told to one point, or to the question that will settle it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from babel.lists import format_list
from rapidfuzz.distance import OSA

from interviewer.agent.tools.indexing.terms import analyser, subjects
from interviewer.agent.tools.phrases import say
from interviewer.agent.tools.places.gazetteer import WORD, Gazetteer, Place, key_of
from interviewer.agent.tools.places.place_names import Name, read_name
from interviewer.agent.tools.places.regions import STATE_NAMES, region_key, world_cities
from interviewer.answers.words import words

_MESSAGES = 6
_LONGEST = 400
_LONGEST_NAME = 8
"""In words."""
_LARGE = 8
"""A city with this many postcodes is one that most people have heard of."""
_DOMINANT = 4
"""How many times larger than its namesakes a city must be to be assumed. A large namesake is always asked about."""
_OPTIONS = 4


@dataclass(frozen=True)
class Locator:
    gazetteer: Gazetteer
    regions: frozenset[str]
    """Those that the table names, by `region_key`."""
    in_reach: Callable[[Place], bool]
    geocode: Callable[[str], list[Place]]
    language: str

    def locate(self, given: str, said: Sequence[str]) -> Place | str:
        """Where the model's place is not enough, a last message that is only a place, such as "Maine", counts too."""
        texts = [text[-_LONGEST:] for text in said[-_MESSAGES:]]
        named = self._as_said(self._read(given), texts)
        found = self._settle(named) if named else say(self.language, "where")
        replies = [name for name in map(self._read, texts[-2:]) if self._is_only_a_place(name)]
        if isinstance(found, Place) or not replies or replies[-1] != self._read(texts[-1]):
            return found
        *before, reply = replies
        return self._settle(_completed(reply, before[0] if before else named))

    def _read(self, text: str) -> Name:
        return read_name(text, self.gazetteer, self.regions)

    def _is_only_a_place(self, name: Name) -> bool:
        return bool(name.places or (name.region and not name.town)) or key_of(name.town) in self.gazetteer.towns

    def _as_said(self, name: Name, texts: Sequence[str]) -> Name | None:
        """Without what the model added. It likes to guess a state, and a wrong one sends somebody far away."""
        spans = {
            key_of(" ".join(typed[at : at + size]))
            for typed in map(WORD.findall, texts)
            for at in range(len(typed))
            for size in range(1, _LONGEST_NAME + 1)
        }
        town, region = key_of(name.town), key_of(STATE_NAMES.get(name.region.upper(), name.region))
        has_region = region in spans or town + name.region in spans or key_of(name.words) in spans
        if not town:
            return name if name.region and has_region else None
        if not name.places and not subjects(analyser(words(self.language).code).terms(name.town)):
            return None  # Such as "near me".
        slips = 1 if name.places and town.isalpha() and len(town) > 4 else 0
        nicknamed = (place for span in spans for place in self.gazetteer.towns.get(span, ()))
        if all(OSA.distance(town, span) > slips for span in spans) and set(name.places).isdisjoint(nicknamed):
            return None
        return name if key_of(name.words) in spans or (name.region and has_region) else self._read(name.town)

    def _settle(self, name: Name) -> Place | str:
        if not name.town:
            return say(self.language, "where_in", place=STATE_NAMES.get(name.region.upper(), name.words))
        famous = key_of(name.words) in world_cities()
        places = sorted(name.places, key=lambda place: -place.size) or self.geocode(name.words)
        if not places:
            return say(self.language, "too_far" if name.foreign or famous else "where_exactly", place=name.words)
        first = places[0]
        if first.american and first.size >= _LARGE:
            places = [place for place in places if place.size >= _LARGE or place.size * _DOMINANT > first.size]
            # A table of one city's branches makes its small neighbour the likelier one.
            places += [] if self.in_reach(first) else [place for place in name.places if not place.american]
        near = list(filter(self.in_reach, places))
        if not near:
            return say(self.language, "too_far", place=first.label if len(places) == 1 else name.words)
        near = [place for place in near if place is near[0] or not place.beside(near[0])]
        if len(near) == 1 and not (famous and near[0].american and near[0].size < _LARGE):
            return near[0]
        labels = list(dict.fromkeys(map(_spelled_out, near)))
        if len(labels) < len(near):
            return say(self.language, "where_exactly" if len(labels) == 1 else "where_in", place=name.words)
        every = 1 < len(labels) <= _OPTIONS and len(places) >= len(name.places)
        options = format_list(labels[:_OPTIONS], "or", words(words(self.language).code).locale)
        return say(self.language, "which_place" if every else "which_of_many", place=near[0].name, options=options)


def _spelled_out(place: Place) -> str:
    region = STATE_NAMES.get(place.region, place.region) if place.american else place.region
    return f"{place.name} ({region})" if region else place.name


def _completed(name: Name, before: Name | None) -> Name:
    """ "Springfield" and then "Illinois" name one place, in either order."""
    if before is None or bool(name.town) == bool(before.town):
        return name
    town, region = (name, before) if name.town else (before, name)
    fitting = tuple(place for place in town.places if region_key(place.region) == region.region)
    return replace(town, words=f"{town.words}, {region.words}", places=fitting) if fitting else name
