"""Clinic feedback through the reference model. `tests/recording.py` replays its responses."""

from pathlib import Path

from interviewer.models.connect import connect
from interviewer.themes.opinions import opinions
from tests.recording import MODEL, Recording
from tests.stand_in import StandIn
from tests.themes import clinic
from tests.themes import survey as surveys

SUBJECTS = ("parking park car", "wait waited forever hold", "nurse nurses doctor receptionist desk staff")


def test_it_tells_praise_from_complaint_and_keeps_to_a_topic(survey, monkeypatch):
    monkeypatch.setattr(surveys, "SUBJECTS", SUBJECTS)
    survey.add(*clinic.ANSWERS, form={"id": "visit", "questions": [{"id": "better", "ask": clinic.ASK}]})
    with StandIn(recording := Recording(Path(__file__).with_name("recorded.jsonl")), [MODEL]) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        monkeypatch.setenv("INTERVIEWER_DEADLINE", "900")
        mind_map = survey.map(connect(MODEL), surveys.Embedder())
        complaints = opinions(mind_map, "What are the main complaints?")
        staff = opinions(mind_map, "What do people say about the staff?")
    assert not recording.missing, "A prompt has changed. Run: make record"
    (question,) = mind_map.overview().questions
    assert [quote.text for quote in question.non_answers] == clinic.NOTHING
    assert all(theme.definition and theme.written_by == MODEL for theme in question.themes)
    said = {quote.text for quote in complaints.quotes}
    assert said >= {*clinic.WAITING, *clinic.RUDE, "but there was nowhere to park"}
    assert said.isdisjoint({clinic.EASY, *clinic.KIND}) and complaints.sure
    assert {quote.text for quote in staff.quotes} == {*clinic.RUDE, *clinic.KIND, "The nurse was lovely"}
