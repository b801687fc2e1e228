"""Gives each questionnaire the agents that its file asks for."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.interview.assistants import Assistants
from interviewer.models.interface import Embedder, Model
from interviewer.questionnaire.schema import Questionnaire

if TYPE_CHECKING:
    from interviewer.agent.loop import Agent

_log = logging.getLogger(__name__)


class AssistantCache:
    """Builds a questionnaire's helper and leader once, and keeps them for as long as the questionnaire lives."""

    def __init__(self, model: Model | None, *, allow_web: bool = False, embedding: bool = True) -> None:
        """Without `embedding`, search goes by keywords, and no index is written to disk."""
        self._model, self._allow_web = model, allow_web
        self._embedding = embedding and model is not None
        self._found_embedder: Embedder | None = None
        self._built: WeakKeyDictionary[Questionnaire, tuple[Assistants, Agent | None]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def __call__(self, questionnaire: Questionnaire) -> Assistants:
        """An interview that has begun goes on without a helper whose files have gone."""
        try:
            return self.build(questionnaire)[0]
        except QuestionnaireError as error:
            _log.warning("The interview goes on without its helper. %s", error)
            return self._built.setdefault(questionnaire, (self._assistants(questionnaire, None), None))[0]

    def build(self, questionnaire: Questionnaire) -> "tuple[Assistants, Agent | None]":
        """Also gives the helper's agent. Raises QuestionnaireError for a mistake under `tools` or `helper`."""
        with self._lock:
            if questionnaire not in self._built:
                agent = self._agent(questionnaire, self._embedder)
                self._built[questionnaire] = self._assistants(questionnaire, agent), agent
            return self._built[questionnaire]

    def prepare(self, questionnaire: Questionnaire) -> None:
        """Check its helper, and have that index its files in the background."""
        if agent := self.build(questionnaire)[1]:
            threading.Thread(target=_index, args=(agent,), name="indexer", daemon=True).start()

    def _agent(self, questionnaire: Questionnaire, embedder: Callable[[], Embedder | None]) -> "Agent | None":
        tools, helper = (questionnaire.definition.get(key) for key in ("tools", "helper"))
        if tools is None and helper is None:
            return None
        from interviewer.agent.config import build_agent
        from interviewer.agent.tools.base import Workshop

        folder = questionnaire.folder or Path.cwd()
        workshop = Workshop(folder, allow_network=self._allow_web, model=self._model, embedder=embedder)
        try:
            agent = build_agent(tools, helper, workshop, key="helper")
        except InterviewerError as error:
            raise QuestionnaireError([f"{questionnaire.id}: {line}" for line in str(error).splitlines()]) from None
        return None if helper is None else agent

    def _assistants(self, questionnaire: Questionnaire, agent: "Agent | None") -> Assistants:
        leads = questionnaire.mode == "agent" and self._model is not None
        if agent is None and not leads:
            return Assistants()
        from interviewer.agent.helper import AgentHelper
        from interviewer.agent.leader import AgentLeader

        leader = AgentLeader(self._model) if self._model and leads else None
        return Assistants(AgentHelper(agent) if agent else None, leader)

    def _embedder(self) -> Embedder | None:
        if self._embedding and self._found_embedder is None:
            from interviewer.models.embedding import find_embedder

            self._found_embedder = find_embedder()
        return self._found_embedder


def _index(agent: "Agent") -> None:
    try:
        agent.warm()
    except InterviewerError as error:
        _log.warning("The helper's files could not be read: %s", error)
