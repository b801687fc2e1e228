"""The memory of one `serve --api-only` process over many short interviews, of which every fourth is abandoned.

Run it with `python -m benchmarks.memory`.
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from benchmarks.replicas_servers import Client, api, environment, load, new_token, written

QUESTIONS = [{"ask": "What is the meter's reading?", "type": "integer"}, "How did the visit go?"]


def interview(port, token, number):
    """No two have the same words, so a cache cannot hide growth."""
    replies = [str(number), f"Visit {number} went well."]
    with closing(Client(port)) as client:
        turn = started = client.post("/interviews", {"questionnaire": "short"}, token)
        for text in replies if number % 4 else replies[: number // 4 % 2]:
            path = f"/interviews/{turn['interview_id']}/replies"
            turn = client.post(path, {"text": text, "turn": turn["number"]}, started["token"])
    return turn["done"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interviews", type=int, default=10_000)
    batch, finished, began = parser.parse_args().interviews // 10, 0, time.monotonic()
    print("Before:", load())
    with tempfile.TemporaryDirectory() as folder:
        env = environment(folder, DATABASE=Path(folder, "interviews.db"), MODEL="none")
        token = new_token(env)
        with api(env, written(folder, "short", QUESTIONS)) as server, ThreadPoolExecutor(2) as pool:
            process = psutil.Process(server.wait().process.pid)
            for end in range(batch, 10 * batch + 1, batch):
                finished += sum(pool.map(partial(interview, server.port, token), range(end - batch, end)))
                held = f"{process.memory_info().rss / 1e6:.1f} MB resident, {process.num_threads()} threads"
                print(f"{end:6} begun, {finished:6} finished: {held}, {time.monotonic() - began:.0f} s", flush=True)
    print("After:", load())


if __name__ == "__main__":
    main()
