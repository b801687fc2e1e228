"""One interview that cannot be read stops no list, and is in no count or file without being named."""

import io
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from interviewer.agent.tools.base import Workshop
from interviewer.analyst.context import Context
from interviewer.analyst.search import quotes_a_respondent
from interviewer.base.damage import Damaged, left_out
from interviewer.base.errors import StorageError
from interviewer.interview.archive import Archive
from interviewer.server import upkeep
from interviewer.staff import exports, statistics
from interviewer.staff.casework import Casework
from interviewer.staff.records import Records
from interviewer.staff.themes import Themes
from interviewer.storage.codec import ENCRYPTED
from interviewer.storage.queue import Filter
from interviewer.storage.tables import events, extracts, findings, interviews
from tests.actors import admin
from tests.analyst.stays import Scripted, analyst
from tests.api.served import Served, refused
from tests.desk import FORM, VISIT, finish, hold, in_rows, sqlite_only
from tests.talk import TODAY

ITS = events.c.interview_id == "bad"
HARMS = {
    "cut short": events.update().where(ITS, events.c.sequence == 3).values(payload=b'{"kind": "rep'),
    "unknown codec": events.update().where(ITS, events.c.sequence == 3).values(codec="rot13"),
    "event lost": events.delete().where(ITS, events.c.sequence == 3),
    "last lost": events.delete().where(ITS, events.c.sequence > 3),
    "all lost": events.delete().where(ITS),
}
NOTE = "The interview bad is damaged, or was written by a newer version of interviewer. It is not counted here."


def run(engine, statement):
    with engine.store.database.writing() as connection:
        connection.execute(statement)


@pytest.fixture
def engine(engines):
    engine = engines()
    finish(engine, "first", "My knee hurts at night")
    finish(engine, "bad", "Quokka bite", pain="9")
    finish(engine, "last", "My knee is swollen")
    return engine


@pytest.fixture
def harmed(engine):
    run(engine, HARMS["cut short"])
    return engine


def listed(engine, search=""):
    rows, total = Casework(engine, admin("pat")).rows(Filter(), search)
    assert total == len(rows)
    return [row.head.id + "!" * any(flag.id == "(damaged)" for flag in row.digest.flags) for row in rows]


def themes(engine):
    service = Themes(engine.archive, "visit", admin("pat"))
    service.update(None, None, None)
    return service, service.read()


def ask(engine, question):
    counter = Scripted("SELECT count(*) FROM interviews WHERE smokes")
    model = counter if "smoke" in question else Scripted("people", kind="Views")
    return analyst(engine, "visit").ask(question, model, embedder=lambda: None)


@sqlite_only
@pytest.mark.parametrize("harm", HARMS)
def test_lists_and_counts_go_on_and_name_it_until_it_is_erased(engine, location, harm):
    run(engine, HARMS[harm])
    assert (listed(engine), listed(engine, "swollen")) == (["bad!", "last", "first"], ["bad!", "last"])
    with Records(location) as records:
        flags = {entry.interview_id: [(flag.id, flag.level) for flag in entry.flags] for entry in records.entries()}
    assert flags == {"first": [], "bad": [("(damaged)", "urgent")], "last": []}
    report = statistics.report(engine.archive, "visit", admin())
    assert (report.count(), report.damaged) == (2, ["bad"])
    with pytest.raises(StorageError, match="interview bad is damaged"):
        engine.result("bad")

    Casework(engine, admin("pat")).erase("bad")
    assert (listed(engine), statistics.report(engine.archive, "visit", admin()).damaged) == (["last", "first"], [])
    assert b"quokka" not in in_rows(engine.store.database)


def test_a_payload_that_cannot_be_decrypted_is_damage(monkeypatch, engines):
    monkeypatch.setenv("INTERVIEWER_KEY", "a secret that is long enough")
    finish(engine := engines(), "bad")
    finish(engine, "good")
    run(engine, HARMS["cut short"])
    assert listed(engine) == ["good", "bad!"]


@sqlite_only
def test_a_missing_key_is_not_taken_for_damage(engine):
    run(engine, events.update().values(codec=ENCRYPTED))
    with pytest.raises(StorageError, match="has been encrypted"):
        listed(engine)


@sqlite_only
def test_an_export_fails_and_names_them_all_and_from_then_on_before_its_first_byte(harmed):
    finish(harmed, "worse")
    run(harmed, events.delete().filter_by(interview_id="worse"))
    for format in exports.FORMATS:
        archive = Archive(harmed.store)
        for file in (io.BytesIO(), io.BytesIO()):
            with pytest.raises(Damaged, match=r"2 interviews are damaged.*: bad, worse\."):
                exports.Export(archive, "visit", format, anonymous=False, actor=admin("pat")).write(file)
        assert file.getvalue() == b"", format
    harmed.erase(["bad", "worse"], "pat")
    assert exports.Export(archive, "visit", "json", anonymous=False, actor=admin("pat")).write(io.BytesIO()) == 2


@sqlite_only
def test_the_api_lists_it_and_refuses_the_export(harmed):
    served = Served(harmed, FORM)
    try:
        headers = {"Authorization": f"Bearer {served.token}"}
        found = served.client.get("/interviews", headers=headers).json()["interviews"]
        export = served.client.get("/questionnaires/visit/export?format=json", headers=headers)
    finally:
        served.close()
    assert (len(found), found[0]["interview_id"], found[0]["flags"][0]["id"]) == (3, "bad", "(damaged)")
    assert export.status_code == 422 and "interview bad is damaged" in export.json()["error"]["message"]


