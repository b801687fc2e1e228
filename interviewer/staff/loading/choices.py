"""One option or several in a cell, by label or by code."""

import json
import re
from collections.abc import Iterator

from interviewer.answers.base import Context, Value
from interviewer.answers.choice import MultiChoice
from interviewer.answers.options import Options
from interviewer.answers.parsing.stock_options import roles_of
from interviewer.answers.words import words
from interviewer.staff.loading.conventions import Ambiguous, Conventions, Naming

_SEPARATORS = (r"[;\n]", r"[,|]")
"""The weaker ones count only in a cell that has none of the stronger."""
_MOST_PIECES_IN_A_LABEL = 20


def namings_shown(cell: str, answer: Options, language: str) -> Iterator[Naming]:
    for item in _items(cell, answer, language):
        code, label = _by_code(item, answer), answer.labelled(item, language)
        if (code is None) != (label is None):
            yield "codes" if label is None else "labels"


def choice_of(cell: str, answer: Options, context: Context, conventions: Conventions) -> Value:
    if not isinstance(answer, MultiChoice):
        return answer.coerce(cell if conventions.exported else _option(cell, answer, context, conventions), context)
    if conventions.exported:
        listed = _json_list(cell)
        return answer.coerce([part.strip() for part in cell.split(";")] if listed is None else listed, context)
    items = _items(cell, answer, context.language)
    if len(items) == 1 and "none" in roles_of(items[0], "") and not _is_listed(items[0], answer, context.language):
        return answer.coerce(answer.with_role("none")[:1], context)
    return answer.coerce([_option(item, answer, context, conventions) for item in items], context)


def _json_list(cell: str) -> list[object] | None:
    try:
        listed = json.loads(cell) if cell.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    return listed if isinstance(listed, list) else None


def _by_code(item: str, answer: Options) -> str | None:
    """Statistics packages write the code 2 as 2.0."""
    return next((code for code in (item, re.sub(r"(?<=[0-9])[.,]0+\Z", "", item)) if answer.has_code(code)), None)


def _is_listed(item: str, answer: Options, language: str) -> bool:
    return _by_code(item, answer) is not None or answer.labelled(item, language) is not None


def _items(cell: str, answer: Options, language: str) -> list[str]:
    if not isinstance(answer, MultiChoice) or _is_listed(cell, answer, language):
        return [cell]
    if (listed := _json_list(cell)) is not None:
        return [item if isinstance(item, str) else json.dumps(item) for item in listed]
    separator = next((separator for separator in _SEPARATORS if re.search(separator, cell)), _SEPARATORS[0])
    return [part for item in _split(cell, separator, answer, language) for part in _joined(item, answer, language)]


def _split(cell: str, separator: str, answer: Options, language: str) -> Iterator[str]:
    """A label may hold the separator, so the longest run of pieces that is a label comes first."""
    pieces = [found.span() for found in re.finditer(rf"(?:\([^()]{{0,200}}\)|(?!{separator})[\s\S])+", cell)]
    first = 0
    while first < len(pieces):
        lasts = reversed(range(first, min(first + _MOST_PIECES_IN_A_LABEL, len(pieces))))
        runs = [(last, cell[pieces[first][0] : pieces[last][1]].strip()) for last in lasts]
        last, item = next((run for run in runs if _is_listed(run[1], answer, language)), runs[-1])
        first = last + 1
        if item:
            yield item


def _joined(item: str, answer: Options, language: str) -> list[str]:
    """ "Fever and cough", "Fever/Cough", and the "1 3" of ODK and Kobo."""
    if _is_listed(item, answer, language):
        return [item]
    if all(map(answer.has_code, item.split())):
        return item.split()
    joints = "|".join(map(re.escape, words(language).table("and")))
    parts = [part.strip() for part in re.split(rf"(?i)[,/+&]|\b(?:{joints})\b", item) if part.strip()]
    return parts if any(_is_listed(part, answer, language) for part in parts) else [item]


def _option(item: str, answer: Options, context: Context, conventions: Conventions) -> str:
    code, label = _by_code(item, answer), answer.labelled(item, context.language)
    if code is not None and code != label and answer.has_labels_like_codes(context.language):
        namings = {conventions.stated.choices} if conventions.stated.choices else conventions.namings
        if len(namings) != 1:
            meanings = f"the code of {answer.label_of(code, context.language)!r}"
            raise Ambiguous(
                f"{item!r} may be a label, or {meanings}, and the column does not show which it holds",
                "--choices labels or --choices codes",
            )
        if "codes" in namings:
            return code
        if label is None:
            raise ValueError(f"{item!r} is not the label of an option")
        return label
    return next((value for value in (code, label) if value is not None), None) or _unlisted(item, answer, context)


def _unlisted(item: str, answer: Options, context: Context) -> str:
    """Stored as the person's own words, "Don't know" would count as an answer, and "Other: tea" twice as tea."""
    if roles := roles_of(item, ""):
        alike = {value for role in roles for value in answer.with_role(role)}
        if len(alike) == 1:
            return alike.pop()
        if answer.other and roles != {"other"} and (roles != {"none"} or isinstance(answer, MultiChoice)):
            raise ValueError(f"{item!r} is not one of the options; for no answer, leave the cell empty")
    if (said := answer.free_text(item, context)) and said.start == 0 and not said.doubtful:
        if said.problem:
            raise ValueError(f"{item!r} would be taken for the option with that code")
        return str(said.value)
    return item
