"""Respondents, staff, crashes and two replicas act on one interview in any order, and its record stays sound."""

import copy
from collections import Counter
from itertools import count
from unittest import mock

import pytest
import sqlalchemy as sa
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as explore

from interviewer import InterviewerError, StaleTurn, load_questionnaire
from interviewer.engine.turns import Engine
from interviewer.interview import flow, interventions
from interviewer.interview.result import result_of
from interviewer.interview.session import Session
from interviewer.interview.threads import Thread
from interviewer.record import events as e
from interviewer.record.events import IDLE
from interviewer.staff.casework import Casework
from interviewer.storage.store import URGENCY
from interviewer.storage.tables import events
from tests.actors import admin
from tests.properties.intake import CORRECTIONS, FAQ, FORM, MOVES, SIDE_QUESTIONS, Erratic, values_for, worded
from tests.properties.search import searching
from tests.talk import TODAY

REPLICA = st.sampled_from([0, 0, 1])
CHOICE = st.integers(0, 59)
"""An index into a list that is known only at the time."""


class Killed(BaseException):
    pass


def pick(entries, choice):
    return entries[choice % len(entries)]


class Office:
    """Two replicas on one database, kept from one example to the next."""

    def __init__(self, location):
        self.location, self.model, self.numbers, self.seen = location, Erratic(), count(), Counter()
        self.forms = {review: load_questionnaire({**FORM, "review": review}) for review in (True, False)}
        self.replicas = [self._open(0), self._open(1)]

    def restart(self, replica):
        self.replicas[replica].close()
        self.replicas[replica] = self._open(replica)

    def _open(self, replica):
        return Engine(self.location, None if replica else self.model, 0.8, warming=False)


