"""Has the model write the query for a question, and a second one where the first is in doubt."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlglot import exp

from interviewer.analyst import prompts, syntax
from interviewer.analyst.checking import Absent, checked
from interviewer.analyst.context import Context
from interviewer.analyst.counting import count
from interviewer.analyst.findings import NO_DATA, Finding
from interviewer.analyst.inferences import Inferences
from interviewer.analyst.mending import mended, unused_numbers
from interviewer.analyst.syntax import BadQuery
from interviewer.analyst.table import NAME
from interviewer.base.errors import ModelError
from interviewer.models.interface import Model, Prompt, Unusable
from interviewer.models.profiles import profile_for

MOST_PARTS = 5
NOT_UNDERSTOOD = Finding("I did not understand the question. Ask it in other words.", found=False)
NOT_RECORDED = Finding(f"{NO_DATA}: no answer that can be counted records this.", found=False)
_TWO_WAYS = "The question can be read in two ways. See what each counted, or ask more exactly."
_ONE_WAY = "Only one way to count this was found. See what it counted."
_NEAREST = f"{NO_DATA} exactly this, it seems. Here is the nearest figure: see what it counted."
_LONGEST = 240
"""Tokens."""


@dataclass(frozen=True)
class Draft:
    """One reading of a question. It has been run, since it is judged by its result."""

    findings: tuple[Finding, ...]
    queries: tuple[exp.Query, ...] = ()
    """None for a refusal."""
    confidence: float | None = None

    @property
    def outcome(self) -> list[list[str]]:
        """Whatever the order of its rows and columns."""
        rows = (row for finding in self.findings for row in finding.rows)
        return sorted(sorted(f"{c:.6f}" if isinstance(c, int | float) else str(c) for c in row) for row in rows)


def drafts(question: str, model: Model, context: Context) -> tuple[list[Draft], str]:
    """One reading, or two that differ, and why it is in doubt."""
    described, profile = prompts.description(context.table, question, context.today, model.room), profile_for(model)
    first = _draft(prompts.query(described, question, planned=False), question, model, context)
    confident = first.confidence is not None and profile.allows("query", first.confidence)
    # A model that thinks has weighed the other readings already, and each call costs it a thought.
    if model.thinks:
        return [first], _left_out(question, first)
    tried = [first]
    try:
        if not confident or _left_out(question, first) or _is_suspect(first):
            tried.append(_draft(prompts.query(described, question, planned=True), question, model, context))
        readings = [draft for draft in tried if draft.queries]
        if not readings:
            return [tried[-1] if first.findings == (NOT_UNDERSTOOD,) else first], ""
        if readings[0].outcome != readings[-1].outcome:
            # The planned one is more often right, unless it rests on what nobody has answered.
            return readings[::-1] if readings[-1].outcome else readings, _TWO_WAYS
        inferences = Inferences(question, described, model, context)
        if wider := _widened(readings[0], inferences, context):
            return [wider, readings[0]], _TWO_WAYS
        if any(NOT_RECORDED in draft.findings for draft in tried) or not inferences.are_recorded(readings[0].queries):
            return readings[:1], _NEAREST
    except ModelError as error:
        return [first], f"This reading could not be checked. {error}"
    return readings[:1], _left_out(question, readings[0]) or _ONE_WAY * (len(readings) < len(tried))


def _is_suspect(draft: Draft) -> bool:
    """One that finds nothing may have the wrong column. A range of what it groups by may be meant for the count."""
    misplaced = (
        test.this in syntax.groups(query) and not isinstance(test, exp.EQ | exp.In)
        for query in draft.queries
        for test in syntax.conjuncts(query.args.get("where"))
    )
    return bool(draft.queries and not draft.outcome) or any(misplaced)


def _widened(draft: Draft, inferences: Inferences, context: Context) -> Draft | None:
    """None where every condition was asked for, or makes no difference."""
    queries = tuple(map(inferences.widened, draft.queries))
    with suppress(BadQuery):
        if queries != draft.queries and (wider := _run(queries, context)).outcome != draft.outcome:
            return wider
    return None


def _left_out(question: str, draft: Draft) -> str:
    said = " ".join(f"{finding.sql} {finding.details[0]}" for finding in draft.findings if finding.sql)
    numbers = unused_numbers(question, said) if draft.queries else []
    return f"This may not be what you asked: it makes no use of {' or '.join(numbers)}." if numbers else ""


def _draft(prompt: Prompt, question: str, model: Model, context: Context) -> Draft:
    """A query that fails gets one more try, with the reason."""
    absent = False
    for attempt in range(2):
        text = ""
        try:
            text, confidence = _written(prompt, model)
            # A plan or a code fence may stand around it.
            query = found[0] if (found := re.search(r"\b(WITH|SELECT)\s[^`]*", text)) else text
            return replace(_read(query, question, context), confidence=None if attempt else confidence)
        except (BadQuery, Unusable) as fault:
            absent = absent or isinstance(fault, Absent)
            prompt = prompts.mend(prompt, text, str(fault))
    return Draft((NOT_RECORDED if absent else NOT_UNDERSTOOD,))


def _written(prompt: Prompt, model: Model) -> tuple[str, float | None]:
    """Only a single line comes with its confidence. One with no semicolon may have its WHERE on the next."""
    with suppress(ModelError):
        if (line := model.extract(prompt, _LONGEST)).text.endswith(";"):
            return line.text, line.confidence
    return model.verbatim(prompt, _LONGEST), None


def _read(text: str, question: str, context: Context) -> Draft:
    written, table, today = syntax.parse(text), context.table, context.today
    if len(written) > MOST_PARTS:
        raise BadQuery(f"Write at most {MOST_PARTS} queries.")
    if any(syntax.called(node) == "missing" and not node.find(exp.Column) for one in written for node in one.walk()):
        return Draft((NOT_RECORDED,))
    whole = (one.from_(NAME) if isinstance(one, exp.Select) and not one.args.get("from_") else one for one in written)
    return _run(tuple(mended(checked(one, table, today), table, question) for one in whole), context)


def _run(queries: tuple[exp.Query, ...], context: Context) -> Draft:
    return Draft(tuple(count(query, context.table, context.today, by_model=True) for query in queries), queries)
