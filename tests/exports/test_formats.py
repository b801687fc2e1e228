"""The tables, read back from CSV."""

import io
import json
import tempfile

import pandas
import pytest

from interviewer.exports import spool
from interviewer.staff.exports import FORMATS, Export, write_table
from interviewer.staff.records import Records
from interviewer.storage import audit, paging
from interviewer.storage.erasure import erase
from tests.actors import admin
from tests.exports.office import pick, q, read_csv, read_xlsx, unzipped

PILLS = {"repeat": "pills", "when": "any", "more": "More?", "questions": [q("name")]}


def test_the_fixed_columns(office):
    flags = [{"id": "high", "level": "urgent", "when": "n > 5", "text": "High"}]
    for replies in (["yes", "7"], ["no"], []):
        office.hold([q("n", "integer")], *replies, consent="May we?", flags=flags)
    assert office.cells("status", "end_reason", "consent", "flags") == [
        ("complete", "finished", "true", "high (urgent)"),
        ("stopped", "consent_refused", "false", ""),
        ("open", "", "", ""),
    ]


def test_text_is_inert_and_intact_and_numbers_stay_numbers(office):
    texts = ["=2+2", "@SUM(A1)", "-2+3", "+cmd|x", "'=1", " =1", "crème, 你好", 'two\n"lines"', "00731", "-99"]
    given = {f"t{n}": text for n, text in enumerate(texts)} | {"minus": -5, "zero": 0, "no": False}
    typed = [q("minus", "integer"), q("zero", "integer"), q("no", "yes_no"), q("last")]
    interview = office.hold([*(q(f"t{n}") for n in range(len(texts))), *typed], given=given)
    assert unzipped(office.export("csv"))["interviews.csv"].startswith(b"\xef\xbb\xbfinterview_id,")
    assert office.cells(*given) == [(*(f"'{text}" for text in texts[:6]), *texts[6:], "-5", "0", "false")]
    (exported,) = json.loads(office.export("json"))
    assert exported == office.desk.result(interview).model_dump(mode="json")
    assert exported["answers"]["t0"]["value"] == "=2+2"


def test_a_multiple_choice_tells_its_kinds_of_nothing_apart(office):
    questions = [q("pets", "multi_choice", options=["Cat", "Dog", {"value": "a; b", "label": "Fish"}])]
    for replies in (["skip"], ["none of these"], [], ["dog and cat"], ["cat and fish"]):
        office.hold(questions, *replies)
    assert office.cells("pets", "pets.status") == [
        ("", "declined"),
        ("[]", "answered"),
        ("", "not_reached"),
        ("Cat; Dog", "answered"),
        ('["Cat", "a; b"]', "answered"),
    ]


def test_a_proposed_value_is_not_exported(office):
    interview = office.hold([q("weight", "quantity", unit="kg")], "70")
    assert office.desk.result(interview).answers["weight"].proposed == 70
    assert office.cells("weight", "weight.status") == [("", "not_reached")]


def test_a_correction_empties_what_rested_on_it(office):
    questions = [q("smokes", "yes_no"), q("count", "integer", when="smokes"), q("last")]
    office.hold(questions, "yes", "10", "go back", "go back", "no", computed={"weekly": "count * 7"})
    assert office.cells("smokes", "count", "count.status", "weekly") == [("false", "", "not_applicable", "")]


def test_repeats_get_columns_for_the_longest(office):
    questions = [q("any", "yes_no"), PILLS]
    for replies in (["yes", "Aspirin", "yes", "Iron", "no"], ["yes", "Zinc", "no"], ["no"], ["yes", "Zinc"], ["skip"]):
        office.hold(questions, *replies)
    assert office.cells("pills[1].name", "pills[2].name", "pills[2].name.status") == [
        ("Aspirin", "Iron", "answered"),
        ("Zinc", "", "not_applicable"),
        ("", "", "not_applicable"),
        ("Zinc", "", "not_reached"),
        ("", "", "not_reached"),
    ]


def test_a_deleted_question_is_still_exported_and_a_reworded_one_merges(office):
    office.hold([q("old"), q("kept")], "Gone", "First")
    office.hold([q("kept", ask="Reworded?")], "Second")
    assert office.cells("old", "old.status", "kept") == [("Gone", "answered", "First"), ("", "", "Second")]


