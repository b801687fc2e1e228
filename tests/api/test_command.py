"""`interviewer serve` as a process of its own."""

import json
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from typer.testing import CliRunner

from interviewer.cli.app import app
from tests.api.served import bearer, until
from tests.stand_in import free_port
from tests.web import certificates

EXAMPLE = Path(__file__).parents[2] / "examples/agent/agent.yaml"
# It tells at its end whether Streamlit was imported.
LAUNCH = (
    "import atexit, sys; atexit.register(lambda: print('streamlit' in sys.modules)); "
    "from interviewer.cli import main; main()"
)


@contextmanager
def serving(folder, *flags, trusted=None):
    """Gives a client with a token. What the server prints is in the folder's `out` and `log`."""
    port, database = free_port(), ["--database", str(folder / "a.db")]
    token = CliRunner().invoke(app, ["token", "create", "portal", *database]).stdout.strip()
    words = ["serve", "user-research", "--model", "none", "--no-browser", "--port", str(port), *database, *flags]
    with (folder / "out").open("wb") as out, (folder / "log").open("wb") as log:
        process = subprocess.Popen([sys.executable, "-c", LAUNCH, *words], stdout=out, stderr=log, cwd=folder)
    url = f"https://127.0.0.2:{port}" if trusted else f"http://127.0.0.1:{port}"
    verify = ssl.create_default_context(cafile=trusted)

    def is_up():
        assert process.poll() is None, (folder / "log").read_text(encoding="utf-8")
        with suppress(httpx.TransportError):
            return client.get("/api/v1/ready").is_success

    try:
        with httpx.Client(base_url=url, headers=bearer(token), trust_env=False, verify=verify, timeout=60) as client:
            until(is_up, 120)
            yield client
        process.terminate()
        assert process.wait(60) == 0
    finally:
        process.kill()


@pytest.mark.corpus
def test_the_api_alone_with_tls_an_agent_and_json_logs(tmp_path):
    cert, key = certificates.self_signed(tmp_path)
    flags = ["--api-only", "--cert", str(cert), "--key", str(key), "--agent", str(EXAMPLE), "--log-format", "json"]
    with serving(tmp_path, *flags, "--host", "127.0.0.2", trusted=cert) as client:
        assert client.post("/api/v1/interviews", json={"questionnaire": "user-research"}).json()["number"] == 1
        chat = {"model": "agent", "messages": [{"role": "user", "content": "What is a copay, Zebrafish?"}]}
        assert client.post("/api/v1/chat/completions", json=chat).json()["object"] == "chat.completion"
        assert client.get("/?Zebrafish").status_code == 404
    out, log = ((tmp_path / name).read_text(encoding="utf-8") for name in ("out", "log"))
    assert (out.splitlines()[-1], "Agents: agent" in out, "Zebrafish" in log) == ("False", True, False)
    assert "Links" not in out
    routes = [line.get("route") for line in map(json.loads, log.splitlines())]
    assert routes[-3:] == ["/api/v1/interviews", "/api/v1/chat/completions", "other"]


@pytest.mark.corpus
def test_the_api_beside_the_pages(tmp_path):
    with serving(tmp_path) as client:
        assert client.post("/api/v1/interviews", json={"questionnaire": "user-research"}).json()["number"] == 1
        assert "text/html" in client.get("/").headers["content-type"]
        elsewhere = [client.get(path, headers={"host": "replica-2"}).status_code for path in ("/api/v1/ready", "/")]
        assert elsewhere == [200, 421]
    assert (tmp_path / "out").read_text(encoding="utf-8").splitlines()[-1] == "True"


@pytest.mark.parametrize(
    ("flags", "message"), [(["--agent", "absent.yaml"], "absent.yaml"), (["--log-format", "xml"], "text or json")]
)
def test_a_mistake_is_explained_before_the_server_starts(flags, message, monkeypatch):
    monkeypatch.setattr("interviewer.web.server._server", lambda *_: pytest.fail("The server started."))
    words = ["serve", "user-research", "--api-only", "--model", "none", "--port", str(free_port()), *flags]
    result = CliRunner().invoke(app, words)
    assert (result.exit_code, message in result.stderr) == (2, True)
