"""Evaluates a reply to the final review."""

import re

from interviewer.answers.open import Open
from interviewer.interview import answering, topics
from interviewer.interview.asking import ending, reviewed
from interviewer.interview.outcome import Outcome
from interviewer.interview.plan import Step
from interviewer.record import events as e
from interviewer.understanding.elsewhere import named_topic
from interviewer.understanding.moves import assent, says
from interviewer.understanding.reader import read
from interviewer.understanding.utterance import Utterance, is_plain

_PICK = e.Focus(kind="review", revisit="pick")


def evaluate(outcome: Outcome) -> None:
    session, reply = outcome.session, outcome.reply
    agreed, rest = assent(reply, outcome.context)
    if (agreed and not rest.tokens) or (agreed is False and says(rest, "agree")):
        outcome.unread = False
        outcome.accepted.append(ending(session))
    elif (agreed is False and not rest.tokens) or says(reply, "change"):
        outcome.unread = False
        outcome.focus = _PICK
    elif _by_number(outcome, rest) or corrections(outcome, reply, None):
        return
    elif named := named_topic(reply, topics.around(session, None, reply)):
        step = session.plan.by_key[named.key]
        if len(reply.content()) > 3:
            outcome.miss(step.key, "aside")
        adding = reply.has("forgot") or reply.has("also")
        more = [other for other in reviewed(session) if other.is_more and other.repeat is step.repeat]
        if adding and more and (named.opens_round or not isinstance(named.answer, Open)):
            outcome.revisit(more[0])
        else:
            outcome.revisit(step, "add" if adding and isinstance(named.answer, Open) else "change")
    else:
        outcome.miss(None, "aside")
        outcome.say("review_unclear")
        outcome.focus = _PICK


def corrections(outcome: Outcome, reply: Utterance, beside: Step | None, *, keep_words: bool = False) -> bool:
    """Act on what a reply says about any question. False where it says nothing about one."""
    session = outcome.session
    reading = read(reply, None, lambda: topics.around(session, beside, reply), outcome.context, outcome.judge)
    reading.others = outcome.settle_others(reading.others)
    if keep_words and not reading.others and reply.content():
        outcome.miss(beside.key if beside else None, "aside")
    return bool(reading.others)


def _by_number(outcome: Outcome, reply: Utterance) -> bool:
    """ "3", "change 3", "add to 3: it also itches", or the button for the third answer."""
    session, words = outcome.session, reply.words
    listed = reviewed(session)
    number = next((token for token in reply.tokens if re.fullmatch(r"[0-9]{1,6}", token.word)), None)
    if number is None or not 1 <= int(number.word) <= len(listed):
        return False
    step = listed[int(number.word) - 1]
    lead, tail = (Utterance(text, words) for text in (reply.text[: number.start], reply.text[number.end :]))
    if reply.text.strip() == f"{number.word}. {session.label(step)}":
        outcome.revisit(step)
        return True
    verbs = [token for token in lead.tokens if token.word not in words.words["numbering"]]
    command = Utterance(" ".join(token.word for token in (*verbs, *(tail.tokens[-1:] if not verbs else ()))), words)
    adding = command.has("also") and isinstance(step.question.answer, Open)
    # In "change that to 3" and "it is 3" the number is a value.
    if verbs and not (adding or words.pattern("change").fullmatch(verbs[-1].word)):
        return False
    if any(not is_plain(t.word, words) and not Utterance(t.word, words).has("change") for t in verbs) and not adding:
        return False
    value = re.match(rf"\s*(?::(?!\d)|(?:{'|'.join(words.words['to'])})\b)\s*(.+)", tail.text, re.DOTALL)
    if value and verbs:
        focus = e.Focus(kind="ask", key=step.key, revisit="add" if adding else "change")
        answering.answer(outcome, step, focus, Utterance(value[1], words), trusted=False)
    elif all(is_plain(t.word, words) for t in tail.tokens[:-1]) and (
        not tail.content() or tail.has("change") or adding
    ):
        outcome.unread = False
        outcome.revisit(step, "add" if adding else "change")
    else:
        return False
    return True
