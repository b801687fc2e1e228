"""What an answer says: its points, each with a subject, a tone and the words that make it."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from interviewer.models.interface import Embedder, Model
from interviewer.themes import prompts
from interviewer.themes.grouping import Vectors
from interviewer.themes.language import Text, clipped
from interviewer.themes.views import Tone

OTHER, NOTHING = 0, -1
"""In place of a theme's number: it fits none, or it gives no answer."""

_PASSAGE = 700
"""In characters. A longer answer is read in passages."""
_MOST_POINTS = 3
_LONGEST_SUBJECT = 80
_SHORT = 60
"""In characters. Whoever wrote twice as much said something, whatever the model makes of it."""
_COVERED = 0.25
_POINT = re.compile(r"(complaint|praise|neutral)\W+([^;>]+)>?([^;]*)", re.IGNORECASE)


class Point(BaseModel):
    start: int
    end: int
    subject: str = ""
    category: str = ""
    """What the model files it under, which brings "dear" and "cheaper elsewhere" together. It is never shown."""
    tone: Tone | None = None
    """None where no model has read it."""
    theme: int | None = None
    """Where the program put it. None until it is coded."""
    settled: bool = False
    """False while its theme is only a first guess."""
    known: int = 0
    """The newest theme that there was by then."""
    fit: float = 0

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.subject, self.category)))


class Said(BaseModel):
    """One open answer."""

    interview_id: str
    key: str
    question: str
    wording: str
    automatic_id: bool
    language: str
    text: str
    points: list[Point] = []
    """The main one first."""
    read_by: str | None = None

    @property
    def meaning(self) -> str:
        return meaning(self.question, self.wording, self.automatic_id)

    @property
    def is_bare(self) -> bool:
        """It is a non-answer such as "n/a", and needs no model."""
        return not self.read_by and self.points[0].theme == NOTHING

    def words(self, point: Point) -> str:
        return self.text[point.start : point.end]


def meaning(question: str, wording: str, automatic_id: bool) -> str:
    """An automatic id names another question once the wording at its place has changed."""
    return f"{question}\n{wording}" if automatic_id else question


def unread(text: str, language: str) -> list[Point]:
    return [Point(start=0, end=len(text), theme=NOTHING if Text(text, language).says_nothing() else None)]


class Listener:
    """Has the model read answers. The same words to the same question are read once. Raises ModelError."""

    def __init__(self, model: Model, embedder: Embedder | None) -> None:
        self._model, self._embedder = model, embedder
        self._heard: dict[tuple[str, str, str], str] = {}

    def read(self, answers: Sequence[Said]) -> Iterator[None]:
        """Gives the answers to one question their points, and yields after each."""
        heading = f"Question: {answers[0].wording}"
        cut = [(said, Text(said.text, said.language).passages(_PASSAGE)) for said in answers]
        lines = self._ask("read", heading, [said.text[start:end] for said, spans in cut for start, end in spans])
        for said, spans in cut:
            points = []
            for start, end in spans:
                for point in self._points(next(lines), heading, Text(said.text[start:end], said.language)):
                    points.append(point.model_copy(update={"start": start + point.start, "end": start + point.end}))
            points = [point for point in points if point.theme != NOTHING] or points
            if points[0].theme is None and said.points[0].theme != NOTHING:
                points[0].theme, points[0].fit = said.points[0].theme, said.points[0].fit
            said.points, said.read_by = points, self._model.name
            yield

    def _ask(self, task: str, heading: str, texts: Sequence[str]) -> Iterator[str]:
        new = [clipped(text, 2 * _PASSAGE) for text in dict.fromkeys(texts) if (task, heading, text) not in self._heard]
        lines = prompts.each(self._model, task, heading, new, 64)
        for text in texts:
            if (task, heading, text) not in self._heard:
                self._heard[task, heading, text] = next(lines)
            yield self._heard[task, heading, text]

    def _points(self, line: str, heading: str, text: Text) -> list[Point]:
        points, size = _parsed(line, len(text.typed)), len(text.typed)
        # A small model makes up a neutral subject sooner than find nothing, and is then asked about that alone.
        subjects = Text(" ".join(point.subject for point in points), text.language)
        made_up = set(subjects.stems()).isdisjoint(text.stems()) and all(point.tone == "neutral" for point in points)
        doubtful = made_up and size <= _SHORT and not self._model.thinks
        if (line.casefold() == "nothing" and size <= 2 * _SHORT) or (
            doubtful and next(self._ask("empty", "", [text.typed])).casefold() == "empty"
        ):
            return [Point(start=0, end=size, theme=NOTHING)]
        if points and self._embedder:
            if not self._model.thinks and "neutral" not in (point.tone for point in points):
                points += self._missed(points, heading, text, self._embedder)
            _narrow(points, text, self._embedder)
            if not self._model.thinks and _is_mixed(points) and (points[0].start, points[0].end) != (0, size):
                # The model is apt to balance a complaint with praise that nobody gave, so each part is read alone.
                lines = self._ask("read", heading, [text.typed[point.start : point.end] for point in points])
                for point, alone in zip(points, lines, strict=True):
                    point.tone = next((each.tone for each in _parsed(alone, size)), "neutral")
        return points or [Point(start=0, end=size)]

    def _missed(self, points: list[Point], heading: str, text: Text, embedder: Embedder) -> list[Point]:
        """The model often gives only half of "Lovely nurse, but no parking". What no subject covers is read alone."""
        whole = len(sentences := text.sentences()) > 1
        parts = [text.typed[start:end] for start, end in (sentences if whole else text.clauses())]
        if len(parts) <= len(points):
            return []
        nearest = _nearness(parts, points, embedder).max(axis=1)
        far = [part for part, near in zip(parts, nearest, strict=True) if near < min(_COVERED, nearest.max())]
        far = [part for part in far if len(Text(part, text.language).stems()) > 1][: _MOST_POINTS - len(points)]
        found = (point for line in self._ask("read", heading, far) for point in _parsed(line, len(text.typed))[:1])
        return [p for p in found if p.tone != "neutral" and (whole or all(p.tone != old.tone for old in points))]


def _parsed(line: str, size: int) -> list[Point]:
    found = dict.fromkeys(tuple(part.strip()[:_LONGEST_SUBJECT] for part in parts) for parts in _POINT.findall(line))
    points = (Point(start=0, end=size, subject=own, category=wide, tone=tone.lower()) for tone, own, wide in found)
    return list(points)[:_MOST_POINTS]


def _is_mixed(points: Sequence[Point]) -> bool:
    return {"praise", "complaint"} <= {point.tone for point in points}


def _narrow(points: list[Point], text: Text, embedder: Embedder) -> None:
    """Each point keeps the sentences that are nearest to its subject. Only praise beside a complaint cuts one."""
    spans = text.sentences()
    if len(spans) < len(points) and _is_mixed(points):
        spans = text.clauses()
    if 1 < len(points) <= len(spans):
        owners = _nearness([text.typed[start:end] for start, end in spans], points, embedder).argmax(axis=1)
        for at, point in enumerate(points if len(set(owners)) == len(points) else ()):
            own = [span for span, owner in zip(spans, owners, strict=True) if owner == at]
            point.start, point.end = own[0][0], own[-1][1]


def _nearness(parts: Sequence[str], points: Sequence[Point], embedder: Embedder) -> Vectors:
    vectors = embedder.embed([*parts, *(point.subject for point in points)])
    return vectors[: len(parts)] @ vectors[len(parts) :].T
