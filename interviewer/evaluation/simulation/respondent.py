"""A made-up respondent, who knows valid answers before the interview begins and then types them."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from random import Random

from interviewer.answers.attached import PDF, Attached, Upload
from interviewer.answers.base import Value
from interviewer.answers.text import Text
from interviewer.evaluation.simulation.clues import Clues, clues_for, influence
from interviewer.evaluation.simulation.coverage import Coverage
from interviewer.evaluation.simulation.values import draw, reply_for
from interviewer.interview import flow, randomising, situations
from interviewer.interview.plan import Step
from interviewer.interview.session import Facts, Session
from interviewer.interview.starting import begin
from interviewer.questionnaire.schema import Computed, Question, Questionnaire, Repeat
from interviewer.record import events as e
from interviewer.record.views import Answer, Turn
from interviewer.understanding import commands
from interviewer.understanding.bare import bare_value
from interviewer.understanding.utterance import Utterance

MOST_ROUNDS = 3
_DRAWS = 400
_RIVALS = 8
"""How many valid values compete to open a branch that no run has taken."""
_RETHINKS = 25
"""How often earlier answers are changed for the sake of one question's checks."""
_MOST_REPLIES = 8


@dataclass(frozen=True)
class Intent:
    value: Value
    reply: str


class Respondent:
    def __init__(self, questionnaire: Questionnaire, today: date, coverage: Coverage, random: Random) -> None:
        self._coverage, self._random = coverage, random
        self._counting = _counting(questionnaire)
        self._replies: Counter[str] = Counter()
        self._sent: dict[str, list[Value]] = {}
        self.intents: dict[str, Intent] = {}
        self.stuck: dict[str, str] = {}
        """Why a question could not be answered, by its key."""
        self.seed = str(random.random()) if randomising.is_used(questionnaire) else None
        session = begin(
            questionnaire, "rehearsal", today=today, language=None, answers=None, model=None, seed=self.seed
        )
        self.given = self._hidden_values(session)
        self._rehearse(session)

    def reply(self, session: Session, turn: Turn) -> str:
        say, key = session.words.say, turn.question_id
        if key is None:
            return say("yes")
        self._replies[key] += 1
        if self._replies[key] > _MOST_REPLIES:
            self.stuck.setdefault(key, "it is asked again and again")
            return say("skip")
        step, intent = session.plan.by_key[key], self.intents.get(key)
        if turn.kind == "confirm":
            return say("yes" if intent and session.state.proposals[key].value == intent.value else "no")
        sent = self._sent.setdefault(key, [])
        if intent is None or intent.value in sent or _fault(session, step, intent.value):
            intent = self._choose(session, step, avoid=sent) or intent
        if intent is None or _fault(session, step, intent.value):
            self.intents.pop(key, None)
            rules = " and ".join(check.that.source for check in step.question.checks)
            self.stuck[key] = "no valid reply was found" + (f" for the check {rules}" if rules else "")
            return say("skip")
        self.intents[key] = intent
        sent.append(intent.value)
        return intent.reply

    def files(self, session: Session, turn: Turn) -> list[Upload]:
        """Stand-ins, where the turn takes files or a signature."""
        step = session.plan.by_key[turn.question_id] if turn.attach and turn.question_id else None
        intent = step and self._choose(session, step, avoid=[])
        return [Upload("made-up.pdf", PDF, b"%PDF")] * int(intent.value) if intent else []

    def _hidden_values(self, session: Session) -> dict[str, Value]:
        """Half of the respondents arrive with values for the hidden questions that the logic reads."""
        given = {}
        for step in session.plan.steps if self._random.random() < 0.5 else ():
            wanted = step.has_result and step.question.hidden and step.question.name in session.plan.dependents
            if wanted and not (step.repeat or step.question.arms) and (intent := self._choose(session, step, avoid=[])):
                given[step.key] = intent.value
                _store(session, step, Answer(status="answered", value=intent.value, method="given"))
        return given

    def _rehearse(self, session: Session) -> None:
        """Go through the script alone. Where a check leaves no valid value, change an answer that it rests on."""
        visits: Counter[str] = Counter()
        while (step := flow.next_step(session)) and step.takes_answer:
            visits[step.key] += 1
            if visits[step.key] > _RETHINKS or not (self._settle(session, step) or self._rethink(session, step)):
                self.intents.pop(step.key, None)
                _store(session, step, Answer(status="declined"))

    def _settle(self, session: Session, step: Step, *, again: bool = False) -> bool:
        before = [self.intents[step.key].value] if again else []
        if intent := self._choose(session, step, avoid=before, guided=not again):
            self.intents[step.key] = intent
            _store(session, step, Answer(status="answered", value=intent.value, method="rules"))
        return intent is not None

    def _rethink(self, session: Session, step: Step) -> bool:
        keys = sorted(_read_by_checks(session, step) & self.intents.keys() - {step.key})
        self._random.shuffle(keys)
        earlier = (session.plan.by_key[key] for key in keys if key in session.state.heard)
        return any(self._settle(session, other, again=True) for other in earlier)

    def _choose(self, session: Session, step: Step, avoid: list[Value], *, guided: bool = True) -> Intent | None:
        kind, context, random = session.answer_type(step), session.context(step), self._random
        if step.is_more:
            more = step.rounds[-1] < MOST_ROUNDS and random.random() < 0.4 / len(step.rounds)
            return Intent(more, session.words.say("yes" if more else "no"))
        if isinstance(kind, Attached):
            values = map(kind.value_of, range(1, kind.most_files + 1))
            return next((Intent(value, "") for value in values if not session.objection(step, value)), None)
        names, readers = influence(session, step)
        guards = dict.fromkeys(guard for other in readers for guard in other.guards)
        conditions = [guard for guard in guards if names & guard[0].names]
        checks = [(check.that, step.rounds) for check in step.question.checks]
        sources = [clues_for(session, step, each) for each in (checks, conditions) if each] or [Clues()]
        counts = step.question.name in self._counting and kind.kind == "number"
        wanted = _RIVALS if counts or (conditions and guided and random.random() < 0.85) else 1
        tried, valid = list(avoid), list[Intent]()
        for attempt in range(_DRAWS):
            if valid and attempt >= 2 * wanted - 1:
                break
            small = counts and attempt < _RIVALS
            value = random.randint(0, MOST_ROUNDS) if small else draw(kind, random.choice(sources), context, random)
            if value not in tried:
                tried.append(value)
                text = None if _fault(session, step, value) else reply_for(kind, value, context)
                if text and (not isinstance(kind, Text) or _is_kept_whole(session, step, text)):
                    valid.append(Intent(value, text))
        if counts and valid:
            fewest = max(MOST_ROUNDS, min(intent.value for intent in valid))
            valid = [intent for intent in valid if intent.value <= fewest]
        if len(valid) < 2:
            return next(iter(valid), None)
        return max(valid, key=lambda intent: self._coverage.gain(session, step, intent.value))


