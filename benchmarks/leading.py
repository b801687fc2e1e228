"""How often the script takes over from a model that leads the shipped questionnaires.

Run it with `python -m benchmarks.leading [MODEL] [QUESTIONNAIRE…]`.
"""

import statistics
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.respondents import RESPONDENTS, converse, is_meant
from interviewer import Interviewer, load_questionnaire
from interviewer.models.server import running_ollama
from interviewer.record.state import fold
from interviewer.storage.store import Store


def main(model: str, names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, running_ollama():
        path = Path(folder, "led.db")
        for name in names:
            shipped = load_questionnaire(name)
            settings = {key: value for key, value in shipped.definition.items() if key not in ("tools", "helper")}
            led = {**settings, "mode": "agent", "summary": {"narrative": False}}
            with Interviewer(path, model) as desk, closing(Store(path)) as store:
                exchanges = list(converse(desk, name, questionnaire=load_questionnaire(led)))
                state = fold(store.events(exchanges[0].turn.interview_id))
            values = {key: answer.value for key, answer in state.answers.items() if answer.status == "answered"}
            wrong = [key for key, value in values.items() if not is_meant(RESPONDENTS[name], key, value)]
            print(f"{name}: {dict(Counter(event.action for event in state.led))} of {len(state.led)} choices")
            print(f"  mean wait {statistics.fmean(one.seconds for one in exchanges):.1f} s; wrong values: {wrong}")
            print(f"  order: {', '.join(state.order)}")
            print(f"  probes: {[event.probe for event in state.led if event.probe]}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "smollm2-1.7b", sys.argv[2:] or list(RESPONDENTS))
