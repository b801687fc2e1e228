"""A small survey, an embedder that knows a few subjects, and a model that says what it is told to."""

import re
import zlib

import numpy as np

from interviewer import load_questionnaire
from interviewer.base.errors import ModelError
from interviewer.engine.turns import Engine
from interviewer.models.interface import Decision
from interviewer.staff.casework import Casework
from interviewer.themes import MindMap
from interviewer.themes.prompts import tasks
from tests.actors import admin

BETTER = {"id": "better", "ask": "What could be better?"}
FORM = {"id": "visit", "questions": [BETTER, {"id": "address", "ask": "Where do you live?", "identifying": True}]}
PARKING = ["The parking is expensive.", "Parking was expensive and full", "Nowhere to leave the car", "More parking"]
WAITING = ["The waiting time was long", "Shorter waiting time please", "Such a slow queue"]
NOTHING = ["n/a", "No.", "Nothing, thanks"]
SUBJECTS = ("parking car garage", "waiting queue delay", "coffee tea drinks")


class Embedder:
    def __init__(self, name="subjects", batches=None):
        self.name, self.batches, self.texts = name, batches, []

    def embed(self, texts):
        if self.batches == 0:
            raise ModelError("It is down.")
        self.batches = self.batches and self.batches - 1
        self.texts += texts
        vectors = np.zeros((len(texts), 512), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()) or [""]:
                subject = next((at for at, words in enumerate(SUBJECTS) if word in words.split()), None)
                vector[3 + zlib.crc32(word.encode()) % 509 if subject is None else subject] += (
                    1 if subject is None else 4
                )
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Scripted:
    """Goes by a few words. `names` holds its drafts for the theme of parking, of which the last is repeated."""

    name, digest, thinks = "scripted", "", False

    def __init__(self, *names, calls=None):
        self.names, self.left, self.asked = list(names) or ["Parking: Where to leave a car."], calls, []

    def count(self, task):
        return sum(asked == task for asked, _ in self.asked)

    def verbatim(self, prompt, max_tokens, stop=()):
        task = next(name for name, each in tasks().items() if name != "together" and each["system"] == prompt[0][1])
        if self.left == 0:
            raise ModelError("It is down.")
        self.left = self.left and self.left - 1
        self.asked.append((task, text := prompt[-1][1]))
        if task == "name":
            if subject_of(text := prompt[2 * len(tasks()[task]["examples"]) + 1][1]) != "parking":
                return f"{subject_of(text).capitalize()}: All about it."
            return self.names.pop(0) if len(self.names) > 1 else self.names[0]
        heading, _, last = text.removesuffix(tasks()[task]["item"].partition("{}")[2]).rpartition("\n")
        if self.thinks:
            items = re.findall(r"^(\d+)\. (.*)", text, re.MULTILINE)
            return "\n".join(f"{number}. {self._line(task, heading, item)}" for number, item in items)
        return self._line(task, heading, last)

    def _line(self, task, heading, item):
        subject, item = subject_of(item), item.lower()
        if task == "read":
            tone = "praise" if "easy" in item or "lovely" in item else "complaint"
            return "nothing" if "of my head" in item else f"{tone}: {subject or item.split()[-1]}"
        if task == "code":
            themes = re.findall(r"^- ([^:\n]+)(.*)", heading, re.MULTILINE)
            worded = (name for name, _ in themes if name.lower() in item and not subject_of(name))
            return next(worded, None) or next(
                (n for n, d in themes if subject and subject_of(n + d) == subject), "none"
            )
        if task == "tone":
            return "bad" if "complain" in heading + item else "neither"
        if task == "topic":
            return item.partition("about ")[2].strip("?") or "tents, general"
        return "Yes" if subject and subject == subject_of(heading) else "No"

    def decide(self, prompt, labels):
        wrong = "tents" in prompt[-2][1]
        return Decision({"Yes": float(not wrong), "No": float(wrong)})


def subject_of(text):
    words = re.findall(r"\w+", text.lower())
    return next((each.split()[0] for word in words for each in SUBJECTS if word in each.split()), "")


class Survey:
    def __init__(self, location=":memory:"):
        self.engine, self.count = Engine(location, None, 0.8), 0
        self.staff = Casework(self.engine, admin("ana"))

    def add(self, *texts, form=FORM, key="better", **others):
        questionnaire = load_questionnaire(form)
        for text in texts:
            self.count += 1
            self.engine.start(questionnaire, interview_id=f"p{self.count}", answers={key: text, **others})
        return self

    def map(self, model=None, embedder=None, **settings):
        return MindMap(self.engine.archive, "visit", model, embedder, **settings)

    def built(self, model=None, embedder=None):
        (mind_map := self.map(model, embedder)).update()
        return mind_map

    def sequence(self, name):
        return self.engine.store.head(name).sequence


def members(mind_map):
    return [{quote.text for quote in theme.quotes} for theme in mind_map.overview().themes]


def named(mind_map):
    return {theme.name: {quote.text for quote in theme.quotes} for theme in mind_map.overview().themes}
