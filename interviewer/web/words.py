"""The page's own words. What the interview itself says is in `base/phrases`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import streamlit as st
from babel import Locale, UnknownLocaleError

from interviewer.base.text import primary


@cache
def table() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))


def page_words(language: str) -> Mapping[str, str]:
    """English stands in for a language that has no table."""
    return table().get(primary(language), table()["en"])


def browser_language() -> str:
    """The browser's language where the page has words for it, and else English."""
    language = primary(st.context.locale or "")
    return language if language in table() else "en"


def language_name(tag: str, offered: tuple[str, ...]) -> str:
    """In that language, and with its region only where that tells two apart."""
    alike = sum(primary(other) == primary(tag) for other in offered)
    try:
        name = Locale.parse(tag.replace("-", "_") if alike > 1 else primary(tag)).get_display_name() or tag
    except (UnknownLocaleError, ValueError):
        return tag
    return name[0].upper() + name[1:]
