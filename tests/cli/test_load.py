import csv
import io
import json
from pathlib import Path

import pytest

from interviewer import Interviewer
from interviewer.storage import audit, erasure
from interviewer.storage.database import Database

FORM = """\
id: form
consent: May we keep your answers?
questions:
  - {id: site, hidden: true, type: text}
  - {id: age, ask: "How old are you?", type: integer, min: 0, max: 120}
  - {end: too_young, when: age < 16}
  - {id: story, ask: "What happened?"}
  - {id: smokes, ask: "Do you smoke?", type: yes_no}
  - {id: per_day, ask: "How many a day?", type: integer, when: smokes, check: {that: per_day < 200, message: No way.}}
  - {id: onset, ask: "When did it start?", type: date, max: today}
  - {id: weight, ask: "Your weight?", type: quantity, unit: kg}
  - {id: signs, ask: "Which signs?", type: multi_choice, options: [cough, "hot; cold", "-rash"]}
  - repeat: medicines
    more: Any others?
    questions:
      - {id: name, ask: "Which medicine?", type: text}
      - {id: status, ask: "Still taken?", type: yes_no}
computed:
  yearly: per_day * 365
flags:
  - {id: heavy, when: per_day > 20, text: Heavy smoker}
  - {id: chest, level: urgent, text: Chest pain, watch: [chest pain]}
"""


@pytest.fixture
def load(shell):
    shell.write("form.yaml", FORM)

    def run(rows, *, status=0, database="x.db", form="form.yaml"):
        """`rows` is a file's text, or a list of mappings."""
        if not isinstance(rows, str):
            writer = csv.DictWriter(text := io.StringIO(), list({key: None for row in rows for key in row}))
            writer.writeheader()
            writer.writerows(rows)
            rows = text.getvalue()
        Path("in.csv").write_bytes(rows.encode("utf-8"))
        return shell.json("load", form, "in.csv", "--database", database, status=status)

    return run


def results(report, database="x.db"):
    with Interviewer(database, None) as desk:
        return [desk.result(row["interview_id"]) for row in report["loaded"]]


def values(result):
    return {key: answer.value for key, answer in result.answers.items() if answer.status == "answered"}


def counts(report):
    return [len(report[name]) for name in ("loaded", "already_loaded", "erased", "rejected")]


def test_a_row_becomes_a_finished_interview(load):
    story = '\'=No  idea, "really":\nchest pain'
    row = {"site": "North", "Age": "41", "story": story, "smokes": "Yes", "per_day": "30", "weight": "70.5 kg"}
    report = load([row | {"medicines[1].name": "Aspirin", "medicines[2].name": "Iron", "medicines[2].status": "no"}])
    (result,) = results(report)
    assert values(result) == {
        **{"site": "North", "age": 41, "story": story, "smokes": True, "per_day": 30, "weight": 70.5},
        **{"medicines[1].name": "Aspirin", "medicines[2].name": "Iron", "medicines[2].status": False},
    }
    assert {answer.method for answer in result.answers.values() if answer.status == "answered"} == {"given"}
    assert (result.status, result.end_reason, result.consent, result.model) == ("complete", "loaded", None, None)
    assert (result.computed, [flag.id for flag in result.flags]) == ({"yearly": 10950}, ["chest", "heavy"])
    assert (result.answers["onset"].status, result.summary.narrative) == ("not_reached", None)
    assert result.transcript == []
    with Interviewer("x.db", None) as desk:
        assert desk.resume(result.interview_id).done
    with Database("x.db") as database:
        assert [(entry.action, entry.subject) for entry in audit.entries(database)] == [("load", "form")]


