"""Interviews over HTTP."""

import csv
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from interviewer.api.app import routes
from interviewer.base.errors import StorageError
from interviewer.record.views import Result, Turn
from interviewer.staff import exports
from tests.api.served import VISIT, path_of, refused

WHOLE = ("yes", "Ada Quill", "9", "Nothing more")


def test_any_replica_takes_any_turn(serve, engines):
    one, other = serve(engine=engines()), serve(engine=engines())
    turn = one.start(today="2026-03-10", answers={"risk": 3})
    assert set(turn) == {*Turn.model_fields, "token"} - {"attach"}
    for text in WHOLE:
        first, again = one.reply(turn, text), other.reply(turn, text)
        assert (first.status_code, first.json()) == (200, again.json())
        assert first.headers["cache-control"] == "no-store"
        turn |= first.json()
        assert other.get(f"{path_of(turn)}/turn", token=turn["token"]).json() == first.json()
        one, other = other, one
    result = Result.model_validate_json(one.get(path_of(turn)).text)
    assert result == one.engine.result(turn["interview_id"])
    assert [answer.value for answer in result.answers.values()] == [3, "Ada Quill", 9, "Nothing more"]


def test_of_rival_replies_one_is_stored_and_the_rest_are_stale(api):
    turn = api.start("yes", "Ada Quill")
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda number: api.reply(turn, str(number)), range(6)))
    (winner,) = [number for number, answer in enumerate(answers) if answer.status_code == 200]
    assert [refused(answer) for answer in answers if answer.is_error] == [(409, "stale_turn")] * 5
    assert api.get(path_of(turn)).json()["answers"]["pain"]["value"] == winner
    for number in (0, -1, 99, 10**30):
        assert refused(api.reply({**turn, "number": number}, "3")) == (409, "stale_turn")


def test_a_start_with_an_id_is_safe_to_repeat(api):
    first, again = api.start("yes", interview_id="ward 7: é"), api.start(interview_id="ward 7: é")
    assert {**first, "token": ""} == {**again, "token": ""}
    assert [api.get(path_of(first), token=one["token"]).status_code for one in (first, again)] == [200, 200]
    assert api.get("/interviews").json()["total"] == 1
    other = {"questionnaire": "story", "interview_id": "ward 7: é"}
    assert refused(api.call("POST", "/interviews", other)) == (409, "id_taken")
    api.call("DELETE", path_of(first))
    assert refused(api.call("POST", "/interviews", {**other, "questionnaire": "visit"})) == (409, "id_taken")


def test_only_what_is_served_can_be_started(api, tmp_path):
    (tmp_path / "other.yaml").write_text("- Why?", encoding="utf-8")
    for name in ("clinic-intake", str(tmp_path / "other.yaml")):
        assert refused(api.call("POST", "/interviews", {"questionnaire": name})) == (404, "not_found")


@pytest.mark.parametrize(
    "summary", [{}, {"show": False}, {"template": "{{ risk }} {{ score }} {{ flags }} {{ pain }}"}]
)
def test_a_respondent_sees_nothing_that_is_for_staff(serve, summary):
    api = serve({**VISIT, "summary": summary})
    turn = api.start("yes", "Ada Quill", "10", answers={"risk": 7654321987})
    own, staff = api.get(path_of(turn), token=turn["token"]), api.get(path_of(turn))
    for secret in ("7654321987", '"risk"', '"score"', "severe", "Call the nurse", "needs_triage"):
        assert (secret in staff.text, secret in own.text) == (True, False)
    result = Result.model_validate_json(own.text)
    assert (result.answers["pain"].value, result.computed, result.end_reason) == (10, {"twice": 20}, "finished")
    assert result.summary.text == (api.engine.respondent_summary(turn["interview_id"]) or "")


def test_a_respondent_can_withdraw(api):
    turn = api.start(*WHOLE)
    assert api.call("DELETE", path_of(turn), token=turn["token"]).status_code == 204
    assert refused(api.get(path_of(turn), token=turn["token"])) == (401, "invalid_token")
    assert refused(api.get(path_of(turn))) == (404, "not_found")
    assert api.audited() == [("respondent", "erase", turn["interview_id"])]


