"""Interviews held through the public API, and read back from an export."""

import csv
import io
import json

import pytest

from interviewer import Interviewer
from interviewer.exports.registry import FORMATS
from interviewer.services.records import Records


class Office:
    def __init__(self, database):
        self.database = str(database)
        self.desk = Interviewer(database, model=None)

    def hold(self, questions, *replies, language=None, given=None, **top):
        form = {"id": "form", "title": "Form", "review": False, "questions": questions, **top}
        turn = self.desk.start(form, today="2026-03-10", language=language, answers=given)
        for reply in replies:
            turn = self.desk.reply(turn.interview_id, reply)
        return turn.interview_id

    def export(self, format):
        with Records(self.database) as records:
            FORMATS[format](records.dataset("form"), file := io.BytesIO())
        return file.getvalue()

    def rows(self):
        headings, *rows = csv.reader(io.StringIO(self.export("csv").decode("utf-8-sig"), newline=""))
        assert len({heading.casefold() for heading in headings}) == len(headings)
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def cells(self, *headings):
        return [tuple(row[heading] for heading in headings) for row in self.rows()]


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path / "interviews.db")
    yield office
    office.desk.close()


def q(id, type="open", **settings):
    return {"id": id, "ask": f"Your {id}?", "type": type, **settings}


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
    assert office.export("csv").startswith(b"\xef\xbb\xbfinterview_id,")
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
    questions = [q("any", "yes_no"), {"repeat": "pills", "when": "any", "more": "More?", "questions": [q("name")]}]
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


def test_an_interview_that_goes_on_during_an_export_is_exported_as_it_stood(office):
    interview = office.hold([{"repeat": "pills", "more": "More?", "questions": [q("name")]}], "Iron")
    with Records(office.database) as records:
        dataset = records.dataset("form")
        office.desk.reply(interview, "yes")
        assert [session.state.sizes for session in dataset.sessions()] == [{"pills": 1}]
