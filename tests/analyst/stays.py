"""Eight stays in a hotel, few enough to count by eye."""

from datetime import date
from pathlib import Path

from interviewer.analyst import prompts
from interviewer.base.errors import ModelError
from interviewer.models.interface import Decision, Extraction
from interviewer.staff.analysis import Analyst
from tests.actors import admin

HOTEL = Path(__file__).with_name("hotel.yaml")
TODAY = date(2026, 3, 20)

KEYS = "purpose age_group city nights arrived left bill luggage breakfast eggs again facilities room food comment"
# fmt: off
STAYS = {
    "s1": ("Business", "25-44", "Paris", 1, "19:30", "2026-03-02", 100, 10, True, 2, "Yes", ["Gym"], "Good", "Poor",
           "The parking was far too dear."),
    "s2": ("Business", "45-64", "paris", 2, "21:00", "2026-03-10", 300, 20, True, 0, "No", ["None of these"], "Poor",
           "Fair", "Parking is hard to find. The lift is slow."),
    "s3": ("Business", "25-44", "Lyon", 3, "12:00", "2026-02-27", 500, 5, False, None, "Don't know", ["Pool", "Gym"],
           "Very good", "Good", "The pillows smell of zanzibar cloves."),
    "s4": ("Leisure", "65+", "Lyon", 7, "15:00", "2026-01-15", 1000, 30, True, 1, "Yes", ["Pool", "Sauna"],
           "Excellent", "Excellent", "Cheaper parking, please. <b>**Now**</b>"),
    "s5": ("Leisure", "Under 25", "Nice", 4, "18:00", "2026-03-19", 400, 15, False, None, "Yes", ["Pool"], "Good",
           "Poor", "The lift is slow."),
    "s6": ("Leisure", "65+", "Paris", 3, "10:15", "2025-12-31", None, 20, True, 3, "No", ["Gym", "Sauna"], "Fair",
           "Good", "Quieter rooms."),
    "s7": ("Visiting family", "45-64", "Lille", 1, "23:45", "2026-03-01", 100, 5, False, None, "Yes", ["Pool"],
           "Good", "Good", "A kettle would be welcome."),
    "s8": ("Business",),
}
# fmt: on


def fill(engine, questionnaire):
    """s6 declines to give the bill, and s8 has only begun."""
    for name, cells in STAYS.items():
        given = dict(zip(KEYS.split(), cells, strict=False))
        turn = engine.start(questionnaire, answers=given, interview_id=name)
        while not turn.done and name != "s8":
            turn = engine.reply(name, "yes" if turn.kind == "review" else "I'd rather not say")


def analyst(engine, name="hotel"):
    return Analyst(engine.archive, name, admin("ana"), today=TODAY)


class Scripted:
    """A model that finds each question to be of one kind, and writes the given texts in turn.

    A text may come with its confidence. `fits` is how sure it is that the survey records what is asked,
    and `limits` that a condition was asked for.
    """

    name, digest, thinks, room, has_tools = "scripted", "", False, 7000, False
    unfinished = ""

    def __init__(self, *queries, kind="Count", fits=1.0, limits=1.0):
        self.limits = limits
        self.queries, self.kind, self.fits, self.prompts = list(queries), kind, fits, []

    def extract(self, prompt, *_):
        if prompt[-2] == prompts.task("leans", "")[-2]:
            return Extraction("and" if prompt[-1][1].startswith("and ") else "nothing", 1.0)
        self.prompts.append(prompt)
        if not self.queries:
            raise ModelError("It has stopped.")
        written = self.queries.pop(0)
        text, confidence = written if isinstance(written, tuple) else (written, 0.99)
        text += ";" * text.startswith("SELECT")
        self.unfinished = "" if text.partition("\n")[0].endswith(";") else text
        return Extraction(text.partition("\n")[0], confidence)

    def verbatim(self, *_, **__):
        text, self.unfinished = self.unfinished, ""
        return text or self.write()

    def warm(self, prompt):
        pass

    def decide(self, prompt, labels):
        if self.kind in labels:
            kind = "Views" if self.kind == "Both" and self.prompts else self.kind
            return Decision({label: float(label == kind) for label in labels})
        if "Narrowed to" in prompt[-1][1]:
            return Decision({"Yes": self.limits, "No": 1 - self.limits})
        if "We want to know" in prompt[-1][1]:
            return Decision({"Yes": self.fits, "No": 1 - self.fits})
        raise ModelError("It has stopped.")

    def write(self, *_, **__):
        raise ModelError("It has stopped.")

    structured = write
