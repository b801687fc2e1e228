"""Compares what respondents sent, and were told, with the rows in the database."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass

import psycopg


@dataclass(frozen=True)
class Acknowledged:
    interview: str
    turn: int
    text: str
    """No two replies have the same."""
    key: str
    value: object
    answers: tuple[dict, dict]
    """The Turn that each of its two sends got."""


def stored(url):
    """Read with no code of the product's."""
    with psycopg.connect(url) as connection:
        rows = connection.execute("SELECT interview_id, payload FROM events ORDER BY interview_id, sequence")
        return [(interview, json.loads(payload)) for interview, payload in rows]


def faults(acknowledged, events):
    places, turns, values = defaultdict(list), defaultdict(list), defaultdict(list)
    for interview, event in events:
        if event["kind"] == "replied":
            places[event["text"]].append((interview, event["turn"]))
        elif event["kind"] == "asked":
            turns[interview, event["turn"]["number"]].append(event["turn"])
        elif event["kind"] == "stored":
            values[interview, event["key"]].append(event["answer"]["value"])
    found = Counter()
    for reply in acknowledged:
        at = places.pop(reply.text, [])
        found["lost"] += not at
        found["doubled"] += len(at) > 1
        found["misplaced"] += any(place != (reply.interview, reply.turn) for place in at)
        found["wrong value"] += values[reply.interview, reply.key] != [reply.value]
        found["sends differ"] += reply.answers[0] != reply.answers[1]
        found["turn not as stored"] += turns[reply.interview, reply.turn + 1] != [reply.answers[0]]
    found["never sent"] = len(places)
    return found


def damage(url, acknowledged):
    """Lose one reply, double another and move a third to another interview, to show that the check notices."""
    lost, doubled, moved = acknowledged[:3]
    other = next(reply.interview for reply in acknowledged if reply.interview != moved.interview)
    row = "interview_id = %s AND reply_to = %s"
    copy = f"INSERT INTO events SELECT interview_id, 1000000, NULL, codec, payload FROM events WHERE {row}"
    move = f"UPDATE events SET interview_id = %s, sequence = 1000001, reply_to = NULL WHERE {row}"
    with psycopg.connect(url) as connection:
        connection.execute(f"DELETE FROM events WHERE {row}", (lost.interview, lost.turn))
        connection.execute(copy, (doubled.interview, doubled.turn))
        connection.execute(move, (other, moved.interview, moved.turn))
