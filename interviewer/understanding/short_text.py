"""Reads the answer to a `text` question: a short stretch of the reply, as it was typed."""

import re
from dataclasses import replace

from interviewer.answers.base import Context, Mention
from interviewer.answers.yes_no import YesNo
from interviewer.base.text import fold
from interviewer.understanding.claims import Claim
from interviewer.understanding.doubts import is_doubtful
from interviewer.understanding.framing import frame_of
from interviewer.understanding.judge import Judge
from interviewer.understanding.moves import says
from interviewer.understanding.names import remainder
from interviewer.understanding.prompts import NOTHING
from interviewer.understanding.reading import Finding, Topic
from interviewer.understanding.routing import Routes
from interviewer.understanding.utterance import Span, Utterance, is_plain, terms

_LONGEST = 300
_WORTH_PROPOSING = 0.4
"""Asked for an answer that is not there, a weak model copies something anyway, but less surely than this."""


def short_text(reply: Utterance, topic: Topic, routes: Routes, judge: Judge, context: Context) -> Finding | None:
    subject = topic.subject(reply.words)
    rest = remainder(reply, subject)
    elsewhere = [claim.span for claim in routes.others]
    if not reply.tokens:
        return Finding(topic.key, reply.text.strip()) if len(reply.text) <= _LONGEST else None
    if says(reply, "chatter"):
        return None
    if len(reply.tokens) > 2 and len(reply.text.split()) == 1 and len(reply.text) <= _LONGEST and not elsewhere:
        return Finding(topic.key, reply.text, sure=not routes.calendar)
    if rest and not rest[1] and not elsewhere and (bare := _bare(reply, topic, rest[0], routes, context)):
        return _checked(bare, topic, judge)
    best = routes.own[0] if routes.own else None
    alone = best is not None and all(other.evidence <= best.evidence - 2 for other in routes.own[1:])
    clear = best is not None and alone and best.span not in routes.contested
    clear = clear and best is not None and not is_doubtful(reply, best, routes.values)
    if best and clear and not best.foreign and _is_introduced(reply, best):
        # In "Born in Ohio", the first word passes for a name and so raises no doubt of its own.
        rivalled = len(routes.own) > 1 and frame_of(topic.ask, reply.words).fact
        odd = rivalled or says(reply, "placeholder") or _is_no_name(reply, topic, best.span)
        return Finding(topic.key, best.mention.value, sure=not odd)
    unexplained = [
        token
        for token in reply.content(without=(*elsewhere, *routes.calendar))
        if terms([token], reply.words).isdisjoint(subject.terms)
    ]
    if reply.only_asks() and not (best and reply.before(best.span)):
        return None
    if not best and (not unexplained or _names_something_else(reply, routes)):
        return None
    quoted = judge.quote(topic.ask, reply.text)
    span = _locate(reply, quoted.text) if quoted else None
    if quoted and span and not any(span.overlaps(other) for other in (*elsewhere, *routes.calendar)):
        if named := next((claim for claim in routes.own if claim.span.overlaps(span)), None):
            span, sure = _reconciled(reply, named, span)
            sure = sure and named is best and clear
        else:
            whole = all(span.start <= token.start < span.end for token in unexplained)
            claim = Claim(topic, Mention(span.start, span.end), 0, 0)
            sure = whole and not best and not is_doubtful(reply, claim, [span])
        parroted = len(reply.within(span)) == len(reply.tokens) > 3 and not judge.trusts(quoted.confidence)
        if named or not (parroted or (quoted.confidence or 1) < _WORTH_PROPOSING):
            sure = sure and judge.trusts(quoted.confidence)
            return Finding(topic.key, reply.typed(span), sure=sure, by_model=True, confidence=quoted.confidence)
    if best and (quoted is None or best.evidence >= 1 or not best.foreign):
        runs_on = rest and rest[0].start == best.span.start and not elsewhere and _runs_on(reply, best.span, topic)
        return Finding(topic.key, reply.typed(rest[0] if rest and runs_on else best.span))
    if rest and not elsewhere and quoted is None and not reply.negated(reply.tokens):
        return Finding(topic.key, reply.typed(rest[0]))
    return None


def _reconciled(reply: Utterance, named: Claim, quoted: Span) -> tuple[Span, bool]:
    """One value from a capitalised name and the model's quote of it, and whether the two agree."""
    name, table = named.span, reply.words.words
    if _runs_on(reply, name, named.topic) and quoted.end > name.end:
        return Span(name.start, quoted.end), False
    if not name.holds(quoted):
        extra = [token for token in reply.within(quoted) if not name.start <= token.start < name.end]
        return (name, True) if all(token.word in table["articles"] for token in extra) else (quoted, False)
    skipped = [token for token in reply.within(Span(name.start, quoted.start)) if token.word not in table["titles"]]
    if skipped and all(is_plain(token.word, reply.words) for token in skipped):
        return Span(quoted.start, name.end), False
    return name, not skipped