@pytest.mark.parametrize(
    ("before", "after", "reply", "heading"),
    [
        (q("x", "integer"), q("x", "text"), "7", "x (text)"),
        (
            q("x", "quantity", unit="kg", ask="In kg?"),
            q("x", "quantity", unit="lb", ask="In lb?"),
            "7",
            "x (quantity lb)",
        ),
        (q("x", "money", currency="USD"), q("x", "money", currency="EUR"), "7", "x (money EUR)"),
        (q("x", "money"), q("x", "money", per="week"), "$7 a week", "x (money USD per week)"),
    ],
)
def test_another_meaning_gets_another_column(office, before, after, reply, heading):
    for question, text in ((before, "7"), (after, reply), (before, "7")):
        office.hold([question], text)
    assert office.cells("x", heading, f"{heading}.status") == [("7", "", ""), ("", "7", "answered"), ("7", "", "")]


def test_a_currency_that_comes_from_the_language_is_a_meaning_too(office):
    for language in ("en-US", "en-GB"):
        office.hold([q("rent", "money")], "500", language=language)
    assert office.cells("rent", "rent (money GBP)") == [("500", ""), ("", "500")]


def test_an_inserted_question_does_not_share_an_automatic_id(office):
    office.hold(["Your trade?"], "Baker")
    office.hold(["Your town?", "Your trade?"], "Leeds", "Smith")
    assert office.cells("q1", "q1 (open: Your town?)", "q2") == [("Baker", "", ""), ("", "Leeds", "Smith")]


def test_no_id_collides_with_a_fixed_column(office):
    office.hold([q("status"), q("Language"), q("a"), q("a_status")], "Single", "Welsh", "One", "Two")
    assert office.cells("status", "status (open)", "Language (open)", "a.status", "a_status") == [
        ("complete", "Single", "Welsh", "answered", "Two")
    ]


def test_a_repeat_is_a_table_of_its_own_and_its_absence_has_a_reason(office):
    talks = ["yes", "Aspirin", "yes", "skip", "no"], ["no"], ["yes", "Zinc"], ["skip"], ["yes"]
    first, _, third, _, fifth = (office.hold([q("any", "yes_no"), PILLS], *replies) for replies in talks)
    assert office.cells("interview_id", "round", "name", "name.status", table="pills") == [
        (first, "1", "Aspirin", "answered"),
        (first, "2", "", "declined"),
        (third, "1", "Zinc", "answered"),
        (fifth, "1", "", "not_reached"),
    ]
    assert office.cells("pills.rounds", "pills.rounds.status") == [
        ("2", "answered"),
        ("0", "not_applicable"),
        ("", "partial"),
        ("", "not_reached"),
        ("", "not_reached"),
    ]


def test_nested_repeats_and_names_that_clash(office):
    pets = {"repeat": "pets", "count": "position()", "questions": [q("round"), {"id": "two", "computed": "1 + 1"}]}
    office.hold([{"repeat": "codebook", "count": "2", "questions": [pets]}], "Cat", "Dog", "Hen")
    assert office.cells("round", "pets.rounds", table="codebook_2") == [("1", "1"), ("2", "2")]
    assert office.cells("codebook.round", "round", "round (open)", "two", table="codebook.pets") == [
        ("1", "1", "Cat", "2"),
        ("2", "1", "Dog", "2"),
        ("2", "2", "Hen", "2"),
    ]


def test_a_repeat_spans_versions_too(office):
    for question, reply in ((q("dose", "integer"), "5"), (q("dose"), "A spoon")):
        office.hold([{"repeat": "pills", "count": "1", "questions": [question]}], reply)
    assert office.cells("dose", "dose (open)", table="pills") == [("5", ""), ("", "A spoon")]