class Interview(RuleBasedStateMachine):
    def __init__(self, office):
        super().__init__()
        self.office, self.replicas = office, office.replicas
        self.id = f"interview-{next(office.numbers)}"
        self.saved = []
        """The turn number and text of each reply that must be in the record."""
        self.acknowledged = []
        self.rows = []

    @initialize(review=st.booleans(), choices=st.lists(CHOICE, max_size=20))
    def begin(self, review, choices):
        self.turn = self.replicas[0].start(self.office.forms[review], today=TODAY, interview_id=self.id)
        self.answer(choices, 0)

    def is_open(self):
        return not self.turn.done

    def fitting(self, choice):
        if self.turn.kind in ("consent", "confirm"):
            return "no" if self.would_erase() else "yes"
        return worded(pick(values_for(self.turn.question_id), choice)) if self.turn.question_id else "no"

    def would_erase(self):
        return self.session().state.asked.focus.deciding == "withdraw"

    def send(self, text, replica):
        text = "no" if self.would_erase() else text
        number = self.turn.number
        self.saved.append((number, text.strip()))
        self.turn = self.replicas[replica].reply(self.id, text, number)
        assert (self.turn.interview_id, self.turn.number) == (self.id, number + 1)
        self.acknowledged.append((number, text, self.turn))

    @precondition(is_open)
    @rule(choices=st.lists(CHOICE, min_size=1, max_size=5), replica=REPLICA)
    def answer(self, choices, replica):
        for choice in choices:
            if not self.turn.done and self.turn.kind != "review":
                self.send(self.fitting(choice), replica)

    @precondition(is_open)
    @rule(text=st.sampled_from(MOVES) | st.text(max_size=8), replica=REPLICA)
    def say_something_else(self, text, replica):
        self.send(text, replica)

    @precondition(is_open)
    @rule(times=st.integers(1, 4), choice=st.none() | CHOICE, replica=REPLICA)
    def go_back(self, times, choice, replica):
        for _ in range(times):
            self.send("back", replica)
        if choice is not None:
            self.answer([choice], replica)

    @precondition(is_open)
    @rule(text=st.sampled_from(CORRECTIONS), replica=REPLICA)
    def correct(self, text, replica):
        self.send(text, replica)

    @precondition(is_open)
    @rule(text=st.sampled_from(SIDE_QUESTIONS), replica=REPLICA)
    def ask_a_side_question(self, text, replica):
        self.send(text, replica)

    @precondition(lambda self: self.turn.kind == "review")
    @rule(replica=REPLICA)
    def accept_the_review(self, replica):
        self.send("yes", replica)
        assert self.turn.done

    @precondition(lambda self: self.acknowledged and not self.refused and self.session().state.stopped_for != IDLE)
    @rule(choice=CHOICE, replica=REPLICA)
    def send_again(self, choice, replica):
        number, text, turn = pick(self.acknowledged[::-1], choice)
        assert self.replicas[replica].reply(self.id, text, number) == turn
        assert self.read_rows() == self.rows

    @precondition(lambda self: not self.refused and self.session().state.stopped_for != IDLE)
    @rule(offset=st.sampled_from([-1, -2, -5, 1]), replica=REPLICA)
    def send_for_a_stale_turn(self, offset, replica):
        with pytest.raises(StaleTurn):
            self.replicas[replica].reply(self.id, "words that were never sent", self.turn.number + offset)
        assert self.read_rows() == self.rows

    @precondition(is_open)
    @rule(choice=CHOICE, first=REPLICA, second=REPLICA, finder=st.sampled_from(["resend", "resume", "staff"]))
    def crash_between_the_commits(self, choice, first, second, finder):
        text, number = self.fitting(choice), self.turn.number
        with mock.patch.object(self.replicas[first].threads, "run", side_effect=Killed), pytest.raises(Killed):
            self.replicas[first].reply(self.id, text, number)
        assert self.session().state.pending.text == text
        if finder == "resume":
            assert self.replicas[second].resume(self.id).number == number + 1
        elif finder == "staff":
            with pytest.raises(StaleTurn):
                Casework(self.replicas[second], admin("nurse")).correct(
                    self.id, self.head().sequence, "age", 50, "Told me"
                )
        self.send(text, second)

    @precondition(is_open)
    @rule(choice=CHOICE, slow=REPLICA)
    def race_for_one_reply(self, choice, slow):
        """The other replica takes the whole turn while this one is still reading the reply."""
        text, number, run = self.fitting(choice), self.turn.number, self.replicas[slow].threads.run

        def overtaken(*arguments):
            run(*arguments)
            self.send(text, 1 - slow)

        with mock.patch.object(self.replicas[slow].threads, "run", overtaken):
            assert self.replicas[slow].reply(self.id, text, number) == self.turn

    @rule(replica=REPLICA)
    def restart(self, replica):
        self.office.restart(replica)
        assert self.replicas[replica].resume(self.id) == self.turn

    @precondition(lambda self: interventions.correctable(self.session()))
    @rule(which=CHOICE, choice=CHOICE, status=st.sampled_from(["answered"] * 3 + ["unknown"]), replica=REPLICA)
    def correct_as_staff(self, which, choice, status, replica):
        key = pick(interventions.correctable(self.session()), which).key
        value, staff = pick(values_for(key), choice), Casework(self.replicas[replica], admin("nurse"))
        try:
            staff.correct(self.id, self.head().sequence, key, value, "Told me", status)
        except InterviewerError:
            assert self.read_rows() == self.rows
            return
        answer = self.session().state.answers[key]
        assert (answer.status, answer.value) == (status, value if status == "answered" else None)
        self.turn = self.replicas[1 - replica].resume(self.id)

    @rule(done=st.booleans(), behind=st.booleans(), replica=REPLICA)
    def review_as_staff(self, done, behind, replica):
        staff = Casework(self.replicas[replica], admin("nurse"))
        if behind:
            with pytest.raises(StaleTurn):
                staff.review(self.id, self.head().sequence - 1, done)
        else:
            staff.review(self.id, self.head().sequence, done)
            assert self.head().reviewed == done

    @precondition(lambda self: len(self.saved) > 15)
    @rule(behind=st.sampled_from([1, 1, 0]), replica=REPLICA)
    def stop_when_idle(self, behind, replica):
        was_done = self.turn.done
        self.replicas[replica].stop(self.id, IDLE, sequence=self.head().sequence - behind)
        self.turn = self.replicas[1 - replica].resume(self.id)
        assert self.turn.done == (was_done or not behind)

    def head(self):
        return self.replicas[0].store.head(self.id)

    def session(self):
        return self.replicas[0].session(self.id)

    @property
    def refused(self):
        return self.turn.done and self.session().state.ended.reason == e.CONSENT_REFUSED

    def read_rows(self):
        with self.replicas[0].store.database.reading() as connection:
            return connection.execute(sa.select(events).filter_by(interview_id=self.id).order_by("sequence")).all()

    @invariant()
    def the_record_is_sound(self):
        rows, record, session = self.read_rows(), self.replicas[1].store.events(self.id), self.session()
        assert [row.sequence for row in rows] == list(range(1, len(rows) + 1))
        if self.refused:
            assert not any(isinstance(event, e.Replied | e.Helped | e.Proposed) for event in record)
        else:
            assert rows[: len(self.rows)] == self.rows
            check_turns(record, self.saved, self.turn)
            check_answers(session, [text for _, text in self.saved])
            check_logic(self.session())
        self.rows = rows
        check_head(self.head(), session.state, len(rows))
        for engine in self.replicas:
            if held := engine.threads.take(self.id):
                # A copy is brought level, so that the replica's own thread stays behind for the next step.
                engine.threads.put_back(held if held.sequence == len(rows) else copy_of(held))
                live = engine.live(self.id)
                assert (live.state, live.settled) == (session.state, session.settled)
                assert result_of(live) == result_of(session)
                engine.threads.put_back(held)
        self.office.seen.update(event.kind for event in record)


