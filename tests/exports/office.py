"""Interviews held through the public API, and each export read back by something other than its writer."""

import csv
import io
import json
import zipfile

import pyreadstat
from fhir.resources.R4B.bundle import Bundle
from python_calamine import CalamineWorkbook

from interviewer import Interviewer
from interviewer.record.events import Corrected, Stored
from interviewer.record.views import Answer
from interviewer.staff.exports import Export
from interviewer.staff.records import Records
from tests.actors import admin


def q(id, type="open", **settings):
    return {"id": id, "ask": f"Your {id}?", "type": type, **settings}


def as_dicts(table):
    headings, *rows = table
    assert len({heading.casefold() for heading in headings}) == len(headings)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def pick(rows, *headings):
    return [tuple(row[heading] for heading in headings) for row in rows]


def unzipped(data):
    if not data.startswith(b"PK"):
        return {"": data}
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def read_csv(data):
    return as_dicts(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def read_xlsx(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {name: as_dicts(book.get_sheet_by_name(name).to_python()) for name in book.sheet_names}


def read_fhir(data):
    Bundle.model_validate_json(data)
    bundle = json.loads(data)
    assert all(part not in ("", [], {}, None) for part in _within(bundle)), "FHIR allows no empty element"
    return [entry["resource"] for entry in bundle.get("entry", [])]


def _within(value):
    yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _within(inner)


def extensions(element):
    """By the end of each one's address."""
    found = element.get("extension", [])
    return {each["url"].rpartition("/")[2]: next(each[key] for key in each if key != "url") for each in found}


class Office:
    def __init__(self, database):
        self.database = str(database)
        self.desk = Interviewer(database, model=None)

    def hold(self, questions, *replies, language=None, given=None, interview_id=None, **top):
        form = {"id": "form", "title": "Form", "review": False, "questions": questions, **top}
        turn = self.desk.start(form, today="2026-03-10", language=language, answers=given, interview_id=interview_id)
        for reply in replies:
            turn = self.desk.reply(turn.interview_id, reply)
        return turn.interview_id

    def append(self, interview, *events):
        with Records(self.database) as records:
            assert records.store.append(interview, records.head(interview).sequence, events)

    def correct(self, interview, key, value, by="ana", reason="Misheard"):
        before, after = self.desk.result(interview).answers[key], Answer(status="answered", value=value, method="staff")
        change = Corrected(key=key, before=before, after=after, by=by, reason=reason)
        self.append(interview, change, Stored(key=key, answer=after))

    def export(self, format, anonymous=False, questionnaire="form", **how):
        with Records(self.database) as records:
            job = Export(records.archive, questionnaire, format, anonymous=anonymous, actor=admin("ana"), **how)
            job.write(file := io.BytesIO())
        return file.getvalue()

    def rows(self, table="interviews", **how):
        return read_csv(unzipped(self.export("csv", **how))[f"{table}.csv"])

    def cells(self, *headings, table="interviews"):
        return pick(self.rows(table), *headings)

    def sheets(self):
        return read_xlsx(self.export("xlsx"))

    def spss(self, table="interviews"):
        """The rows, with None for what is missing, and the dictionary."""
        frame, meta = pyreadstat.read_sav(io.BytesIO(unzipped(self.export("sav"))[f"{table}.sav"]))
        return frame.astype(object).where(frame.notna(), None).to_dict("records"), meta

    def responses(self, **how):
        return read_fhir(self.export("fhir", **how))
