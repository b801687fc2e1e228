"""A draft tried on the respondent's page. Its interviews live in memory, apart from the real ones."""

import secrets
import threading
import time
from dataclasses import dataclass, replace
from functools import cached_property

from interviewer.base import settings
from interviewer.engine.turns import Engine
from interviewer.questionnaire.schema import Questionnaire

TRY = "try"
_LASTS_SECONDS = 2 * 3600
_MOST = 50
_MOST_BEGUN = 8


@dataclass
class Trial:
    questionnaire: Questionnaire
    real: Engine
    until: float

    @cached_property
    def engine(self) -> Engine:
        return Engine(":memory:", self.real.model, settings.confidence(), allow_web=self.real.allow_web)

    @property
    def is_begun(self) -> bool:
        return "engine" in vars(self)


class Trials:
    """By a token that nobody can guess. An admin's link to a form stays the same while the draft changes."""

    def __init__(self, real: Engine) -> None:
        self._real, self._lock = real, threading.Lock()
        self._trials: dict[str, Trial] = {}

    def offer(self, questionnaire: Questionnaire, token: str | None) -> str:
        """`token` is the one that the admin's page already has."""
        token = token or secrets.token_urlsafe(18)
        with self._lock:
            trial = self._trials.pop(token, None) or Trial(questionnaire, self._real, 0)
            trial.questionnaire = replace(questionnaire, invited_only=False)
            trial.until = time.monotonic() + _LASTS_SECONDS
            self._trials[token] = trial
            begun = [key for key, one in self._trials.items() if one.is_begun]
            ended = [key for key, one in self._trials.items() if one.until < time.monotonic()]
            self._drop({*ended, *begun[:-_MOST_BEGUN], *list(self._trials)[:-_MOST]})
        return token

    def find(self, token: str) -> Trial | None:
        trial = self._trials.get(token)
        return trial if trial and time.monotonic() < trial.until else None

    def close(self) -> None:
        with self._lock:
            self._drop(set(self._trials))

    def _drop(self, tokens: set[str]) -> None:
        for token in tokens:
            if (trial := self._trials.pop(token)).is_begun:
                trial.engine.store.close()
