"""Each interview's open answers, with their points and vectors. Nothing is read or embedded twice."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from pydantic import BaseModel

from interviewer.answers.open import Open
from interviewer.base.errors import ModelError
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Question
from interviewer.storage.derived import Extracts
from interviewer.storage.store import Head
from interviewer.themes import points
from interviewer.themes.grouping import Vectors
from interviewer.themes.map_store import MapStore
from interviewer.themes.points import NOTHING, Said
from interviewer.themes.work import Work

_BATCH = 16


class Reading(BaseModel):
    answers: list[Said] = []
    embedder: str | None = None
    vectors: dict[str, str] = {}
    """By quote, by subject and by label."""

    def texts(self) -> list[str]:
        said = ((each, point) for each in self.answers for point in each.points if point.theme != NOTHING)
        return [text for each, point in said for text in (each.words(point), point.subject, point.label) if text]


class Reader:
    def __init__(self, map_store: MapStore) -> None:
        self._map_store = map_store
        self._extracts = Extracts(map_store.archive.store.database, "open-answers-2", Reading.model_validate_json)
        self._heads: dict[str, Head] = {}
        self._stored: dict[str, int] = {}
        """A hash of each reading as it is stored, so that only those that change are written."""
        self.readings: dict[str, Reading] = {}
        """By interview, the oldest first, after `refresh`. Those that are damaged are not among them."""

    def stored(self) -> Iterator[Reading]:
        return (reading for _, reading in self._extracts.each(self._map_store.questionnaire) if reading)

    def refresh(self, work: Work) -> None:
        """Each batch is stored as it is done. Without an embedder, the vectors that there are stay."""
        archive, questionnaire = self._map_store.archive, self._map_store.questionnaire
        heads = archive.store.heads(questionnaire)
        self._heads = {head.id: head for head in heads}
        listener = points.Listener(work.model, work.embedder) if work.model else None
        stale = {head.id for head in self._extracts.stale(questionnaire)}
        for start in range(0, len(heads), _BATCH):
            work.progress("Reading answers", start, len(heads))
            batch, damaged = heads[start : start + _BATCH], list[str]()
            now = self._extracts.get([head.id for head in batch])
            self._stored |= {name: hash(each.model_dump_json()) for name, each in now.items() if name not in stale}
            for head, session in archive.sessions([head for head in batch if head.id not in self._stored], damaged):
                work.interviews += 1
                now[head.id] = _renewed(now.get(head.id, Reading()), session)
            now = {head.id: now[head.id] for head in batch if head.id in now and head.id not in damaged}
            self.readings |= now
            try:
                for _ in self._read(now.values(), work, listener):
                    work.progress("Reading answers", start, len(heads))
                _embed(list(now.values()), work)
            finally:
                self.store(now)
        work.progress("Reading answers", len(heads), len(heads))

    def store(self, interview_ids: Iterable[str]) -> None:
        written = {name: self.readings[name].model_dump_json() for name in interview_ids}
        if changed := {name: data for name, data in written.items() if hash(data) != self._stored.get(name)}:
            self._extracts.put([(self._heads[name], data.encode("utf-8")) for name, data in changed.items()])
            self._stored |= {name: hash(data) for name, data in changed.items()}

    def _read(self, readings: Iterable[Reading], work: Work, listener: points.Listener | None) -> Iterator[None]:
        unread: dict[str, list[Said]] = defaultdict(list)
        for said in (said for reading in readings for said in reading.answers):
            due = not said.read_by or (work.again and work.model and said.read_by != work.model.name)
            if (
                due
                and not said.is_bare
                and said.question not in self._map_store.withheld
                and work.covers(said.question)
            ):
                unread[said.wording].append(said)
        for answers in unread.values():
            if listener and work.model:
                with work.calling():
                    yield from listener.read(answers)


def _embed(readings: Sequence[Reading], work: Work) -> None:
    if not (embedder := work.embedder):
        return
    known = {
        text: vector for each in readings if each.embedder == embedder.name for text, vector in each.vectors.items()
    }
    if texts := list(dict.fromkeys(text for reading in readings for text in reading.texts() if text not in known)):
        try:
            known |= zip(texts, map(_pack, embedder.embed(texts)), strict=True)
        except ModelError as error:
            work.lose_embedder(error)
            return
        work.embedded += len(texts)
    for reading in readings:
        reading.embedder, reading.vectors = embedder.name, {text: known[text] for text in reading.texts()}


def unpack(packed: Sequence[str]) -> Vectors:
    return np.frombuffer(b"".join(map(base64.b64decode, packed)), "<f2").reshape(len(packed), -1).astype(np.float32)


def _pack(vector: Vectors) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode("ascii")


def wording_of(question: Question, language: str) -> str:
    return " ".join(question.ask.plain(language).split())


def _renewed(reading: Reading, session: Session) -> Reading:
    """An answer that has not changed keeps its points and vectors."""
    before = {(said.key, said.meaning, said.text): said for said in reading.answers}
    answers = [before.get((said.key, said.meaning, said.text), said) for said in _open(session)]
    renewed = Reading(answers=answers, embedder=reading.embedder)
    renewed.vectors = {text: reading.vectors[text] for text in renewed.texts() if text in reading.vectors}
    return renewed


def _open(session: Session) -> Iterator[Said]:
    state, questionnaire = session.state, session.questionnaire
    # Answers that were given beforehand are erased if consent is refused, so they wait until it is settled.
    if questionnaire.consent and not state.consent and not (state.ended and state.ended.status == "complete"):
        return
    for step in session.plan.steps:
        answer = state.answers.get(step.key)
        if not (step.visible and isinstance(step.question.answer, Open) and answer and answer.status == "answered"):
            continue
        if step.question.identifying:
            continue
        yield Said(
            interview_id=state.started.interview_id,
            key=step.key,
            question=step.question.name,
            wording=wording_of(step.question, questionnaire.language),
            automatic_id=step.question.automatic_id,
            language=state.language,
            text=answer.value,
            points=points.unread(answer.value, state.language),
        )
