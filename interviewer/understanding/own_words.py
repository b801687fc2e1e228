"""Reads a reply to a question, where it is not bare."""

from dataclasses import replace
from itertools import takewhile

from interviewer.answers.choice import MultiChoice
from interviewer.answers.open import Open
from interviewer.answers.options import Options
from interviewer.answers.yes_no import YesNo
from interviewer.understanding import early_answers, lists
from interviewer.understanding.bare import bare_value
from interviewer.understanding.commands import (
    Answer,
    Aside,
    Command,
    Keep,
    NoAnswer,
    OpenAnswer,
    Repeat,
    Revisit,
    SideQuestion,
    Skip,
    Stop,
    Unknown,
    Unread,
    Withdraw,
)
from interviewer.understanding.corrections import changed, corrections, new_values
from interviewer.understanding.judge import MOST_OPTIONS, Judge, labels_of
from interviewer.understanding.moves import move_in
from interviewer.understanding.open_answers import graded, meets_any
from interviewer.understanding.situation import Situation, Topic
from interviewer.understanding.utterance import Utterance
from interviewer.understanding.values import read_value

_FIRST_STORY, _LATER_STORY = 12, 40
"""Words. An open answer this long is read for every question in the form, and a shorter one for those it points to."""


def read(reply: Utterance, asked: Topic, situation: Situation, judge: Judge) -> list[Command]:
    if move_in(reply, asked) == "look_back":
        return _look_back(reply, asked, situation, judge)
    said, question = reply.closing_question()
    if question and said.tokens and (bare := bare_value(said, asked)):
        doubted = isinstance(bare, Answer) and any(mention.value for mention in asked.find(question))
        return [
            replace(bare, standing="held") if isinstance(bare, Answer) and doubted else bare,
            SideQuestion(question),
        ]
    if isinstance(asked.answer, MultiChoice) and (ticked := _with_ticks(reply, asked, asked.answer, judge)):
        return ticked
    if isinstance(asked.answer, Open):
        return _open(reply, asked, asked.answer, situation, judge)
    listing = asked.listing if not isinstance(asked.answer, YesNo) and len(reply.content()) > 1 else None
    if listing and len(rounds := lists.rounds_in(reply, listing, judge)) > 1:
        return [*rounds]
    found = None if question and not said.tokens and not judge.works else _value(reply, asked, situation, judge)
    if question and said.tokens and judge.works and not (isinstance(found, Answer) and found.standing == "sure"):
        # A question at the end draws a small model away from the answer before it.
        before = _value(said, asked, situation, judge.about(said.text))
        if isinstance(before, Answer) and before.standing != "confirm":
            return [replace(before, standing="held"), *_closing_question(reply, judge)]
    if isinstance(found, Answer) and (_speaks_for_itself(reply, asked, found, judge) or _is_an_answer(judge)):
        return _with_the_rest(reply, asked, found, situation, judge)
    if commands := other_intent(reply, situation, judge):
        return _on_the_same_scale(commands, reply, asked, situation, judge) or commands
    if isinstance(found, Answer) and (asked.find(reply.text) or _is_related(found, judge)):
        held = replace(found, standing="held") if found.standing == "sure" else found
        return _with_the_rest(reply, asked, held, situation, judge)
    if isinstance(found, NoAnswer):
        return [found]
    if reply.is_question:
        return [SideQuestion(reply.text)]
    return _elsewhere(reply, situation, judge) or [_no_answer(reply, asked, judge)]


def other_intent(reply: Utterance, situation: Situation, judge: Judge) -> list[Command]:
    """What a reply does that is no answer. Empty where it may be one, or is about nothing that we know."""
    asked = situation.asked
    if (found := judge.intent()) is None:
        return [SideQuestion(reply.text)] if reply.is_question else []
    intent, likely = found
    if intent == "Delete":
        return [Withdraw()]
    if intent == "Stop":
        return [Stop(sure=False)]
    if intent == "Question" or (intent == "Irrelevant" and reply.is_question):
        return _asked_of_us(reply, situation, judge)
    if intent == "Correction":
        return corrections(reply, situation.earlier, situation.rounds(), judge, meant_as_one=True)
    if asked is None or situation.focus.kind == "confirm":
        return []
    if intent == "Earlier":
        return _look_back(reply, asked, situation, judge)
    if intent in ("Unknown", "Private") and judge.may_store("passes", likely):
        own = option_for("unknown" if intent == "Unknown" else "skip", asked, reply.text)
        if own:
            return [replace(own, standing="held", by_model=True)]
        return [Unknown(by_model=True) if intent == "Unknown" else Skip(by_model=True)]
    return []


