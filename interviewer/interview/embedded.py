"""The graph for a LangGraph app of one's own. Its events live in the thread, and nothing touches the disk."""

import logging
from typing import TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphBubbleUp

from interviewer.interview import randomising
from interviewer.interview.nodes import GraphState, Json, Nodes
from interviewer.interview.result import result_of
from interviewer.interview.session import Session
from interviewer.interview.starting import begin
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.events import EVENT
from interviewer.record.state import fold
from interviewer.storage.without_consent import forbidding_reason, without_words

_log = logging.getLogger(__name__)


class Input(TypedDict, total=False):
    today: str | None
    language: str | None
    answers: Json | None


class Output(TypedDict, total=False):
    turn: Json
    result: Json | None


class EmbeddedState(GraphState, Input, total=False):
    events: list[Json]
    result: Json | None


class InThread:
    def __init__(self, questionnaire: Questionnaire, model: str | None) -> None:
        self._questionnaire = questionnaire
        self._model = model

    def open(self, state: EmbeddedState, config: RunnableConfig) -> Session:
        if state.get("events") and not state.get("result"):
            return Session(self._questionnaire, fold(map(EVENT.validate_python, state["events"])))
        return begin(
            self._questionnaire,
            str(config.get("configurable", {}).get("thread_id", "")),
            today=state.get("today"),
            language=state.get("language"),
            answers=state.get("answers"),
            model=self._model,
            seed=randomising.new_seed(self._questionnaire),
        )

    def keep(self, state: EmbeddedState, session: Session) -> Json:
        earlier = [] if state.get("result") else state.get("events", [])
        events = [*earlier, *(EVENT.dump_python(event, mode="json") for event in session.new)]
        ended, asked = session.state.ended, session.state.asked
        if not (ended and asked and asked.turn.done):
            return {"events": events, "result": None}
        if forbidding_reason([ended]):
            kept = without_words([EVENT.validate_python(event) for event in events])
            events = [EVENT.dump_python(event, mode="json") for event in kept]
            session = Session(self._questionnaire, fold(kept))
        return {"events": events, "answers": None, "result": result_of(session).model_dump(mode="json")}


class EmbeddedNodes(Nodes):
    def evaluate_answer(self, state: GraphState, config: RunnableConfig) -> Json:
        """A thread whose node has raised would evaluate the old reply again, and drop the next one."""
        try:
            return super().evaluate_answer(state, config)
        except GraphBubbleUp:
            raise
        except Exception as error:
            _log.error("A reply could not be read (%s). Its words are kept.", type(error).__name__)
            reply = state["reply"] if isinstance(state["reply"], dict) else {"text": state["reply"]}
            return super().evaluate_answer({**state, "reply": {**reply, "unreadable": True}}, config)
