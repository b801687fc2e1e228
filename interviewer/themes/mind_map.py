"""Updates and reads a questionnaire's mind map. Other packages start here."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from interviewer.base.damage import left_out
from interviewer.base.errors import InterviewerError
from interviewer.interview.archive import Archive
from interviewer.models.interface import Embedder, Model
from interviewer.questionnaire.schema import Questionnaire
from interviewer.themes import building
from interviewer.themes.editing import Editor
from interviewer.themes.map_store import MapStore
from interviewer.themes.memory import Memories
from interviewer.themes.network import network
from interviewer.themes.points import NOTHING, meaning
from interviewer.themes.question_map import QuestionMap
from interviewer.themes.reading import wording_of
from interviewer.themes.searching import Search
from interviewer.themes.viewing import view
from interviewer.themes.views import Memory, Overview, Progress, Update
from interviewer.themes.work import Work

if TYPE_CHECKING:
    import networkx as nx


class MindMap:
    """Only `update` builds it. The rest reads what is stored, and says where that is stale.

    Make one for each request, before reading any interview: `remember` dates a finding from then.
    """

    def __init__(
        self,
        archive: Archive,
        questionnaire_id: str,
        model: Model | None = None,
        embedder: Embedder | None = None,
        *,
        present: Questionnaire | None = None,
    ) -> None:
        """`present` is the questionnaire as it is now, which may mark more questions as identifying."""
        self._archive, self._id, self._present = archive, questionnaire_id, present
        self._model, self._embedder = model, embedder
        self._memories = Memories(archive, questionnaire_id)

    def update(
        self, progress: Progress | None = None, *, question_key: str | None = None, again: bool = False
    ) -> Update:
        """With `question_key`, the model works on that question alone. `again` drops the codebook, with its edits."""
        work = Work(self._model, self._embedder, progress, question_key and question_of(question_key), again)
        building.update(self._map_store(), work)
        return Update(work.interviews, work.embedded, work.calls, tuple(work.notes))

    def overview(self, question_key: str | None = None) -> Overview:
        """The themes of one open question, or of all. It is empty for a question that nobody answered."""
        map_store = self._map_store()
        wanted = question_key and question_of(question_key)
        charts = [chart for chart in map_store.charts if wanted in (None, chart.question)]
        views, damaged = tuple(view(chart, map_store) for chart in charts), self._damaged(map_store)
        stale = map_store.stale or any(chart.unsorted or not chart.has_codebook for chart in charts)
        people = len({said.interview_id for chart in charts for said in chart.answers})
        return Overview(views, people, stale, (*left_out(damaged), *_notes(map_store, charts)), damaged)

    def editor(self, question: str) -> Editor:
        """A question that has no answers yet can be given its codebook."""
        map_store = self._map_store()
        meanings = {chart.question: chart.meaning for chart in map_store.charts}
        for each in map_store.questions:
            meanings.setdefault(each.name, meaning(each.name, wording_of(each, map_store.language), each.automatic_id))
        if question not in meanings:
            raise InterviewerError(f"There is no question {question!r}.")
        return Editor(map_store, question, meanings[question])

    def search(self, progress: Progress | None = None) -> Search:
        return Search(self._map_store(), Work(self._model, self._embedder, progress))

    def remember(self, question: str, answer: str, sources: Sequence[Mapping[str, Any]] = ()) -> bool:
        """Replaces an earlier finding for the same question. False where an interview was erased meanwhile."""
        return self._memories.remember(question, answer, sources)

    def recall(self, question: str | None = None) -> list[Memory]:
        """Findings for the same question first, then for related ones. With no question, all, the newest first."""
        return self._memories.recall(question, self._language())

    def graph(self, question_key: str | None = None) -> "nx.Graph[str]":
        return network(self.overview(question_key).questions, self.recall(), self._language())

    def _map_store(self) -> MapStore:
        return MapStore(self._archive, self._id, self._present)

    def _damaged(self, map_store: MapStore) -> tuple[str, ...]:
        """One that was drawn before its damage was found stays in the map until the next update."""
        drawn = {said.interview_id for chart in map_store.charts for said in chart.answers}
        return tuple(name for name in self._archive.refresh(self._archive.stale(self._id)) if name not in drawn)

    def _language(self) -> str:
        versions = self._archive.store.versions(self._id)
        return self._archive.questionnaire(versions[-1]).language if versions else "en"


def question_of(key: str) -> str:
    """`medicines.reason` for `medicines[2].reason`."""
    return re.sub(r"\[\d+\]", "", key)


def _notes(map_store: MapStore, charts: Sequence[QuestionMap]) -> list[str]:
    points = [point for chart in charts for said in chart.answers for point in said.points if point.theme != NOTHING]
    unread = sum(point.tone is None for point in points)
    books = [
        (map_store.book(chart.meaning), each.theme) for chart in charts for each in chart.communities if each.theme
    ]
    names = [book.wording(theme, "name") for book, theme in books]
    failed = sum(bool(name and not name.text) for name in names)
    notes = {
        "The mind map has not been built yet, or was deleted when an interview was erased.": (
            map_store.stale and not map_store.built
        ),
        "Interviews have been added or changed since the mind map was last updated.": map_store.stale
        and map_store.built,
        "An earlier version made this map. Update it to get a codebook that you can edit.": (
            not all(chart.has_codebook for chart in charts)
        ),
        "The themes have changed. Update the map to sort the quotes into them.": any(c.unsorted for c in charts),
        "Without embeddings, answers were grouped by their words alone. `interviewer setup` installs them.": any(
            chart.passages and not chart.embedder for chart in charts
        ),
        f"No model has told praise from complaint in {unread} of the {len(points)} quotes.": unread,
        f"No model named {names.count(None)} of the themes: their names are their key phrases.": None in names,
        f"The model's wording failed its checks for {failed} of the themes: their names are their key phrases.": failed,
    }
    return [note for note, applies in notes.items() if applies]
