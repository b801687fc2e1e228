"""A withdrawal in words erases the interview."""

import io
import json
from datetime import timedelta

import pytest

from interviewer.base.errors import LimitReached, StorageError, UnknownInterview
from interviewer.engine import limits
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.server import upkeep
from interviewer.staff.actor import Actor
from interviewer.staff.exports import Export
from interviewer.storage import audit, outbox
from tests.cli.conftest import shell  # noqa: F401
from tests.desk import in_rows
from tests.talk import AGE, PAIN, REASON

FORM = load_questionnaire({"title": "Check", "questions": [{**REASON, "accept": "any"}, AGE]})
DELETE = "delete my answers"


@pytest.fixture
def engine(engines):
    engine = engines()
    outbox.add(engine.store.database, "http://127.0.0.1:9/unused", "whsec_", "sam")
    engine.start(FORM, interview_id="a")
    engine.reply("a", "A quokka bit me")
    return engine


def assert_withdrawn(engine):
    database = engine.store.database
    assert engine.is_erased("a") and b"quokka" not in in_rows(database)
    assert outbox.backlogs(database) == {}
    assert [(one.actor, one.action) for one in audit.entries(database, "a")] == [("respondent", "erase")]


def test_the_confirming_yes_erases_it_and_gives_the_last_turn(engine):
    assert not engine.reply("a", DELETE).done and not engine.is_erased("a")
    assert engine.reply("a", "yes").done
    assert_withdrawn(engine)
    with pytest.raises(UnknownInterview, match="erased"):
        engine.result("a")


@pytest.mark.parametrize("finisher", ["reply", "resume", "upkeep"])
def test_a_crash_before_the_erasure_only_delays_it(engine, engines, monkeypatch, finisher):
    def fail(_):
        raise StorageError("The disk is gone.")

    turn = engine.reply("a", DELETE)
    monkeypatch.setattr(engine, "withdraw", fail)
    with pytest.raises(StorageError):
        engine.reply("a", "yes", turn.number)
    again = engines()
    if finisher == "upkeep":
        monkeypatch.setattr(upkeep, "_READING_LASTS", timedelta())
        upkeep.tidy(again, upkeep.Retention())
    else:
        assert (again.reply("a", "yes", turn.number) if finisher == "reply" else again.resume("a")).done
    assert_withdrawn(again)


def test_a_full_interview_can_be_withdrawn(engine, monkeypatch):
    monkeypatch.setattr(limits, "TURNS", 1)
    monkeypatch.setattr(limits, "TURNS_A_STEP", 0)
    with pytest.raises(LimitReached):
        engine.reply("a", "40")
    engine.reply("a", DELETE)
    assert engine.reply("a", "yes").done
    assert_withdrawn(engine)


@pytest.mark.parametrize("reason", ["withdrawn", "consent_refused", "idle"])
def test_an_ending_that_an_author_names_like_a_stop_loses_nothing(engines, reason):
    engine, young = engines(), {"flag": "young", "when": "age < 18", "text": "A minor."}
    form = {"id": "form", "review": False, "questions": [AGE, young, {"end": reason, "when": "age < 18"}, PAIN]}
    engine.start(load_questionnaire(form), interview_id="b")
    assert engine.reply("b", "12").done and engine.go_on("b").done
    Export(engine.archive, "form", "json", anonymous=False, actor=Actor("ana", "admin")).write(file := io.BytesIO())
    (result,) = json.loads(file.getvalue())
    assert result["answers"]["age"]["value"] == 12 and "12" in result["summary"]["text"]
    assert [flag["id"] for flag in result["flags"]] == ["young"]


def test_the_terminal_ends_cleanly_with_no_result(shell):  # noqa: F811
    replies = f"It broke\n{DELETE}\nyes\n"
    assert shell.interview(replies)["status"] == "erased"
    assert "--resume" not in shell("run", "visit.yaml", typed=replies).output
    assert shell.json("list") == []
