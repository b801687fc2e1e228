"""Settings that come from the environment. Flags and arguments take precedence over all of them."""

import os
from pathlib import Path

from platformdirs import user_data_path

from interviewer.base.errors import InterviewerError

DEFAULT_CONFIDENCE = 0.8


def home() -> Path:
    """The data folder: the default database, and any Ollama and models that `setup` installs."""
    chosen = os.environ.get("INTERVIEWER_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("interviewer", appauthor=False)


def database() -> str:
    return os.environ.get("INTERVIEWER_DATABASE") or str(home() / "interviews.db")


def model() -> str:
    """A model's name, `auto`, or `none` for rules alone."""
    return os.environ.get("INTERVIEWER_MODEL", "").strip() or "auto"


def allow_web(chosen: bool = False) -> bool:
    """Whether an agent may send a query off the machine."""
    return chosen or os.environ.get("INTERVIEWER_ALLOW_WEB", "").strip().lower() in ("1", "true", "yes", "on")


def key() -> str | None:
    """The secret that a database is encrypted with."""
    given, file = os.environ.get("INTERVIEWER_KEY", "").strip(), os.environ.get("INTERVIEWER_KEY_FILE")
    if not file:
        return given or None
    if given:
        raise InterviewerError("INTERVIEWER_KEY and INTERVIEWER_KEY_FILE are both set. Set only one of them.")
    try:
        secret = Path(file).expanduser().read_bytes().decode("utf-8-sig", "surrogateescape").strip()
    except OSError as error:
        raise InterviewerError(f"The key file {file} cannot be read: {error.strerror}.") from None
    if not secret:
        raise InterviewerError(f"The key file {file} is empty.")
    return secret


def confidence(chosen: float | None = None) -> float:
    """How sure the model must be for a value to be stored without a confirmation."""
    given = chosen if chosen is not None else os.environ.get("INTERVIEWER_CONFIDENCE") or DEFAULT_CONFIDENCE
    try:
        if 0.5 <= float(given) <= 1:
            return float(given)
    except ValueError:
        pass
    raise InterviewerError(f"The confidence must be a number from 0.5 to 1, not {given!r}.")