def _fault(session: Session, step: Step, value: Value) -> str | None:
    if value == "":
        return "empty"
    return session.answer_type(step).check(value, session.context(step)) or session.objection(step, value)


def _is_kept_whole(session: Session, step: Step, text: str) -> bool:
    """A pattern allows strings that no person would type, with outer punctuation that the rules take off."""
    found = bare_value(Utterance(text, session.words), situations.topic(session, step))
    return isinstance(found, commands.Answer) and found.value == text


def _store(session: Session, step: Step, answer: Answer) -> None:
    flow.store(session, e.Stored(key=step.key, answer=answer))


def _read_by_checks(session: Session, step: Step) -> set[str]:
    """The keys of the answers that a question's checks rest on, also by way of computed values."""
    facts, seen = Facts(session.state), set[str]()
    for check in step.question.checks:
        check.that.evaluate(facts, step.rounds)
    while unseen := facts.read - seen:
        seen |= unseen
        for other in filter(None, map(session.plan.by_key.get, unseen)):
            if isinstance(other.item, Computed):
                other.item.value.evaluate(facts, other.rounds)
    return seen


def _counting(questionnaire: Questionnaire) -> set[str]:
    """The names of the questions that decide how often something is repeated."""
    names: set[str] = set()
    for item in reversed(list(questionnaire.named.values())):
        if isinstance(item, Repeat) and item.count:
            names |= item.count.names
        elif isinstance(item, Computed) and item.name in names:
            names |= item.value.names
    return {name for name in names if isinstance(questionnaire.named.get(name), Question)}
