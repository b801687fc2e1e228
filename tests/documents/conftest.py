import json

import pytest

from interviewer import load_questionnaire
from interviewer.documents.making import mistakes
from interviewer.engine.attachments import Slot
from interviewer.engine.turns import Engine
from interviewer.staff.documents import Documents
from tests.actors import admin
from tests.desk import hold
from tests.papers import CARD, SIGN, pdf, photo, scrawl

QUESTIONS = [
    {"id": "risk", "ask": "Risk on file?", "type": "integer", "hidden": True},
    {"id": "name", "ask": {"en": "What is your name?", "de": "Wie heißen Sie?"}, "type": "text"},
    {"id": "born", "ask": "When were you born?", "type": "date"},
    {"id": "kids", "ask": "Do you have children?", "type": "yes_no"},
    {"section": "Schooling", "when": "kids", "questions": [{"id": "school", "ask": "Which school?"}]},
    {"id": "rent", "ask": "What is your rent?", "type": "money"},
    {"id": "home", "ask": "What kind of home?", "options": ["Flat", "House", "Room"]},
    {"id": "story", "ask": "What happened?"},
    {"repeat": "people", "count": "2", "questions": [{"id": "who", "ask": "Who?", "type": "text"}]},
    {"id": "allergies", "ask": "Any allergies?", "type": "text"},
    CARD,
    SIGN,
]
GIVEN = {"risk": 7331, "name": "Dana Reyes", "born": "1980-03-04", "kids": False, "rent": 950, "home": "House"}
GIVEN |= {"story": "The locks were changed.", "people[1].who": "Ana", "people[2].who": "Ben"}


class Case:
    """A questionnaire in a folder, and one interview of it."""

    def __init__(self, folder):
        self.folder, self.engine = folder, Engine(":memory:", None, 0.8)

    def design(self, files=(), **document):
        for name, content in dict(files).items():
            (self.folder / name).write_bytes(content)
        flags = [{"id": "soon", "when": "rent > 900", "level": "urgent", "text": "Hearing this week"}]
        form = {"title": "Housing", "language": "en-US", "consent": "May we keep this?", "questions": QUESTIONS}
        form |= {"flags": flags, "summary": "Lives in: {{ home }}", "document": document}
        (self.folder / "housing.yaml").write_text(json.dumps(form), encoding="utf-8")
        self.form = load_questionnaire(self.folder / "housing.yaml")
        return self

    @property
    def mistakes(self):
        return "\n".join(mistakes(self.form))

    def hold(self, language=None, **given):
        hold(self.engine, "a", "yes", "I don't know", form=self.form, answers=GIVEN | given, language=language)
        while self.engine.resume("a").question_id == "allergies":
            self.engine.reply("a", "keine")
        Slot.of(self.engine, "a").fill([("front.jpg", photo()), ("notice.pdf", pdf())])
        Slot.of(self.engine, "a").fill([("pad", scrawl())])
        return self

    def make(self, format, **settings):
        return Documents(self.engine.archive, admin()).document("a", format, **settings)


@pytest.fixture
def case(tmp_path):
    (folder := tmp_path / "forms").mkdir()
    yield (made := Case(folder))
    made.engine.close()
