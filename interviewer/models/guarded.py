"""What every model shares: the size check, the deadline, the cool-off and the reading of output."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from interviewer.base.errors import ModelError
from interviewer.models import output
from interviewer.models.deadline import chosen_deadline
from interviewer.models.door import Decision, Extraction, Prompt, estimate_tokens

CONTEXT = 4096
KEPT_FREE = 512
"""The part of the context that is kept for the output and the chat template."""

DEADLINE = 90.0
THINKING_DEADLINE = 300.0
COOL_OFF = 30.0


@dataclass(frozen=True)
class Job:
    kind: Literal["decide", "extract", "write", "warm"]
    prompt: Prompt
    max_tokens: int

    @property
    def size(self) -> int:
        return estimate_tokens("".join(text for _, text in self.prompt))


class Guarded(ABC):
    """The `Model` protocol over one method, `_complete`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._chosen_deadline = chosen_deadline()
        self._resting_until = 0.0

    @property
    def name(self) -> str:
        return self._name

    @property
    def room(self) -> int:
        return CONTEXT - KEPT_FREE

    def decide(self, prompt: Prompt, labels: Sequence[str]) -> Decision:
        return output.decision(self._call(Job("decide", prompt, 1)), labels)

    def extract(self, prompt: Prompt, max_tokens: int = 24) -> Extraction:
        return output.extraction(self._call(Job("extract", prompt, max_tokens)))

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        return output.prose(self._call(Job("write", prompt, max_tokens)))

    @abstractmethod
    def warm(self, prompt: Prompt) -> None: ...

    @abstractmethod
    def _complete(self, job: Job) -> output.Output:
        """Raises ModelError, or TimeoutError at the deadline."""

    @property
    def _resting(self) -> bool:
        return time.monotonic() < self._resting_until

    def _call(self, job: Job) -> output.Output:
        if self._resting:
            raise ModelError(f"The model '{self.name}' was too slow a moment ago, and will be tried again shortly.")
        self._check_size(job)
        try:
            return self._complete(job)
        except TimeoutError:
            self._resting_until = time.monotonic() + min(COOL_OFF, self._chosen_deadline or COOL_OFF)
            raise ModelError(
                f"The model '{self.name}' did not answer in time. Use a smaller one, or raise INTERVIEWER_DEADLINE."
            ) from None

    def _check_size(self, job: Job) -> None:
        if job.size > self.room:
            raise ModelError(f"The prompt is too long for '{self.name}': {job.size} tokens, where {self.room} fit.")

    def _seconds(self, job: Job, thinking: bool = False) -> float:
        """A long prompt and long output get the extra time that they take on two busy cores."""
        if job.kind == "warm":
            return THINKING_DEADLINE  # Nobody waits for it, and hanging up would abort a slow load.
        extra = max(0, job.size - 1000) / 30 + job.max_tokens / 5
        return self._chosen_deadline or (THINKING_DEADLINE if thinking else DEADLINE) + extra
