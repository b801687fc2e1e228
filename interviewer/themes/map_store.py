"""What is stored of one questionnaire's mind map."""

from collections.abc import Callable

from pydantic import BaseModel

from interviewer.base.errors import InterviewerError
from interviewer.interview.archive import Archive
from interviewer.questionnaire.schema import Questionnaire
from interviewer.storage import codebooks
from interviewer.storage.derived import Findings, movement
from interviewer.themes import codebook
from interviewer.themes.codebook import Codebook
from interviewer.themes.question_map import QuestionMap

_MAP = "map"


class _Map(BaseModel):
    movement: int = 0
    charts: list[QuestionMap] = []
    """In the questionnaire's order."""


class Label(BaseModel):
    """A theme's name as releases before 0.3 stored it. It is shown until the next update."""

    question: str
    model: str
    shown: list[str]
    name: str = ""
    summary: str = ""


class MapStore:
    """Erasing any interview of the questionnaire deletes the charts. The codebooks stay."""

    def __init__(self, archive: Archive, questionnaire: str, present: Questionnaire | None) -> None:
        self.archive, self.questionnaire = archive, questionnaire
        self._database = database = archive.store.database
        self._charts = Findings(database, questionnaire, "mind-map-1", _Map.model_validate_json)
        self._labels = Findings(database, questionnaire, "mind-map-names-1", Label.model_validate_json)
        self._movement = movement(database, questionnaire)
        stored = self._charts.all().get(_MAP)
        self._map = stored or _Map()
        self.built, self.stale = stored is not None, self._map.movement != self._movement
        self.labels = self._labels.all()
        self.read_books()
        versions = [*filter(None, [present]), *map(archive.questionnaire, archive.store.versions(questionnaire)[::-1])]
        self.language = versions[0].language if versions else "en"
        self.questions = [question for version in versions for question in version.questions]
        self.withheld = {question.name for question in self.questions if question.identifying}
        """A question is treated as identifying in every version if any version marks it so."""

    @property
    def charts(self) -> list[QuestionMap]:
        return [chart for chart in self._map.charts if chart.answers[0].question not in self.withheld]

    def put_charts(self, charts: list[QuestionMap]) -> None:
        if not self._put(_Map(movement=self._movement, charts=charts)):
            raise InterviewerError("An interview was erased while the mind map was being updated. Update it again.")
        if self.labels:
            self._labels.put(dict.fromkeys(self.labels))

    def replace_chart(self, new: QuestionMap) -> None:
        charts = [new if chart.question == new.question else chart for chart in self._map.charts]
        self._put(_Map(movement=self._map.movement, charts=charts))

    def _put(self, new: _Map) -> bool:
        before, self._map = self._map, new
        return new == before or self._charts.put({_MAP: new.model_dump_json().encode("utf-8")})

    def read_books(self) -> None:
        self._books = codebook.assembled(codebooks.read(self._database, self.questionnaire))

    def book(self, question: str) -> Codebook:
        """`question` is as `Said.meaning` gives it. Change a codebook only through `revise`."""
        return self._books.get(question) or Codebook(question=question)

    def revise(self, question: str, change: Callable[[Codebook], object]) -> Codebook:
        """`change` gets the codebook as it is now, with others' edits. It holds up all writers, so it must be quick."""

        def revised(entries: list[bytes]) -> dict[bytes, list[str]]:
            books = codebook.assembled(entries)
            change(books.setdefault(question, Codebook(question=question)))
            self._books = books
            return codebook.entries(books.values())

        codebooks.change(self._database, self.questionnaire, revised)
        return self._books[question]
