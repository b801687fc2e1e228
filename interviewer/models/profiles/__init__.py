"""What one model may store alone, and at what probability. A profile is data, and applies to no other model."""

import hashlib
import logging
import re
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from interviewer.base import settings
from interviewer.base.errors import ModelError
from interviewer.models.interface import Model
from interviewer.models.wrapper import WrapperModel

Reading = Literal[
    "yes_no",
    "implied",
    "value",
    "option",
    "text",
    "passes",
    "hesitant",
    "likely",
    "likely_alone",
    "inferred",
    "fits",
    "likely_yes_no",
    "early_yes",
    "early_no",
    "early_value",
    "corrects",
    "removes",
    "answers",
    "intent",
    "asks",
    "related",
    "relevant",
    "criterion",
    "watch",
    "watch_phrase",
    "watch_word",
    "claim",
    "refuses",
    "passage",
    "passage_words",
    "answered",
    "same_question",
    "form_piece",
    "improper",
    "advice",
    "count",
    "query",
    "recorded",
    "limit",
    "whole",
]

STORING: dict[Reading, str] = {
    "yes_no": "a yes or no that the parser finds too",
    "implied": "a yes or no that only the model reads",
    "value": "a number or date that the parser finds too",
    "option": "an option that the parser finds too",
    "text": "a name or other short text",
    "passes": "“does not know” or “declined”",
}
"""The readings that store something without a confirmation. Without a threshold, a model may store none of them."""

_TOSS_UP = 0.5
_UNMEASURED: dict[Reading, float] = {
    "watch_phrase": 0,
    # Asked about something that a story never mentions, a weak model leans to a no.
    "early_yes": 0.8,
    "early_no": 0.8,
    "fits": 1,
    "query": 0.95,
    # Whether a passage answers a question goes by its words, unless the model is sure of the opposite.
    "passage": 0.85,
    "passage_words": 0.15,
    "form_piece": 0.8,
}
"""The others go by the model's likelier answer, which cannot overrule a flag's phrase."""

_log = logging.getLogger(__name__)


class Profile(BaseModel):
    model: str = ""
    digest: str = ""
    """The weights that were measured. Where it is empty, the name alone identifies them."""
    thinks: bool = False
    probabilities: bool = True
    """The model gave them when it was measured, so without them it may store nothing."""
    fitted_on: str = ""
    calls: Literal["native", "schema"] = "native"
    """How it does better at calling an agent's tools, where its server offers native calls."""
    thresholds: dict[Reading, Annotated[float, Field(ge=0, le=1)]] = {}

    def allows(self, reading: Reading, probability: float) -> bool:
        """For a reading that stores nothing by itself."""
        return probability >= self.thresholds.get(reading, _UNMEASURED.get(reading, _TOSS_UP))

    def confidence(self, reading: Reading, probability: float) -> float | None:
        """For a reading that stores: the probability on a scale that has the threshold at the default confidence.

        Models differ in how bold they are, and this lets one setting mean the same for all. None without a threshold.
        """
        if (threshold := self.thresholds.get(reading)) is None:
            return None
        default = settings.DEFAULT_CONFIDENCE
        if probability < threshold:
            return default * probability / threshold
        return default + (1 - default) * (probability - threshold) / ((1 - threshold) or 1)


class Profiled(WrapperModel):
    """A model with a profile of the caller's choice, as while one is being fitted."""

    def __init__(self, wrapped: Model, profile: Profile) -> None:
        super().__init__(wrapped)
        self.profile = profile


def profile_for(model: Model) -> Profile:
    """The one that `eval --save-profile` wrote for these weights, else a shipped one, else the empty one."""
    if isinstance(model, Profiled):
        return model.profile
    name, path = _plain(model.name), _path(model.name)
    saved = _saved(path, path.stat().st_mtime_ns) if path.is_file() else None
    for profile in (saved, *_shipped()):
        if (
            profile
            and profile.model == name
            and profile.digest in ("", model.digest)
            and profile.thinks == model.thinks
        ):
            return profile
    return Profile()


def save(model: Model, fitted: Profile) -> Path:
    facts = {"model": _plain(model.name), "digest": model.digest, "thinks": model.thinks}
    # Fitting measures no agent, so the way of calling stays as it was shipped.
    shipped = next((profile for profile in _shipped() if profile.model == facts["model"]), Profile())
    profile = fitted.model_copy(update={**facts, "calls": shipped.calls})
    path = _path(model.name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(profile.model_dump_json(indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise ModelError(f"The profile could not be written to {path}: {error.strerror}") from None
    return path


def exists_for(name: str) -> bool:
    return _path(name).is_file() or any(profile.model == _plain(name) for profile in _shipped())


def describe(profile: Profile) -> list[str]:
    """What the model may store alone, one line each."""
    return [
        f"{what}, at a probability of {profile.thresholds[reading]:g} or more"
        for reading, what in STORING.items()
        if reading in profile.thresholds
    ]


def _plain(name: str) -> str:
    return name.removesuffix(":latest")


def _path(name: str) -> Path:
    """Two names may differ only in a character that a file's name cannot have."""
    readable = re.sub(r"[^\w.-]", "_", _plain(name))[:60]
    return settings.home() / "profiles" / f"{readable}-{hashlib.sha256(_plain(name).encode()).hexdigest()[:8]}.json"


@lru_cache(maxsize=32)
def _saved(path: Path, modified: int) -> Profile | None:
    try:
        return Profile.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        _log.warning("The profile %s cannot be read, and is not used. Run `interviewer eval --save-profile`.", path)
        return None


@cache
def _shipped() -> list[Profile]:
    found = (file for file in files(__name__).iterdir() if file.name.endswith(".json"))
    return [Profile.model_validate_json(file.read_bytes()) for file in found]
