"""Turns a second and the wait for one, with no model, on both databases, beside a bare LangGraph graph.

Run it with `python -m benchmarks.throughput` on an idle machine.
"""

import argparse
import gc
import itertools
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.replicas_servers import Client, api, environment, load, new_token, written
from benchmarks.throughput_baseline import bare_graph
from benchmarks.turns import KINDS
from interviewer import Interviewer, load_questionnaire
from tests.postgres import Cluster

CELLS = "{:.0f} | {:.0f} ms"
BARE = ("7", "9 March 2020", "no", "Green", "We went home and had something to eat.")
"""A reply for each of the kinds. A value among other words would be held, and cost a turn at the end."""


def questions(count):
    return [{"id": f"q{number}", **KINDS[number % len(KINDS)][0]} for number in range(count)]


@contextmanager
def product(location, asked, replicas=1):
    """Gives a function that begins an interview. That gives one that replies, and says whether it was the last."""
    form = load_questionnaire({"review": False, "questions": asked})
    with ExitStack() as stack:
        desks = [stack.enter_context(Interviewer(location, model=None)) for _ in range(replicas)]

        def begin():
            turn = desks[0].start(form)

            def reply(text):
                nonlocal turn
                turn = desks[turn.number % replicas].reply(turn.interview_id, text, turn=turn.number)
                return turn.done

            return reply

        yield begin


@contextmanager
def over_http(location, asked):
    with tempfile.TemporaryDirectory() as folder:
        env = environment(folder, DATABASE=location, MODEL="none")
        token = new_token(env)
        with api(env, written(folder, "form", asked)) as server:
            server.wait()

            def begin():
                client = Client(server.port)
                turn = started = client.post("/interviews", {"questionnaire": "form"}, token)

                def reply(text):
                    nonlocal turn
                    path = f"/interviews/{turn['interview_id']}/replies"
                    turn = client.post(path, {"text": text, "turn": turn["number"]}, started["token"])
                    if turn["done"]:
                        client.close()
                    return turn["done"]

                return reply

            yield begin


def interview(begin, count, replies=None):
    """The wait for each reply."""
    reply, waits = begin(), []
    for number in range(replies or count):
        began = time.perf_counter()
        done = reply(BARE[number % len(KINDS)])
        waits.append(time.perf_counter() - began)
        if done != (number == count - 1):
            raise SystemExit(f"Reply {number + 1} of {count} was not taken as a plain answer.")
    return waits


def measure(begin, count, respondents, turns):
    """Each respondent replies again as soon as it is answered. Beginning an interview counts towards the time."""
    gc.collect()
    began = time.perf_counter()
    with ThreadPoolExecutor(respondents) as pool:
        jobs = [pool.submit(interview, begin, count) for _ in range(max(turns // count, respondents))]
        waits = [wait for job in jobs for wait in job.result()]
    return len(waits) / (time.perf_counter() - began), 1000 * statistics.quantiles(waits, n=20)[-1]


def compare(begins, count, rounds):
    """The systems take turns, so that other work on the machine slows all of them alike."""
    for begin in begins.values():
        interview(begin, count, replies=20)
    alone = medians(begins, 3 * rounds, lambda begin: measure(begin, count, 1, 200))
    together = medians(begins, rounds, lambda begin: measure(begin, count, 8, 480))
    for name in begins:
        yield f"{count} | {name} | {CELLS.format(*alone[name])} | {CELLS.format(*together[name])}"


def medians(begins, rounds, run):
    runs = [{name: run(begin) for name, begin in begins.items()} for _ in range(rounds)]
    return {name: list(map(statistics.median, zip(*(one[name] for one in runs), strict=True))) for name in begins}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of eight at once, and thrice as many of one alone")
    rounds, both = parser.parse_args().rounds, {"interviewer": product, "bare graph": bare_graph}
    systems = {
        20: {**both, "interviewer over HTTP": over_http},
        200: {**both, "interviewer, each turn on the other replica": partial(product, replicas=2)},
    }
    print(f"Before: {load()}\n| Database | Questions | System | Alone: turns/s | p95 | 8 at once: turns/s | p95 |")
    with tempfile.TemporaryDirectory() as folder, Cluster() as cluster:
        places = {"SQLite": lambda: str(Path(folder, f"{uuid.uuid4().hex}.db")), "PostgreSQL": cluster.new_database}
        for (database, place), count in itertools.product(places.items(), systems):
            with ExitStack() as stack:
                opened = {name: system(place(), questions(count)) for name, system in systems[count].items()}
                for row in compare({name: stack.enter_context(one) for name, one in opened.items()}, count, rounds):
                    print(f"| {database} | {row} |", flush=True)
    print("After:", load())


if __name__ == "__main__":
    main()