def test_staff_list_export_and_erase_under_the_tokens_name(serve, engines):
    api = serve(engine=engines())
    urgent, calm, story = api.start(*WHOLE), api.start("yes", "Bo Reed", "1"), api.start(questionnaire="story")

    def listed(**wanted):
        page = api.get("/interviews", params=wanted).raise_for_status().json()
        return [one["interview_id"] for one in page["interviews"]], page["total"]

    ids = [one["interview_id"] for one in (urgent, story, calm)]
    assert listed() == (ids, 3)
    assert listed(limit=1, offset=1) == (ids[1:2], 3)
    assert listed(level="urgent") == listed(status="complete") == (ids[:1], 1)
    assert listed(questionnaire="visit", status="open", reviewed=False, since="2020-01-01") == (ids[2:], 1)
    assert listed(until="2020-01-01T00:00:00+02:00") == ([], 0)
    file = api.get("/questionnaires/visit/export")
    assert file.headers["content-disposition"] == 'attachment; filename="visit.zip"'
    packed = zipfile.ZipFile(io.BytesIO(file.content))
    rows = csv.DictReader(io.StringIO(packed.read(packed.namelist()[0]).decode("utf-8-sig")))
    assert [(row["name"], row["pain"]) for row in rows] == [("Ada Quill", "9"), ("Bo Reed", "1")]
    masked = api.get("/questionnaires/visit/export?format=json&anonymous=true")
    assert (len(masked.json()), "Quill" in masked.text, "interviewer-warning" in masked.headers) == (2, False, False)
    assert "identifying" in api.get("/questionnaires/story/export?anonymous=1").headers["interviewer-warning"]
    api.get(path_of(calm))
    assert api.call("DELETE", path_of(calm)).status_code == 204
    assert refused(api.call("DELETE", path_of(calm))) == (404, "not_found")
    assert {actor for actor, _, _ in api.audited()} == {api.actor}
    assert [action for _, action, _ in api.audited()] == ["list"] * 6 + ["export"] * 3 + ["view", "erase"]


def test_an_export_is_whole_or_visibly_broken(api, monkeypatch):
    api.start(*WHOLE)
    assert api.get("/questionnaires/panel/export?format=json").json() == []
    assert refused(api.get("/questionnaires/nothing/export")) == (404, "not_found")
    assert refused(api.get("/questionnaires/visit/export?anonymus=true")) == (422, "invalid")
    assert refused(api.get("/questionnaires/visit/export?anonymous=1&format=transcripts")) == (422, "cannot_export")

    def failing(size):
        def write(self, file):
            file.write(b"x" * size)
            raise StorageError("Gone.")

        return write

    monkeypatch.setattr(exports.Export, "write", failing(10))
    assert refused(api.get("/questionnaires/visit/export")) == (503, "unavailable")
    monkeypatch.setattr(exports.Export, "write", failing(10**6))
    with pytest.raises(httpx.RemoteProtocolError):
        api.get("/questionnaires/visit/export")


def test_bad_input_is_refused_without_being_repeated(serve, engines):
    api = serve(engine=engines())
    turn, word = api.start("yes"), "Zebrafish"
    replies = f"{path_of(turn)}/replies"
    starts = [
        {word: 1},
        {"language": f"{word}!"},
        {"today": word},
        {"today": 0},
        {"today": "9999-12-31"},
        {"answers": word},
        {"answers": {word: 1}},
        {"answers": {"pain": word}},
        {"answers": {"pain": float("nan")}},
        {"answers": {"name": f"{word}\ud800"}},
        *({name: f"{word}{odd}"} for name in ("questionnaire", "interview_id", "language") for odd in "\0\ud800"),
        {"interview_id": f"{word}/1"},
    ]
    answers = [
        *(api.call("POST", "/interviews", {"questionnaire": "visit", **body}) for body in starts),
        *(api.call("POST", replies, {"text": word, "turn": number}) for number in (word, "2", True, None, 2.5)),
        *(api.call("POST", replies, body) for body in ({"text": word}, [word], {"text": word * 20_000, "turn": 2})),
        *(
            api.call("POST", replies, content=raw)
            for raw in (b"", b"{Zebrafish", b'"\xff"', b"[" * 10**5, b"9" * 10**4)
        ),
        *(api.get(f"/interviews?{name}={word}%00") for name in ("questionnaire", "status", "since", "limit", word)),
    ]
    assert {refused(answer) for answer in answers} == {(422, "invalid")}
    missing = [api.get(f"/interviews/{word}{odd}") for odd in ("", "%00", "%ED%A0%80", "x" * 500)]
    missing += [api.get(f"/{word}"), api.get(f"/questionnaires/{word}%00/export")]
    assert {refused(answer) for answer in missing} == {(404, "not_found")}
    assert not [answer.text for answer in answers + missing if word in answer.text]
    assert api.get("/interviews").json()["total"] == 1


