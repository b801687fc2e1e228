"""What every visitor of one process shares: the questionnaires on offer, and the engine."""

import atexit
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from streamlit import get_option

from interviewer.questionnaire.schema import Questionnaire
from interviewer.server import resources, upkeep
from interviewer.web.hosting import LOOPBACK, public_address
from interviewer.web.idle_visits import Kiosk, Watch
from interviewer.web.trials import Trials


@dataclass(frozen=True)
class SiteResources(resources.Resources):
    public_url: str
    """The address that links are made from, with no slash at its end."""
    kiosk: Kiosk
    watch: Watch
    trials: Trials

    def for_trial(self, token: str) -> "SiteResources | None":
        """One that offers only a draft, and stores nothing. None where the trial is over."""
        if (trial := self.trials.find(token)) is None:
            return None
        offered = {trial.questionnaire.id: trial.questionnaire}
        return replace(self, questionnaires=offered, engine=trial.engine, kiosk=Kiosk())

    @property
    def offered(self) -> dict[str, Questionnaire]:
        """Those that need no invitation."""
        return {name: one for name, one in self.questionnaires.items() if not one.invited_only}


_open: SiteResources | None = None
_opening = threading.Lock()
_unowned = ExitStack()


def current() -> SiteResources:
    """Under `streamlit run` the first visitor opens them, and they close with the process."""
    with _opening:
        if _open is not None:
            return _open
        shared = _unowned.enter_context(opened())
        atexit.register(close_unowned)
        return shared


def close_unowned() -> None:
    """Close them if a visitor opened them."""
    with _opening:
        _unowned.close()


@contextmanager
def opened(
    sources: Sequence[str] = (),
    model: str | None = None,
    database: str | None = None,
    confidence: float | None = None,
    *,
    public_url: str | None = None,
    retention: upkeep.Retention | None = None,
    kiosk: Kiosk | None = None,
    allow_web: bool = False,
) -> Iterator[SiteResources]:
    """What is not given comes from the environment."""
    global _open
    public_url, kiosk = public_url or _streamlit_url(), kiosk or Kiosk.chosen()
    opening = resources.opened(sources, model, database, confidence, retention=retention, allow_web=allow_web)
    with opening as held, Watch(kiosk).running() as watch, closing(Trials(held.engine)) as trials:
        _open = SiteResources(**vars(held), public_url=public_url, kiosk=kiosk, watch=watch, trials=trials)
        try:
            yield _open
        finally:
            _open = None


def _streamlit_url() -> str:
    host, encrypted = get_option("server.address") or LOOPBACK, bool(get_option("server.sslCertFile"))
    origin = public_address(None, host, get_option("server.port"), encrypted=encrypted)
    return f"{origin}/{get_option('server.baseUrlPath').strip('/')}".rstrip("/")
