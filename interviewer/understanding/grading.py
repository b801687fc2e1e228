"""Grades an open answer: is it on the topic, and which of the author's criteria does it meet?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from interviewer.answers.open import Criterion
from interviewer.base.phrases import Phrases
from interviewer.base.text import translate
from interviewer.understanding.judge import Judge


@dataclass(frozen=True)
class Grade:
    verdict: Literal["good", "unsure", "off_topic"]
    unmet: list[str]
    by_model: bool = False
    confidence: float | None = None


def grade(ask: str, reply: str, criteria: Sequence[str], judge: Judge, *, check_topic: bool) -> Grade:
    """With no model the reply is taken as it is, and nothing is said to be unmet."""
    verdicts = {criterion: judge.meets(ask, reply, criterion) for criterion in criteria}
    unmet = [criterion for criterion, verdict in verdicts.items() if verdict and verdict.yes <= 0.5]
    graded = [verdict for verdict in verdicts.values() if verdict]
    met = [verdict for verdict in graded if verdict.yes > 0.5]
    topic = judge.relevant(ask, reply) if check_topic and not met else None
    if topic is None:
        confidences = [verdict.confidence for verdict in met if verdict.confidence is not None]
        return Grade("good", unmet, bool(graded), min(confidences, default=None))
    confidence = round(topic.yes, 3) if topic.measured else None
    if topic.yes < 1 - judge.threshold or (not topic.measured and topic.yes < 0.5):
        return Grade("off_topic", unmet, True, confidence)
    # An open answer is the person's own words, so keeping it is a smaller risk than storing a typed value.
    good = topic.yes >= 0.5 + max(judge.threshold - 0.8, 0) * 2
    return Grade("good" if good or unmet else "unsure", unmet, True, confidence)


def probe_for(criterion: Criterion, words: Phrases, language: str) -> str:
    """A follow-up that never gives the wanted answer away."""
    if criterion.probe:
        return translate(criterion.probe, language)
    table = words.table["probe"]
    match = re.fullmatch(rf"(?is){table['lead']}((?={table['point']}).+?)\.?", criterion.text)
    if not match:
        return words.say("probe_plain")
    point = match[1]
    for third, second in table["swaps"].items():
        point = re.sub(rf"\b{third}\b", second, point)
    return words.say("probe", point=point)
