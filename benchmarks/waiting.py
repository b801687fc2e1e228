"""How long a respondent waits over whole interviews, beside the obvious design on the same model.

The baseline makes one structured call for each reply to a question, with no examples. It gets no consent, confirmation,
follow-up or review, and writes no summary. A respondent's time is the wait, and 4 s for each turn beyond the questions
themselves, the consent and one review. Run this with `python -m benchmarks.waiting` on an idle machine.
"""

import argparse
import time
from typing import Any

from langchain_ollama import ChatOllama

from benchmarks.respondents import RESPONDENTS, Exchange, converse, is_meant
from interviewer import Interviewer, load_questionnaire
from interviewer.engine.interviewer import chosen_model
from interviewer.evaluation.scores import wake
from interviewer.models.ollama_host import ollama_host
from interviewer.models.ollama_server import running_ollama

VERDICT: dict[str, Any] = {
    "type": "object",
    "properties": {"verdict": {"enum": ["good", "bad"]}, "value": {"type": "string"}},
    "required": ["verdict", "value"],
}
TURN_SECONDS = 4
INSTRUCTION = 'Does the reply answer the question? Give JSON: {"verdict": "good" or "bad", "value": the answer}.'


def baseline(model: str, name: str) -> float:
    chat = ChatOllama(
        model=model,
        base_url=str(ollama_host()),
        format=VERDICT,
        temperature=0,
        reasoning=False,
        num_ctx=8192,
        num_predict=80,
        client_kwargs={"trust_env": False},
    )
    questionnaire = load_questionnaire(name)
    chat.invoke([("system", INSTRUCTION), ("user", "Question: Ready?\nReply: yes")])
    began = time.perf_counter()
    for key, (reply, _) in RESPONDENTS[name].items():
        item: Any = questionnaire.named[key.replace("[1]", "").removesuffix(".more?")]
        ask = (item.more if key.endswith("more?") else item.ask).plain(questionnaire.language)
        said = chat.invoke([("system", INSTRUCTION), ("user", f"Question: {ask}\nReply: {reply}")])
        # A model that spends its tokens on a thought gives no verdict, and its time would flatter ours.
        if said.response_metadata["done_reason"] != "stop":
            raise SystemExit(f"The baseline gave no whole verdict on: {reply}")
    return time.perf_counter() - began


def product(model: str, name: str, pause: float) -> tuple[list[Exchange], float, int]:
    """The exchanges, the time from the last reply to the narrative, and how many values are not what was meant."""
    reader = chosen_model(model)
    assert reader is not None
    wake(reader)
    with Interviewer(":memory:", model) as desk:
        exchanges = list(converse(desk, name, pause))
        began = time.perf_counter()
        answers = desk.result(exchanges[0].turn.interview_id).answers
        stored = ((key, answer.value) for key, answer in answers.items() if answer.status == "answered")
        return exchanges, time.perf_counter() - began, sum(not is_meant(RESPONDENTS[name], *each) for each in stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--forms", nargs="+", choices=RESPONDENTS, default=list(RESPONDENTS))
    parser.add_argument("--pause", type=float, nargs="+", default=[2], help="seconds of typing before each reply")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    with running_ollama():
        base = {name: baseline(options.model, name) for name in options.forms}
        for pause in options.pause:
            total = 0.0
            for name in options.forms:
                exchanges, narrative, wrong = product(options.model, name, pause)
                wait, turns = sum(exchange.seconds for exchange in exchanges), [one.turn for one in exchanges]
                extra = len(turns) - len(RESPONDENTS[name]) - 1 - any(turn.kind == "consent" for turn in turns)
                total += wait + TURN_SECONDS * max(extra, 0)
                for exchange in exchanges if options.verbose else ():
                    print(f"  {exchange.seconds:5.2f} s {exchange.turn.kind}: {exchange.reply}")
                print(
                    f"{name}, pause {pause:g} s: {wait:.1f} s of waiting, {extra:+} turns, "
                    f"{sum(turn.kind == 'confirm' for turn in turns)} confirmations, {wrong} wrong, narrative "
                    f"{narrative:.1f} s later; baseline {base[name]:.1f} s"
                )
            print(f"pause {pause:g} s: {total:.1f} s of {sum(base.values()):.1f} s = {total / sum(base.values()):.2f}")


if __name__ == "__main__":
    main()
