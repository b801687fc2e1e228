"""Whether a source that a search returned really answers the question. Being on the topic is not enough."""

from collections.abc import Sequence
from dataclasses import replace

from interviewer.agents import prompts
from interviewer.agents.context import Context
from interviewer.agents.state import Work
from interviewer.agents.tools.base import Source
from interviewer.agents.tools.indexing.coverage import shortened
from interviewer.agents.tools.indexing.terms import analyser, language_of

_QUOTED = 900
_SHORT = 400
"""Both in characters."""
_JUDGED = 2
"""How many of a search's sources the model is asked about."""


class _Fit:
    """How the words of a source stand to those of a question."""

    def __init__(self, question: str, source: Source, language: str) -> None:
        read = analyser(language_of([source.title, source.text], language)).terms
        self.source = source
        terms, title = read(question), read(source.title)
        asked, titled = {term.key for term in terms}, {term.key for term in title}
        wanted = {term.key for term in terms if term.kind != "everyday"} or asked
        absent = asked - titled - {term.key for term in read(source.text)}
        self.lacking = absent & wanted
        self.near = len(self.lacking) < len(wanted)
        named = bool(title) and all(term.key in asked for term in title if term.kind != "everyday")
        aspect = any(term.kind == "aspect" and term.key in asked for term in title)
        # "Stop" is an everyday word, but "What is a cough?" does not tell how to stop one.
        self.same = bool(asked) and named and (wanted if aspect else asked) <= titled
        """Its heading is the question."""
        self.headed = named and aspect and not self.lacking
        short = len(source.text) <= _SHORT and "…" not in source.text
        telling = any(term.kind != "everyday" for term in terms)
        self.strong = not absent if named else short and telling and not self.lacking
        """Good enough where no model can be asked. In a long text on something else, a word may be there by chance."""


def plain_match(question: str, sources: Sequence[Source], context: Context) -> Source | None:
    fits = (_Fit(question, source, context.words.phrases.code) for source in sources)
    return next((_quoted(fit.source) for fit in fits if fit.same and fit.source.text), None)


def covering(question: str, sources: Sequence[Source], vetted: bool, work: Work, context: Context) -> Source | None:
    """`vetted` sources are from a tool that has itself dropped those on other subjects, as no web search does."""
    if plain := plain_match(question, sources, context):
        return plain
    fits = [_Fit(question, source, context.words.phrases.code) for source in sources if source.text.strip()]
    if not vetted:
        fits = sorted((fit for fit in fits if fit.near), key=lambda fit: len(fit.lacking))
    for fit in fits[:_JUDGED]:
        if fit.headed:
            return _quoted(fit.source)
        chance = context.chance(work, prompts.covers(question, fit.source.title, fit.source.text))
        if fit.strong if chance is None else chance > 0.5:
            return _quoted(fit.source)
    return None


def _quoted(source: Source) -> Source:
    return replace(source, text=shortened(source.text.strip(), _QUOTED))
