"""What a server holds open, whichever fronts it has: the questionnaires on offer, the engine, and their upkeep."""

import os
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from interviewer.base import settings
from interviewer.base.environment import Serving
from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.engine.interviewer import local_model
from interviewer.engine.turns import Engine
from interviewer.models.connect import server_answers
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.schema import Questionnaire
from interviewer.questionnaire.shipped import find_files, shipped
from interviewer.server import upkeep
from interviewer.staff.forms.catalogue import Catalogue
from interviewer.storage import definitions
from interviewer.storage.database import Database


@dataclass(frozen=True)
class Resources:
    questionnaires: Mapping[str, Questionnaire]
    """Those on offer now. It changes while the server runs."""
    catalogue: Catalogue
    engine: Engine
    model_answers: bool
    """Whether the model's server answered at the start."""
    retention: upkeep.Retention


@contextmanager
def opened(
    sources: Sequence[str] = (),
    model: str | None = None,
    database: str | None = None,
    confidence: float | None = None,
    *,
    retention: upkeep.Retention | None = None,
    allow_web: bool = False,
) -> Iterator[Resources]:
    """What is not given comes from the environment. Only a helper's mistakes are found after Ollama is started."""
    sources = sources or [*filter(None, Serving.read().questionnaires.split(os.pathsep))]
    files = _load(sources)
    threshold, location = settings.confidence(confidence), database or settings.database()
    retention = retention or upkeep.Retention.chosen()
    with Database(location) as checked:
        _registered(files, partial(definitions.register, checked))
    with ExitStack() as last, ExitStack() as first:
        reader = first.enter_context(local_model(model))
        engine = Engine(location, reader, threshold, allow_web=settings.allow_web(allow_web))
        # With the record closed before Ollama stops, a reply or narrative in hand is left for the next resume,
        # instead of being stored as a fault of the model or holding up the exit.
        first.callback(engine.store.close)
        last.callback(engine.close)
        registered = _registered(files, engine.register)
        for questionnaire in registered.values():
            engine.assistants.prepare(questionnaire)
        catalogue = Catalogue(engine, sources, registered)
        first.enter_context(catalogue.watched())
        engine.warm()
        first.enter_context(upkeep.running(engine, retention))
        yield Resources(catalogue, catalogue, engine, reader is not None and server_answers(), retention)


def served(questionnaires: Mapping[str, Questionnaire], name: str) -> Questionnaire | None:
    """By its stored id, or else by its own, where no other that is served has that."""
    if name in questionnaires:
        return questionnaires[name]
    namesakes = [one for one in questionnaires.values() if one.definition["id"] == name]
    return namesakes[0] if len(namesakes) == 1 else None


def _load(sources: Sequence[str]) -> dict[Path, Questionnaire]:
    files = find_files(sources) if sources else list(shipped().values())
    if not files:
        raise InterviewerError(f"There is no questionnaire (a .yaml file) in {', '.join(sources)}.")
    loaded: dict[Path, Questionnaire] = {}
    problems: list[str] = []
    for file in files:
        try:
            loaded[file] = load_questionnaire(file)
        except QuestionnaireError as error:
            problems += error.problems
    # Files of one name can be served together only where something tells them apart.
    problems += _clashes(loaded, lambda one: (one.id, one.title, one.definition.get("uid")))
    if problems:
        raise QuestionnaireError(problems)
    return loaded


def _registered(
    files: Mapping[Path, Questionnaire], register: Callable[[Questionnaire], Questionnaire]
) -> dict[Path, Questionnaire]:
    registered = {file: register(questionnaire) for file, questionnaire in files.items()}
    if problems := _clashes(registered, lambda one: one.id):
        raise QuestionnaireError(problems)
    return registered


def _clashes(files: Mapping[Path, Questionnaire], key: Callable[[Questionnaire], Hashable]) -> list[str]:
    first: dict[Hashable, Path] = {}
    return [
        f"{file}: the id {one.id!r} is also that of {other}; give one another `id`"
        for file, one in files.items()
        if (other := first.setdefault(key(one), file)) != file
    ]
