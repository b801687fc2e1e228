"""`build_graph`, alone and inside another graph."""

import json
import os
import runpy
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import MemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from typing_extensions import TypedDict

from interviewer import Result, build_graph
from tests.talk import AGE, NAME, ONSET


def thread(name="one"):
    return {"configurable": {"thread_id": name}}


def test_the_graph_is_the_picture():
    edges = {(edge.source, edge.target) for edge in build_graph([AGE], None).get_graph().edges}
    assert edges == {
        ("__start__", "ask_question"),
        ("ask_question", "interrupt_handler"),
        ("interrupt_handler", "evaluate_answer"),
        ("evaluate_answer", "store_answer"),
        ("evaluate_answer", "ask_question"),
        ("store_answer", "ask_question"),
        ("store_answer", "generate_summary"),
        ("generate_summary", "__end__"),
    }


def test_it_runs_by_thread_id_and_touches_no_file():
    graph = build_graph([ONSET, AGE], model=None)
    first = graph.invoke({"today": "2026-03-10", "answers": {"age": 41}}, thread())
    assert first["__interrupt__"][0].value["message"] == "When did it start?"
    graph.invoke({}, thread("other"))
    for reply in ("purple", {"text": "yesterday"}, "yes"):
        state = graph.invoke(Command(resume=reply), thread())
    answers = Result.model_validate(state["result"]).answers
    assert (answers["onset"].value, answers["age"].value) == ("2026-03-09", 41)
    assert json.dumps(graph.get_state(thread()).values)
    assert graph.get_state(thread("other")).values["turn"]["number"] == 1
    assert list(Path(os.environ["INTERVIEWER_HOME"]).iterdir()) == []


@pytest.mark.parametrize("bad", [7, "x" * 100_001], ids=["number", "too long"])
def test_a_reply_that_is_refused_does_not_stick(bad):
    graph = build_graph({"review": False, "questions": [AGE]}, None)
    graph.invoke({}, thread())
    assert "reply" in graph.invoke(Command(resume=bad), thread())["turn"]["message"]
    assert graph.invoke(Command(resume="41"), thread())["result"]["answers"]["age"]["value"] == 41


def test_after_a_callers_check_raises_the_new_reply_is_read():
    graph = build_graph({"review": False, "questions": [AGE]}, None, evaluate=lambda _, reply: int(reply) > 0)
    graph.invoke({}, thread())
    assert graph.invoke(Command(resume="forty"), thread())["turn"]["kind"] == "retry"
    assert graph.invoke(Command(resume="41"), thread())["result"]["answers"]["age"]["value"] == 41


def test_a_finished_thread_can_begin_again():
    graph = build_graph({"review": False, "questions": [AGE]}, None)
    for age in (41, 7):
        graph.invoke({}, thread())
        assert graph.invoke(Command(resume=str(age)), thread())["result"]["answers"]["age"]["value"] == age


def test_a_refusal_leaves_no_given_value_in_the_state():
    graph = build_graph({"consent": "May we?", "questions": [NAME, AGE]}, None)
    graph.invoke({"answers": {"name": "Dana Reyes"}}, thread())
    assert graph.invoke(Command(resume="no"), thread())["result"]["end_reason"] == "consent_refused"
    assert "Dana" not in json.dumps(graph.get_state(thread()).values)


def test_as_a_subgraph_it_lives_on_the_hosts_checkpointer():
    class Host(TypedDict, total=False):
        result: dict

    def host(saver):
        builder = StateGraph(Host).add_node("intake", build_graph([NAME, AGE], None)).add_edge(START, "intake")
        return builder.compile(checkpointer=saver)

    saver = MemorySaver()
    host(saver).invoke({}, thread())
    for reply in ("Dana", "41", "yes"):
        state = host(saver).invoke(Command(resume=reply), thread())
    assert {key: answer["value"] for key, answer in state["result"]["answers"].items()} == {"name": "Dana", "age": 41}


def test_the_example_runs(monkeypatch, capsys):
    replies = iter(["Dana Reyes", "3", "yes"])
    monkeypatch.setattr("builtins.input", lambda _: next(replies))
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "embed.py"), run_name="__main__")
    assert "A table for 3, in the name of Dana Reyes." in capsys.readouterr().out
