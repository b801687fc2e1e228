"""The stock options that authors add to a list: "None of these", "Don't know", "Prefer not to say"."""

import re
from functools import cache

from interviewer.answers.parsing.labels import comparable
from interviewer.answers.words import LANGUAGES, words

_LONGEST_LABEL = 80
_MISSING_CODE = re.compile(r"-\d+|[6-9]{2,}")
"""Surveys code a missing answer as -9, 77 or 98. That settles what a label such as "Refused" means."""


def _key(label: str) -> str:
    return " ".join(re.findall(r"\w+", comparable(label).replace("'", "")))


@cache
def _labels(*tables: str) -> dict[str, str]:
    """Of every language, since a form's labels need not be in the language of its replies."""
    return {
        _key(label): role for code in LANGUAGES for name in tables for label, role in words(code).table(name).items()
    }


@cache
def _none_of() -> tuple[str, ...]:
    return tuple(f"{_key(opening)} " for code in LANGUAGES for opening in words(code).table("none_of"))


def roles_of(label: str, value: str) -> frozenset[str]:
    """Of `none`, `unknown`, `skip`, `inapplicable`, `all` and `other`. "Don't know / Refused" has two."""
    if len(label) > _LONGEST_LABEL:
        return frozenset()
    # Without a remark in brackets, or a code in front as in "98. Don't know".
    bare = re.sub(r"\(.*\)|^\W*\d+\W+", "", label)
    every = _labels("stock_labels", "ambiguous_labels")
    alone = every if _MISSING_CODE.fullmatch(value) else _labels("stock_labels")
    if role := "none" if _key(bare).startswith(_none_of()) else alone.get(_key(bare)):
        return frozenset([role])
    roles = [every.get(_key(part), "") for part in re.split(r"[/,;]| (?:-|or|o|ou|oder) ", bare)]
    return frozenset(roles if len(roles) > 1 and all(roles) else ())
