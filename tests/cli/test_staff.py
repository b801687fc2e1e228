"""`interviewer list`, `show` and `export`."""

import json
import os
from pathlib import Path

import pytest

from interviewer import Interviewer
from interviewer.exports.registry import FORMATS
from tests.cli.shell import VISIT


def test_list(shell):
    done, opened = shell.interview(), shell.interview("no", "user-research")
    _, first, second, _, shipped = shell("list").stdout.splitlines()
    assert first.startswith(done["interview_id"])
    assert first.split()[-4:] == ["visit", "complete", "many", "(urgent)"]
    assert second.split()[-2:] == ["user-research", "stopped"]
    assert "clinic-intake" in shipped
    assert [entry["interview_id"] for entry in shell.json("list", "user-research")] == [opened["interview_id"]]


def test_reading_creates_no_database(shell):
    assert "there is no database at" in shell("list", "--database", "typo.db").stderr
    assert "there is no database at" in shell.error("show", "abc", "--database", "typo.db")
    assert not Path("typo.db").exists()


def test_show(shell):
    result = shell.interview("It broke\nLarge\ntwelve\n")
    shown = shell("show", result["interview_id"][:4]).stdout
    assert "[urgent] A lot of them" in shown
    assert "count  How many?  (answered, rules)\n    12\n    said: “twelve”" in shown
    assert "Transcript" not in shown
    assert "3. Respondent\n    twelve" in shell("show", result["interview_id"], "--transcript").stdout
    assert shell.json("show", result["interview_id"]) == result


def test_a_prefix_must_be_unique_unless_it_is_a_whole_id(shell):
    with Interviewer(model=None) as desk:
        for name in ("case-1", "case-12"):
            desk.start("visit.yaml", interview_id=name)
    assert "case-1, case-12" in shell.error("show", "case")
    assert shell.json("show", "case-1")["interview_id"] == "case-1"


@pytest.mark.parametrize(
    ("heading", "now", "name"),
    [
        ("", None, "visit.yaml"),
        ("", None, "visit"),
        ("", "questions: [", "visit.yaml"),
        ("", "- Something else?", "visit.yaml"),
        ("id: own\n", "id: own\nquestions: [", "visit.yaml"),
        ("id: own\n", None, "own"),
    ],
)
def test_export_outlives_the_file(shell, heading, now, name):
    shell.write("visit.yaml", heading + VISIT)
    result = shell.interview()
    shell.write("visit.yaml", now) if now else Path("visit.yaml").unlink()
    assert shell.json("export", name) == [result]


def test_export_to_a_private_file_whose_suffix_gives_the_format(shell):
    result = shell.interview()
    shell.write("out.json", "old")
    assert "Wrote 1 interview" in shell("export", "visit", "-o", "out.json").stderr
    assert json.loads(Path("out.json").read_bytes()) == [result]
    assert os.name == "nt" or Path("out.json").stat().st_mode & 0o777 == 0o600
    shell("export", "visit", "-o", "out.csv")
    assert Path("out.csv").read_bytes() == shell("export", "visit").stdout_bytes


def test_a_failed_export_leaves_the_old_file(shell, monkeypatch):
    def fail(dataset, file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    shell.interview()
    shell.write("out/data.csv", "old")
    monkeypatch.setitem(FORMATS, "csv", fail)
    assert "No space left" in shell.error("export", "visit", "-o", "out/data.csv")
    assert [file.read_bytes() for file in Path("out").iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["visit", "--format", "csv", "-o", "home/interviews.db"], "is a database"),
        (["visit", "--format", "csv", "-o", "home/../home/interviews.db-wal"], "is a database"),
        (["visit", "--format", "csv", "-o", "visit.yaml"], "looks like a questionnaire"),
        (["visit", "-o", "out.xlsx"], "csv, json"),
        (["visit", "-o", "no/out.csv"], "its folder does not exist"),
        (["vist"], "did you mean 'visit'"),
    ],
)
def test_export_refuses(shell, arguments, message):
    shell.interview("")
    assert message in shell.error("export", *arguments)
    assert len(shell.json("list", "visit.yaml")) == 1


def test_with_no_interviews_there_are_headings_and_a_warning(shell):
    result = shell("export", "visit.yaml")
    assert result.stdout.strip().endswith("count,count.status,double")
    assert "has no interview of visit.yaml" in result.stderr
    assert shell.json("export", "visit.yaml") == []
