"""Hands each value in a reply to one question: the one asked, an earlier one (a correction) or a later one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from interviewer.answers.base import Context, Mention
from interviewer.answers.date import Date
from interviewer.answers.text import Text
from interviewer.answers.time import Time
from interviewer.understanding.claims import STRONG, Claim, weigh
from interviewer.understanding.cues import Cues
from interviewer.understanding.judge import Judge
from interviewer.understanding.names import proper_names, remainder, unmarked_places
from interviewer.understanding.reading import Topic
from interviewer.understanding.utterance import Span, Utterance, terms

MOST_MENTIONS = 40

_ANONYMOUS = ("integer", "number", "text", "date", "time")
"""A value of these types does not show by itself which question it is for, as an option or a weight does."""


@dataclass
class Routes:
    own: list[Claim]
    """For the question that was asked, the best first."""
    others: list[Claim]
    """One for each other question."""
    contested: set[Span]
    """Values that another question could claim as well."""
    values: list[Span]
    calendar: list[Span]
    """Dates and times, whether or not a question wants them."""


def is_free_text(topic: Topic) -> bool:
    return isinstance(topic.answer, Text) and not topic.answer.pattern


def route(
    reply: Utterance, asked: Topic | None, own: list[Mention], around: Sequence[Topic], context: Context, judge: Judge
) -> Routes:
    cues = Cues.of(reply, asked)
    found = [(asked, mention) for mention in own[:MOST_MENTIONS]] if asked else []
    for topic in around:
        loose = cues.edit and topic.settled and topic.answer.name != "yes_no"
        mentions = topic.answer.find(reply.text, Context(context.language, context.today, topic.ask, loose))
        found += [(topic, mention) for mention in mentions[:MOST_MENTIONS]]
    texts = [topic for topic in (asked, *around) if topic and is_free_text(topic)]
    calendar = _calendar(reply, context) if texts else []
    if texts:
        found += _names(reply, texts, asked, found, calendar, cues)
    claims = weigh(reply, found)
    fitting = [claim for claim in claims if _fits(reply, claim, asked, cues, claims)]
    # A correction with a value that the asked question could take as well is never sure.
    shared = {claim.span for claim in fitting if claim.topic is not asked and claim.evidence < 1}
    routes = Routes(
        [],
        [],
        shared & {claim.span for claim in claims if claim.topic is asked and claim not in fitting},
        [Span(m.start, m.end) for _, m in found],
        calendar,
    )
    _assign(reply, fitting, asked, cues, judge, routes)
    return routes


def _calendar(reply: Utterance, context: Context) -> list[Span]:
    plainly = replace(context, ask="", asked=False)
    mentions = (mention for kind in (Date(), Time()) for mention in kind.find(reply.text, plainly))
    return [Span(mention.start, mention.end) for mention in mentions if mention.value is not None]


def _names(
    reply: Utterance,
    topics: list[Topic],
    asked: Topic | None,
    found: list[tuple[Topic, Mention]],
    calendar: list[Span],
    cues: Cues,
) -> list[tuple[Topic, Mention]]:
    kinds = ("date", "time", "email", "phone", "money", "quantity", "choice")
    typed = [
        Span(m.start, m.end) for t, m in found if t.answer.name in kinds and m.value is not None and not m.doubtful
    ]
    names = proper_names(reply, [*calendar, *typed])[:MOST_MENTIONS]
    named = [(topic, span) for topic in topics for span in names if topic is asked or not _may_be_any_word(reply, span)]
    places = [topic for topic in topics if topic is not asked and topic.subject(reply.words).place]
    if places and not (asked and asked.answer.name == "open" and not cues.rethink):
        taken = [*calendar, *names, *(Span(mention.start, mention.end) for _, mention in found)]
        named += [(topic, span) for span in unmarked_places(reply, taken)[:MOST_MENTIONS] for topic in places]
    if cues.rethink and not names:
        # "Actually my name is ana ruiz" has no capitals, but says which question it is about.
        for topic in topics:
            subject = topic.subject(reply.words)
            if topic.settled and (rest := remainder(reply, subject)) and rest[1]:
                lead = terms(reply.within(Span(0, rest[0].start)), reply.words)
                if lead & subject.terms and terms(reply.within(rest[0]), reply.words).isdisjoint(subject.terms):
                    named.append((topic, rest[0]))
    return [(topic, Mention(span.start, span.end, reply.typed(span))) for topic, span in named]


def _may_be_any_word(reply: Utterance, span: Span) -> bool:
    """One word that opens a sentence has its capital whatever it is."""
    tokens = reply.within(span)
    return len(tokens) == 1 and reply.within(reply.sentence(span))[0] == tokens[0] and reply.typed(span).istitle()


def _fits(reply: Utterance, claim: Claim, asked: Topic | None, cues: Cues, claims: list[Claim]) -> bool:
    topic, sentence = claim.topic, reply.sentence(claim.span)
    if claim.evidence <= -2:
        return False
    if reply.asks(sentence) and any(token.word in reply.words.words["asking"] for token in reply.before(claim.span)):
        return False
    if topic is asked:
        return not (cues.edit and _yields(claim, claims))
    return _fits_correction(reply, claim, cues) if cues.reopen(topic) else _fits_unasked(reply, claim, cues)


def _yields(own: Claim, claims: list[Claim]) -> bool:
    """Whether a value in "change that to …" is for an earlier question rather than the one asked."""
    rivals = [c for c in claims if c.topic is not own.topic and c.topic.settled and c.span.overlaps(own.span)]
    second_try = own.topic.retried or any(c.topic is own.topic and c.span != own.span for c in claims)
    least = own.evidence + 1 if second_try or own.evidence >= STRONG else -STRONG
    return any(rival.evidence >= least for rival in rivals)


def _fits_correction(reply: Utterance, claim: Claim, cues: Cues) -> bool:
    kind = claim.topic.answer.name
    if claim.topic.opens_round and (reply.has("also") or reply.has("forgot")):
        return False
    # "I want to change my job" is a wish, although "job" is a word for an option.
    if cues.story and kind in ("choice", "multi_choice") and claim.evidence < 1:
        return (reply.has("that") or reply.has("forgot")) and not claim.foreign
    if claim.evidence >= 1:
        return True
    if kind in _ANONYMOUS and not (claim.topic.near or cues.edit or cues.invited):
        return False
    return claim.foreign <= (1 if cues.story or claim.evidence < 0 else 4)


def _fits_unasked(reply: Utterance, claim: Claim, cues: Cues) -> bool:
    """With no sign of a correction, the value itself or the words around it must point to the question."""
    topic, kind, story = claim.topic, claim.topic.answer.name, cues.story
    if claim.mention.value is None or claim.evidence < 0 or (topic.settled and topic.opens_round):
        return False
    if story and claim.mention.doubtful and kind in ("choice", "multi_choice"):
        return False
    if claim.evidence < 1 and "#birth" in topic.subject(reply.words).terms:
        return False
    if claim.evidence >= 1:
        return not topic.settled or claim.evidence >= STRONG or claim.foreign <= 1
    if (kind in _ANONYMOUS or claim.mention.doubtful) and not (topic.near or cues.invited):
        return False
    bare = len(reply.within(claim.span)) == len(reply.tokens)
    if topic.settled:
        return not story and not bare and claim.foreign <= 1
    if kind in ("integer", "number", "text"):
        return not story and not bare and claim.foreign <= (2 if kind == "text" else 1)
    return not story or claim.foreign <= 3


def _assign(
    reply: Utterance, claims: list[Claim], asked: Topic | None, cues: Cues, judge: Judge, routes: Routes
) -> None:
    wanted = [claim.span for claim in claims if claim.topic is asked]

    def rank(claim: Claim) -> float:
        if claim.topic is asked:
            return claim.evidence + 1
        usable = claim.mention.value is not None and not claim.mention.doubtful
        # An earlier answer said again is no news, but the same value may well answer the asked question too.
        restated = claim.topic.settled and _same(claim) and not any(claim.span.overlaps(span) for span in wanted)
        return (
            claim.evidence
            + 0.4 * (claim.topic.settled == (cues.rethink or cues.reopen(claim.topic)))
            + 0.2 * usable
            + 2 * restated
        )

    def competes(one: Claim, other: Claim) -> bool:
        lists = "multi_choice" in (one.topic.answer.name, other.topic.answer.name)
        return one.span == other.span or (one.span.overlaps(other.span) and not lists)

    left = sorted(claims, key=rank, reverse=True)
    spare: list[Claim] = []
    while left:
        best = left[0]
        rivals = [c for c in left if c.topic is not best.topic and competes(c, best) and rank(best) - rank(c) < 0.2]
        if rivals and best.topic is not asked and not cues.edit:
            best = _likeliest(reply, [best, *rivals[:2]], judge)
        if any(
            c.topic is not best.topic
            and competes(c, best)
            and best.evidence - c.evidence < 1
            and _in_play(c, cues, best, asked)
            for c in claims
        ):
            routes.contested.add(best.span)
        if best.topic is asked:
            routes.own.append(best)
        elif not (best.topic.settled and _same(best)):
            routes.others.append(best)
        left = [claim for claim in left if not competes(claim, best)]
        spare += [claim for claim in left if claim.topic is best.topic]
        left = [claim for claim in left if claim.topic is not best.topic]
    for claim in spare:
        if not any(competes(claim, other) for other in (*routes.own, *routes.others)):
            if claim.topic is asked:
                routes.own.append(claim)
            else:
                routes.contested.update(other.span for other in routes.others if other.topic is claim.topic)


def _in_play(rival: Claim, cues: Cues, best: Claim, asked: Topic | None) -> bool:
    """A bare value answers the question that was asked, unless the reply sounds like second thoughts."""
    if best.topic is not asked:
        return True
    return (cues.rethink and rival.topic.settled) or rival.evidence > best.evidence


def _same(claim: Claim) -> bool:
    return str(claim.mention.value).casefold() == str(claim.topic.value).casefold()


def _likeliest(reply: Utterance, tied: list[Claim], judge: Judge) -> Claim:
    def likelihood(claim: Claim) -> float:
        verdict = judge.relevant(claim.topic.ask, reply.typed(reply.clause(claim.span)))
        return verdict.yes if verdict else 0

    return max(tied, key=likelihood)
