"""How the cost of a turn grows with the length of a reply that repeats one piece, for every type of answer.

Run it with `python benchmarks/growth.py` on an idle machine. A reply eight times as long should cost about eight
times as much. Sixty-four times would show a rule or a regular expression that goes over the reply again and again.
"""

import gc
import time

from interviewer import Interviewer, Questionnaire, load_questionnaire
from interviewer.answers.registry import TYPES

SHORT, LONG = 1000, 8000
PIECES = ["1", "1 ", "1.", ".", " ", "a", "a@", "no ", "no, ", "ok, ", "one ", "may 5 ", "cough, ", "-"]
SETTINGS = {
    "text": {"pattern": r"\d{5}"},
    "choice": {"options": ["Yes", "No", "Very good", "1"], "other": True},
    "multi_choice": {"options": ["Cough", "Fever", "No energy"]},
    "quantity": {"unit": "kg"},
    "money": {"per": "month"},
}


def milliseconds(desk: Interviewer, form: Questionnaire, piece: str, length: int) -> float:
    """The least of three, since noise only adds."""
    costs = []
    for _ in range(3):
        turn, began = desk.start(form), time.process_time()
        desk.reply(turn.interview_id, piece * (length // len(piece)) + "x", turn=turn.number)
        costs.append(1000 * (time.process_time() - began))
    return min(costs)


def main() -> None:
    print(f"{'type':14}{'steepest growth':>26}{f'dearest at {LONG:,}':>28}")
    with Interviewer(":memory:", model=None) as desk:
        for name in TYPES:
            form = load_questionnaire([{"ask": "What is it?", "type": name, **SETTINGS.get(name, {})}])
            gc.freeze()
            long = {piece: milliseconds(desk, form, piece, LONG) for piece in PIECES}
            growth, steepest = max((long[piece] / milliseconds(desk, form, piece, SHORT), piece) for piece in PIECES)
            cost, dearest = max((cost, piece) for piece, cost in long.items())
            print(f"{name:14}{growth:9.1f} times {steepest!r:>10}{cost:14.0f} ms {dearest!r:>10}")


if __name__ == "__main__":
    main()
