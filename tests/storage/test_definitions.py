"""Files of one name: unrelated ones are kept apart, and one that is edited or moved is kept together."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from interviewer import Interviewer, load_questionnaire
from interviewer.questionnaire.starter import STARTER, starter
from interviewer.server import resources
from tests.cli.conftest import shell  # noqa: F401

A, B, C = (Path(folder, "questionnaire.yaml") for folder in "abc")
LUNCH, MOOD = "How good was lunch, 0 to 10?", "How low is your mood, 0 to 10?"
NAME, BORN = "What is your name?", "What is your date of birth?"

pytestmark = pytest.mark.usefixtures("shell")


def form(title, id=None, **asks):
    top = {"id": id, "title": title, "questions": [{"id": key, "ask": ask} for key, ask in asks.items()]}
    return yaml.safe_dump({key: value for key, value in top.items() if value})


CANTEEN, STUDY = form("Canteen", score=LUNCH), form("Depression study", score=MOOD)


def begin(path, text=None, database=None):
    """Gives the id under which the interview is stored."""
    if text:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    with Interviewer(database) as desk:
        interview_id = desk.start(path).interview_id
    with Interviewer(database) as desk:
        return desk.result(interview_id).questionnaire


def after(first, second, how):
    ids = [begin(A, first)]
    if how == "gone":
        A.unlink()
    return {*ids, begin(A if how == "in place" else B, second)}


@pytest.mark.parametrize("how", ["beside", "gone", "in place"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (CANTEEN, STUDY),
        (
            form("Canteen", name=NAME, score=LUNCH, dish="Which dish did you choose?", again="Would you come back?"),
            form("Sleep", name=NAME, score=MOOD, hours="How many hours do you sleep?", wake="Do you wake early?"),
        ),
        (form(None, lunch=LUNCH), STUDY),
        (starter(), starter()),
    ],
    ids=["one id", "a common question", "untitled", "from new"],
)
def test_unrelated_files_are_kept_apart(first, second, how):
    assert len(after(first, second, how)) == 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (form(None, score=LUNCH), form(None, score=MOOD)),
        (form("Survey", score=LUNCH), form("Survey", score=MOOD)),
        (form("Ward A", score=LUNCH), form("Ward B", score=LUNCH)),
        tuple(STARTER.replace("\nflags:", f"  - {ask}\nflags:") for ask in (LUNCH, MOOD)),
    ],
    ids=["untitled", "one title", "two wards", "the old starter"],
)
def test_two_files_that_both_exist_need_a_title_and_questions_in_common(first, second):
    assert len(after(first, second, "beside")) == 2


@pytest.mark.parametrize("how", ["beside", "gone", "in place"])
@pytest.mark.parametrize(
    "edited",
    [
        CANTEEN,
        form("Canteen", score="How good was your lunch, 0 to 10?"),
        form("Canteen", rating=LUNCH),
        form("Canteen", name=NAME, born=BORN, score=LUNCH),
    ],
    ids=["same", "reworded", "another id", "longer"],
)
def test_an_edit_or_a_move_splits_nothing(edited, how):
    assert after(CANTEEN, edited, how) == {"questionnaire"}


@pytest.mark.parametrize(
    ("edited", "how"),
    [
        (form("Staff restaurant", score=LUNCH, name=NAME), "gone"),
        (form("Canteen survey 2026", score="Rate today's meal."), "gone"),
        (form("Lunch survey", score="Rate your lunch from 0 to 10."), "in place"),
        (form("Canteen", dish="Which dish?"), "in place"),
        (form("Depression study", id="questionnaire", score=MOOD), "beside"),
    ],
)
def test_a_large_edit_or_a_written_id_splits_nothing(edited, how):
    assert after(CANTEEN, edited, how) == {"questionnaire"}


def test_each_of_two_forms_is_followed_through_edits_and_moves(location):
    canteen, study = begin(A, CANTEEN, location), begin(B, STUDY, location)
    assert (canteen, study) == ("questionnaire", "questionnaire-depression-study")
    shutil.move("b", "c")
    assert begin(C, form("Depression study", score=MOOD, name=NAME), location) == study
    assert begin(A, form("Canteen", score=LUNCH, name=NAME), location) == canteen


def test_a_file_from_new_may_be_rewritten_renamed_and_copied():
    uid = next(line for line in starter().splitlines(keepends=True) if line.startswith("uid:"))
    assert begin(A, uid + STUDY) == "questionnaire"
    A.unlink()
    assert begin(B, uid + CANTEEN) == "questionnaire"
    assert begin(B.rename("b/canteen.yaml")) == "questionnaire"
    assert begin(Path("b/sleep.yaml"), uid + form("Sleep", hours="How many hours?")) == "sleep"


def test_lists_of_questions_are_kept_apart():
    with Interviewer() as desk:
        lists = ([LUNCH], [MOOD], [LUNCH, NAME])
        ids = [desk.result(desk.start(questions).interview_id).questionnaire for questions in lists]
    assert ids == ["questionnaire", "questionnaire-2", "questionnaire"]


def test_a_written_id_joins_what_was_kept_apart(shell):  # noqa: F811
    begin(A, CANTEEN), begin(B, STUDY)
    assert begin(B, f"id: questionnaire\n{STUDY}") == "questionnaire"
    assert [entry["questionnaire"] for entry in shell.json("list")] == ["questionnaire"] * 3


def test_commands_reach_only_the_form_that_is_named(shell, monkeypatch):  # noqa: F811
    shell.write(A, CANTEEN), shell.write(B, STUDY)
    lunch, mood = shell.interview("9\nyes\n", str(A)), shell.interview("2\nyes\n", str(B))
    assert mood["version"] == load_questionnaire(B).version
    for path, own in ((A, lunch), (B, mood)):
        assert [one["interview_id"] for one in shell.json("export", str(path))] == [own["interview_id"]]
        assert [one["interview_id"] for one in shell.json("list", str(path))] == [own["interview_id"]]
    erase = ("erase", "--older-than", "0", "--yes", "--questionnaire")
    assert "no questionnaire" in shell.error(*erase, str(C))
    with monkeypatch.context() as patch:
        patch.chdir("b")
        assert "stored as 'questionnaire-depression-study'" in shell.error(*erase, "questionnaire")
    B.write_text("questions: [")
    assert "Erased 1" in shell(*erase, str(B)).stdout
    assert [one["interview_id"] for one in shell.json("list")] == [lunch["interview_id"]]


def test_both_can_be_served_and_one_alone_keeps_its_own_name():
    begin(A, CANTEEN), begin(B, STUDY)
    with resources.opened(["a", "b"]) as both:
        titles = {name: one.title for name, one in both.questionnaires.items()}
    assert titles == {"questionnaire": "Canteen", "questionnaire-depression-study": "Depression study"}
    with resources.opened(["b"]) as alone:
        assert resources.served(alone.questionnaires, "questionnaire").title == "Depression study"


def mix(database):
    """As 0.2 stored them."""
    with closing(sqlite3.connect(database)) as connection, connection:
        for version, definition in connection.execute("SELECT version, definition FROM questionnaires").fetchall():
            row = json.loads(definition)["id"], version
            connection.execute("UPDATE questionnaires SET id = ? WHERE version = ?", row)
            connection.execute("UPDATE interviews SET questionnaire = ? WHERE version = ?", row)
        connection.execute("DELETE FROM notes WHERE name = 'questionnaires_separated'")


def test_forms_that_an_earlier_release_mixed_are_parted(shell):  # noqa: F811
    for path, text in ((A, CANTEEN), (B, STUDY), (A, form("Canteen", score=LUNCH, name=NAME)), (B, STUDY)):
        begin(path, text, "old.db")
    mix("old.db")
    listed = [entry["questionnaire"] for entry in shell.json("list", "--database", "old.db")]
    assert listed == ["questionnaire-canteen", "questionnaire"] * 2
    assert len(shell.json("export", str(A), "--database", "old.db")) == 2
    assert begin(A, database="old.db") == "questionnaire-canteen"


def test_forms_that_an_author_gave_one_id_stay_together(shell):  # noqa: F811
    begin(A, f"id: questionnaire\n{CANTEEN}", "old.db"), begin(B, f"id: questionnaire\n{STUDY}", "old.db")
    mix("old.db")
    assert {entry["questionnaire"] for entry in shell.json("list", "--database", "old.db")} == {"questionnaire"}
