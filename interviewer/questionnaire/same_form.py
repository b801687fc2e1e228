"""Tells whether two definitions of one name are versions of one form, or unrelated forms.

A file with no `id` is named after itself, and many files are called `questionnaire.yaml`. What tells an edit from
another form is where the earlier file is now, and how much of the title and the questions is the same. The further
apart the files are, the more must be the same.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeVar

from rapidfuzz import fuzz, process

from interviewer.base.text import fold, translate
from interviewer.questionnaire.keys import shape_of
from interviewer.questionnaire.shipped import SUFFIXES
from interviewer.questionnaire.starter import STARTER

T = TypeVar("T")

_ALIKE = 80
"""Of 100, by edit distance: a corrected spelling or an added word stays above it."""
_WORDS_KEPT = 1 / 3
"""Unrelated forms share a few words too, such as "what", "your" and "name"."""


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text)))


_STARTER_TEXTS = {_plain(text) for text in re.findall(r"(?m)^ *(?:title|ask): (.*?)(?:  +#.*)?$", STARTER)}
"""Every file that `interviewer new` wrote began with these, so having them in common shows nothing."""


@dataclass(frozen=True)
class _Question:
    id: str | None
    wordings: frozenset[str]
    """One for each language."""


@dataclass(frozen=True)
class Version:
    definition: Mapping[str, Any]
    folder: Path | None
    """Where it was last loaded from."""

    @property
    def name(self) -> str:
        return str(self.definition["id"])

    @property
    def uid(self) -> str | None:
        return self.definition.get("uid")

    def file(self) -> Path | None:
        """The file of its name that is in its folder now."""
        paths = (self.folder / f"{self.name}{suffix}" for suffix in SUFFIXES if self.folder)
        return next(filter(os.path.isfile, paths), None)

    @cached_property
    def titles(self) -> frozenset[str]:
        return _texts(self.definition.get("title")) - _STARTER_TEXTS

    @cached_property
    def questions(self) -> list[_Question]:
        """Without those of the starter."""
        return [one for one in _questions(self.definition) if not one.wordings <= _STARTER_TEXTS]

    @cached_property
    def ids(self) -> set[str]:
        return {one.id for one in self.questions if one.id}

    @cached_property
    def wordings(self) -> set[str]:
        return {wording for one in self.questions for wording in one.wordings}

    @cached_property
    def words(self) -> set[str]:
        return {word for text in (*self.titles, *self.wordings) for word in text.split() if len(word) > 3}


def form_of(new: Version, known: Iterable[tuple[T, Version]]) -> T | None:
    """The label of the closest version of the same form, or None where all are of other forms."""

    def closeness(old: Version) -> tuple[bool, bool, bool, int]:
        return old.name == new.name, _in_place(old, new), _same_title(old, new), len(old.wordings & new.wordings)

    ranked = sorted(known, key=lambda entry: closeness(entry[1]), reverse=True)
    return next((label for label, old in ranked if _is_same_form(old, new)), None)


def free_id(version: Version, taken: Iterable[str]) -> str:
    """Its own name where that is free, or else one such as `questionnaire-depression-study` or `questionnaire-2`."""
    used = set(taken)
    title = _plain(translate(version.definition.get("title", ""), version.definition["language"]))
    titled = f"{version.name[:140]}-{title.replace(' ', '-')[:50]}" if version.titles else version.name[:190]
    numbered = (f"{titled}-{number}" for number in count(2))
    return next(name for name in chain((version.name, titled), numbered) if name not in used)


def _is_same_form(old: Version, new: Version) -> bool:
    if new.uid and new.uid != old.uid:
        return False
    if old.name != new.name:
        was_renamed = bool(new.uid) and old.file() is None
        return was_renamed and _was_moved(old, new)
    if _in_place(old, new):
        return bool(new.uid) or not _was_replaced(old, new)
    if old.file() is None:
        return bool(new.uid) or _was_moved(old, new)
    return _is_edited_copy(old, new)


def _in_place(old: Version, new: Version) -> bool:
    return new.folder is not None and old.folder == new.folder


def _was_replaced(old: Version, new: Version) -> bool:
    """A file that stayed where it was is the same form, unless it has a new title and next to nothing else is left."""
    if _same_title(old, new) or not new.titles or not old.questions:
        return False
    kept_words = len(old.words & new.words) >= max(1, _WORDS_KEPT * min(len(old.words), len(new.words)))
    return not (kept_words or old.wordings <= new.wordings or _same_ids(old, new))


def _was_moved(old: Version, new: Version) -> bool:
    """The earlier file has gone: it was moved and perhaps edited, or it was deleted."""
    if _same_title(old, new) or _alike_title(old, new):
        return not old.questions or bool(old.ids & new.ids) or _shared(old, new, _ALIKE) > 0
    return _is_most(_shared(old, new, 100), old, new) or _same_ids(old, new)


def _is_edited_copy(old: Version, new: Version) -> bool:
    """Both files exist. Under two titles they are two forms, even with the same questions, as for two wards."""
    if not _same_title(old, new):
        return False
    return not (old.questions or new.questions) or _is_most(_shared(old, new, _ALIKE), old, new) or _same_ids(old, new)


def _same_title(old: Version, new: Version) -> bool:
    """Also where neither has one."""
    return old.titles == new.titles or not old.titles.isdisjoint(new.titles)


def _alike_title(old: Version, new: Version) -> bool:
    """One has the words of the other: "Canteen" and "Canteen survey 2026"."""
    return any(fuzz.token_set_ratio(one, other) == 100 for one in old.titles for other in new.titles)


def _same_ids(old: Version, new: Version) -> bool:
    """As after a rewording or a translation. Unrelated forms often share one or two, such as `score` or `name`."""
    return len(old.ids & new.ids) > max(2, len(old.ids | new.ids) * 2 / 3)


def _shared(old: Version, new: Version, likeness: int) -> int:
    """How many questions of the new version have a wording in the old one that is at least so alike."""

    def is_in_old(wording: str) -> bool:
        if wording in old.wordings or likeness == 100:
            return wording in old.wordings
        return process.extractOne(wording, old.wordings, scorer=fuzz.ratio, score_cutoff=likeness) is not None

    return sum(any(map(is_in_old, one.wordings)) for one in new.questions)


def _is_most(shared: int, old: Version, new: Version) -> bool:
    """All of the shorter one, or over half of the longer one."""
    fewer, more = sorted((len(old.questions), len(new.questions)))
    return shared > 0 and (shared >= fewer or shared > more / 2)


def _questions(group: Mapping[str, Any]) -> Iterator[_Question]:
    for item in group.get("questions", ()):
        if "questions" in item:
            yield from _questions(item)
        elif shape_of(item) == "question" and "ask" in item:
            automatic = re.fullmatch(r"q\d+", item.get("id", ""))
            yield _Question(None if automatic else item.get("id"), _texts(item["ask"]))


def _texts(text: str | Mapping[str, str] | None) -> frozenset[str]:
    return frozenset(map(_plain, text.values() if isinstance(text, Mapping) else [text] if text else []))
