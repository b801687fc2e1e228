import json

import pytest

from interviewer import load_questionnaire
from interviewer.base.errors import QuestionnaireError
from interviewer.interview.digest import digest_of
from interviewer.questionnaire.lint import warnings
from interviewer.questionnaire.loader import restore
from interviewer.staff.casework import Casework, Filter
from interviewer.storage.derived import Extracts
from tests.actors import admin
from tests.desk import hold


def text(name, **more):
    return {"id": name, "ask": f"What is the {name}?", "type": "text", "identifying": True, **more}


BORN = text("born", type="date")
ANSWERS = {"other_party": "Victor Brandt", "name": "Ann Lee", "first": "Ann", "last": "Lee", "born": "1980-03-04"}


def form(*questions, **top):
    return load_questionnaire({"id": "case", "questions": [*questions, "Anything else?"], **top})


def named(engine, questionnaire, answers, served=None, **start):
    hold(engine, "a", form=questionnaire, answers=answers, **start)
    staff = Casework(engine, admin("pat"), served and {served.id: served})
    ((row,), _) = staff.rows(Filter())
    assert row.digest.who == staff.view("a").who
    return row.digest.who


@pytest.mark.parametrize(
    ("questions", "top", "given", "expected"),
    [
        ([text("other_party"), text("name")], {"named_by": "name"}, "other_party name", "Ann Lee"),
        ([text("other_party"), text("name")], {"named_by": "name"}, "other_party", ""),
        ([text("other_party"), text("name")], {}, "other_party name", ""),
        ([text("other_party")], {}, "other_party", ""),
        ([BORN, text("name")], {}, "born name", "Ann Lee"),
        ([BORN, text("name")], {}, "born", ""),
        ([text("name")], {"named_by": []}, "name", ""),
        ([text("last"), text("first")], {"named_by": ["first", "last"]}, "first last", "Ann Lee"),
        ([text("name"), BORN], {"named_by": "name, born"}, "born", ""),
        ([text("name")], {"named_by": "who", "computed": {"who": "name"}}, "name", "Ann Lee"),
    ],
)
def test_only_what_the_author_meant_names_an_interview(engines, questions, top, given, expected):
    assert named(engines(), form(*questions, **top), {key: ANSWERS[key] for key in given.split()}) == expected


def test_the_label_of_an_invitation_comes_first(engines):
    assert named(engines(), form(text("name"), named_by="name"), {"name": "Ann Lee"}, invitee="P-17") == "P-17"


@pytest.mark.parametrize(("ask", "expected"), [("What is the name?", "Ann Lee"), ("Who is the landlord?", "")])
def test_a_key_added_later_names_older_interviews_that_asked_the_same(engines, ask, expected):
    old, new = form(text("other_party"), text("name", ask=ask)), form(text("name"), named_by="name")
    assert named(engines(), old, {"other_party": "Victor Brandt", "name": "Ann Lee"}, new) == expected


@pytest.mark.parametrize(
    ("shipped", "given", "expected"),
    [
        ("legal-aid-intake", "other_party name", "Ann Lee"),
        ("legal-aid-intake", "other_party", ""),
        ("clinic-intake", "born", ""),
    ],
)
@pytest.mark.parametrize("keyless", [False, True])
def test_the_shipped_forms_and_their_older_versions(engines, shipped, given, expected, keyless):
    now = load_questionnaire(shipped)
    version = restore({key: value for key, value in now.definition.items() if key != "named_by"}, now.folder)
    assert named(engines(), version if keyless else now, {key: ANSWERS[key] for key in given.split()}) == expected


def test_a_digest_cached_by_an_older_release_is_not_believed(engines):
    engine, case = engines(), form(text("other_party"))
    hold(engine, "a", form=case, answers={"other_party": "Victor Brandt"})
    cached = {**digest_of(engine.session("a")).model_dump(mode="json"), "who": "Victor Brandt"}
    Extracts(engine.store.database, "digest-1", bytes).put([(engine.store.head("a"), json.dumps(cached).encode())])
    assert named(engine, case, None) == ""


@pytest.mark.parametrize(
    ("named_by", "message"),
    [("nmae", "did you mean 'name'"), ("born", "a date alone"), ("kids.kid", "outside a repeat"), ({"a": 1}, "text")],
)
def test_a_faulty_key_is_reported(named_by, message):
    kids = {"repeat": "kids", "more": "More?", "questions": [text("kid")]}
    with pytest.raises(QuestionnaireError, match=message):
        form(text("name"), BORN, kids, named_by=named_by)


def test_what_names_an_interview_is_identifying_and_its_lack_is_pointed_out():
    assert form({"id": "who", "ask": "Who?"}, named_by="who").questions[0].identifying
    assert "named_by" in warnings(form(text("client")))[0]
    assert warnings(form(text("client"), named_by=[])) == []
