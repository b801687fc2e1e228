"""Looks beyond the interviews: in the questionnaire's knowledge files, and on the web where that is allowed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from interviewer.agent.config import build_agent
from interviewer.agent.tools.base import Situation
from interviewer.analyst.context import Context
from interviewer.analyst.findings import NO_DATA, Finding
from interviewer.base.phrases import phrases
from interviewer.base.text import fold

_RUN = 4
_QUOTED = re.compile(r'"([^"]+)"|(?<!\w)\'(.+?)\'(?!\w)')
_NAME = re.compile(r"(?<=[a-z,] )[^\W\d_a-z][\w'-]+|\S*[\d@]\S{4,}")


def search(question: str, context: Context) -> Finding:
    """`question` is in the staff member's own words, since it may leave the machine."""
    situation, workshop = Situation(today=context.today), context.workshop
    if files := _tools(context, "knowledge"):
        run = build_agent(files, {"grounded_only": True}, workshop).run(question, situation)
        if run.known and run.sources:
            return _outside(run.answer, list(run.sources))
    if not workshop.allow_network:
        return _nothing("The web was not searched: that is not allowed (--allow-web).")
    if quotes_a_respondent(question, context):
        return _nothing("The web was not searched: the question holds a respondent's words.")
    tools = build_agent(_tools(context, "web_search") or {"web": {"type": "web_search"}}, {}, workshop).tools
    web = next(iter(tools.values()))
    seen = web.run(web.Arguments(query=question), situation)
    return _outside(seen.text, [source.name for source in seen.sources]) if seen.found else _nothing(seen.text)


def _tools(context: Context, kind: str) -> dict[str, Any]:
    given = (context.questionnaire.definition.get("tools") if context.questionnaire else None) or {}
    return {name: tool for name, tool in given.items() if isinstance(tool, Mapping) and tool.get("type") == kind}


def _outside(text: str, sources: list[str]) -> Finding:
    return Finding(text, hedge=f"This is from {', '.join(sources)}, and not from the interviews.", sources=(*sources,))


def _nothing(why: str) -> Finding:
    return Finding(f"{NO_DATA}, and no knowledge file does.", (why,), found=False)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _said(context: Context) -> Iterator[tuple[str, bool]]:
    """All that respondents wrote, stored or not, and whether it names someone."""
    archive = context.archive
    for _, session in archive.sessions(archive.store.heads(context.name)):
        state = session.state
        texts = dict.fromkeys(state.readable_replies(), False)
        texts[state.invitee or ""] = True
        for key, answer in state.answers.items():
            if (step := session.plan.by_key.get(key)) and isinstance(answer.value, str):
                question = step.question
                naming = question.identifying or question.answer.name in ("email", "phone") or question.name == "name"
                if naming or question.answer.kind == "text":
                    texts[answer.value] = naming
        yield from texts.items()


def quotes_a_respondent(question: str, context: Context) -> bool:
    """Four of their words in a row, a phrase in quotation marks, a name, or a reply that only one person gave.

    A single ordinary word is no quotation: staff must be able to look up what many have spoken of.
    """
    words, plain = _words(question), phrases("en").words["function"]
    asked = f" {' '.join(words)} "
    runs = [words[at : at + _RUN] for at in range(len(words) - _RUN + 1)]
    wanted = [run for run in runs if sum(word not in plain for word in run) >= 2]
    wanted += [said for found in _QUOTED.finditer(fold(question)) if (said := _words(found[0]))]
    runs_asked = [f" {' '.join(run)} " for run in wanted]
    own = Counter[str]()
    for text, naming in _said(context):
        said = _words(text)
        line = f" {' '.join(said)} "
        if any(phrase in line for phrase in runs_asked):
            return True
        if naming and any(len(word) > 2 and word in words and word not in plain for word in said):
            return True
        pieces = {f" {' '.join(_words(piece))} " for piece in (text, *_NAME.findall(text))}
        own.update(p for p in pieces if p in asked and not all(w in plain or len(w) < 4 for w in p.split()))
    return 1 in own.values()
