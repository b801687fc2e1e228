"""Reads a typed answer from a reply that is not bare.

Three things are asked: what the model reads, whether the type's parser finds the same, and whether the reply is about
the thing that was asked. To "When was the accident?", both readers find 4 March in "I went to hospital on March 4".
"""

from collections.abc import Container, Sequence
from dataclasses import replace
from statistics import geometric_mean

from interviewer.answers.base import Mention, Value
from interviewer.answers.choice import MultiChoice
from interviewer.answers.options import Options
from interviewer.answers.yes_no import YesNo
from interviewer.models.interface import Extraction
from interviewer.models.profiles import Reading
from interviewer.understanding import text_answers
from interviewer.understanding.bare import from_mention
from interviewer.understanding.commands import Answer, NoAnswer, Standing
from interviewer.understanding.judge import Judge, strength
from interviewer.understanding.moves import assent, says
from interviewer.understanding.situation import Topic
from interviewer.understanding.utterance import Utterance

_LONGEST_PARSED = 4000
"""Characters. Of a longer reply to a typed question, only the model's restatement is parsed."""
_NEVER_CERTAIN = 0.002
"""A server lists only the likeliest tokens, so a probability of 0 means about this much or less."""


def read_value(reply: Utterance, topic: Topic, judge: Judge) -> Answer | NoAnswer | None:
    """None where the reply holds no answer. `NoAnswer` says what is wrong with one that it does hold."""
    parsed = topic.find(reply.text) if len(reply.text) <= _LONGEST_PARSED else []
    if isinstance(topic.answer, YesNo):
        found: Answer | NoAnswer | None = _yes_or_no(reply, topic, parsed, judge)
    elif (restated := judge.restate(topic)) is None:
        found = None
    elif topic.has_parser:
        found = _parsed_twice(reply, topic, parsed, restated, judge)
    else:
        found = _text(reply, topic, restated, judge)
    return found if judge.works else _parser_alone(reply, topic, parsed)


def _parser_alone(reply: Utterance, topic: Topic, parsed: list[Mention]) -> Answer | NoAnswer | None:
    if not topic.has_parser:
        span = text_answers.trimmed(reply, "introduces")
        # "No" is a surname too, so with its capital it is held.
        yes_or_no = reply.text.islower() and len(reply.tokens) == 1 and YesNo().find(reply.text, topic.context)
        idle = yes_or_no or says(reply, "chatter") or says(reply, "filler")
        return None if span is None or idle else Answer(topic.key, reply.typed(span), reply.text, "held")
    if len({repr(mention.value) for mention in parsed if mention.value is not None}) > 1:
        return NoAnswer(reply.words.say("several"))
    mention = next((mention for mention in parsed if mention.value is not None), next(iter(parsed), None))
    return from_mention(topic, replace(mention, doubtful=True), reply.text, reply.text) if mention else None


def _yes_or_no(reply: Utterance, topic: Topic, parsed: list[Mention], judge: Judge) -> Answer | None:
    if (shares := judge.box(topic)) is None:
        return None
    value = shares["Yes"] > shares["No"]
    likely = shares["Yes" if value else "No"]
    said = {mention.value for mention in parsed if not says(reply.part(mention), "soft_yes")}
    if not judge.profile.allows("likely_yes_no", likely) and not (said == {value} and shares["Unknown"] < 0.5):
        return None
    reading: Reading = "yes_no" if said else "implied"
    if said == {value} and judge.may_store(reading, likely):
        likely = min(likely, _without_its_first_word(reply, topic, value, judge))
    sure = len(said) < 2 and judge.may_store(reading, likely)
    standing: Standing = "confirm" if said == {not value} else "sure" if sure else "held"
    return Answer(topic.key, value, reply.text, standing, True, judge.confidence(likely, reading))


def _without_its_first_word(reply: Utterance, topic: Topic, value: bool, judge: Judge) -> float:
    """A small model follows the first word of "Yes, I will tomorrow", so the rest must give the same answer."""
    agreed, rest = assent(reply, topic.context)
    if agreed is None or not rest.content():
        return 1
    shares = judge.about(rest.text).box(topic)
    return shares["Yes" if value else "No"] if shares else 0


