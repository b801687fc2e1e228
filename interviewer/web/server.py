"""Serves the page on loopback, in this process, for `interviewer serve`."""

import errno
import os
import signal
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.resources import files

from interviewer.base.errors import InterviewerError
from interviewer.web.desk import Desk, opened

HOST = "127.0.0.1"


def serve_page(
    sources: Sequence[str],
    port: int,
    model: str | None,
    database: str | None,
    confidence: float | None,
    *,
    browser: bool,
    say: Callable[[str], None],
) -> None:
    """Runs until Ctrl-C or SIGTERM."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            suppress(KeyboardInterrupt),
            _bound(port) as listener,
            opened(sources, model, database, confidence) as desk,
        ):
            run = _server(port)
            address = f"http://{HOST}:{port}"
            say(f"Questionnaires: {', '.join(desk.questionnaires)}")
            say(_reader(desk))
            say(f"The form is at {address} (Ctrl-C stops it).")
            if browser:
                # A browser that runs in the terminal would block, and wait for this very server.
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            run([listener])
    finally:
        signal.signal(signal.SIGTERM, before)


def _bound(port: int) -> socket.socket:
    listener = socket.socket()
    try:
        # It lets a restart take the port at once. On Windows it would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        listener.bind((HOST, port))
        listener.listen()
    except OSError as error:
        listener.close()
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise InterviewerError(f"Port {port} {cause}. Choose another with --port.") from None
    return listener


def _reader(desk: Desk) -> str:
    model = desk.engine.model
    if model is None:
        return "Replies are read by rules alone, with no model. `interviewer setup` gets one."
    if not desk.ollama_answers:
        return f"Ollama does not answer, so replies are read by rules alone until it serves {model.name}."
    return f"Replies are read by rules and the model {model.name}."


def _server(port: int) -> Callable[[list[socket.socket]], None]:
    import uvicorn
    from streamlit.web.bootstrap import load_config_options

    from interviewer.web import site

    sections = tomllib.loads((files(__package__) / "streamlit.toml").read_text(encoding="utf-8"))
    options = {f"{section}_{name}": value for section, table in sections.items() for name, value in table.items()}
    app = site.app()
    # As flags, these win over any Streamlit settings that the user keeps for other apps.
    load_config_options({**options, "server_port": port, "server_baseUrlPath": "", "logger_level": "warning"})
    # An access log would hold the resume tokens.
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=3)
    return uvicorn.Server(config).run