def test_a_blank_is_not_a_no(load):
    found = results(load("age,smokes\n30,no\n31,\n"))
    assert [result.answers["per_day"].status for result in found] == ["not_applicable", "not_reached"]


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        ({"age": "130"}, "age", "120"),
        ({"age": "30 or 40"}, "age", "30"),
        ({"age": "30.5"}, "age", "whole"),
        ({"smokes": "maybe"}, "smokes", "not a clear value"),
        ({"smokes": "no", "per_day": "5"}, "per_day", "only when `smokes`, which is not so"),
        ({"per_day": "5"}, "per_day", "missing"),
        ({"smokes": "yes", "per_day": "500"}, "per_day", "No way."),
        ({"age": "12", "story": "Fell"}, "story", "too_young"),
        ({"onset": "yesterday"}, "onset", "depends on the day"),
        ({"onset": "March 3"}, "onset", "depends on the day"),
        ({"signs": "cough; sneezing"}, "signs", "not one of the options"),
        ({"medicines[1].name": "A", "medicines[3].name": "C"}, "medicines[3].name", "no such round"),
        ({"age": "30", "age.status": "declined"}, "age.status", "there is a value"),
        ({"story": "Fell", "age.status": "gone"}, "age.status", "not one of"),
        ({"story": "Fell", "age.status": "not_applicable"}, "age.status", "applies"),
        ({"story": "Fell", "language": "no such language"}, "language", "no language tag"),
        ({"remarks": "only this"}, None, "answers no question"),
    ],
)
def test_a_bad_row_is_rejected_with_its_line_column_and_cause(load, row, column, cause):
    report = load([{"story": "Two\nlines"}, row, {"story": "Good"}], status=1)
    (problem,) = report["rejected"]
    assert (problem["line"], problem["column"]) == (4, column) and cause in problem["cause"]
    assert [values(result) for result in results(report)] == [{"story": "Two\nlines"}, {"story": "Good"}]


def test_numbers_follow_the_language_and_a_mark_for_thousands_is_not_guessed(load):
    report = load("language;weight\nde;70,5\nde;70.5\nde;1.250\nde;1,2500\n", status=1)
    assert [values(result)["weight"] for result in results(report)] == [70.5, 70.5, 1.25]
    assert "write 1250 or 1.2500" in report["rejected"][0]["cause"]


def test_a_column_that_is_written_the_other_way_round_is_not_misread(load):
    report = load("onset;weight\n03/04/2020;\n25/04/2020;\n;1,250\n;70,5\n", status=1)
    assert [problem["line"] for problem in report["rejected"] if "may mean" in problem["cause"]] == [4]
    assert "other rows put the day first" in report["rejected"][0]["cause"]
    assert [values(result) for result in results(report)][-1] == {"weight": 70.5}
    report = load("onset;weight\n03/04/2020;1,250\n")
    assert values(results(report)[0]) == {"onset": "2020-03-04", "weight": 1250}
    assert report["warnings"] == [
        "'onset' does not show whether the day or the month is first. It is read as in en-US.",
        "'weight' does not show whether a comma marks thousands or decimals. It is read as in en-US.",
    ]
    assert load('onset,weight\n03/04/2020,"1,250"\n03/25/2020,70.5\n')["warnings"] == []


@pytest.mark.parametrize("rows", ["1.000;\n;70,5", ";1,250 kg\n;70,5", ";1.250\n;70,5 kg"])
def test_a_decimal_comma_anywhere_casts_doubt_on_every_number(load, rows):
    problem = load(f"age;weight\n{rows}\n", status=1)["rejected"][0]
    assert problem["line"] == 2 and "may mean thousands or decimals" in problem["cause"]


@pytest.mark.parametrize(
    ("last", "loaded"), [("Total;130,75", 2), ("Grand total:;130,8", 2), ("Total;80", 3), ("Total loss;130,75", 3)]
)
def test_a_row_of_totals_is_nobodys(load, last, loaded):
    report = load(f"story;weight\nFell;70,5\nTripped;60,25\n{last}\n", status=3 - loaded)
    assert [(one["line"], "totals" in one["cause"]) for one in report["rejected"]] == [(4, True)] * (3 - loaded)
    assert len(report["loaded"]) == loaded


