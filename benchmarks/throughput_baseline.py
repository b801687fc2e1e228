"""The obvious design: a bare LangGraph graph that keeps its messages in its SQL checkpointer. It reads no reply."""

import sqlite3
import uuid
from contextlib import closing, contextmanager

from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool


@contextmanager
def saver(location):
    """As durable as the product: every commit is on disk before it returns."""
    if "://" in location:
        options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
        with ConnectionPool(location, min_size=8, kwargs=options) as pool:
            yield PostgresSaver(pool)
    else:
        with closing(sqlite3.connect(location, check_same_thread=False)) as connection:
            connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
            yield SqliteSaver(connection)


@contextmanager
def bare_graph(location, questions):
    def ask(state):
        return {"messages": [AIMessage(questions[len(state["messages"]) // 2]["ask"])]}

    def listen(state):
        return {"messages": [HumanMessage(interrupt(state["messages"][-1].content))]}

    builder = StateGraph(MessagesState).add_node(ask).add_node(listen)
    builder.add_edge(START, "ask").add_edge("ask", "listen")
    builder.add_conditional_edges("listen", lambda state: "ask" if len(state["messages"]) < 2 * len(questions) else END)
    with saver(location) as checkpointer:
        checkpointer.setup()
        graph = builder.compile(checkpointer=checkpointer)

        def begin():
            config = {"configurable": {"thread_id": uuid.uuid4().hex}}
            # One checkpoint a turn, written before the call returns, is the cheapest mode that loses no turn.
            graph.invoke({"messages": []}, config, durability="exit")
            return lambda text: "__interrupt__" not in graph.invoke(Command(resume=text), config, durability="exit")

        yield begin