@sqlite_only
def test_the_api_asks_for_no_second_try_and_still_erases_it(engine, engines):
    run(engine, HARMS["cut short"])
    served = Served(engines(), FORM)
    try:
        answers = [
            served.get("/interviews/bad"),
            served.get("/interviews/bad/turn"),
            served.call("POST", "/interviews/bad/replies", {"text": "yes", "turn": 1}),
        ]
        assert [refused(answer) for answer in answers] == [(500, "damaged")] * 3
        assert not any("retry-after" in answer.headers for answer in answers)
        assert served.call("DELETE", "/interviews/bad").status_code == 204
        assert served.get("/interviews/bad").status_code == 404
    finally:
        served.close()


@sqlite_only
@pytest.mark.parametrize("harm", [{"payload": b'{"inter\xff'}, {"codec": "rot13"}], ids=["cut short", "unknown codec"])
def test_what_was_worked_out_from_the_records_is_worked_out_again(engine, harm):
    def seen():
        counted = statistics.report(engine.archive, "visit", admin())
        return (
            listed(engine),
            listed(engine, "swollen"),
            (counted.count(), counted.damaged),
            themes(engine)[1].people,
            ask(engine, "How many people smoke?").answer,
        )

    before = seen()
    assert before[:4] == (["bad", "last", "first"], ["last"], (3, []), 3)
    run(engine, extracts.update().values(**harm))
    run(engine, findings.update().where(findings.c.kind != "secret").values(**harm))
    assert seen() == before


@sqlite_only
def test_an_interview_is_named_where_its_extracts_are_damaged_too(engine):
    assert listed(engine, "knee") == ["last", "first"]
    run(engine, extracts.update().filter_by(interview_id="bad").values(codec="rot13"))
    run(engine, HARMS["cut short"])
    report = statistics.report(engine.archive, "visit", admin())
    assert (report.count(), report.damaged, listed(engine, "swollen")) == (2, ["bad"], ["bad!", "last"])


@sqlite_only
def test_themes_and_the_analyst_say_what_they_left_out(harmed):
    service, overview = themes(harmed)
    assert (overview.people, overview.notes[0]) == (2, NOTE)
    service.writer(overview, ".csv")(file := io.BytesIO())
    assert file.getvalue().decode().splitlines()[-1] == ',,"(Damaged interview, not counted)",,,,,,bad,,,,,'
    assert NOTE in json.dumps(service.as_json(overview))
    for question in ("How many people smoke?", "What do people say about their knee?"):
        assert ask(harmed, question).answer.count(NOTE) == 1
    assert "2 of" in ask(harmed, "How many people smoke?").answer


@sqlite_only
def test_no_question_goes_to_the_web_while_it_may_quote_what_cannot_be_read(harmed):
    study = Context(harmed.archive, "visit", None, Workshop(Path()), TODAY)
    with pytest.raises(Damaged):
        quotes_a_respondent("Is a quokka bite dangerous?", study)


@sqlite_only
def test_what_was_made_before_the_damage_counts_until_that_is_found(engine):
    themes(engine), listed(engine, "knee")
    run(engine, HARMS["cut short"])
    assert (statistics.report(engine.archive, "visit", admin()).count(), themes(engine)[1].people) == (3, 3)
    answer = ask(engine, "What do people say about quokka?")
    assert "interview bad is damaged" in answer.answer and "Quokka bite" not in answer.answer
    assert (listed(engine)[0], statistics.report(engine.archive, "visit", admin()).damaged) == ("bad!", ["bad"])
    assert themes(engine)[1].damaged == ("bad",)


@sqlite_only
def test_an_extract_from_before_its_last_change_does_not_stand_in(engine):
    themes(engine), listed(engine, "knee")
    Casework(engine, admin("pat")).correct("bad", engine.store.head("bad").sequence, "pain", 2, "Misheard")
    run(engine, HARMS["cut short"])
    assert (themes(engine)[1].people, statistics.report(engine.archive, "visit", admin()).count()) == (2, 2)


@sqlite_only
def test_it_counts_again_once_it_can_be_read(engine):
    with engine.store.database.reading() as connection:
        payload = connection.execute(events.select().where(ITS, events.c.sequence == 3)).one().payload
    run(engine, HARMS["cut short"])
    assert (listed(engine)[0], themes(engine)[1].people) == ("bad!", 2)
    run(engine, HARMS["cut short"].values(payload=payload))
    assert (listed(engine)[0], themes(engine)[1].people, themes(engine)[1].damaged) == ("bad", 3, ())


@sqlite_only
def test_upkeep_goes_past_it_and_logs_it_once(engines, monkeypatch, caplog):
    engine = engines()
    for name in ("idle", "bad"):
        hold(engine, name, "yes", form=VISIT)
    run(engine, HARMS["cut short"])
    run(engine, interviews.update().values(updated_at=datetime.now(UTC) - timedelta(days=30)))
    monkeypatch.setattr(upkeep, "_A_ROUND", 1)
    assert [upkeep.tidy(engine, upkeep.Retention()) for _ in range(3)] == [True, False, False]
    assert (engine.store.head("idle").status, [head.id for head in engine.archive.stale()]) == ("stopped", ["bad"])
    assert caplog.text.count("interview bad is damaged") == 1


def test_a_long_list_of_ids_is_cut_and_still_counted():
    assert left_out([]) == []
    assert left_out([str(number) for number in range(12)])[0].endswith("8, 9 and 2 more. They are not counted here.")
