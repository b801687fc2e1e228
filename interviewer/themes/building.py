"""Brings the stored map up to date. Every step is stored as it is done, so an interrupted update goes on."""

from collections import Counter, defaultdict

from interviewer.themes.coding import Coder
from interviewer.themes.map_store import MapStore
from interviewer.themes.points import Said
from interviewer.themes.question_map import draw
from interviewer.themes.reading import Reader, Reading
from interviewer.themes.work import Work


def update(map_store: MapStore, work: Work) -> None:
    reader = Reader(map_store)
    reader.refresh(work)
    answers: dict[str, list[Said]] = defaultdict(list)
    for said in (said for reading in reader.readings.values() for said in reading.answers):
        if said.question not in map_store.withheld:
            answers[said.meaning].append(said)
    places = {name: at for at, name in enumerate(dict.fromkeys(question.name for question in map_store.questions))}
    seen: Counter[str] = Counter()
    coded: list[tuple[str, list[Said], str | None]] = []
    for at, own in enumerate(sorted(answers.values(), key=lambda own: places.get(own[0].question, len(places)))):
        work.progress("Finding themes", at, len(answers))
        seen[name := own[0].question] += 1
        readings = {said.interview_id: reader.readings[said.interview_id] for said in own}
        embedder, vectors = _vectors(list(readings.values()))
        try:
            Coder(map_store, work, own, vectors, embedder).run()
        finally:
            reader.store(readings)
        coded.append((name if seen[name] == 1 else f"{name} ({seen[name]})", own, embedder))
    # Staff may have edited a codebook while the model was at work.
    map_store.read_books()
    map_store.put_charts(
        [draw(question, own, map_store.book(own[0].meaning), embedder) for question, own, embedder in coded]
    )
    work.progress("Finding themes", len(answers), len(answers))


def _vectors(readings: list[Reading]) -> tuple[str | None, dict[str, str] | None]:
    """With their embedder's name. There are none unless one embedder has made them all."""
    embedders = {each.embedder if text in each.vectors else None for each in readings for text in each.texts()}
    if len(embedders) != 1 or None in embedders:
        return None, None
    return embedders.pop(), {text: vector for each in readings for text, vector in each.vectors.items()}
