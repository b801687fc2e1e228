"""Grades an open answer: is it on the topic, and which of the author's criteria does it meet?"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from interviewer.answers.open import Criterion
from interviewer.base.phrases import Phrases
from interviewer.base.settings import DEFAULT_CONFIDENCE
from interviewer.base.text import fold, primary, translate
from interviewer.understanding.judge import Judge
from interviewer.understanding.utterance import Utterance, stem

_OFF_TOPIC = 0.05
"""Below this a reply is refused. Between this and a toss-up, the respondent is asked whether to keep it."""

_UNFAMILIAR = 2.0
"""A weak model doubts whatever it cannot read well, which is no fault of the reply."""


@dataclass(frozen=True)
class Grade:
    verdict: Literal["good", "unsure", "off_topic"]
    unmet: list[str]
    by_model: bool = False
    confidence: float | None = None


def grade(
    ask: str, reply: Utterance, criteria: Sequence[str], judge: Judge, language: str, *, check_topic: bool
) -> Grade:
    """With no model the reply is taken as it is, and nothing is said to be unmet."""
    verdicts = {criterion: judge.meets(ask, reply.text, criterion) for criterion in criteria}
    unmet = [criterion for criterion, verdict in verdicts.items() if verdict and verdict.yes <= 0.5]
    graded = [verdict for verdict in verdicts.values() if verdict]
    met = [verdict for verdict in graded if verdict.yes > 0.5]
    topic = judge.relevant(ask, reply.text) if check_topic and not met else None
    if topic is None:
        confidences = [verdict.confidence for verdict in met if verdict.confidence is not None]
        return Grade("good", unmet, bool(graded), min(confidences, default=None))
    odds = topic.yes / max(1 - topic.yes, 1e-9) * math.exp(_leaning(ask, reply, language))
    likely = odds / (1 + odds)
    confidence = round(likely, 3) if topic.measured else None
    if likely < _OFF_TOPIC:
        return Grade("off_topic", unmet, True, confidence)
    # An open answer is the person's own words, so keeping it is a smaller risk than storing a typed value.
    good = likely >= 0.5 + max(judge.threshold - DEFAULT_CONFIDENCE, 0) * 2 and not reply.has("refers_back")
    return Grade("good" if good or unmet else "unsure", unmet, True, confidence)


def _leaning(ask: str, reply: Utterance, language: str) -> float:
    """What rules add to the model's log-odds that a reply is on the topic."""
    letters = [character for character in fold(reply.text[:200]) if character.isalpha()]
    if primary(language) != "en" or sum(map(str.isascii, letters)) * 2 < len(letters):
        return _UNFAMILIAR
    asked, said = ({stem(t.word, reply.words) for t in text.content()} for text in (Utterance(ask, reply.words), reply))
    return min(len(asked & said), 2) - 0.6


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
