"""A short notation for what `find` returns, so that a case fits on one line."""

from dataclasses import dataclass
from datetime import date

from interviewer.answers.base import AnswerType, Context, Mention

TODAY = date(2026, 3, 10)
"""A Tuesday."""

PROBLEM = "<problem>"
INCOMPLETE = "<incomplete>"


@dataclass(frozen=True)
class Maybe:
    """A value that the respondent must confirm."""

    value: object


def _brief(mention: Mention) -> object:
    if mention.problem:
        assert mention.value is None
        return INCOMPLETE if mention.incomplete else PROBLEM
    return Maybe(mention.value) if mention.doubtful else mention.value


def read(answer: AnswerType, reply: str, language: str = "en-US", ask: str = "", asked: bool = True) -> list[object]:
    return [_brief(mention) for mention in answer.find(reply, Context(language, TODAY, ask, asked))]


def quotes(answer: AnswerType, reply: str, language: str = "en-US", ask: str = "") -> list[str]:
    return [reply[mention.start : mention.end] for mention in answer.find(reply, Context(language, TODAY, ask))]
