"""The cost of a turn that needs no model, the growth of the database, and the time of `interviewer --help`.

Run it with `python benchmarks/turns.py` on an idle machine.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from interviewer import Interviewer, load_questionnaire

QUESTIONS = 1020
KINDS = [
    ({"ask": "How many visits were there?", "type": "integer"}, "7"),
    ({"ask": "When was the visit?", "type": "date"}, "It was on 9 March 2020, I think"),
    ({"ask": "Do you smoke?", "type": "yes_no"}, "no"),
    ({"ask": "Which colour?", "options": ["Red", "Green", "Blue"]}, "I would like green please"),
    ({"ask": "What happened then?"}, "We went home and had something to eat."),
]


def interview(database: Path, count: int) -> list[float]:
    """The CPU time of each turn, in milliseconds."""
    questions = [{"id": f"q{number}", **KINDS[number % len(KINDS)][0]} for number in range(count)]
    costs = []
    with Interviewer(database, model=None) as desk:
        turn = desk.start(load_questionnaire(questions))
        for number in range(count):
            if turn.question_id != f"q{number}" or turn.kind != "ask":
                raise SystemExit(f"Turn {number + 1} is no plain question: {turn.message}")
            began = time.process_time()
            turn = desk.reply(turn.interview_id, KINDS[number % len(KINDS)][1], turn=turn.number)
            costs.append(1000 * (time.process_time() - began))
    return costs


def help_seconds() -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "interviewer", "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        interview(Path(folder, "warm.db"), 20)
        for count in (QUESTIONS // 4, QUESTIONS // 2, QUESTIONS):
            costs = interview(path := Path(folder, f"{count}.db"), count)
            print(f"{count:5} questions: {path.stat().st_size / 1000:6.0f} kB in the database")
    for name, window in (("10", costs[5:15]), ("1,000", costs[995:1005]), ("any", costs[:-1])):
        print(f"CPU a turn at question {name}: mean {statistics.fmean(window):.1f} ms, most {max(window):.1f} ms")
    print(f"interviewer --help: median {statistics.median(help_seconds() for _ in range(7)):.2f} s")


if __name__ == "__main__":
    main()
