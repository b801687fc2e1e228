import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from interviewer import Interviewer, InterviewerError
from interviewer.base.errors import UnknownInterview
from interviewer.storage import sqlite, tables
from interviewer.storage.database import Database
from interviewer.storage.store import Store
from tests.talk import AGE


def run(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_the_migrations_build_the_tables(location):
    with Database(location) as database, database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_new_database_is_private(talk, tmp_path):
    talk([AGE], database=tmp_path / "new" / "x y?.db").say("41")
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "new").iterdir()} == {0}


def test_many_can_open_a_new_database_at_once(location):
    def start(_):
        with Interviewer(location, None) as desk:
            return desk.start([AGE]).interview_id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 4


def test_a_locked_database_says_so_and_loses_nothing(talk, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_SECONDS", 0.05)
    chat = talk([AGE], database=tmp_path / "x.db")
    with closing(sqlite3.connect(tmp_path / "x.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(InterviewerError, match="locked"):
            chat.say("41")
    assert chat.say("41").values == {"age": 41}


def test_a_newer_database_is_refused_untouched(tmp_path):
    Store(tmp_path / "x.db").close()
    run(tmp_path / "x.db", "UPDATE alembic_version SET version_num = '9999'")
    before = (tmp_path / "x.db").read_bytes()
    with pytest.raises(InterviewerError, match="newer version"):
        Store(tmp_path / "x.db")
    assert (tmp_path / "x.db").read_bytes() == before


def test_a_newer_event_is_named(talk, tmp_path):
    chat = talk([AGE], database=tmp_path / "x.db")
    run(tmp_path / "x.db", "UPDATE events SET codec = 'future'")
    with pytest.raises(InterviewerError, match="newer version"):
        chat.desk.result(chat.id)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.txt", "not a database"),
        ("other.db", "another program"),
        ("", "cannot be opened"),
        ("notes.txt/x", "created"),
    ],
)
def test_other_files_get_a_clear_error(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("Some notes, which are long enough to be no database. " * 9, encoding="utf-8")
    run(tmp_path / "other.db", "CREATE TABLE songs (title)")
    with pytest.raises(InterviewerError, match=cause):
        Store(tmp_path / name)


def test_a_link_is_kept_only_as_a_hash_and_the_id_is_no_link(talk, tmp_path):
    chat = talk([AGE], database=tmp_path / "x.db")
    with closing(Store(tmp_path / "x.db")) as store:
        token = store.link(chat.id)
        assert store.linked(token) == chat.id
        assert not any(token.encode() in path.read_bytes() for path in tmp_path.iterdir())
        with pytest.raises(UnknownInterview):
            store.linked(chat.id)