def copy_of(thread):
    return Thread(Session(thread.session.questionnaire, copy.deepcopy(thread.session.state)), thread.sequence)


def check_turns(record, saved, present):
    assert [(event.turn, event.text) for event in record if isinstance(event, e.Replied)] == saved
    turns = [event.turn for event in record if isinstance(event, e.Asked)]
    assert [turn.number for turn in turns] == list(range(1, present.number + 1))
    assert turns[-1] == present
    assert not any(turn.done for turn in turns[:-1])
    assert sum(isinstance(event, e.Ended) for event in record) == present.done


def check_head(head, state, length):
    assert (head.sequence, head.turn) == (length, state.number)
    assert head.status == (state.ended.status if state.ended else "open")
    assert head.urgency == max((URGENCY[flag.level] for flag in state.raised()), default=0)
    assert head.reviewed == (state.reviewed is not None)


def check_answers(session, said):
    state = session.state
    for key, answer in state.answers.items():
        assert (answer.value is not None) == (answer.status == "answered")
        if answer.status == "answered":
            step = session.plan.by_key[key]
            assert flow.gate(session, step) in ("open", "waiting")
            assert session.answer_type(step).check(answer.value, session.context(step)) is None
            assert session.objection(step, answer.value) is None
            if answer.method != "staff" and not step.is_more:
                assert all(any(line in text for text in said) for line in answer.quote.split("\n"))
    if state.ended and state.ended.reason == "finished" and not state.corrections:
        assert all(step.key in state.answers for step in session.plan.steps if step.takes_answer)
        assert all(answer.status != "partial" for answer in state.answers.values())


def check_logic(session):
    """The form's logic, stated again in Python. And to work everything out afresh must change nothing."""
    result = result_of(session)
    values = {key: answer.value for key, answer in result.answers.items() if answer.value is not None}
    flags = {flag.id for flag in result.flags}
    if values.get("smokes") is not True:
        assert not values.keys() & {"per_day", "since"}
    if values.get("pain") == 0:
        assert not any(key.startswith(("symptoms", "medicines")) for key in values)
    assert sum(key.startswith("children") for key in result.answers) == values.get("kids", 0)
    if values.keys() >= {"per_day", "age", "since"}:
        assert result.computed["pack_years"] == pytest.approx(
            values["per_day"] * (values["age"] - values["since"]) / 20
        )
    else:
        assert result.computed["pack_years"] is None
    assert ("heavy" in flags) == (values.get("per_day", 0) >= 20)
    assert "severe" in flags or values.get("pain", 0) < 8
    flow.follow(session, session.plan.steps)
    assert session.new == []


def test_the_record_keeps_its_invariants(location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INTERVIEWER_EMBEDDINGS", "none")
    (tmp_path / "faq.md").write_text(FAQ, encoding="utf-8")
    office = Office(location)
    try:
        explore(lambda: Interview(office), settings=searching(15, stateful_step_count=25))
    finally:
        for engine in office.replicas:
            engine.close()
    assert office.seen.keys() >= {
        "proposed",
        "reopened",
        "sized",
        "flagged",
        "helped",
        "corrected",
        "reviewed",
        "ended",
    }
