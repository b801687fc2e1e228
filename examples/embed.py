"""An interview as one step of a LangGraph app of your own. Run it with `python examples/embed.py`."""

from typing import Any, TypedDict

from langgraph.checkpoint.memory import MemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from interviewer import Result, build_graph

QUESTIONS = [
    {"id": "name", "ask": "What name is the booking for?", "type": "text"},
    {"id": "guests", "ask": "How many guests?", "type": "integer", "min": 1, "max": 12},
]


class Booking(TypedDict, total=False):
    result: dict[str, Any]  # The interview writes its result here.
    note: str


def book(state: Booking) -> Booking:
    answers = Result.model_validate(state["result"]).answers
    if any(answer.status != "answered" for answer in answers.values()):
        return {"note": "Nothing was booked."}
    return {"note": f"A table for {answers['guests'].value}, in the name of {answers['name'].value}."}


def main() -> None:
    builder = StateGraph(Booking)
    builder.add_node("interview", build_graph(QUESTIONS, model="auto"))
    builder.add_node("book", book)
    builder.add_edge(START, "interview")
    builder.add_edge("interview", "book")
    app = builder.compile(checkpointer=MemorySaver())

    thread: Any = {"configurable": {"thread_id": "booking-1"}}
    state = app.invoke({}, thread)
    while "__interrupt__" in state:
        print(state["__interrupt__"][0].value["message"])
        state = app.invoke(Command(resume={"text": input("> ")}), thread)
    print(state["note"])


if __name__ == "__main__":
    main()
