"""The API on a free loopback port, in a thread of the test's own process."""

import json
import socket
import threading
import time

import httpx

from interviewer.api.app import create_app
from interviewer.api.server import prompt, server
from interviewer.api.service import Service
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.storage import audit

VISIT = {
    "id": "visit",
    "consent": "May we store your answers?",
    "review": False,
    "questions": [
        {"id": "risk", "ask": "Risk on file?", "type": "integer", "hidden": True},
        {"id": "name", "ask": "What is your name?", "type": "text", "identifying": True},
        {"id": "pain", "ask": "How bad is the pain, from 0 to 10?", "type": "integer", "min": 0, "max": 10},
        {"end": "needs_triage", "when": "pain == 10"},
        {"id": "note", "ask": "Anything else?", "accept": "any"},
    ],
    "computed": {"score": "pain * 1111", "twice": {"value": "pain * 2", "show": True}},
    "flags": [
        {"id": "severe", "when": "pain >= 8", "level": "urgent", "text": "Call the nurse."},
    ],
}
INVITED = {"id": "panel", "invited_only": True, "questions": ["Why?"]}
STORY = {"id": "story", "questions": [{"id": "pain", "ask": "Do you have any pain?", "type": "yes_no"}, "Why?"]}


class Served:
    def __init__(self, engine, *questionnaires, **settings):
        loaded = map(load_questionnaire, questionnaires or (VISIT, INVITED, STORY))
        self.engine, self.database = engine, engine.store.database
        self.service = Service(engine, {one.id: one for one in loaded}, **settings)
        self.app = create_app(self.service)
        listener = socket.create_server(("127.0.0.1", 0))
        prompt(listener)
        self.address = listener.getsockname()
        self.url = f"http://127.0.0.1:{self.address[1]}/api/v1"
        self._server = server(self.app)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        self.token = self.new_token(f"office{self.address[1]}")
        self.actor = f"office{self.address[1]} (token)"
        self.client = httpx.Client(
            base_url=self.url, trust_env=False, verify=False, timeout=60, limits=httpx.Limits(max_connections=None)
        )

    def close(self):
        self.client.close()
        self._server.should_exit = True
        self._thread.join(30)
        self.service.close()

    def new_token(self, name, *only):
        return self.service.tokens.create(name, "test", only)

    def call(self, method, path, body=None, *, token=..., headers=None, **more):
        token = self.token if token is ... else token
        headers = {"content-type": "application/json", **(bearer(token) if token else {}), **(headers or {})}
        if body is not None:
            more["content"] = json.dumps(body)
        return self.client.request(method, path, headers=headers, **more)

    def get(self, path, **more):
        return self.call("GET", path, **more)

    def start(self, *replies, questionnaire="visit", **body):
        """Gives the last turn, with the respondent's token."""
        turn = self.call("POST", "/interviews", {"questionnaire": questionnaire, **body}).raise_for_status().json()
        for text in replies:
            turn |= self.reply(turn, text).raise_for_status().json()
        return turn

    def reply(self, turn, text, **more):
        body = {"text": text, "turn": turn["number"]}
        return self.call("POST", f"{path_of(turn)}/replies", body, **{"token": turn["token"], **more})

    def audited(self):
        entries = reversed(audit.entries(self.database))
        return [(one.actor, one.action, one.subject) for one in entries if not one.action.startswith("token")]


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def path_of(turn):
    return f"/interviews/{turn['interview_id']}"


def refused(response):
    assert set(response.json()["error"]) == {"message", "type", "code", "param"}
    assert response.headers["cache-control"] == "no-store"
    return response.status_code, response.json()["error"]["code"]


def events(text):
    found = [dict(line.split(": ", 1) for line in block.splitlines()) for block in text.split("\n\n") if block]
    return [(one["event"], json.loads(one["data"])) for one in found if "event" in one]


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
