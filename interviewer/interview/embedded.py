"""The graph for a LangGraph app of one's own. Its events live in the thread, and nothing touches the disk."""

from typing import TypedDict

from langchain_core.runnables import RunnableConfig

from interviewer.interview.nodes import GraphState, Json
from interviewer.interview.result import result_of
from interviewer.interview.session import Session
from interviewer.interview.starting import begin
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.events import CONSENT_REFUSED, EVENT
from interviewer.record.state import fold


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
        )

    def keep(self, state: EmbeddedState, session: Session) -> Json:
        earlier = [] if state.get("result") else state.get("events", [])
        events = [*earlier, *(EVENT.dump_python(event, mode="json") for event in session.new)]
        ended, asked = session.state.ended, session.state.asked
        if not (ended and asked and asked.turn.done):
            return {"events": events, "result": None}
        if ended.reason == CONSENT_REFUSED:
            events = [events[0], EVENT.dump_python(ended, mode="json"), events[-1]]
            session = Session(self._questionnaire, fold(map(EVENT.validate_python, events)))
        return {"events": events, "result": result_of(session).model_dump(mode="json")}
