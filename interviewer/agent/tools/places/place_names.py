"""Reads the name of a place, such as "St Louis", "Portland, ME" or "10001". It reads no sentence."""

import re
from dataclasses import dataclass, replace

from interviewer.agent.tools.places.gazetteer import WORD, Gazetteer, Place, key_of
from interviewer.agent.tools.places.regions import STATE_NAMES, STATES, abroad, region_key

_COORDINATES = re.compile(r"(-?\d{1,2}\.\d{2,})\s*[,; ]\s*(-?\d{1,3}\.\d{2,})")
_CITY_FIRST = {"newyork", "la", "dc"}
"""Any other name of a state means the state."""


@dataclass(frozen=True)
class Name:
    words: str
    town: str = ""
    """The words for the town or the postcode. Empty where only a region is named."""
    places: tuple[Place, ...] = ()
    """All that it may mean."""
    region: str = ""
    """By `region_key`."""
    foreign: bool = False
    """It is said to be outside the United States."""


def read_name(text: str, gazetteer: Gazetteer, regions: frozenset[str]) -> Name:
    """`regions` are those of the table. Of an address, the postcode or else the town at its end counts."""
    text = " ".join(text.split()).strip(" .!?")
    if (pair := _COORDINATES.fullmatch(text)) and abs(float(pair[1])) <= 90 and abs(float(pair[2])) <= 180:
        return Name(text, text, (Place(text, "", float(pair[1]), float(pair[2])),))
    words = WORD.findall(re.sub(r"(?<=\d{5})-\d{4}$|,? (?:USA?|United States)$", "", text))
    for code in (" ".join(words[-2:]), *words[-1:], *(words[:1] if len(words) == 2 else ())):
        if place := gazetteer.postcodes.get(key_of(code)):
            return Name(text, code, (replace(place, name=f"{code.upper()} {place.name}".strip()),))

    def region_of(typed: str) -> str | None:
        key = key_of(typed)
        return region_key(key) if key in STATES or key.upper() in STATE_NAMES or key in regions else None

    whole = key_of(" ".join(words))
    own = tuple(place for place in gazetteer.towns.get(whole, ()) if not place.american)
    # "me" and "ok" are words too.
    if whole not in _CITY_FIRST and not own and (len(whole) > 2 or text.isupper()) and (region := region_of(whole)):
        return Name(text, region=region)
    splits = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words), 0, -1)]
    names = []
    for town, rest in splits:
        region, foreign = region_of(rest), key_of(rest) in abroad()
        if not rest or region or foreign:
            places = gazetteer.towns.get(key_of(town)) or []
            names.append(Name(text, town, tuple(places), region or "", foreign and not region))
    known = [name for name in names if name.places]
    known = known or [replace(name, places=tuple(gazetteer.misspelt(key_of(name.town)))) for name in names[::-1]]
    if not any(name.places for name in known) and "," in text:
        later = read_name(text.partition(",")[2], gazetteer, regions)
        known = [later] if later.places and later.region else known
    best = next((name for name in known if name.places), known[0] if known else Name(text, text))
    return replace(best, places=tuple(place for place in best.places if _fits(place, best)))


def _fits(place: Place, name: Name) -> bool:
    return not place.american if name.foreign else name.region in ("", region_key(place.region))
