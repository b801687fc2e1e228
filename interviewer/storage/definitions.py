"""The stored versions of questionnaires, and the id under which each one's interviews are kept.

That id is the questionnaire's own, unless an unrelated file of the same name had it first. A definition and its hash
are never changed.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import sqlalchemy as sa

from interviewer.base.errors import QuestionnaireError
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.same_form import Version, form_of, free_id
from interviewer.questionnaire.schema import Questionnaire
from interviewer.storage import audit, codebooks
from interviewer.storage.database import Database
from interviewer.storage.tables import extracts, findings, interviews, invitations, notes, questionnaires

_DEFAULT_ID = "questionnaire"
"""That of the file which `interviewer new` writes, and of Python data without a title."""
_SEPARATED = "questionnaires_separated"
"""The note that no id in this database is shared by unrelated forms, as one could be before 0.3."""
_KEPT_APART = (
    "Another questionnaire is stored as '%(own)s', so the interviews of this one are stored as '%(stored)s'. "
    "If they are one form, add `id: %(own)s` to this one, and run or serve it again."
)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stored:
    hash: str
    id: str
    version: Version


def placed(database: Database, questionnaire: Questionnaire) -> Questionnaire:
    """With the id that its interviews have in this database, or would have. It is not stored."""
    separate(database)
    with database.reading() as connection:
        return _with_id(questionnaire, _known_id(connection, questionnaire) or _new_id(connection, questionnaire))


def register(database: Database, questionnaire: Questionnaire) -> Questionnaire:
    """As `placed`, and stores the version with the folder that it was loaded from."""
    own, place = questionnaire.definition["id"], {"folder": questionnaire.folder and str(questionnaire.folder)}
    with database.writing() as connection:
        _separate(connection)
        if stored_id := _known_id(connection, questionnaire):
            connection.execute(questionnaires.update().filter_by(version=questionnaire.version), place)
        else:
            stored_id = _new_id(connection, questionnaire)
            if stored_id != own and stored_id not in _ids(connection):
                _log.warning(_KEPT_APART, {"own": own, "stored": stored_id})
            row = {"version": questionnaire.version, "definition": json.dumps(questionnaire.definition), **place}
            connection.execute(questionnaires.insert(), {**row, "id": stored_id})
        if questionnaire.id_from == "author" and questionnaire.id == own:
            # The author may have written the id since, to say that a form which was kept apart belongs there.
            if apart := _kept_apart(connection, own, stored_id):
                _move(connection, apart, stored_id, own)
            stored_id = own
    return _with_id(questionnaire, stored_id)


def named(database: Database, name: str) -> list[Stored]:
    """The versions whose own id is this, whichever id they are stored under."""
    with database.reading() as connection:
        return [one for one in _holding(connection, [name]) if one.version.name == name]


def ids(database: Database) -> set[str]:
    with database.reading() as connection:
        return _ids(connection)


def separate(database: Database) -> None:
    """Part the unrelated forms that a release before 0.3 stored under one id. It is done once."""
    if database.note(_SEPARATED):
        return
    with database.reading() as connection:
        if not _ids(connection):
            return
    with database.writing() as connection:
        _separate(connection)


def _with_id(questionnaire: Questionnaire, stored_id: str) -> Questionnaire:
    return questionnaire if questionnaire.id == stored_id else replace(questionnaire, id=stored_id)


def _known_id(connection: sa.Connection, questionnaire: Questionnaire) -> str | None:
    found: str | None = connection.scalar(sa.select(questionnaires.c.id).filter_by(version=questionnaire.version))
    return found


def _new_id(connection: sa.Connection, questionnaire: Questionnaire) -> str:
    new = Version(questionnaire.definition, questionnaire.folder if questionnaire.id_from == "file" else None)
    if questionnaire.id_from == "author":
        return new.name
    known = _holding(connection, filter(None, (new.name, new.uid)))
    return form_of(new, ((one.id, one.version) for one in known)) or free_id(new, _ids(connection))


def _kept_apart(connection: sa.Connection, own: str, stored_id: str) -> list[Stored]:
    if stored_id == own:
        return []
    return [one for one in _holding(connection, [own]) if (one.id, one.version.name) == (stored_id, own)]


def _ids(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(questionnaires.c.id).distinct()))


def _holding(connection: sa.Connection, texts: Iterable[str]) -> list[Stored]:
    """The versions that have one of these texts as a value. It spares parsing all the others."""
    held = (questionnaires.c.definition.contains(json.dumps(text), autoescape=True) for text in texts)
    return _read(connection, sa.select(questionnaires).where(sa.or_(*held)).order_by(questionnaires.c.version))


def _read(connection: sa.Connection, query: sa.Executable) -> list[Stored]:
    return [
        Stored(row.version, row.id, Version(json.loads(row.definition), row.folder and Path(row.folder)))
        for row in connection.execute(query)
    ]


def _separate(connection: sa.Connection) -> None:
    if connection.scalar(sa.select(notes.c.value).filter_by(name=_SEPARATED)):
        return
    connection.execute(notes.insert(), {"name": _SEPARATED, "value": "yes"})
    begun = sa.select(interviews.c.version, sa.func.max(interviews.c.started_at).label("at")).group_by("version")
    last = begun.subquery()
    query = sa.select(questionnaires).join(last, last.c.version == questionnaires.c.version).order_by(last.c.at)
    by_id: dict[str, list[Stored]] = defaultdict(list)
    for one in _read(connection, query):
        by_id[one.id].append(one)
    for shared_id, versions in by_id.items():
        # The form that was used last keeps the id, since links, invitations and programs most likely mean that one.
        others = [form for form in _forms(versions) if versions[-1] not in form]
        if others and _no_author_chose(shared_id, versions):
            for form in others:
                new_id = free_id(form[-1].version, _ids(connection))
                _move(connection, form, shared_id, new_id)
                _log.warning("Unrelated questionnaires were stored as %r. One is now %r.", shared_id, new_id)


def _forms(versions: list[Stored]) -> list[list[Stored]]:
    forms: list[list[Stored]] = []
    for new in versions:
        if same := form_of(new.version, ((form, one.version) for form in forms for one in form)):
            same.append(new)
        else:
            forms.append([new])
    return forms


def _no_author_chose(shared_id: str, versions: list[Stored]) -> bool:
    """A stored definition does not say where its id came from, so the files that still exist are asked."""
    id_from = set()
    for file in {file for one in versions if (file := one.version.file())}:
        with suppress(QuestionnaireError):
            loaded = load_questionnaire(file)
            if loaded.id == shared_id:
                id_from.add(loaded.id_from)
    return "author" not in id_from and (bool(id_from) or shared_id == _DEFAULT_ID)


def _move(connection: sa.Connection, form: list[Stored], old_id: str, new_id: str) -> None:
    """No event changes. What was worked out under the old id is dropped, and is made again when it is needed."""
    hashes = [one.hash for one in form]
    theirs = sa.select(interviews.c.id).where(interviews.c.version.in_(hashes))
    connection.execute(questionnaires.update().where(questionnaires.c.version.in_(hashes)), {"id": new_id})
    moved = connection.execute(interviews.update().where(interviews.c.version.in_(hashes)), {"questionnaire": new_id})
    connection.execute(invitations.update().where(invitations.c.interview_id.in_(theirs)), {"questionnaire": new_id})
    connection.execute(extracts.delete().where(extracts.c.interview_id.in_(theirs)))
    connection.execute(findings.delete().filter_by(questionnaire=old_id))
    codebooks.follow(connection, old_id, new_id)
    audit.write(connection, "(automatic)", "rename", new_id, f"{moved.rowcount} moved from {old_id}")
