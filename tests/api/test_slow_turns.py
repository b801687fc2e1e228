"""Turns that wait for a model or a helper."""

import json
from concurrent.futures import ThreadPoolExecutor

from interviewer.api import streams
from tests.api.served import bearer, events, path_of, refused, until

STREAM = {"accept": "text/event-stream"}
VAGUE = "My knee has been playing up since the move"


def test_a_helpers_steps_show_only_the_tools_name(serve):
    api = serve("clinic-intake")
    turn = api.start("yes", questionnaire="clinic-intake")
    answer = api.reply(turn, "Where can I park?", headers=STREAM)
    assert answer.headers["content-type"].startswith("text/event-stream")
    assert events(answer.text) == [("step", {"tool": "faq"}), ("turn", api.reply(turn, "Where can I park?").json())]


def test_an_error_has_its_status_where_it_is_early_and_is_an_event_where_it_is_late(serve, stuck, monkeypatch):
    api = serve(model=stuck)
    turn = api.start(questionnaire="story")
    monkeypatch.setattr(streams, "FIRST_SECONDS", 30)
    assert refused(api.reply({**turn, "number": 9}, "no", headers=STREAM)) == (409, "stale_turn")
    monkeypatch.setattr(streams, "FIRST_SECONDS", 0.01)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(api.reply, turn, VAGUE)
        until(lambda: stuck.callers)
        with _stream(api, turn, "no") as late:
            stuck.released.set()
            ((name, body),) = events(late.read().decode())
    assert (late.status_code, name, body["error"]["code"]) == (200, "error", "stale_turn")


def test_a_slow_turn_is_kept_alive_and_a_disconnect_loses_nothing(serve, stuck, monkeypatch):
    monkeypatch.setattr(streams, "FIRST_SECONDS", 0.01)
    monkeypatch.setattr(streams, "KEEP_ALIVE_SECONDS", 0.01)
    api = serve(model=stuck)
    turn = api.start(questionnaire="story")
    with _stream(api, turn, VAGUE) as answer:
        lines = answer.iter_lines()
        assert [next(lines) for _ in range(3)] == [": keep-alive", "", ": keep-alive"]
    until(lambda: 'replies",status="200"' in api.get("/metrics").text)
    stuck.released.set()
    until(lambda: api.engine.store.head(turn["interview_id"]).turn == 2)
    said = [line["text"] for line in api.get(path_of(turn)).json()["transcript"] if line["role"] == "respondent"]
    assert said == [VAGUE]


def test_slow_turns_hold_up_neither_health_nor_rules(serve, stuck):
    api = serve(model=stuck)
    turns = [api.start(questionnaire="story") for _ in range(45)]
    with ThreadPoolExecutor(len(turns)) as pool:
        slow = [pool.submit(api.reply, turn, VAGUE) for turn in turns]
        until(lambda: len(stuck.callers) == len(turns))
        assert api.start("no", questionnaire="story")["number"] == 2
        assert [api.get(path).status_code for path in ("/health", "/ready", "/metrics")] == [200] * 3
        assert not any(one.done() for one in slow)
        stuck.released.set()
    assert {one.result().json()["rules_only"] for one in slow} == {True}


def _stream(api, turn, text):
    body = json.dumps({"text": text, "turn": turn["number"]})
    headers = {**STREAM, **bearer(turn["token"]), "content-type": "application/json"}
    return api.client.stream("POST", f"{path_of(turn)}/replies", content=body, headers=headers)