def test_a_query_is_read_as_it_was_meant_or_refused(serve, engines):
    api = serve(engine=engines())
    api.start()
    soon = datetime.now(UTC) + timedelta(hours=1)
    totals = {f"{soon:%Y-%m-%dT%H:%M:%S.%f}+02:00": 1, f"{soon:%Y-%m-%dT%H:%M}+0000": 0, f"{soon:%Y-%m-%d+%H:%M}": 0}
    assert {since: api.get(f"/interviews?since={since}").json()["total"] for since in totals} == totals
    assert api.get("/interviews?status=open&status=open").json()["total"] == 1
    for path in ("/interviews?status=open&status=complete", "/questionnaires/visit/export?anonymous=1&anonymous=0"):
        assert refused(api.get(path)) == (422, "invalid")


def test_odd_characters_in_a_reply_are_kept(serve, engines):
    api = serve(engine=engines())
    turn = api.start("yes", "Ada", "3", "a\0b \ud800 😀")
    assert api.get(path_of(turn)).json()["answers"]["note"]["value"] == "a\0b \ufffd 😀"


def test_a_database_outage_is_503(api):
    turn = api.start("yes")
    assert api.get("/ready", token=None).json() == {"status": "ready", "model": "none"}
    api.database.close()
    for answer in (api.reply(turn, "Ada"), api.get("/interviews"), api.get("/ready", token=None)):
        assert (*refused(answer), answer.headers["retry-after"]) == (503, "unavailable", "1")
        assert api.database.name not in answer.text
    assert api.get("/health", token=None).json() == {"status": "ok"}


def test_a_missing_model_is_reported_and_is_not_unready(serve, stuck):
    assert serve(model=stuck).get("/ready", token=None).json() == {"status": "ready", "model": "unreachable"}


def test_the_document_has_every_route_and_loads_nothing(api):
    document = api.get("/openapi.json", token=None).json()
    listed = {(method.upper(), path): one for path, item in document["paths"].items() for method, one in item.items()}
    assert set(listed) == {(method, path) for method, path, _ in routes()}
    assert all(bool(listed[method, path]["security"]) == (right != "anyone") for method, path, right in routes())
    assert "ValidationError" not in json.dumps(document)
    for page in ("/docs", "/redoc"):
        assert api.client.get(api.url.removesuffix("/api/v1") + page).status_code == 404
    wrong = api.call("PUT", "/interviews/x")
    assert (*refused(wrong), wrong.headers["allow"]) == (405, "method_not_allowed", "DELETE, GET")


def test_an_idle_interview_goes_on_from_the_turn_in_hand_or_the_present_one(api):
    turn = api.start("yes")
    api.engine.stop(turn["interview_id"], "idle")
    assert api.get(path_of(turn)).json()["status"] == "stopped"
    assert api.reply(turn, "Ann Lee").json()["question_id"] == "pain"
    api.engine.stop(turn["interview_id"], "idle")
    assert api.get(f"{path_of(turn)}/turn", token=turn["token"]).json()["question_id"] == "pain"
    assert api.get(path_of(turn)).json()["status"] == "open"


def test_a_full_interview_refuses_replies_and_can_be_withdrawn(api, monkeypatch):
    turn = api.start("yes")
    monkeypatch.setattr("interviewer.engine.limits.BYTES", -(10**6))
    assert refused(api.reply(turn, "word " * 300)) == (409, "limit_reached")
    assert api.call("DELETE", path_of(turn), token=turn["token"]).status_code == 204


def test_a_withdrawal_in_words_gives_its_last_turn_and_leaves_no_result(api):
    turn = api.start("yes", "delete my answers", "yes")
    assert turn["done"]
    assert refused(api.get(path_of(turn))) == (404, "not_found")
    assert refused(api.get(path_of(turn), token=turn["token"])) == (401, "invalid_token")


def test_today_is_the_respondents(serve):
    served, days = serve({"id": "day", "questions": [{"id": "day", "ask": "Which day?", "type": "date"}]}), set()
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # They are 25 hours apart.
        turn = served.start(questionnaire="day")
        body = {"text": "today", "turn": turn["number"], "time_zone": zone}
        for unknown in ("Mars/Olympus", "../zones", "Europe", "x" * 5000, "\0"):
            sent = served.call("POST", f"{path_of(turn)}/replies", {**body, "time_zone": unknown})
            assert refused(sent) == (422, "invalid")
        served.call("POST", f"{path_of(turn)}/replies", body).raise_for_status()
        days.add(served.get(path_of(turn)).json()["answers"]["day"]["value"])
    assert len(days) == 2
