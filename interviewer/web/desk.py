"""What every visitor of one process shares: the questionnaires on offer, and the engine."""

import atexit
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from interviewer.base import settings
from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.models.connect import connect
from interviewer.models.server import running_ollama
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.schema import Questionnaire
from interviewer.questionnaire.shipped import find_files, shipped
from interviewer.services.engine import Engine
from interviewer.storage.store import Store


@dataclass(frozen=True)
class Desk:
    questionnaires: Mapping[str, Questionnaire]
    engine: Engine
    ollama_answers: bool
    public_url: str = "http://127.0.0.1:8501"
    """The address that links are made from, with no slash at its end."""


_open: Desk | None = None
_opening = threading.Lock()


def current() -> Desk:
    """The open desk. Under `streamlit run` the first visitor opens it, and it closes with the process."""
    with _opening:
        if _open is not None:
            return _open
        stack = ExitStack()
        desk = stack.enter_context(opened())
        atexit.register(stack.close)
        return desk


@contextmanager
def opened(
    sources: Sequence[str] = (), model: str | None = None, database: str | None = None, confidence: float | None = None
) -> Iterator[Desk]:
    """What is not given comes from the environment. Mistakes are raised before Ollama is started."""
    global _open
    questionnaires = _load(sources or [*filter(None, os.getenv("INTERVIEWER_QUESTIONNAIRES", "").split(os.pathsep))])
    threshold, location, name = (
        settings.confidence(confidence),
        database or settings.database(),
        model or settings.model(),
    )
    Store(location).close()
    with ExitStack() as last, ExitStack() as first:
        answers = name.strip().lower() != "none" and first.enter_context(running_ollama())
        engine = Engine(location, connect(name), threshold)
        # With the record closed before Ollama stops, a reply or narrative in hand is left for the next resume,
        # instead of being stored as a fault of the model or holding up the exit.
        first.callback(engine.store.close)
        last.callback(engine.close)
        engine.warm()
        _open = Desk(questionnaires, engine, answers, _public_url())
        try:
            yield _open
        finally:
            _open = None


def _public_url() -> str:
    from streamlit import get_option

    return os.getenv("INTERVIEWER_PUBLIC_URL", "").rstrip("/") or f"http://127.0.0.1:{get_option('server.port')}"


def _load(sources: Sequence[str]) -> dict[str, Questionnaire]:
    files = find_files(sources) if sources else list(shipped().values())
    if not files:
        raise InterviewerError(f"There is no questionnaire (a .yaml file) in {', '.join(sources)}.")
    loaded: dict[str, Questionnaire] = {}
    origins: dict[str, Path] = {}
    problems: list[str] = []
    for file in files:
        try:
            questionnaire = load_questionnaire(file)
        except QuestionnaireError as error:
            problems += error.problems
            continue
        if (other := origins.setdefault(questionnaire.id, file)) != file:
            problems.append(f"{file}: the id {questionnaire.id!r} is also that of {other}; give one another `id`")
        loaded[questionnaire.id] = questionnaire
    if problems:
        raise QuestionnaireError(problems)
    return loaded
