"""What every visitor of one process shares: the questionnaires on offer, and the engine."""

import atexit
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from streamlit import get_option

from interviewer.base import settings
from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.models import catalog
from interviewer.models.host import ollama_host
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.schema import Questionnaire
from interviewer.questionnaire.shipped import find_files, shipped
from interviewer.services import upkeep
from interviewer.services.engine import Engine
from interviewer.services.interviewer import local_model
from interviewer.storage.store import Store
from interviewer.web.hosting import LOOPBACK, public_address
from interviewer.web.watch import Kiosk, Watch


@dataclass(frozen=True)
class Desk:
    questionnaires: Mapping[str, Questionnaire]
    engine: Engine
    ollama_answers: bool
    public_url: str
    """The address that links are made from, with no slash at its end."""
    retention: upkeep.Retention
    kiosk: Kiosk
    watch: Watch

    @property
    def offered(self) -> dict[str, Questionnaire]:
        """Those that need no invitation."""
        return {name: one for name, one in self.questionnaires.items() if not one.invited_only}


_open: Desk | None = None
_opening = threading.Lock()
_unowned = ExitStack()


def current() -> Desk:
    """The open desk. Under `streamlit run` the first visitor opens it, and it closes with the process."""
    with _opening:
        if _open is not None:
            return _open
        desk = _unowned.enter_context(opened())
        atexit.register(close_unowned)
        return desk


def close_unowned() -> None:
    """Close the desk if a visitor opened it."""
    with _opening:
        _unowned.close()


@contextmanager
def opened(
    sources: Sequence[str] = (),
    model: str | None = None,
    database: str | None = None,
    confidence: float | None = None,
    *,
    public_url: str | None = None,
    retention: upkeep.Retention | None = None,
    kiosk: Kiosk | None = None,
    allow_web: bool = False,
) -> Iterator[Desk]:
    """What is not given comes from the environment. Only a helper's mistakes are found after Ollama is started."""
    global _open
    questionnaires = _load(sources or [*filter(None, os.getenv("INTERVIEWER_QUESTIONNAIRES", "").split(os.pathsep))])
    threshold, location = settings.confidence(confidence), database or settings.database()
    public_url = public_url or _streamlit_url()
    retention, kiosk = retention or upkeep.Retention.chosen(), kiosk or Kiosk.chosen()
    Store(location).close()
    with ExitStack() as last, ExitStack() as first:
        reader = first.enter_context(local_model(model))
        engine = Engine(location, reader, threshold, allow_web=settings.allow_web(allow_web))
        # With the record closed before Ollama stops, a reply or narrative in hand is left for the next resume,
        # instead of being stored as a fault of the model or holding up the exit.
        first.callback(engine.store.close)
        last.callback(engine.close)
        for questionnaire in questionnaires.values():
            engine.prepare(questionnaire)
        engine.warm()
        answers = reader is not None and catalog.version(ollama_host()) is not None
        first.enter_context(upkeep.running(engine, retention))
        watch = first.enter_context(Watch(kiosk).running())
        _open = Desk(questionnaires, engine, answers, public_url, retention, kiosk, watch)
        try:
            yield _open
        finally:
            _open = None


def _streamlit_url() -> str:
    host, encrypted = get_option("server.address") or LOOPBACK, bool(get_option("server.sslCertFile"))
    origin = public_address(None, host, get_option("server.port"), encrypted=encrypted)
    return f"{origin}/{get_option('server.baseUrlPath').strip('/')}".rstrip("/")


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
