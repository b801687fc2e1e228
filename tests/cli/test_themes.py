import csv
import json
from pathlib import Path

import openpyxl
import pytest

from interviewer.storage import audit
from interviewer.storage.database import Database
from tests.stand_in import StandIn

STORIES = ["The parking is full", "Parking is expensive", "=cmd() parking \x1b[31m", "n/a", "Zebras"]


@pytest.fixture
def loaded(shell):
    shell.write("in.csv", "\n".join(["story", *STORIES]))
    report = shell.json("load", "visit.yaml", "in.csv", "--database", "x.db")
    return dict(zip((row["interview_id"] for row in report["loaded"]), STORIES, strict=True))


def themes(shell, *arguments, **settings):
    return shell("themes", "visit", "--database", "x.db", *arguments, **settings)


def test_the_table_has_counts_and_inert_quotes_and_is_audited(shell, loaded):
    result = themes(shell)
    assert "     3    60%  Parking\n" in result.stdout and "     1    20%  (Nothing to say)\n" in result.stdout
    assert "\x1b" not in result.stdout and "Without embeddings" in result.stderr
    with Database("x.db") as database:
        assert [entry.action for entry in audit.entries(database, "visit")] == ["view-themes", "update-themes", "load"]


def test_the_json_ties_every_answer_to_its_interview(shell, loaded):
    printed = json.loads(themes(shell, "--json", "--question", "story", "-o", "t.json").stdout)
    (question,) = printed["questions"]
    quotes = [*question["themes"][0]["quotes"], *question["other"], *question["non_answers"]]
    assert {quote["interview_id"]: quote["text"] for quote in quotes} == loaded
    assert json.loads(Path("t.json").read_text(encoding="utf-8")) == printed


def test_tables_hold_every_quote_and_no_formula(shell, loaded):
    themes(shell, "-o", "t.csv")
    rows = list(csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {row["interview_id"]: row["quote"].removeprefix("'") for row in rows} == loaded
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    themes(shell, "-o", "t.xlsx")
    book = openpyxl.load_workbook("t.xlsx")
    assert (book["themes"]["D2"].value, book["quotes"].max_row) == (3, 6)
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)


def test_the_model_names_the_themes_once(shell, loaded, monkeypatch):
    with StandIn("Full parking: The parking is full.") as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        for _ in range(2):
            assert "Full parking (named by the model)" in themes(shell, "--model", "stand-in").stdout
        assert len(server.chats) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--question", "storey"), "did you mean 'story'?"),
        (("--question", "size"), "not an open question"),
        (("-o", "t.pdf"), "must end in"),
        (("-o", "nowhere/t.csv"), "folder does not exist"),
    ],
)
def test_mistakes(shell, loaded, arguments, message):
    assert message in themes(shell, *arguments, status=2).stderr


def test_without_interviews_it_says_so_and_makes_no_database(shell):
    assert "no open answers" in shell("themes", "visit.yaml", "--database", "x.db").stdout
    assert shell.json("themes", "visit.yaml", "--database", "x.db")["questions"] == []
    assert not Path("x.db").exists()
