"""Puts together what is said to the model, with the fixed text first. The words are in `prompts.toml`."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from interviewer.agent.classic import ANSWER
from interviewer.agent.settings import AgentSettings
from interviewer.agent.state import Taken, Work
from interviewer.agent.toolkit import Kit
from interviewer.agent.tools.base import Json, Source
from interviewer.models.interface import Call, Message, Prompt
from interviewer.understanding.excerpts import excerpt

_CLASSIC = re.compile(r"Action(?: Input)?\W{0,3}:|Final Answer", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{(tools|tool_names|input|agent_scratchpad)\}|\{\{|\}\}")
_CONTROL = re.compile(r"<(?=[|｜/a-z_]+[|｜>])|<(?=[|｜])|\[(?=/?(?:INST|THINK|TOOL_))", re.IGNORECASE)
_LABEL = re.compile(r"\b(thought|action|action[ _]input|observation|final[ _]answer|question)([*_ \d]*):", re.I)
_ARITHMETIC = r"^(sqrt)?[0-9(-][-0-9 +*/().%^]{0,80}$"
_GLANCE = 150
"""Tokens of a passage that tell whether it answers."""
_CONDENSED = 30
"""Tokens of an older step's observation."""


@cache
def _wordings() -> Json:
    return tomllib.loads((files("interviewer.agent") / "prompts.toml").read_text(encoding="utf-8"))


def wording(name: str) -> str:
    return str(_wordings()[name])


def is_classic(settings: AgentSettings) -> bool:
    return bool(_CLASSIC.search(settings.system_prompt or ""))


def system(settings: AgentSettings, kit: Kit, question: str, *, native: bool, grounded: bool) -> str:
    def filled(template: str) -> str:
        values = {"tools": _tools(kit, settings), "tool_names": ", ".join(kit.tools), "input": inert(question)}
        doubled = "{{" in template  # As LangChain's templates write a brace.
        return _PLACEHOLDER.sub(lambda m: values.get(m[1], "") if m[1] else m[0][doubled:], template).strip()

    own = settings.system_prompt
    if is_classic(settings):
        return filled(own or "")
    if native:
        pieces = [filled(own or wording("native")), wording("grounded") * grounded]
    else:
        listed = "" if "{tools}" in (own or "") else filled(wording("schema"))
        pieces = [filled(own or ""), listed, _examples(kit), wording("steps"), wording("own_answer") * (not grounded)]
    return "\n\n".join(piece for piece in (settings.description, *pieces) if piece)


def _examples(kit: Kit) -> str:
    lines = [
        f"{said} → {json.dumps({'tool': name, 'input': given})}"
        for kind, examples in _wordings()["examples"].items()
        for name in kit.of(kind)[:1]
        for said, given in examples
    ]
    return "\n".join(["Examples:", *lines]) if lines else ""


def is_example(query: str) -> bool:
    """A small model may copy one."""
    return any(query == given["query"] for _, given in _wordings()["examples"]["knowledge"])


def _tools(kit: Kit, settings: AgentSettings) -> str:
    lines = []
    for name, tool in kit.tools.items():
        arguments = [f"{key} ({_described(field)})" for key, field in kit.schemas[name]["properties"].items()]
        shown = f" Input: {', '.join(arguments)}" if arguments and settings.show_tool_schemas else ""
        lines.append(f"{name}: {' '.join(tool.description.split())}{shown}")
    return "\n".join(lines)


def _described(field: Json) -> str:
    forms = [form for form in field.get("anyOf", [field]) if form.get("type") != "null"]
    kind = " or ".join("|".join(map(str, form.get("enum", [form.get("type", "any")]))) for form in forms)
    about = str(field.get("description", "")).rstrip(".")
    return about if about and kind == "string" else ": ".join(filter(None, (kind, about)))


def step_schema(kit: Kit, *, may_end: bool, with_answer: bool) -> Json:
    def form(name: str, **fields: Any) -> Json:
        properties = {"tool": {"const": name}, **fields}
        return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}

    def arguments(name: str) -> Json:
        schema = kit.schemas[name]
        if kit.kinds[name] == "calculator":  # A small model copies the units along with the numbers.
            return {**schema, "properties": {"expression": {"type": "string", "pattern": _ARITHMETIC}}}
        return schema

    final = form(ANSWER, answer={"type": "string"}) if with_answer else form(ANSWER)
    return {"anyOf": [*(form(name, input=arguments(name)) for name in kit.tools), *[final] * may_end]}


def opening(work: Work, system_text: str, most_turns: int, share: int, label: str = "") -> list[Message]:
    messages: list[Message] = [("system", system_text)]
    for asked, answered in work.history[-most_turns:]:
        answer = data(answered, "", min(share, 100))
        messages += [("user", label + data(asked, "", min(share, 100))), ("assistant", _as_final(answer, label))]
    return [*messages, ("user", label + inert(excerpt(work.question, most=600)))]


def _as_final(answer: str, label: str) -> str:
    return f"Final Answer: {answer}" if label else answer


def results(work: Work, most_steps: int, share: int) -> list[tuple[Call, str]]:
    """Each step with what it gave. All but the latest are condensed."""
    steps = work.steps
    older = len(steps) - most_steps
    return [
        (Call(step.tool, step.input), _result(step, work.asked, min(share, _CONDENSED) if at < older else share))
        for at, step in enumerate(steps)
    ]


def _result(step: Taken, about: str, most: int) -> str:
    # A record or a sum is shown whole where that is short, since the next call may need any of its figures.
    whole = step.outcome == "exact" and len(step.observation) < 300 and most > _CONDENSED
    seen = data(step.observation, about, 300 if whole else most) or "Nothing."
    return wording("told").format(question=data(step.question, "", 80), reply=seen) if step.outcome == "told" else seen


def scratchpad(done: Sequence[tuple[Call, str]], classic: bool) -> list[Message]:
    messages: list[Message] = []
    for call, result in done:
        given = inert(json.dumps(call.arguments, ensure_ascii=False))
        made = (
            f"Action: {call.name}\nAction Input: {given}" if classic else f'{{"tool": "{call.name}", "input": {given}}}'
        )
        messages += [("assistant", made), ("user", f"Observation: {result}")]
    return messages


def corrections(mistakes: Sequence[tuple[str, str]]) -> list[Message]:
    messages: list[Message] = []
    for said, fault in mistakes[-2:]:
        messages += [("assistant", inert(said[:400]) or "…"), ("user", f"Error: {inert(fault)} Try again.")]
    return messages


def headings(question: str, offered: Mapping[str, Source]) -> Prompt:
    lines = "".join(f"{label}. {data(source.title, '', 60)}\n" for label, source in offered.items())
    return (("user", wording("headings").format(lines=lines, question=data(question, "", 150))),)


def answers(question: str, source: Source) -> Prompt:
    text = data(replace(source, text=excerpt(source.text, question, _GLANCE)).shown, question, 2 * _GLANCE)
    turns: list[Message] = []
    for passage, asked, verdict in _wordings()["answers_examples"]:
        turns += [("user", wording("answers").format(text=passage, question=asked)), ("assistant", verdict)]
    return (*turns, ("user", wording("answers").format(text=text, question=data(question, "", 150))))


def data(text: str, about: str, most: int) -> str:
    """Others' text on one line, where it can neither end the message nor pass for a step."""
    return _LABEL.sub(r"\1\2 -", inert(excerpt(text, about, most)))


def inert(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0] + " ", text)
