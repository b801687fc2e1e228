import json
from datetime import date, timedelta
from io import BytesIO

import pytest

from interviewer import load_questionnaire
from interviewer.staff import exports
from tests.actors import admin
from tests.desk import hold
from tests.talk import PAIN, TODAY
from tests.web.staff.screen import Screen, logged

LEGAL = load_questionnaire("legal-aid-intake")
URGENT = "A hearing or deadline is within 14 days"
SOON, LATER = (str(date.fromisoformat(TODAY) + timedelta(days=days)) for days in (7, 200))


def intake(desk, hearing=LATER, household=()):
    answers = {
        "area": "housing",
        "story": "An eviction",
        "other_party": "Victor Brandt",
        "goal": "To stay",
        "has_hearing": True,
        "hearing": hearing,
        "lives_with_others": bool(household),
        "income": 900,
        "name": "Ann Lee",
        "contact_by": "email",
        "email": "ann@example.org",
        "safe_to_message": True,
        "anything_else": "No",
    }
    for number, (relation, age) in enumerate(household, 1):
        answers |= {f"household[{number}].relation": relation, f"household[{number}].age": age}
    assert hold(desk.engine, "one", "yes", *["no"] * bool(household), "yes", form=LEGAL, answers=answers).done


def correct(key, control, value, reason="Seen on the papers"):
    screen = Screen(interview="one", correct=key).set(control, "New answer", value)
    return (screen.set("text_input", "Reason", reason) if reason else screen).click("Save")


def exported(desk):
    file = BytesIO()
    exports.Export(desk.engine.archive, LEGAL.id, "json", anonymous=False, actor=admin("ana")).write(file)
    return json.loads(file.getvalue())[0]


def test_an_urgent_flag_follows_a_corrected_date_both_ways(desk, login):
    intake(desk, SOON)
    assert "Ann Lee" in Screen().text and "Brandt" not in Screen().text and "1 urgent" in Screen().text
    assert f"Flag lowered: {URGENT}" in correct("hearing", "text_input", LATER).text
    screen = Screen(interview="one").click("Mark as reviewed")
    assert URGENT not in screen.text + Screen().text + json.dumps(exported(desk))
    assert "no longer marked as reviewed" in correct("hearing", "text_input", SOON).text
    assert "1 urgent" in Screen().text and URGENT in exported(desk)["summary"]["text"]


def test_a_household_is_opened_filled_and_added_to(desk, login):
    intake(desk)
    assert "People in the household: 1 → 2" in correct("lives_with_others", "radio", True).text
    correct("household[1].relation", "selectbox", "partner")
    correct("household[1].age", "text_input", "40")
    screen = Screen(interview="one", add="household")
    assert "needs a reason" in screen.click("Add").text
    assert "Household 2: Added" in screen.set("text_input", "Reason", "She phoned").click("Add").text
    correct("household[2].relation", "selectbox", "child", reason="")
    correct("household[2].age", "text_input", "6", reason="")
    result = exported(desk)
    assert (result["computed"]["household_size"], result["computed"]["household_children"]) == (3, 1)
    assert "- Child, age 6" in result["summary"]["text"] and result["status"] == "complete"
    assert ("ana", "one", "household[2] added") in logged(desk, "correct")


@pytest.mark.parametrize(("number", "left"), [(1, [6, 70]), (2, [40, 70]), (3, [40, 6])])
def test_any_round_is_removed_and_stays_in_the_trail(desk, login, number, left):
    intake(desk, household=[("partner", 40), ("child", 6), ("parent", 70)])
    screen = Screen(interview="one", remove=f"household[{number}]").set("text_input", "Reason", "Moved out")
    screen.click("Remove")
    result, text = exported(desk), Screen(interview="one").text
    assert ages(desk) == left
    assert result["computed"]["household_size"] == 3
    assert f"ana Household {number} Removed Moved out" in text and "Relation (Household 3) Parent No answer" in text


def ages(desk):
    return [answer["value"] for key, answer in exported(desk)["answers"].items() if key.endswith(".age")]


def test_a_removed_persons_answers_do_not_pass_to_one_who_is_added(desk, login):
    intake(desk, household=[("partner", 40), ("child", 6)])
    Screen(interview="one", remove="household[2]").set("text_input", "Reason", "Moved out").click("Remove")
    Screen(interview="one", add="household").set("text_input", "Reason", "Moved in").click("Add")
    correct("household[2].relation", "selectbox", "parent")
    assert ages(desk) == [40, None]


def test_removing_the_only_round_closes_the_list(desk, login):
    intake(desk, household=[("partner", 40)])
    Screen(interview="one", remove="household[1]").set("text_input", "Reason", "Moved out").click("Remove")
    result = exported(desk)
    assert (result["answers"]["lives_with_others"]["value"], result["computed"]["household_size"]) == (False, 1)


@pytest.mark.parametrize(
    ("kind", "old", "typed", "message"),
    [
        ("date", "2020-01-02", "2027-02-30", "no such date"),
        ("date", "2020-01-02", "2027-13-01", "no such date"),
        ("date", "2020-01-02", "30 February 2027", "Write the date as YYYY-MM-DD"),
        ("date", "2020-01-02", "03/04/2027", "Write the date as YYYY-MM-DD"),
        ("time", "09:00", "25:00", "no such time"),
        ("time", "09:00", "9:75", "no such time"),
        ("time", "09:00", "9", "Write the time"),
        ("number", 1, "1,500", "thousands or decimals"),
        ("number", 1, "1.2.3", "digits alone"),
        ("number", 1, "12abc", "digits alone"),
        ("integer", 1, "2.5", "cannot be used"),
    ],
)
def test_an_impossible_value_is_refused_and_never_becomes_another(desk, login, kind, old, typed, message):
    form = load_questionnaire([{"id": "it", "ask": "Well?", "type": kind}, PAIN])
    hold(desk.engine, "one", form=form, answers={"it": old})
    assert message in correct("it", "text_input", typed).text
    assert desk.engine.result("one").answers["it"].value == old


def test_an_unconfirmed_value_is_shown_as_such_and_is_in_no_chart_until_staff_settle_it(desk, login):
    hold(desk.engine, "one", "it is a 7 when I walk", form=load_questionnaire([PAIN, "Anything else?"]))
    text = Screen(interview="one").text
    assert "Not confirmed 7 it is a 7 when I walk" in text and "has not confirmed 1 value" in text
    assert "1 not confirmed" in Screen().text and "0 answers Not confirmed: 1." in Screen(page="charts").text
    Screen(interview="one", correct="pain").set("text_input", "Reason", "Asked at the desk").click("Save")
    assert "Median 7" in Screen(page="charts").text and "ot confirmed" not in Screen().text


def test_undoing_a_correction_brings_back_every_round(desk, login):
    intake(desk, household=[("partner", 40), ("child", 6), ("parent", 70)])
    correct("lives_with_others", "radio", False)
    correct("lives_with_others", "radio", True)
    assert (ages(desk), exported(desk)["computed"]["household_size"]) == ([40, 6, 70], 4)