def _on_the_same_scale(
    commands: list[Command], reply: Utterance, asked: Topic, situation: Situation, judge: Judge
) -> list[Command]:
    """An option that an earlier question has too is for the one asked, unless the model is sure of a correction.

    In a row of statements, a small model takes any disagreement for a correction of the answer before.
    """
    change, intent = commands[0], judge.intent()
    if not isinstance(change, Answer) or not isinstance(asked.answer, Options) or intent is None:
        return []
    alike = any(one.key == change.key and labels_of(one) == labels_of(asked) for one in situation.earlier)
    values = [mention.value for mention in asked.find(reply.text) if mention.value is not None]
    if not alike or len(values) != 1 or judge.may_store("passes", intent[1]):
        return []
    return [Answer(asked.key, values[0], reply.text, "confirm", by_model=True)]


def _asked_of_us(reply: Utterance, situation: Situation, judge: Judge) -> list[Command]:
    """A question for the helper, unless it asks for a change, as "Could you make it the 2nd?" does."""
    changes = new_values(reply, situation.earlier, judge) if _names_a_new_value(reply, situation) else []
    return [*changes] or [SideQuestion(reply.text)]


def option_for(move: str, asked: Topic, quote: str) -> Answer | None:
    """The form's own option for "don't know" or "rather not say", which has its own code and follow-ups."""
    if not isinstance(asked.answer, Options) or move not in ("unknown", "skip"):
        return None
    value = asked.answer.option_for("skip" if move == "skip" else "unknown", asked.context.language)
    if value is None:
        return None
    return Answer(asked.key, [value] if isinstance(asked.answer, MultiChoice) else value, quote)


def _with_ticks(reply: Utterance, asked: Topic, kind: MultiChoice, judge: Judge) -> list[Command]:
    """A page sends what was ticked, and then what was typed. The ticks count, whatever is made of the words."""
    values = {button.label: button.value for button in asked.answer.buttons(asked.context.language)}
    parts = reply.text.split("; ")
    ticks = [values[label] for label in takewhile(values.__contains__, parts)]
    if not ticks or not (typed := "; ".join(parts[len(ticks) :])):
        return []
    read = read_value(Utterance(typed, reply.words), asked, judge.about(typed))
    more = read.value if isinstance(read, Answer) else [v for m in asked.find(reply.text) for v in m.value or ()]
    if set(more) <= set(ticks):
        return [Answer(asked.key, ticks, reply.text), Aside()]
    both = kind.as_written([*ticks, *more])
    return [Answer(asked.key, both, reply.text, "held", by_model=judge.works)]


def _value(reply: Utterance, asked: Topic, situation: Situation, judge: Judge) -> Answer | NoAnswer | None:
    if asked.settled and isinstance(asked.answer, MultiChoice) and judge.works:
        amended = changed(reply, asked, judge)
        return amended if isinstance(amended, Answer) else None
    found = read_value(reply, asked, judge)
    # Read alone, "it was the 5th" takes its month from today and not from what was just said.
    if isinstance(found, Answer) and found.standing == "sure" and (situation.focus.fragment or reply.is_question):
        return replace(found, standing="held")
    return found


def _speaks_for_itself(reply: Utterance, asked: Topic, found: Answer, judge: Judge) -> bool:
    """Whether both readers found the value and it fits the question, so that the reply's intent need not be asked."""
    if not (asked.find(reply.text) if asked.has_parser else not found.value.islower()):
        return False
    if found.standing == "sure":
        return True
    plain = found.standing == "held" and not isinstance(asked.answer, YesNo) and not reply.is_question
    return plain and judge.profile.allows("fits", judge.exact(asked) or 0)


def _is_an_answer(judge: Judge) -> bool:
    intent = judge.intent()
    return intent is None or intent[0] == "Answer"


def _is_related(found: Answer, judge: Judge) -> bool:
    """A small model finds "I have a cat" off the topic of "Do you have a dog?", though it is sure of the no."""
    likely = None if found.standing == "sure" else judge.on_topic()
    return likely is None or judge.profile.allows("related", likely)


def _closing_question(reply: Utterance, judge: Judge) -> list[SideQuestion]:
    """A question after an answer, unless the model finds it part of the answer."""
    said, question = reply.closing_question()
    if not question or not said.tokens:
        return []
    intent = judge.about(question).intent()
    return [] if intent and intent[0] == "Answer" else [SideQuestion(question)]


