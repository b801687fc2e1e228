"""An engine on a database file, with a form that holds words worth protecting."""

from pathlib import Path

import pytest

from interviewer import load_questionnaire
from interviewer.storage.tables import metadata
from tests.talk import NAME, PAIN, PER_DAY, REASON, SMOKES, TODAY

FORM = {
    "id": "visit",
    "consent": "May we keep your answers?",
    "questions": [REASON, {**NAME, "identifying": True}, SMOKES, PER_DAY, PAIN],
    "computed": {"yearly": "per_day * 365"},
    "flags": [
        {"id": "severe", "when": "pain >= 8", "level": "urgent", "text": "Severe pain"},
        {"id": "heavy", "when": "per_day > 20", "text": "Heavy smoker"},
    ],
}
VISIT = load_questionnaire(FORM)

sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def hold(engine, name, *replies, form=VISIT, **start):
    """Begins the interview where it is new, and gives the turn after these replies."""
    turn = engine.start(form, today=TODAY, interview_id=name, **start)
    for reply in replies:
        turn = engine.reply(name, reply, turn.number)
    return turn


def finish(engine, name, reason="My knee hurts", who="Dana Reyes", per_day="10", pain="3"):
    assert hold(engine, name, "yes", reason, who, "yes", per_day, pain, "yes").done


def on_disk(folder):
    return b"\n".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()).lower()


def in_rows(database):
    with database.reading() as connection:
        return repr([connection.execute(table.select()).all() for table in metadata.sorted_tables]).lower().encode()
