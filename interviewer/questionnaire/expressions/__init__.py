"""The expression language: a small part of Python's, with SQL's null."""

from typing import Any

from interviewer.questionnaire.expressions.binding import Scope, Symbol, bind
from interviewer.questionnaire.expressions.evaluation import MISSING, Evaluation, Facts, Rounds, display, key_of
from interviewer.questionnaire.expressions.syntax import ExpressionError
from interviewer.questionnaire.expressions.values import SKIPPED, truth

__all__ = ["Expression", "ExpressionError", "Facts", "Rounds", "Scope", "Symbol", "display", "key_of", "truth"]


class Expression:
    """Parsed and tied to its questions once. Making one raises ExpressionError; using one raises nothing."""

    __slots__ = ("names", "source", "term")

    def __init__(self, source: str, scope: Scope) -> None:
        self.source = source
        self.term = bind(source, scope)
        names = set()
        for term in self.term.walk():
            if target := term.target:
                repeats = target.symbol.repeats
                names.add(target.symbol.name)
                names.update(".".join(repeats[: depth + 1]) for depth in range(target.shared, len(repeats)))
        self.names = frozenset(names)
        """The `name` of everything that it reads, and of each repeat that it looks into."""

    def evaluate(self, facts: Facts, rounds: Rounds = ()) -> Any:
        """Plain JSON, or None where the value is not known."""
        try:
            return _plain(Evaluation(facts, rounds).value(self.term))
        except RecursionError:
            return None

    def show(self, facts: Facts, rounds: Rounds = ()) -> str:
        """The value as a person reads it, in the interview's language."""
        try:
            return Evaluation(facts, rounds).shown(self.term)
        except RecursionError:
            return MISSING

    def __repr__(self) -> str:
        return f"Expression({self.source!r})"


def _plain(value: Any) -> Any:
    return [_plain(entry) for entry in value] if isinstance(value, list) else None if value is SKIPPED else value