def test_people_read_the_rejections_and_shifted_cells_are_one(load, shell):
    shell.write("in.csv", "age,story\n130,Fell\n30,Fell, twice\n31,Fine\n")
    lines = shell("load", "form.yaml", "in.csv", status=1).stdout.splitlines()
    assert lines[0].startswith("in.csv:2: column 'age': ") and lines[1].startswith("in.csv:3: the row has a cell")
    assert lines[2] == "Loaded 1 of 3 rows into form."


def test_an_unknown_column_is_reported(load):
    assert (
        "'age_2' is no question's id, and is not stored; did you mean 'age'?" in load("age,age_2\n3,4\n")["warnings"][0]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,smokse\n30,no\n", "unknown column 'smokse'; did you mean 'smokes'?"),
        ("age,What happened?\n30,no\n", "did you mean 'story'?"),
        ("age,medicines.name\n30,A\n", "did you mean 'medicines[1].name'?"),
        ("age,medicines_2_name\n30,A\n", "did you mean 'medicines[2].name'?"),
        ("age,AGE\n30,31\n", "both for 'age'"),
        ("colour\nred\n", "no column that is named by a question's id"),
        ("age\n", "no rows"),
        ("", "empty"),
    ],
)
def test_a_file_that_would_lose_a_question_loads_nothing(load, shell, text, message):
    shell.write("in.csv", text)
    assert message in shell.error("load", "form.yaml", "in.csv", "--database", "x.db")
    assert not Path("x.db").exists()


def test_rows_are_loaded_once_and_an_erased_one_stays_away(load):
    first = load("age,smokes\n30,yes\n30,yes\n130,no\n", status=1)
    assert counts(first) == [2, 0, 0, 1]
    with Database("x.db") as database:
        erasure.erase(database, [first["loaded"][0]["interview_id"]], "ana")
    assert counts(load("smokes;age\nno;31\nTRUE;30\nTRUE;30\n", form="form")) == [1, 1, 1, 0]
    assert counts(load("interview_id,age,smokes\n7,30,yes\n")) == [1, 0, 0, 0]


def test_an_id_cannot_be_worked_out_from_the_answers(load):
    assert load("age\n30\n", database="a.db")["loaded"] != load("age\n30\n", database="b.db")["loaded"]


def test_our_own_export_loads_back(load, shell):
    rows = [
        {"age": "41", "story": "=1+1", "signs": "-rash", "medicines[1].name": "'+x", "medicines[2].name": "B"},
        {"age.status": "declined", "story": "'plain", "smokes": "no", "signs": json.dumps(["cough", "hot; cold"])},
        {"smokes": "yes", "per_day": "30", "onset": "2020-03-04", "signs": "cough; -rash", "weight": "0.00001"},
        {"age": "12"},
    ]
    before = results(load(rows))
    with Interviewer("x.db", None) as desk:
        desk.reply(desk.start("form.yaml").interview_id, "no")
    shell("export", "form", "-o", "out.csv", "--database", "x.db")
    exported = Path("out.csv").read_bytes().decode("utf-8")
    report = load(exported, database="y.db", status=1)
    assert [problem["cause"] for problem in report["rejected"]] == ["consent was refused"]
    assert not any("no question's id" in warning for warning in report["warnings"])
    after = results(report, "y.db")
    assert [(each.answers, each.computed, each.flags) for each in after] == [
        (each.answers, each.computed, each.flags) for each in before
    ]
    assert counts(load(exported)) == [0, 5, 0, 0]


def test_an_exports_values_in_another_unit_are_not_taken_for_ours(load, shell):
    shell.write("old.yaml", FORM.replace("unit: kg", "unit: lb"))
    load("weight\n150\n", form="old.yaml")
    load("weight\n70\n")
    shell("export", "form", "-o", "out.csv", "--database", "x.db")
    report = load(Path("out.csv").read_text(encoding="utf-8"), database="y.db", status=1)
    assert [values(result) for result in results(report, "y.db")] == [{"weight": 70}]
    assert "another type, unit or wording" in report["rejected"][0]["cause"]
