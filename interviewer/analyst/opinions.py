"""Answers from the mind map: what people said, and what was found before."""

import re
from collections.abc import Collection

from interviewer.analyst.context import Context
from interviewer.analyst.findings import NO_DATA, Finding, Line, Quote
from interviewer.base.damage import Damaged
from interviewer.base.errors import UnknownInterview
from interviewer.themes import MindMap
from interviewer.themes.opinions import opinions
from interviewer.themes.views import distinct

_THEMES, _QUOTES, _RECALLED = 8, 2, 3


def what_people_say(question: str, context: Context, among: Collection[str] | None, who: str) -> Finding:
    """`who` says in words whom `among` holds."""
    workshop = context.workshop
    mind_map = MindMap(
        context.archive, context.name, workshop.model, workshop.embedder(), present=context.questionnaire
    )
    found = opinions(mind_map, question, among=among, progress=context.progress)
    context.notes += found.notes
    lines = []
    for theme in found.themes[:_THEMES]:
        quotes = (Quote(quote.interview_id, quote.key, quote.text) for quote in distinct(theme.quotes, _QUOTES))
        kept = tuple(quote for quote in quotes if _is_in_record(quote, context))
        lines.append(Line(theme.name, (str(theme.people),), theme.people, kept, theme.theme_id))
    more = len(found.themes) - len(lines)
    return Finding(
        found.counted,
        tuple(filter(None, (f"And {more} smaller themes." * bool(more), who and f"Among interviews where {who}."))),
        tuple(lines),
        hedge="" if found.sure or not found.themes else "The count is an estimate. Read the quotes.",
        found=bool(found.themes),
        headings=("Theme", "People"),
        rows=tuple((theme.name, theme.people) for theme in found.themes),
        sources=tuple(f"interview {quote.interview_id}, {quote.key}" for line in lines for quote in line.quotes),
        personal=True,
    )


def found_before(question: str, memory: MindMap) -> Finding:
    """The nearest findings, or else the latest."""
    near = memory.recall(question) or memory.recall()
    fresh = [one for one in near if not one.stale][:_RECALLED]
    said = [f"Found on {one.at.astimezone():%Y-%m-%d} for the question “{one.question}”: {one.answer}" for one in fresh]
    if stale := [f"“{one.question}”" for one in near if one.stale][:_RECALLED]:
        said.append(f"The data has changed since these were answered, so ask again: {', '.join(stale)}")
    lead, *rest = said or [f"{NO_DATA}: nothing was found on this before."]
    sources = tuple(str(source["name"]) for one in fresh for source in one.sources if "name" in source)
    return Finding(lead, tuple(rest), found=bool(fresh), sources=sources, personal=True)


def _is_in_record(quote: Quote, context: Context) -> bool:
    """Word for word. It may have been corrected or erased while the model was at work."""
    try:
        answers = context.archive.session(context.archive.store.head(quote.interview_id)).state.answers
    except UnknownInterview:
        return False
    except Damaged as error:
        context.notes.append(str(error))
        return False
    own = (answer for key, answer in answers.items() if quote.key in (key, re.sub(r"\[\d+\]", "", key)))
    texts = (text for answer in own for text in (answer.value, *(reply.text for reply in answer.replies)))
    return any(isinstance(text, str) and quote.text in text for text in texts)