def _with_the_rest(reply: Utterance, asked: Topic, found: Answer, situation: Situation, judge: Judge) -> list[Command]:
    """The answer, and what else the reply holds: further rounds, early answers, a question, a remark for staff."""
    taken = asked.spans_of(found.value, reply)
    has_more = bool(reply.stems(without=taken) - reply.stems_of(asked.ask))
    if asked.listing and found.value is True and has_more and (rounds := lists.rounds_in(reply, asked.listing, judge)):
        return [found, *rounds]
    commands: list[Command] = [found, *_closing_question(reply, judge)]
    said = reply.closing_question()[0]
    early = early_answers.beside(reply, situation.coming, taken[:1], judge) if has_more else []
    remarks = [clause for clause in said.clauses() if not any(map(clause.overlaps, taken))]
    if not early and len(said.clauses()) > 1 and any(len(said.stems(clause)) > 1 for clause in remarks):
        commands.append(Aside())
    return [*commands, *early]


def _open(reply: Utterance, asked: Topic, kind: Open, situation: Situation, judge: Judge) -> list[Command]:
    if reply.text == situation.last_side_question:
        return [OpenAnswer(asked.key, reply.text, sure=False, adds=bool(situation.words_so_far))]
    takes_all, (said, question) = kind.accept == "any", reply.closing_question()
    other = other_intent(reply, situation, judge) if len(reply.tokens) < 2 * _LATER_STORY else []
    if other and isinstance(other[0], SideQuestion) and (takes_all or (question and said.tokens)):
        other = []
    if other and not (takes_all and isinstance(other[0], Answer | OpenAnswer | Revisit)):
        return other
    if reply.is_question and not takes_all and 2 < len(reply.tokens) < _FIRST_STORY:
        return _asked_of_us(reply, situation, judge)  # Even where the model takes it for an answer.
    on_topic = None if takes_all or situation.words_so_far or len(reply.tokens) >= _LATER_STORY else judge.on_topic()
    if on_topic is not None and not judge.profile.allows("related", on_topic) and not meets_any(situation, judge):
        return _elsewhere(reply, situation, judge) or [NoAnswer(reply.words.say("off_topic"))]
    asks = [] if takes_all else _closing_question(reply, judge)
    answer = graded(said.text if asks else reply.text, asked, situation, judge, on_topic)
    more = _in_passing(reply, situation, judge) if judge.works and not other else []
    return [answer, *other, *more, *asks]


def _in_passing(reply: Utterance, situation: Situation, judge: Judge) -> list[Answer]:
    """What an open answer says about other questions."""
    if len(reply.tokens) >= (_FIRST_STORY if situation.is_first_story() else _LATER_STORY):
        if coming := situation.find_all_coming():
            return early_answers.in_story(reply, coming, judge)
    elif situation.coming:
        return early_answers.beside(reply, situation.coming, [], judge)
    # The last question is where people mention what they got wrong.
    if not (_names_a_new_value(reply, situation) or not situation.find_all_coming()):
        return []
    return new_values(reply, situation.earlier, judge)


def _names_a_new_value(reply: Utterance, situation: Situation) -> bool:
    found = ((topic, mention) for topic in situation.earlier for mention in topic.find(reply.text[:500], asked=False))
    return any(mention.value not in (None, topic.value) for topic, mention in found)


def _elsewhere(reply: Utterance, situation: Situation, judge: Judge) -> list[Command]:
    """A reply that does not answer this question may be about an earlier or a later one, or ask one of us."""
    if not judge.works:
        return []
    changes = [c for c in corrections(reply, situation.earlier, (), judge) if not isinstance(c, Revisit)]
    if found := changes or early_answers.beside(reply, situation.coming, [], judge):
        return [*found]
    asks = judge.asks() if len(reply.tokens) > 2 else None
    return [SideQuestion(reply.text)] if asks is not None and judge.profile.allows("asks", asks) else []


def _look_back(reply: Utterance, asked: Topic, situation: Situation, judge: Judge) -> list[Command]:
    """ "I already told you" is never stored. What it points to is confirmed."""
    if situation.focus.probe or situation.focus.revisit:
        return [Keep()]
    for text in situation.said_before()[:3]:
        earlier, reader = Utterance(text, reply.words), judge.about(text, asked.ask)
        if asked.is_open:
            if _is_an_answer(reader):
                return [OpenAnswer(asked.key, text, sure=False, by_model=judge.works)]
        elif (judge.works or asked.has_parser) and isinstance(found := read_value(earlier, asked, reader), Answer):
            return [replace(found, standing="confirm")]
    return [Repeat(reply.words.say("not_found_earlier"))]


def _no_answer(reply: Utterance, asked: Topic, judge: Judge) -> Command:
    if judge.calls.failed:
        return Unread()
    kind, say = asked.answer, reply.words.say
    long_list = isinstance(kind, Options) and len(kind.options) > MOST_OPTIONS
    close = kind.suggest(reply.text, asked.context.language) if isinstance(kind, Options) and long_list else []
    hint = say("closest") if close else kind.hint(asked.context)
    return NoAnswer(f"{say('not_understood')} {hint}", options=[button.value for button in close] or None)
