"""Puts the prompts of prompts.toml together. The fixed text comes first, so that the server can keep it."""

import re
import tomllib
from collections.abc import Sequence
from datetime import date
from importlib.resources import files

from interviewer.analyst.table import DAY, NAME, Column, Missing, Table
from interviewer.base.text import fold
from interviewer.models.interface import Message, Prompt, estimate_tokens

_TEXTS = tomllib.loads((files(__package__) / "prompts.toml").read_text(encoding="utf-8"))
KINDS = ("Count", "Views", "Both", "Lookup", "Earlier", "None")
EVERYONE, WHOLE = "people", "nothing"
"""What the model writes where a question is about no group, and where it leans on no other."""

_TYPES = {"bool": "BOOLEAN", "number": "NUMBER", "date": "DATE", "time": "TIME"}
_SIZES = ((40, 160), (12, 80), (4, 40))
"""How many options and how much of a wording each column gets: the first of these that fits."""
_BESIDE_THE_TABLE = 2400
"""Tokens, for the examples, the question and one more try."""


def query(described: str, question: str, *, planned: bool) -> Prompt:
    texts = _TEXTS["query"]
    form = texts["planned"] if planned else "{}"
    plans = [(form.format(asked), answer) for asked, answer in texts["plans"] if planned]
    (first, answer), *rest = plans + list(texts["examples"])
    cases = [(f"Survey: {texts['table']}\n\n{first}", answer), *rest]
    return _talk(texts["task"], cases, f"Another survey: {described}\n\n{form.format(question)}")


def task(name: str, *parts: str) -> Prompt:
    texts = _TEXTS[name]
    cases = [(texts["form"].format(*given), answer) for *given, answer in texts["examples"]]
    return _talk(texts["task"], cases, texts["form"].format(*parts))


def behind_the_table(described: str, prompt: Prompt) -> Prompt:
    """Ollama caches one prompt, so a task that did not begin as the query's does would have the table read again."""
    (_, instruction), (_, first), *rest = prompt
    return (*query(described, f"{instruction}\n\n{first}", planned=False), *rest)


def how_many(who: str) -> str:
    return str(_TEXTS["who"]["count"].format(who))


def mend(prompt: Prompt, written: str, fault: str) -> Prompt:
    return (*prompt, ("assistant", _inert(written) or "…"), ("user", _inert(_TEXTS["query"]["mend"].format(fault))))


def description(table: Table, question: str, today: date, room: int) -> str:
    """It holds nothing that a respondent wrote."""
    room -= _BESIDE_THE_TABLE
    columns = [column for column in table.columns.values() if _tells(column, table)]
    for options, length in _SIZES:
        lines = {column: _line(column, question, options, length) for column in columns}
        if estimate_tokens("\n".join(lines.values())) <= room:
            break
    for column in sorted(columns, key=lambda column: _overlap(lines[column], question), reverse=True):
        if (room := room - estimate_tokens(lines[column])) < 0:
            del lines[column]
    listed = "\n".join(lines.values())
    return f"{table.title}\nCREATE TABLE {NAME} (\n{listed}\n);\nToday is {today}."


def _talk(instruction: str, cases: Sequence[tuple[str, str]], last: str) -> Prompt:
    messages: list[Message] = [("system", instruction)]
    for asked, answer in cases:
        messages += [("user", asked), ("assistant", answer)]
    return (*messages, ("user", _inert(last)))


def _tells(column: Column, table: Table) -> bool:
    """Rows from a file all have one status and no duration. Such a column would only mislead."""
    if column.name == DAY or not column.name.startswith("interview_"):
        return True
    held_here = any(row["interview_minutes"] != Missing("loaded") for row in table.rows)
    return held_here or bool(column.ask) or len(column.options) > len(("complete", "open", "stopped"))


def _line(column: Column, question: str, most_options: int, length: int) -> str:
    named = [value for value, label in column.options.items() if _overlap(label, question)]
    values = list(column.options)
    if len(values) > most_options:
        values = list(dict.fromkeys([*named, *values]))[:most_options]
    options = (
        repr(value) + f" ({column.options[value][:length]})" * (fold(column.options[value]) != fold(str(value)))
        for value in values
    )
    notes = (
        "list." * bool(column.within),
        (column.ask or column.label)[:length],
        f"In {column.unit}" * bool(column.unit),
        "Free text" * (column.kind in ("text", "open")),
        ", ".join(options) + ", …" * (len(values) < len(column.options)),
    )
    kind = "NUMBER" if column.numbered else _TYPES.get(column.kind, "TEXT")
    return f"{column.name} {kind}, -- {' '.join(filter(None, notes))}"


def _overlap(text: str, question: str) -> int:
    """For choosing what to show of a questionnaire that is too long to show whole."""
    return len(set(re.findall(r"[^\W_]{3,}", fold(text))) & set(re.findall(r"[^\W_]{3,}", fold(question))))


def _inert(text: str) -> str:
    """A chat template's own marks, such as <|im_end|>, must not come from a person."""
    return text.replace("<|", "< |")
