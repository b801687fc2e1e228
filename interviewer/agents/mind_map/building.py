"""Brings the stored map up to date. Every step is stored as it is done, so an interrupted update goes on."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from interviewer.agents.mind_map import naming
from interviewer.agents.mind_map.chart import Chart, draw
from interviewer.agents.mind_map.naming import Label
from interviewer.agents.mind_map.reading import Reader, Said
from interviewer.agents.mind_map.views import Progress, Update, people_in
from interviewer.base.errors import InterviewerError, ModelError
from interviewer.interview.archive import Archive
from interviewer.models.door import Embedder, Model
from interviewer.storage.derived import Findings, movement

NAMED = 12
"""The model names this many themes of a question at most, so its cost does not grow with the answers."""
_FEWEST_TO_NAME = 3
_FAILURES = 3
_INDEX = "index"


class _Index(BaseModel):
    movement: int
    charts: list[str]
    """Their keys, in the questionnaire's order."""


class Shelf:
    """The stored map. Erasing any interview of the questionnaire empties it."""

    def __init__(self, archive: Archive, questionnaire: str) -> None:
        database = archive.store.database
        self._charts = Findings(database, questionnaire, "mind-map-1")
        self._labels = Findings(database, questionnaire, "mind-map-names-1")
        self.movement = movement(database, questionnaire)
        stored = self._charts.all()
        index = _Index.model_validate_json(stored.pop(_INDEX)) if _INDEX in stored else None
        self.built = index is not None
        self.stale = (index.movement if index else 0) != self.movement
        self.charts = {key: Chart.model_validate_json(stored[key]) for key in (index.charts if index else ())}
        self.labels = {key: Label.model_validate_json(data) for key, data in self._labels.all().items()}

    def put_charts(self, charts: Mapping[str, Chart]) -> None:
        changes: dict[str, BaseModel | None] = dict.fromkeys(self.charts.keys() - charts.keys())
        changes |= {key: chart for key, chart in charts.items() if key not in self.charts}
        _put(self._charts, changes | {_INDEX: _Index(movement=self.movement, charts=list(charts))})
        self.charts = dict(charts)

    def put_labels(self, changes: Mapping[str, Label | None]) -> None:
        _put(self._labels, changes)
        self.labels = {key: label for key, label in {**self.labels, **changes}.items() if label}


def update(
    archive: Archive,
    questionnaire: str,
    model: Model | None,
    embedder: Embedder | None,
    progress: Progress,
    only: str | None,
) -> Update:
    shelf, reader = Shelf(archive, questionnaire), Reader(archive, questionnaire)
    reader.refresh(embedder, progress)
    shelf.put_charts(_charts(shelf, reader, _order(archive, questionnaire), progress))
    calls, failure = _name(shelf, model, progress, only)
    notes = (
        reader.failure and f"The embeddings failed. {reader.failure}",
        failure and f"The model did not name every theme. {failure}",
    )
    return Update(reader.read, reader.embedded, calls, tuple(filter(None, notes)))


def _put(findings: Findings, changes: Mapping[str, BaseModel | None]) -> None:
    if not findings.put(
        {key: each.model_dump_json().encode("utf-8") if each else None for key, each in changes.items()}
    ):
        raise InterviewerError("An interview was erased while the mind map was being updated. Update it again.")


def _order(archive: Archive, questionnaire: str) -> list[str]:
    versions = map(archive.questionnaire, reversed(archive.store.versions(questionnaire)))
    return list(dict.fromkeys(question.name for version in versions for question in version.questions))


def _charts(shelf: Shelf, reader: Reader, order: list[str], progress: Progress) -> dict[str, Chart]:
    # An automatic id names another question once the wording at its place has changed.
    answers: dict[tuple[str, str], list[Said]] = defaultdict(list)
    embedders: dict[tuple[str, str], set[str | None]] = defaultdict(set)
    vectors: dict[str, str] = {}
    for reading in reader.each():
        vectors |= reading.vectors
        for said in reading.answers:
            answers[meaning := (said.question, said.wording * said.automatic_id)].append(said)
            embedders[meaning] |= {reading.embedder if text in reading.vectors else None for text in said.texts()}
    # A sentence may stand under two questions, so one mixed question leaves no vector to be trusted.
    mixed = len(set[str | None]().union(*embedders.values()) - {None}) > 1
    kept = {chart.basis: key for key, chart in shelf.charts.items()}
    seen: dict[str, int] = defaultdict(int)
    charts: dict[str, Chart] = {}
    places = {name: at for at, name in enumerate(order)}
    for at, meaning in enumerate(sorted(answers, key=lambda meaning: places.get(meaning[0], len(places)))):
        progress("Finding themes", at, len(answers))
        seen[name := meaning[0]] += 1
        question = name if seen[name] == 1 else f"{name} ({seen[name]})"
        embedder = None if mixed or len(embedders[meaning]) != 1 else next(iter(embedders[meaning]))
        basis = _hash([question, str(embedder), *(said.model_dump_json() for said in answers[meaning])])
        if key := kept.get(basis):
            charts[key] = shelf.charts[key]
        else:
            charts[secrets.token_hex(8)] = draw(question, answers[meaning], vectors, embedder, basis)
    progress("Finding themes", len(answers), len(answers))
    return charts


def _hash(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode("utf-8")).hexdigest()


def _name(shelf: Shelf, model: Model | None, progress: Progress, only: str | None) -> tuple[int, str | None]:
    """Gives the number of calls, and why the last of those that failed did."""
    unused, wanted = dict.fromkeys(shelf.labels), []
    for chart in shelf.charts.values():
        own = {key: label for key, label in shelf.labels.items() if label.question == chart.question}
        for rank, community in enumerate(chart.communities):
            quotes = chart.quotes(community.passages)
            key = next((key for key, label in own.items() if label.suits(quotes)), None)
            if key and (own[key].name or not model or own[key].model == model.name):
                unused.pop(key, None)
            elif rank < NAMED and people_in(quotes) >= _FEWEST_TO_NAME and only in (None, chart.question):
                wanted.append((chart, quotes))
    shelf.put_labels(unused)
    calls, failures = 0, []
    for chart, quotes in wanted if model else ():
        assert model is not None
        progress("Naming themes", calls, len(wanted))
        calls += 1
        try:
            label = naming.label(model, chart.question, chart.wording, quotes, chart.language)
        except ModelError as error:
            failures.append(str(error))
            if len(failures) == _FAILURES:
                break
        else:
            shelf.put_labels({secrets.token_hex(8): label})
    if calls:
        progress("Naming themes", len(wanted), len(wanted))
    return calls, failures[-1] if failures else None
