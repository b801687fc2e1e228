import csv
import shutil
import subprocess
import sys
from datetime import date, time

import pytest

from interviewer import InterviewerError
from tests.exports.office import pick, q, read_csv, unzipped

SIZES = [{"value": "1", "label": "Small"}, {"value": "2", "label": "Größer " * 30}]
STORY = "crème, 你好 " * 60 + "end"
QUESTIONS = [
    q("day", "date", label="Born"),
    q("clock", "time"),
    q("smokes", "yes_no"),
    q("size", "choice", options=SIZES),
    q("code", "choice", options=[{"value": "010", "label": "Ten"}, {"value": "010-and-more", "label": "More"}]),
    q("area", "choice", options=[{"value": "immigration", "label": "Visa"}, {"value": "debt", "label": "Loans"}]),
    q("pets", "multi_choice", options=["Cat", "Dog"]),
    q("weight", "quantity", unit="kg", label="Weight"),
    q("long_story_one"),
    q("long_story_two"),
    q("last"),
]
GIVEN = {"day": "1948-05-19", "clock": "09:30", "smokes": False, "size": "2", "code": "010", "area": "immigration"}
GIVEN |= {"pets": ["Dog"], "weight": 71.7, "long_story_one": STORY, "long_story_two": STORY[::-1]}


def test_types_and_labels(office):
    office.hold(QUESTIONS, given=GIVEN)
    office.hold(QUESTIONS)
    rows, meta = office.spss()
    assert pick(rows, "day", "clock", "smokes", "size", "code", "pets_Cat", "pets_Dog", "weight") == [
        (date(1948, 5, 19), time(9, 30), 0, 2, "010", 0, 1, 71.7),
        (None, None, None, None, "", None, None, None),
    ]
    assert rows[0]["long_story_one"] == STORY
    assert [meta.column_names_to_labels[name] for name in ("day", "weight")] == ["Born", "Weight (kg)"]
    labels = meta.variable_value_labels
    assert (labels["smokes"], labels["size"][1], labels["code"]) == ({0: "No", 1: "Yes"}, "Small", {"010": "Ten"})
    assert labels["day_status"]["not_reached"].startswith("Not asked")


def test_an_option_that_a_version_did_not_offer_is_missing_and_not_no(office):
    for options in (["Cat", "Dog"], ["Cat", "Hen"]):
        office.hold([q("pets", "multi_choice", options=options)], "Cat")
    assert pick(office.spss()[0], "pets_Cat", "pets_Dog", "pets_Hen") == [(1, 0, None), (1, None, 0)]


def test_names_are_valid_and_unique_and_the_codebook_has_them(office):
    ids = ["a", "a_status", "with", "_x", "e-mail", "größe", "x" * 70 + "1", "x" * 70 + "2"]
    office.hold([q(id) for id in ids], given={id: f"Of {id}" for id in ids})
    (row,), meta = office.spss()
    names = ["a", "a_status", "with_2", "v_x", "e_mail", "größe"]
    assert [row[name] for name in names] == [f"Of {id}" for id in ids[:6]]
    assert {f"Of {id}" for id in ids} <= set(row.values())
    assert max(len(name.encode()) for name in row) == 64
    book = read_csv(unzipped(office.export("sav"))["spss-codebook.csv"])
    assert [entry["column"] for entry in book] == meta.column_names


def test_a_repeat_is_a_file_of_its_own(office):
    interview = office.hold([{"repeat": "pills", "count": "2", "questions": [q("name")]}], "Iron", "Zinc")
    assert pick(office.spss("pills")[0], "interview_id", "round", "name") == [
        (interview, 1, "Iron"),
        (interview, 2, "Zinc"),
    ]


def test_a_text_over_the_limit_is_refused_and_not_cut(office):
    office.correct(office.hold([q("story")], "Short"), "story", "你" * 11_000)
    with pytest.raises(InterviewerError, match="story is over SPSS's limit"):
        office.export("sav")


def test_without_the_extra_its_name_is_given(office, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(InterviewerError, match=r"pip install .*\[spss\]"):
        office.export("sav")


@pytest.mark.skipif(not shutil.which("pspp-convert"), reason="GNU PSPP is not installed")
def test_pspp_reads_it_without_a_warning(office, tmp_path):
    office.hold(QUESTIONS, "=2+2", given=GIVEN)
    (tmp_path / "in.sav").write_bytes(unzipped(office.export("sav"))["interviews.sav"])
    done = subprocess.run(
        ["pspp-convert", "--labels", "in.sav", "out.csv"], cwd=tmp_path, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))
    assert pick(
        rows, "day", "clock", "smokes", "code", "area", "weight", "long_story_one", "long_story_two", "last"
    ) == [("05/19/1948", "09:30:00", "No", "Ten", "Visa", "71.7", STORY, STORY[::-1], "=2+2")]
