"""Reads a reply to "Is that right?": about one value, about several on one screen, or in the review."""

from dataclasses import replace

from interviewer.answers.choice import MultiChoice
from interviewer.answers.yes_no import YesNo
from interviewer.understanding.bare import bare_value
from interviewer.understanding.commands import Agree, Answer, Aside, Command, Disagree, NoAnswer, Revisit, Unread
from interviewer.understanding.corrections import changed, corrections, qualified
from interviewer.understanding.edits import edit_in
from interviewer.understanding.judge import Judge
from interviewer.understanding.moves import assent, says
from interviewer.understanding.own_words import other_intent
from interviewer.understanding.situation import Situation, Topic
from interviewer.understanding.utterance import Utterance
from interviewer.understanding.values import read_value


def bare_reply(reply: Utterance, situation: Situation) -> Command | None:
    asked, focus = situation.asked, situation.focus
    agreed, rest = assent(reply, situation.context)
    if agreed is not None and not rest.tokens and "?" not in rest.text:
        # To "I have that as No", "yes, I do" speaks of the question, and may well mean the opposite.
        speaks = any(token.word in reply.words.words["speaker"] for token in reply.tokens) and not says(reply, "agree")
        if asked and isinstance(asked.answer, YesNo) and speaks and asked.value is False:
            return Answer(asked.key, True, reply.text, "confirm") if agreed else Agree()
        return Agree() if agreed else Disagree()
    if focus.kind == "consent" or focus.deciding:
        return None
    if asked is None:
        if agreed is False and says(rest, "agree"):
            return Agree()  # "No, all good" to "Is there anything to change?"
        return Disagree() if says(reply, "change") else edit_in(reply, situation) or edit_in(rest, situation)
    if not isinstance(asked.answer, YesNo) and isinstance(found := bare_value(rest, asked), Answer):
        if found.value == asked.value:
            return Agree() if agreed is not False else Disagree()
        # Any word can pass for a text, and "yes, a cough" may add to a list or replace it.
        if asked.has_parser and not (isinstance(asked.answer, MultiChoice) and agreed is not False):
            return replace(found, quote=reply.text, standing="sure" if found.standing == "sure" else "confirm")
    return edit_in(rest, situation)


def read(reply: Utterance, situation: Situation, judge: Judge) -> list[Command]:
    commands = _read(reply, situation, judge)
    return [Aside(), Disagree()] if any(_may_be_a_line(one, reply, situation) for one in commands) else commands


def _may_be_a_line(command: Command, reply: Utterance, situation: Situation) -> bool:
    """On a numbered screen, the 4 of "not those in 4" is no value for an answer that the reply does not name."""
    lines = range(1, len(situation.listed) + 1)
    if not isinstance(command, Answer) or situation.asked or command.value not in lines:
        return False
    topic = next((topic for topic in situation.earlier if topic.key == command.key), None)
    is_its_only_figure = [token.word for token in reply.tokens if token.word.isdecimal()] == [str(command.value)]
    return topic is not None and is_its_only_figure and not reply.shares_a_stem(f"{topic.label} {topic.ask}")


def _read(reply: Utterance, situation: Situation, judge: Judge) -> list[Command]:
    asked, words = situation.asked, reply.words
    agreed, rest = assent(reply, situation.context)
    if situation.focus.deciding:
        return [Disagree() if agreed is False else NoAnswer(words.say("consent_unclear"))]
    held = [topic for topic in situation.listed if topic.held]
    only = asked or (held[0] if len(held) == 1 else None)
    if only and not reply.is_question and (whole := qualified(rest, only)) and whole.value != only.value:
        return [replace(whole, standing="confirm")]
    other = other_intent(reply, situation, judge)
    if other and not (asked and isinstance(other[0], Revisit)):
        own = _new_value(rest, asked, judge) if asked and isinstance(other[0], Answer) else None
        return [own] if own else other
    if asked and (new := _new_value(reply if isinstance(asked.answer, YesNo) else rest, asked, judge)):
        return [new] if new.value != asked.value else [Agree()] if agreed is not False else [Disagree()]
    if only and not judge.works and only.has_parser and agreed is not None and (new := _new_value(rest, only, judge)):
        return [new] if new.value != only.value else [Agree() if agreed else Disagree()]
    verdict = read_value(reply, _is_that_right(situation), judge) if judge.works else None
    if (
        isinstance(verdict, Answer)
        and verdict.value
        and verdict.standing == "sure"
        and not _may_change(rest, situation)
    ):
        return [Agree(), *([Aside()] if len(rest.stems()) > 3 else [])]
    if asked is None and (changes := corrections(reply, situation.earlier, situation.rounds(), judge)):
        return changes
    if agreed is False or (isinstance(verdict, Answer) and not verdict.value and asked):
        return [Aside(), Disagree()]
    if judge.calls.failed:
        return [Unread()]
    return [NoAnswer(words.say("consent_unclear" if asked else "review_unclear"))]


def _is_that_right(situation: Situation) -> Topic:
    return Topic("", YesNo(), replace(situation.context, ask=situation.prompt))


def _may_change(rest: Utterance, situation: Situation) -> bool:
    """Whether the words after a yes hold a value or name an answer, as in "yes, but I am 42"."""
    topics = [situation.asked] if situation.asked else situation.earlier
    return any(topic.find(rest.text, asked=False) or rest.shares_a_stem(topic.label) for topic in topics)


def _new_value(reply: Utterance, asked: Topic, judge: Judge) -> Answer | None:
    """ "No, it's Tuesday" holds the answer. It is read as an answer to the question, so a date is no amount."""
    if asked.is_open or not reply.tokens or (reply.is_question and not judge.works):
        return None
    if isinstance(asked.answer, MultiChoice):
        found: Command | None = changed(reply, asked, judge)
    elif isinstance(asked.answer, YesNo) and not judge.works:
        found = None
    else:
        found = read_value(reply, asked, judge.about(reply.text, asked.ask))
    if not isinstance(found, Answer):
        return None
    return found if found.value == asked.value and found.by_model else replace(found, standing="confirm")
