"""Whether a source that a search returned really answers the question. Being on the topic is not enough."""

from collections.abc import Sequence
from dataclasses import replace

from interviewer.agents import prompts
from interviewer.agents.context import Context
from interviewer.agents.state import Work
from interviewer.agents.tools.base import Source
from interviewer.understanding.excerpts import excerpt


def covering(question: str, sources: Sequence[Source], context: Context, work: Work | None) -> Source | None:
    """The source that answers, cut down to the words that do. Without `work`, only where no model is needed."""
    terms = context.words.terms
    wanted = terms(question).keys()
    if not wanted or not sources:
        return None
    best = max(sources, key=lambda s: (wanted == terms(s.title).keys(), len(wanted & terms(s.title).keys())))
    plain = wanted <= terms(best.title).keys()
    if not plain and work and len(wanted - terms(f"{best.title} {best.text}").keys()) * 2 < len(wanted):
        plain = (context.chance(work, prompts.covers(question, best.title, best.text)) or 0) > 0.5
    return replace(best, text=excerpt(best.text, question, 250)) if plain else None