def listed_items(reply: Utterance, topic: Topic) -> list[str]:
    """The items of "metformin, lisinopril and the white one". Empty where the reply is no list."""
    ands = "|".join(map(re.escape, sorted(reply.words.words["and"])))
    parts = [part.strip(" .") for part in re.split(rf"(?i)[;\n]|,(?!\d)|\s(?:{ands})\s", reply.text)]
    items: list[str] = []
    for part in (Utterance(part, reply.words) for part in parts if part):
        rest = remainder(part, topic.subject(reply.words))
        if rest is None or part.negated(part.tokens) or part.only_asks():
            return []
        content = part.content(rest[0])
        spoken = part.within(rest[0])[0].word in reply.words.words["speaker"]
        # In "metformin, 500 mg" the second part describes the first.
        if content and content[0].word[0].isdigit() and items:
            continue
        if content:
            items.append(part.typed(Span(content[0].start, rest[0].end) if spoken else rest[0]))
    return items if len(items) > 1 else []


def _bare(reply: Utterance, topic: Topic, span: Span, routes: Routes, context: Context) -> Finding | None:
    """A reply that is nothing but a value is stored as a form would store it."""
    table, tokens = reply.words.words, reply.within(span)
    small = table["connectors"] | table["articles"]
    titled = all(not reply.typed(token).islower() or token.word in small for token in tokens)
    sentence_like = any(
        token.word in table["function"] - small or token.word in table["negations"] for token in tokens[titled:]
    )
    shouted = reply.text.isupper() and len(tokens) > 2
    if "?" in reply.text or len(reply.typed(span)) > _LONGEST or (sentence_like and (not titled or shouted)):
        return None
    if not titled and (len(tokens) > 5 or (not reply.content(span) and len(tokens) > 1)):
        return None
    if len(reply.sentences()) > 1 or (not titled and routes.own and len(reply.content(span)) < len(tokens)):
        return None
    odd = (
        any(other.holds(span) for other in routes.calendar)
        or YesNo().find(reply.text, context)
        or reply.has("hedge") > titled
        or not reply.content(span)
        or (len(tokens) > 1 and reply.typed(tokens[0]).istitle() and tokens[0].word in table["commands"])
        or tokens[0].word in table["negations"]
        or says(reply, "placeholder")
        or (len(tokens) > 1 and reply.has("retracts", Span(tokens[0].end, span.end)))
        or _is_no_name(reply, topic, span)
    )
    return Finding(topic.key, reply.typed(span), sure=not odd)


def _is_no_name(reply: Utterance, topic: Topic, span: Span) -> bool:
    """One word for a full name, or words in lower case beside capitals: "John Smith speaking"."""
    ask = Utterance(topic.ask, reply.words)
    typed = reply.typed(span).split()
    if len(typed) == 1:
        return typed[0].isascii() and ask.has("asks_full_name")
    return ask.has("own_name") and typed[0].istitle() and typed[-1].islower()


def _checked(bare: Finding, topic: Topic, judge: Judge) -> Finding:
    """A few words in lower case may be a name, or a remark such as "chest pain"."""
    if not (bare.sure and bare.value.islower() and " " in bare.value):
        return bare
    verdict = judge.relevant(topic.ask, bare.value)
    return replace(bare, sure=False) if verdict and verdict.yes < 0.5 else bare


def _is_introduced(reply: Utterance, claim: Claim) -> bool:
    """Whether the words before a name lead up to it. In "Back to the Future" they are part of it."""
    first = reply.within(reply.sentence(claim.span))[0]
    subject = claim.topic.subject(reply.words)
    if reply.typed(reply.sentence(claim.span)).rstrip().endswith("?") and claim.evidence < 2:
        return False
    table = reply.words.words
    if first.start == claim.span.start:
        return first.word not in table["commands"]
    if not reply.text[first.end : claim.span.start].strip() and first.word not in table["speaker"]:
        # "From Leeds" is Leeds, but "Just Eat" and "At Home" may be names.
        return (subject.place and first.word in table["linkers"]) or "'" in fold(reply.typed(first))
    return first.word in table["function"] | table["fillers"] or subject.place


def _runs_on(reply: Utterance, span: Span, topic: Topic) -> bool:
    """Whether the name may go on in lower case, as in "Maria de la cruz"."""
    following = [token for token in reply.after(span) if token.word not in reply.words.words["connectors"]][:1]
    about = topic.subject(reply.words).terms
    return any(token in reply.content() and terms([token], reply.words).isdisjoint(about) for token in following)


def _names_something_else(reply: Utterance, routes: Routes) -> bool:
    """Whether all that is left is a name which the words around it rule out, as "from Leeds" for "where to?"."""
    return bool(routes.values) and len(reply.content(without=routes.values)) <= 2


def _locate(reply: Utterance, quoted: str) -> Span | None:
    wanted = fold(quoted).strip(" .,!\"'")
    if wanted in (NOTHING, "n/a", ""):
        return None
    match = re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", fold(reply.text))
    return Span(*match.span()) if match else None
