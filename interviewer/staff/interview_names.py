"""What an interview is called in lists, titles and the question before an erasure.

A wrong name is worse than none: staff may phone the other side, or erase the wrong person. So nothing is guessed.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from interviewer.interview.digest import Digest
from interviewer.questionnaire.expressions import display
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.schema import Computed, Question, Questionnaire
from interviewer.questionnaire.shipped import shipped


def name_of(digest: Digest, version: Questionnaire, present: Questionnaire | None = None) -> str:
    """Empty where only its id names it. `version` is the interview's own, and `present` the one that is served."""
    if digest.who:
        return digest.who
    items = [item for item in naming_items(version, present) if item.name in digest.values]
    if all(item.kind == "date" for item in items):
        return ""
    parts = [_shown(item, digest.values[item.name], version.language) for item in items]
    return " ".join((" " if all(item.kind == "text" for item in items) else ", ").join(parts).split())


@lru_cache(maxsize=64)
def naming_items(version: Questionnaire, present: Questionnaire | None = None) -> tuple[Question | Computed, ...]:
    """A `named_by` that was written later holds for an older version too, where that asked the same."""
    for other in _authorities(version, present):
        if other.named_by is not None and all(_same(name, version, other) for name in other.named_by):
            return tuple(
                item for name in other.named_by if isinstance(item := version.named[name], Question | Computed)
            )
    return version.default_name


def _authorities(version: Questionnaire, present: Questionnaire | None) -> Iterator[Questionnaire]:
    if present:
        yield present
    yield version
    if found := _shipped(version.id):
        yield found


@cache
def _shipped(questionnaire_id: str) -> Questionnaire | None:
    path = shipped().get(questionnaire_id)
    return load_questionnaire(path) if path else None


def _same(name: str, one: Questionnaire, other: Questionnaire) -> bool:
    match one.named.get(name), other.named.get(name):
        case Question() as first, Question() as second:
            return first.ask.plain(one.language) == second.ask.plain(one.language)
        case Computed() as first, Computed() as second:
            return first.value.source == second.value.source
    return False


def _shown(item: Question | Computed, value: object, language: str) -> str:
    if isinstance(item, Computed):
        return display(value, language, item.kind)
    # A record number is shown as it is written, with no mark between thousands.
    return str(value) if item.answer.name == "integer" else item.answer.show(value, language)
