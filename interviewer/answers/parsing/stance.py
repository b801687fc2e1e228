"""Whether a reply picks, refuses or qualifies each option that it names."""

from dataclasses import dataclass, replace

from interviewer.answers.parsing.labels import Hit
from interviewer.answers.parsing.scan import Scan

_MARKS = (
    r"(?P<idiom><not_negations>|<no> (?=<opener>))|(?P<except><except>)|(?P<negator><negators>)"
    r"|(?P<stop>[.;!?\n]|<but>|<so>|<stress>|(?:,|<and>) (?=<subjects>))|(?P<comma>,)|(?P<and><and>)|(?P<or><or>)"
)


@dataclass(frozen=True)
class Stance:
    hit: Hit
    refused: bool = False
    clear: bool = True
    """False where the reach of a negation is a guess."""


def _gaps(text: Scan, hits: list[Hit]) -> list[list[str]]:
    """The marks before each hit, and those after the last. A label's own words are never marks."""
    edges = [0, *(edge for hit in hits for edge in (hit.start, hit.end)), len(text.text)]
    pattern = text.grammar.pattern(_MARKS)
    return [
        [found.lastgroup or "" for found in pattern.finditer(text.text, start, max(start, end))]
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]


def _reach(marks: list[str], state: str) -> str:
    """The negation in force after these marks: none, `negator`, `except`, or `fading` past a comma or an "and"."""
    for index, mark in enumerate(marks):
        if mark in ("negator", "except"):
            state = mark
        elif mark == "stop":
            state = ""
        elif mark in ("comma", "and") and state == "negator":
            state = "" if "negator" in marks[:index] else "fading"
        elif mark == "or" and state == "fading":
            state = "negator"
    return state


def stances(text: Scan, hits: list[Hit]) -> list[Stance]:
    gaps = _gaps(text, hits)
    found: list[Stance] = []
    state, fading_from = "", 0
    for index, hit in enumerate(hits):
        earlier, state = state, _reach(gaps[index], state)
        if earlier != "fading":
            fading_from = index
        elif state == "negator" and "negator" not in gaps[index]:
            # "no fever, cough or rash" turns out to be one list.
            found[fading_from:] = [Stance(stance.hit, refused=True) for stance in found[fading_from:]]
        if state in ("negator", "except"):
            found.append(Stance(hit, refused=True))
        elif _denied_afterwards(gaps[index + 1], last=index + 1 == len(hits)) or text.after(hit.end, "[:?] ?<no>"):
            found.append(Stance(hit, refused=True, clear=False))
        else:
            qualified = text.before(hit.start, "<modifiers>[ -](?:(?:<a>|<the>) )?") or text.after(
                hit.end, "[ -]?<modifiers_after>"
            )
            unsure = hit.doubtful or bool(qualified) or state == "fading"
            found.append(Stance(replace(hit, doubtful=unsure)))
    return found


def _denied_afterwards(marks: list[str], last: bool) -> bool:
    """ "Economy is not for me". In "economy not business" the negation belongs to the next option."""
    marks = [mark for mark in marks if mark != "idiom"]
    return marks[:1] == ["negator"] and (last or bool({"stop", "comma"} & set(marks)))
