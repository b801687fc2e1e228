"""Has the model check what a query infers from its question. A value that the question itself names is safe."""

import re
from collections.abc import Sequence

from sqlglot import exp

from interviewer.analyst import prompts, syntax
from interviewer.analyst.context import Context
from interviewer.analyst.describing import Describer
from interviewer.analyst.table import Column
from interviewer.base.text import fold
from interviewer.models.interface import Model
from interviewer.models.profiles import Reading, profile_for


class Inferences:
    """`described` is the table as the query's prompt has it. The methods raise ModelError."""

    def __init__(self, question: str, described: str, model: Model, context: Context) -> None:
        self._question, self._described, self._model = question, described, model
        self._table, self._describer = context.table, Describer(context.table, context.today)

    def are_recorded(self, queries: Sequence[exp.Query]) -> bool:
        """Both ways of writing a query would take "stopped smoking" for "does not smoke"."""
        asked, inferred = dict[str, None](), False
        for node in (node for query in queries for node in query.find_all(exp.Column, bfs=False)):
            if column := syntax.column_of(node, self._table):
                values = _values(node.parent)
                named = "" if column.kind in ("bool", "number") else ", ".join(map(column.shown, values))
                asked[(column.ask or column.label) + f" ({named})" * bool(named)] = None
                inferred |= column.kind == "bool" or not self._names(column, values)
        return not inferred or self._holds("recorded", " | ".join(asked), self._question)

    def widened(self, query: exp.Query) -> exp.Query:
        """Without the conditions that nobody asked for, as "staff nurse" for "nurses"."""
        tests = syntax.conjuncts(query.args.get("where"))
        wanted = [test for test in tests if self._is_wanted(test)]
        if len(wanted) == len(tests):
            return query
        wider = query.copy()
        wider.set("where", exp.Where(this=exp.and_(*wanted)) if wanted else None)
        return wider

    def _is_wanted(self, test: syntax.Node) -> bool:
        column = syntax.column_of(test.this, self._table)
        if not column or column.kind not in ("choice", "number") or self._names(column, _values(test)):
            return True
        return self._holds("limit", self._question, self._describer.term(test))

    def _names(self, column: Column, values: Sequence[object]) -> bool:
        def is_named(value: object) -> bool:
            spellings = (fold(str(text)) for text in (value, column.options.get(value, value)))
            return any(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", fold(self._question)) for text in spellings)

        return all(map(is_named, values))

    def _holds(self, task: Reading, *parts: str) -> bool:
        prompt = prompts.behind_the_table(self._described, prompts.task(task, *parts))
        return profile_for(self._model).allows(task, self._model.decide(prompt, ("Yes", "No")).shares["Yes"])


def _values(test: syntax.Node | None) -> list[object]:
    compared = syntax.compared(test) if test and syntax.is_test(test) else ()
    return [value for one in compared if (value := syntax.value_of(one))]
