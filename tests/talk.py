"""Conversations through the public API, and the questions that many tests share."""

from interviewer import Interviewer
from tests.stand_in import chances

TODAY = "2026-03-10"

REASON = {"id": "reason", "ask": "What brings you in today?"}
NAME = {"id": "name", "ask": "What is your name?", "type": "text"}
AGE = {"id": "age", "ask": "How old are you?", "type": "integer", "min": 0, "max": 120}
EMAIL = {"id": "email", "ask": "What is your e-mail address?", "type": "email"}
ONSET = {"id": "onset", "ask": "When did it start?", "type": "date", "max": "today", "help": "A rough day is fine."}
SLOT = {"id": "slot", "ask": "What time suits you?", "type": "time"}
PAIN = {"id": "pain", "ask": "How bad is the pain, from 0 to 10?", "type": "integer", "min": 0, "max": 10}
SMOKES = {"id": "smokes", "ask": "Do you smoke?", "type": "yes_no"}
PER_DAY = {"id": "per_day", "ask": "About how many a day?", "type": "integer", "when": "smokes"}
SYMPTOMS = {"id": "symptoms", "ask": "Which symptoms?", "type": "multi_choice", "options": ["cough", "fever", "rash"]}
ADULTS = {"id": "adults", "ask": "How many adults live with you?", "type": "integer"}
CHILDREN = {"id": "children", "ask": "How many children live with you?", "type": "integer"}

YES, NO, TOSS_UP = chances(Yes=0.999, No=0.001), chances(Yes=0.001, No=0.999), chances(Yes=0.5, No=0.5)


class Talk:
    def __init__(self, questions, *, model=None, database=":memory:", evaluate=None, confidence=None, **start):
        self.desk = Interviewer(database, model, evaluate=evaluate, confidence=confidence)
        self.turn = self.desk.start(questions, **{"today": TODAY, **start})
        self.id = self.turn.interview_id

    def say(self, *replies):
        for reply in replies:
            self.turn = self.desk.reply(self.id, reply, turn=self.turn.number)
        return self

    @property
    def at(self):
        return self.turn.kind, self.turn.question_id

    @property
    def result(self):
        return self.desk.result(self.id)

    @property
    def values(self):
        return {key: answer.value for key, answer in self.result.answers.items() if answer.status == "answered"}

    @property
    def proposed(self):
        return {key: answer.proposed for key, answer in self.result.answers.items() if answer.proposed is not None}

    @property
    def flags(self):
        return [flag.id for flag in self.result.flags]

    def __getitem__(self, key):
        return self.result.answers[key]
