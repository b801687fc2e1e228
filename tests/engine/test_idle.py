"""Going on with an interview that was stopped for want of a reply."""

import sqlite3
from contextlib import closing

import pytest

from interviewer import Interviewer
from interviewer.base.errors import StaleTurn
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.record.events import IDLE
from interviewer.server import upkeep
from interviewer.staff.casework import Casework
from interviewer.storage import outbox
from tests.actors import admin
from tests.compatibility.record import FIXTURES
from tests.talk import AGE, PAIN

FORM = load_questionnaire({"title": "Check", "review": False, "questions": [AGE, PAIN]})


@pytest.fixture
def engine(engines):
    """The interview "a" was left at turn 2, which asks about the pain."""
    engine = engines()
    engine.start(FORM, interview_id="a")
    engine.reply("a", "40")
    engine.stop("a", IDLE)
    return engine


def values(engine):
    return [answer.value for answer in engine.result("a").answers.values()]


def test_it_goes_on_as_an_open_interview_that_nobody_has_reviewed(engine):
    outbox.add(engine.store.database, "http://127.0.0.1:9/unused", "whsec_", "sam")
    Casework(engine, admin("sam")).review("a", engine.store.head("a").sequence)
    turn = engine.go_on("a")
    assert (turn.question_id, engine.go_on("a")) == ("pain", turn)
    upkeep.tidy(engine, upkeep.Retention())
    head, result = engine.store.head("a"), engine.result("a")
    assert (head.status, head.reviewed, result.end_reason, result.ended_at) == ("open", False, None, None)
    assert engine.reply("a", "7", turn.number).done
    assert engine.result("a").status == "complete" and "Not asked" not in engine.result("a").summary.text
    assert [backlog.waiting for backlog in outbox.backlogs(engine.store.database).values()] == [1]


@pytest.mark.parametrize("turn", [2, None])
def test_a_reply_to_the_question_that_was_waiting_counts(engine, turn):
    done = engine.reply("a", "7", turn)
    assert done.done and values(engine) == [40, 7]
    assert engine.reply("a", "7", 2) == done
    with pytest.raises(StaleTurn):
        engine.reply("a", "8", 2)


def test_it_counts_after_several_stops_and_in_another_process(engine, engines):
    engine.go_on("a")
    engine.stop("a", IDLE)
    assert engines().reply("a", "7", 2).done and values(engine) == [40, 7]


def test_a_reply_to_the_closing_words_answers_no_question(engine):
    with pytest.raises(StaleTurn):
        engine.reply("a", "3", engine.resume("a").number)
    assert values(engine) == [40, None] and engine.resume("a").question_id == "pain"


def test_a_reply_is_not_used_where_staff_have_changed_the_interview_meanwhile(engine):
    Casework(engine, admin("sam")).correct("a", engine.store.head("a").sequence, "pain", 5, "By phone")
    with pytest.raises(StaleTurn):
        engine.reply("a", "7", 2)
    assert values(engine) == [40, 5]


def test_other_endings_are_final(engines):
    engine = engines()
    engine.start(FORM, interview_id="stopped")
    engine.reply("stopped", "stop")
    ended = load_questionnaire({"review": False, "questions": [AGE, {"end": IDLE, "when": "age > 1"}, PAIN]})
    engine.start(ended, interview_id="ended")
    engine.reply("ended", "40")
    assert engine.go_on("stopped").done and engine.go_on("ended").done


def test_one_that_an_earlier_release_stopped_goes_on(tmp_path):
    file = tmp_path / "old.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((FIXTURES / "0.2.0.sql").read_text(encoding="utf-8"))
    with Interviewer(file, None) as desk:
        assert desk.resume("idle").question_id == "name"
        assert desk.reply("idle", "Ann Lee").question_id == "smokes"
        assert desk.result("idle").answers["reason"].value == "My hip hurts"
