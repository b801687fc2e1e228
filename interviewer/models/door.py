"""The one door to a language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

Message = tuple[Literal["system", "user", "assistant"], str]
Prompt = Sequence[Message]


@dataclass(frozen=True)
class Decision:
    """The share of each label. They add up to 1."""

    shares: Mapping[str, float]
    measured: bool = True
    """False where the model gives no probabilities: the label that it chose then has the whole share."""


@dataclass(frozen=True)
class Extraction:
    """One line of model output. The caller checks that it occurs in the reply."""

    text: str
    confidence: float | None
    """The probability of its least likely token, where the model gives probabilities."""


class Model(Protocol):
    """Every call has a token cap and a deadline, and raises `ModelError` rather than return doubtful output."""

    @property
    def name(self) -> str: ...

    @property
    def room(self) -> int:
        """How many tokens of prompt fit, by `estimate_tokens`. A longer prompt is refused, never cut."""

    def decide(self, prompt: Prompt, labels: Sequence[str]) -> Decision:
        """Answer a closed question in one token. The labels must differ in their first token."""

    def extract(self, prompt: Prompt, max_tokens: int = 24) -> Extraction: ...

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        """Free text. Where the cap is reached, the whole sentences before it."""

    def warm(self, prompt: Prompt) -> None:
        """Have the server read the start of a coming prompt. Returns at once and never raises."""


class Embedder(Protocol):
    """Places texts so that those alike in meaning are near each other."""

    @property
    def name(self) -> str:
        """Vectors compare only with those made under the same name."""

    def embed(self, texts: Sequence[str]) -> "NDArray[float32]":
        """One row of length 1 for each text. Raises `ModelError`."""


def estimate_tokens(text: str) -> int:
    """A high estimate that needs no tokeniser: digits, marks and non-Latin bytes each count as a token."""
    plain = sum(character.isascii() and (character.isalpha() or character == " ") for character in text)
    return plain // 3 + len(text.encode("utf-8", "replace")) - plain + 1
