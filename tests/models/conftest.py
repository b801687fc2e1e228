from contextlib import ExitStack

import pytest

from interviewer.models import hardware
from tests.stand_in import StandIn, free_port


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    """No server, no Ollama, no GPU and an empty data folder."""
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")
    monkeypatch.setenv("INTERVIEWER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for name in ("INTERVIEWER_DEADLINE", "INTERVIEWER_TRACING", "INTERVIEWER_MODEL", "INTERVIEWER_DATABASE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(hardware, "detect", lambda: hardware.Hardware(16 * hardware.GB))


@pytest.fixture
def serve(monkeypatch):
    """Start a stand-in, and point OLLAMA_HOST at it."""
    with ExitStack() as stack:

        def start(*args, **kwargs):
            server = stack.enter_context(StandIn(*args, **kwargs))
            monkeypatch.setenv("OLLAMA_HOST", server.url)
            return server

        yield start
