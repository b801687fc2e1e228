"""What the model is shown of an interview, and what becomes of its narrative. The model is scripted."""

import threading
from contextlib import closing

import pytest

from interviewer import load_questionnaire
from interviewer.engine.turns import Engine
from interviewer.models.connect import connect
from interviewer.server.respondent_copy import own_copy
from interviewer.staff.casework import Casework
from tests.actors import admin
from tests.scripted import calls, reads

AGE = {"id": "age", "ask": {"en": "How old are you?", "de": "Wie alt sind Sie?"}, "type": "integer"}
ALLERGIES = {"id": "allergies", "ask": "Do you have any allergies?", "label": "Allergies"}


@pytest.fixture
def engine(reader, tmp_path):
    with closing(Engine(tmp_path / "x.db", connect("stand-in"), 0.8)) as engine:
        yield engine


def finish(engine, questions, *replies, **start):
    questionnaire = load_questionnaire({"languages": ["en", "de"], "review": False, "questions": questions})
    engine.start(questionnaire, interview_id="a", **start)
    assert [engine.reply("a", reply) for reply in replies][-1].done


def drafts(reader):
    return [request.last for request in calls(reader) if request.kind == "write"]


def tells_the_age(request):
    return f"They are {request.last.partition('A: ')[2][:2]}." if request.kind == "write" else reads()(request)


def test_it_is_in_the_main_language_for_staff_and_knows_its_sources(engine, reader):
    reader.behaviour = reads(write="They are 41 years old. They are 50 years old.", extract="They are 51.")
    finish(engine, [AGE], "41", language="de")
    summary = engine.result("a").summary
    assert [(one.text, one.sources) for one in summary.sentences] == [("They are 41 years old.", ["age"])]
    assert (summary.narrative, summary.left_out) == ("They are 41 years old.", 1)
    assert all(words in drafts(reader)[0] for words in ("How old are you?", "in English"))
    assert "41 years" not in own_copy(engine.session("a")).summary.model_dump_json()


@pytest.mark.parametrize("kind", [{"type": "yes_no"}, {"options": ["Pollen", "Nuts", "Don't know"]}])
def test_not_sure_never_becomes_none(engine, reader, kind):
    reader.behaviour = reads(write="They are 41. They have no allergies.", extract="No known allergy.")
    finish(engine, [AGE, {**ALLERGIES, **kind}], "41", "don't know")
    assert engine.result("a").summary.narrative == "They are 41. Allergies: Does not know."


def test_hidden_values_and_contact_details_are_not_shown_to_the_model(engine, reader):
    reader.behaviour = tells_the_age
    email = {"id": "email", "ask": "Email?", "type": "email", "identifying": True}
    finish(engine, [{"id": "risk", "hidden": True}, AGE, email], "41", "kim@example.org", answers={"risk": "Zz"})
    assert engine.result("a").summary.narrative == "They are 41."
    assert not any(words in drafts(reader)[0] for words in ("Zz", "kim@"))


def test_it_is_written_again_after_a_correction_and_does_not_make_the_next_one_stale(engine, reader):
    reader.behaviour, staff = tells_the_age, Casework(engine, admin("pat"))
    finish(engine, [AGE], "41")
    assert engine.result("a").summary.narrative == "They are 41."
    staff.correct("a", staff.head("a").sequence, "age", "42", "Checked")
    assert engine.result("a").summary.narrative == "They are 42."
    staff.correct("a", staff.head("a").sequence - 1, "age", "43", "Checked again")
    assert engine.result("a").summary.narrative == "They are 43."


@pytest.mark.parametrize(("act", "told"), [("review", "They are 41."), ("correct", "They are 42."), ("erase", None)])
def test_staff_may_act_while_it_is_being_written(engine, reader, act, told):
    begun, release, staff = threading.Event(), threading.Event(), Casework(engine, admin("pat"))

    def slow(request):
        if request.kind == "write":
            begun.set()
            release.wait(30)
        return tells_the_age(request)

    reader.behaviour = slow
    finish(engine, [AGE], "41")
    assert begun.wait(30)
    sequence = staff.head("a").sequence
    getattr(staff, act)("a", *{"review": [sequence], "correct": [sequence, "age", "42", "Checked"], "erase": []}[act])
    release.set()
    engine.narrator.wait("a")
    assert (None if engine.is_erased("a") else engine.result("a").summary.narrative) == told


def test_its_next_call_waits_while_a_reply_is_being_read(engine, reader, monkeypatch):
    monkeypatch.setattr("interviewer.engine.narrator._PATIENCE", 10_000)
    checked = threading.Event()
    reader.behaviour = lambda request: (request.kind == "decide" and checked.set()) or tells_the_age(request)
    with engine.narrator.giving_way():
        finish(engine, [AGE], "41")
        assert not checked.wait(1)
    assert (engine.result("a").summary.narrative, checked.is_set()) == ("They are 41.", True)


def skips_the_leak(request):
    if request.kind != "write":
        return reads()(request)
    if "How old" in request.last:
        return "They have no pain. They are 41."
    return "They have no pain. It leaks when they stand up."


@pytest.mark.parametrize(
    ("summary", "told"),
    [
        ({}, "They have no pain. It leaks when they stand up. They are 41."),
        ({"instructions": "Two sentences."}, "They have no pain. They are 41."),
    ],
)
def test_what_it_skipped_is_told_in_its_place_unless_the_author_gave_a_form(engine, reader, summary, told):
    reader.behaviour = skips_the_leak
    questions = [{"id": "pain", "ask": "Any pain?", "accept": "any"}, AGE]
    engine.start(load_questionnaire({"review": False, "summary": summary, "questions": questions}), interview_id="a")
    engine.reply("a", "No pain. It leaks when I stand up.")
    assert engine.reply("a", "41").done
    assert engine.result("a").summary.narrative == told