def _parsed_twice(
    reply: Utterance, topic: Topic, parsed: list[Mention], restated: Extraction, judge: Judge
) -> Answer | NoAnswer | None:
    values = {repr(mention.value): mention for mention in parsed if mention.value is not None}
    only = next(iter(values.values())) if len(values) == 1 else None
    problem = None if values else next((mention for mention in parsed if mention.problem), None)
    if problem:  # The model may have made the missing part up.
        return from_mention(topic, problem, reply.text, reply.text) if restated.text else None
    read = topic.find(restated.text) if restated.text else []
    if len(read) != 1 or read[0].value is None:
        if not values and isinstance(topic.answer, Options) and topic.answer.other:
            return _unlisted(reply, topic, restated, judge)
        if only and not restated.text and _means_none(topic, only.value, judge):
            return Answer(topic.key, only.value, reply.text, "held", by_model=True)
        if only is None or (only.doubtful and not restated.text):
            return None
        return _if_likely(reply, topic, only.value, restated, "held", judge)
    value = read[0].value
    if both := values.get(repr(value)):
        # The parser's doubt about an option is about the words, which the model has read. Any other is about a guess.
        doubtful = len(values) > 1 or (both.doubtful and not isinstance(topic.answer, Options))
        return _agreed(reply, topic, replace(both, doubtful=doubtful), restated, judge)
    if not values:
        # Asked to put "a lot of pain" on a scale, the model guesses, and its probability is spread over the guesses.
        guessed = not judge.profile.allows("inferred", strength(restated))
        return None if guessed else _if_likely(reply, topic, value, restated, "held", judge)
    return _if_likely(reply, topic, _likelier(topic, only, value, judge) if only else value, restated, "confirm", judge)


def _means_none(topic: Topic, parsed: Value, judge: Judge) -> bool:
    """Of a list, the model's "NONE" is both "no answer" and "none of these". Whether the reply is a no tells which."""
    if not isinstance(topic.answer, MultiChoice) or not topic.answer.exclusive_values.issuperset(parsed):
        return False
    shares = judge.box(topic)
    return shares is not None and judge.profile.allows("likely_yes_no", shares["No"])


def _likelier(topic: Topic, parsed: Mention, read: Value, judge: Judge) -> Value:
    """The model knows better which option is meant, and the parser how a number or a date is written."""
    if not isinstance(topic.answer, MultiChoice):
        return read if isinstance(topic.answer, Options) else parsed.value
    return checked_ticks(topic, read, parsed.value, judge) or parsed.value


def checked_ticks(topic: Topic, ticks: Sequence[str], parsed: Container[str], judge: Judge) -> list[str]:
    """Given a list, a small model also ticks what merely goes with the reply, so each of its own is checked alone."""
    likely = {one: judge.covers(topic.show([one])) for one in ticks if one not in parsed}
    return [one for one in ticks if (share := likely.get(one)) is None or judge.profile.allows("criterion", share)]


def _unlisted(reply: Utterance, topic: Topic, restated: Extraction, judge: Judge) -> Answer | None:
    """An answer that is none of the options, where the author allows one."""
    span = reply.find_words(restated.text) or text_answers.trimmed(reply, "introduces")
    if span is None:
        return None
    text = reply.typed(span)
    value = [text] if isinstance(topic.answer, MultiChoice) else text
    return _if_likely(reply, topic, value, Extraction(text, judge.exact(topic)), "held", judge)


def _text(reply: Utterance, topic: Topic, restated: Extraction, judge: Judge) -> Answer | None:
    if (found := text_answers.locate(reply, restated.text)) is None:
        return None
    span, whole = found
    doubtful = not whole or bool(reply.names(without=[span]))
    return _agreed(reply, topic, Mention(*span, reply.typed(span), doubtful), restated, judge)


def _agreed(reply: Utterance, topic: Topic, mention: Mention, restated: Extraction, judge: Judge) -> Answer | None:
    """For a value that both readers found. One of several is never sure, since the check does not tell them apart."""
    likely = _likelihood(topic, restated, judge)
    if not judge.profile.allows("likely", likely):
        return None
    reading: Reading = "option" if isinstance(topic.answer, Options) else "value" if topic.has_parser else "text"
    sure = not mention.doubtful and judge.may_store(reading, likely)
    standing: Standing = "sure" if sure else "held"
    return Answer(topic.key, mention.value, reply.text, standing, True, judge.confidence(likely, reading))


def _if_likely(
    reply: Utterance, topic: Topic, value: Value, restated: Extraction, standing: Standing, judge: Judge
) -> Answer | None:
    """For a value that only one reader found."""
    likely = _likelihood(topic, restated, judge)
    if not judge.profile.allows("likely_alone", likely):
        return None
    return Answer(topic.key, value, reply.text, standing, True, judge.confidence(likely))


def _likelihood(topic: Topic, restated: Extraction, judge: Judge) -> float:
    """That the reply gives what was asked for. The model's two signs of it err on different replies.

    Their odds are averaged, since the step from 0.99 to 0.999 tells as much as that from 0.5 to 0.9.
    """
    signs = (restated.confidence or 0, judge.exact(topic) or 0)
    odds = geometric_mean((sign + _NEVER_CERTAIN) / (1 - sign + _NEVER_CERTAIN) for sign in signs)
    return odds / (1 + odds)
