"""Whether conditions can be true together. In doubt, they can.

One question at a time is tried at every value that could make a difference, with all else left open.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise
from typing import Any

from interviewer.answers.base import AnswerType
from interviewer.questionnaire.expressions.binding import Symbol, Term
from interviewer.questionnaire.expressions.evaluation import Evaluation
from interviewer.questionnaire.expressions.values import as_number, truth

_MAX_TERMS = 150


@dataclass(frozen=True)
class _OneAnswer:
    answer: Any
    today = date.min
    language = "en"

    def value(self, key: str) -> Any:
        return self.answer

    def size(self, key: str) -> int | None:
        return None

    def skipped(self, key: str) -> bool:
        return False


def impossibility(conditions: Sequence[Term]) -> str | None:
    """Why the conditions are never all true, or None."""
    terms = [term for condition in conditions for term in condition.walk()]
    if len(terms) > _MAX_TERMS:
        return None
    if not all(_can_be(condition, True, None, None) for condition in conditions):
        return "its condition is never true"
    literals = [term.value for term in terms if term.form == "literal"]
    for symbol in dict.fromkeys(term.target.symbol for term in terms if term.target):
        if (
            symbol.answer
            and symbol.kind in ("bool", "choice", "number")
            and not any(
                all(_can_be(condition, True, symbol, value) for condition in conditions)
                for value in chain(_candidates(symbol.answer, literals), [None])
            )
        ):
            around = " and those around it" * (len(conditions) > 1)
            return f"no allowed answer to {symbol.id!r} meets its condition{around}"
    return None


def _can_be(term: Term, wanted: bool, symbol: Symbol | None, value: Any) -> bool:
    if term.form == "not":
        return _can_be(term.args[0], not wanted, symbol, value)
    if term.form in ("and", "or"):
        together = all if (term.form == "and") == wanted else any
        return together(_can_be(arg, wanted, symbol, value) for arg in term.args)
    parts = term.args if term.form == "compare" or (term.form == "call" and term.value[0] == "answered") else (term,)
    if not all(_is_fixed(part, symbol) for part in parts):
        return True
    return truth(Evaluation(_OneAnswer(value), ()).value(term)) is wanted


def _is_fixed(term: Term, symbol: Symbol | None) -> bool:
    if target := term.target:
        return target.symbol is symbol and not target.rounds
    return term.form == "literal" or (term.form == "list" and all(arg.form == "literal" for arg in term.args))


def _candidates(answer: AnswerType, literals: list[Any]) -> Iterator[Any]:
    if answer.kind == "bool":
        yield from (True, False)
        return
    if answer.kind == "choice":
        known = [option.value for option in getattr(answer, "options", ())]
        named = {str(literal) for literal in literals}
        yield from sorted(known, key=lambda value: value not in named)
        if not getattr(answer, "other", False):
            return
        yield from (*named, "\0")
    low, high = getattr(answer, "min", None), getattr(answer, "max", None)
    marks = sorted({number for number in map(as_number, [0, 1, low, high, *literals]) if number is not None})
    points = [*marks, marks[0] * 2 - 1, marks[-1] * 2 + 1, *((one + other) / 2 for one, other in pairwise(marks))]
    if answer.name == "integer":
        points = [whole(point) for point in points for whole in (math.floor, math.ceil)]
    yield from (point for point in points if (low is None or point >= low) and (high is None or point <= high))