def test_the_codebook_explains_every_column_in_every_version(office):
    for label in ("Small", "Tiny"):
        size = q("size", "choice", label="Size", options=[{"value": "s", "label": label}, "Large"])
        questions = [size, q("weight", "quantity", unit="kg", when="size == 's'"), q("any", "yes_no"), PILLS]
        office.hold(questions, computed={"twice": "weight * 2"})
    book, versions = office.rows("codebook"), [version for (version,) in office.cells("version")]
    about = {row["column"]: row for row in book}
    assert {row["column"] for row in book if row["table"] == "interviews"} == set(office.rows()[0])
    assert [row["column"] for row in book if row["table"] == "pills"] == [
        "interview_id",
        "round",
        "name",
        "name.status",
    ]
    assert pick([row for row in book if row["column"] == "size"], "label", "question", "values", "versions") == [
        ("Size", "Your size?", "s = Small\nLarge = Large", versions[0]),
        ("Size", "Your size?", "s = Tiny\nLarge = Large", versions[1]),
    ]
    assert pick([about["weight"]], "unit", "asked_when", "versions") == [("kg", "size == 's'", "; ".join(versions))]
    assert about["twice"]["formula"] == "weight * 2"
    assert "declined = The respondent chose not to answer" in about["size.status"]["values"]


def test_pandas_reads_it(office):
    office.hold([q("n", "integer"), q("story")], "-5", 'crème, "你好"\nagain')
    frame = pandas.read_csv(io.BytesIO(unzipped(office.export("csv"))["interviews.csv"]), parse_dates=["started_at"])
    assert (frame["n"].sum(), frame["story"][0]) == (-5, 'crème, "你好"\nagain')
    assert str(frame["started_at"].dt.tz) == "UTC"


def test_each_interview_is_read_once_and_none_waits_on_disk_in_the_clear(office, monkeypatch, tmp_path):
    monkeypatch.setattr(paging, "PAGE", 2)
    monkeypatch.setattr(spool, "_BATCH", 2)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: (tmp_path / "spool").open("w+b", buffering=0))
    held = [office.hold([q("story"), q("last")], f"Quokka {n}") for n in range(5)]
    with Records(office.database) as records:
        read, events = [], records.store.events
        monkeypatch.setattr(records.store, "events", lambda name: read.append(name) or events(name))
        job = Export(records.archive, "form", "csv", anonymous=False, actor=admin("ana"))
        assert job.write(file := io.BytesIO()) == 5
    assert read == held
    assert [row["story"] for row in read_csv(unzipped(file.getvalue())["interviews.csv"])] == [
        f"Quokka {n}" for n in range(5)
    ]
    assert len(spooled := (tmp_path / "spool").read_bytes()) > 100
    assert b"Quokka" not in spooled


def test_what_is_erased_or_said_during_an_export_is_not_in_it(office):
    gone, kept = (office.hold([q("any", "yes_no"), PILLS], "yes", name) for name in ("Quokka", "Iron"))
    with Records(office.database) as records:
        job = Export(records.archive, "form", "csv", anonymous=False, actor=admin("ana"))
        with job.parts() as (main, _, pills):
            erase(records.store.database, [gone], "ana")
            office.desk.reply(kept, "yes")
            main.write(first := io.BytesIO())
            pills.write(second := io.BytesIO())
    assert job.dataset.size == 1
    assert pick(read_csv(first.getvalue()), "interview_id") == [(kept,)]
    assert pick(read_csv(second.getvalue()), "name") == [("Iron",)]


@pytest.mark.parametrize("format", FORMATS)
def test_the_log_is_written_before_any_data_and_no_temporary_file_stays(office, monkeypatch, tmp_path, format):
    class Full(io.BytesIO):
        def write(self, data):
            logged.extend(audit.entries(records.store.database))
            raise OSError(28, "No space left on device")

    office.hold([q("story")], "Quokka")
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    logged = []
    with Records(office.database) as records, pytest.raises(OSError, match="No space"):
        Export(records.archive, "form", format, anonymous=False, actor=admin("ana")).write(Full())
    assert (logged[0].actor, logged[0].action, logged[0].subject, logged[0].detail) == ("ana", "export", "form", format)
    assert office.export(format)
    assert list((tmp_path / "temp").iterdir()) == []


def test_a_plain_table_for_other_commands():
    rows = [["=2+2", -5], ["crème", None]]
    write_table(["theme", "count"], rows, "csv", as_csv := io.BytesIO())
    write_table(["theme", "count"], rows, "xlsx", as_xlsx := io.BytesIO())
    assert pick(read_csv(as_csv.getvalue()), "theme", "count") == [("'=2+2", "-5"), ("crème", "")]
    assert pick(read_xlsx(as_xlsx.getvalue())["table"], "theme", "count") == [("=2+2", -5), ("crème", "")]
