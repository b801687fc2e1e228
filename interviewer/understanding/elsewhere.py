"""What a reply says about other questions than the one asked: corrections, and answers given early."""

from collections.abc import Sequence

from interviewer.answers.base import Context, Value
from interviewer.answers.choice import MultiChoice
from interviewer.answers.yes_no import YesNo
from interviewer.understanding.cues import Cues
from interviewer.understanding.doubts import about_someone_else, has_ceased, is_doubtful
from interviewer.understanding.reading import Finding, Topic
from interviewer.understanding.routing import Routes, is_free_text
from interviewer.understanding.utterance import Span, Utterance, terms


def findings(reply: Utterance, routes: Routes, cues: Cues) -> list[Finding]:
    """An early answer is never sure. A correction is sure where it says that it is one and fits one question."""
    found = []
    for claim in routes.others:
        topic, mention = claim.topic, claim.mention
        if about_someone_else(reply, reply.clause(claim.span), topic.subject(reply.words), claim.span):
            continue
        value = amended(reply, topic, mention.value) if topic.settled else mention.value
        plain = not (claim.foreign or claim.span in routes.contested or is_doubtful(reply, claim, routes.values))
        if isinstance(topic.answer, MultiChoice):
            said = reply.has("forgot") and not reply.has("remove")
        else:
            said = (
                cues.edit and not is_free_text(topic) and (not cues.story or claim.evidence >= 1 or reply.has("that"))
            )
        sure = topic.settled and plain and said
        if mention.problem or value != topic.value:
            found.append(Finding(topic.key, value, sure=sure, problem=mention.problem))
    return found


def amended(reply: Utterance, topic: Topic, new: Value) -> Value:
    """A list is added to or taken from, unless the reply says that it replaces the old one."""
    answer, old = topic.answer, topic.value
    if not isinstance(answer, MultiChoice) or not old or not new:
        return new
    if reply.has("remove"):
        return [value for value in old if value not in new]
    if reply.has("edit") and not reply.has("forgot"):
        return new
    return joined(answer, old, new)


def joined(answer: MultiChoice, old: list[str], new: list[str]) -> list[str]:
    """Both lists in the order of the options. A "none of the above" does not stay beside other options."""
    alone = {option.value for option in answer.options if option.exclusive}
    if alone.intersection(new):
        return new
    order = {option.value: position for position, option in enumerate(answer.options)}
    return sorted({*old, *new} - alone, key=lambda value: order.get(value, len(order)))


def statements(
    reply: Utterance, asked: Topic | None, around: Sequence[Topic], cues: Cues, context: Context
) -> list[Finding]:
    """Yes-or-no questions that a clause speaks to, as "I don't smoke" does."""
    shared = asked.subject(reply.words).terms if asked else frozenset()
    closed = [topic for topic in around if isinstance(topic.answer, YesNo)]
    found: dict[Span, Finding] = {}
    for topic in closed:
        if not (stated := statement(reply, topic, shared)):
            continue
        value, clause, foreign = stated
        changes = value != topic.value and (cues.rethink or (foreign <= 1 and not cues.story))
        if clause not in found and (changes or not topic.settled):
            found[clause] = Finding(topic.key, value)
    latest = next((topic for topic in closed if topic.settled), None)
    if cues.edit and latest and not found and reply.tokens:
        for mention in YesNo().find(reply.typed(reply.tokens[-1]), context):
            if mention.value != latest.value:
                found[reply.whole] = Finding(latest.key, mention.value)
    return list(found.values())


def statement(reply: Utterance, topic: Topic, shared: frozenset[str] = frozenset()) -> tuple[bool, Span, int] | None:
    """The value, the clause, and how many of its words the question does not explain."""
    subject = topic.subject(reply.words)
    own = {term for term in subject.specific if not term.startswith("#")}
    named = terms(Utterance(topic.id.replace("_", " "), reply.words).content(), reply.words) & own
    for clause in reply.clauses():
        tokens = reply.within(clause)
        echoed = terms(tokens, reply.words) & own
        if not echoed - shared or (named and not named & echoed):
            continue
        if 2 * len(echoed) < len(own) and not (named and named <= echoed):
            continue
        hedged = reply.has("hedge", Span(tokens[0].end, clause.end)) or reply.asks(reply.sentence(clause))
        if hedged or about_someone_else(reply, clause, subject):
            continue
        denied = reply.negated(tokens) or has_ceased(reply, clause)
        foreign = sum(terms([token], reply.words).isdisjoint(subject.terms) for token in reply.content(clause))
        return not denied, clause, foreign
    return None


def named_topic(reply: Utterance, around: Sequence[Topic]) -> Topic | None:
    """The one settled question that a reply names, as in "change my phone number"."""
    said = terms((t for t in reply.tokens if not reply.words.pattern("change").fullmatch(t.word)), reply.words)

    def overlap(topic: Topic) -> tuple[int, float]:
        subject = topic.subject(reply.words)
        return len(said & subject.terms), -len(subject.terms)

    ranked = sorted((topic for topic in around if topic.settled), key=overlap, reverse=True)
    if not ranked or not overlap(ranked[0])[0] or (len(ranked) > 1 and overlap(ranked[0]) == overlap(ranked[1])):
        return None
    return ranked[0]
