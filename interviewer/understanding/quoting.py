"""Finds the words that a model quotes in what the respondent typed."""

import re
from difflib import SequenceMatcher

from interviewer.understanding.utterance import Span, Utterance, stem

_MOST_WORDS = 25
_LEAST_FOUND = 3 / 4
"""Of a quote's words. A model mends spelling as it copies."""
_MOST_LEFT_OUT = 6
"""Words that a quote may skip, as a model skips the "um, like" of spoken language."""
_OPENING_QUOTE = re.compile(r'[\s*]*["“„«]([^"“”„«»]+)["“”»][\s*.,:–—-]*(.+)', re.DOTALL)


def split_quote(draft: str) -> tuple[str, str]:
    """The quote that opens it, which may be empty, and the rest."""
    found = _OPENING_QUOTE.fullmatch(draft)
    return (found[1], found[2]) if found else ("", draft)


def quoted(reply: Utterance, quote: str) -> str | None:
    """The stretch of the reply that has the quote's words in their order. None where there is no short one.

    It reaches back to a negation in its clause, since "very painful" misquotes "it's not very painful".
    """
    copy = Utterance(quote, reply.words)
    wanted, words = ([stem(token.word, reply.words) for token in one.tokens] for one in (copy, reply))
    *blocks, _ = SequenceMatcher(None, words, wanted, autojunk=False).get_matching_blocks()
    if not wanted or sum(block.size for block in blocks) < len(wanted) * _LEAST_FOUND:
        return None
    found = reply.tokens[blocks[0].a : blocks[-1].a + blocks[-1].size]
    span = Span(found[0].start, found[-1].end)
    span = Span(next((token.start for token in reply.before(span) if reply.negated([token])), span.start), span.end)
    if len(found) > len(wanted) + _MOST_LEFT_OUT or len(reply.within(span)) > _MOST_WORDS:
        return None
    return " ".join(reply.typed(span).split())
