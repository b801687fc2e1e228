"""Serves the site in this process, for `interviewer serve`."""

import errno
import os
import signal
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from importlib.resources import files

from interviewer.base.errors import InterviewerError
from interviewer.services.accounts import Accounts
from interviewer.web.desk import Desk
from interviewer.web.hosting import Hosting


def serve_page(
    hosting: Hosting, opening: AbstractContextManager[Desk], *, browser: bool, say: Callable[[str], None]
) -> None:
    """Runs until Ctrl-C or SIGTERM. The desk is opened once the port is had."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), _bound(hosting.host, hosting.port) as listener, opening as desk:
            run = _server(hosting)
            for line in _greeting(hosting, desk):
                say(line)
            if browser:
                # A browser that runs in the terminal would block, and wait for this very server.
                threading.Thread(target=webbrowser.open, args=(hosting.public_url,), daemon=True).start()
            run([listener])
    finally:
        signal.signal(signal.SIGTERM, before)


def _bound(host: str, port: int) -> socket.socket:
    try:
        listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InterviewerError(f"This machine cannot listen on {host} ({error.strerror}).") from None
    try:
        # It lets a restart take the port at once. On Windows it would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        if host == "::":
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        listener.bind((host, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if isinstance(error, socket.gaierror) or error.errno == errno.EADDRNOTAVAIL:
            raise InterviewerError(
                f"{host} is not an address of this machine. --host 0.0.0.0 listens on all of them, and --public-url "
                "sets the address in links."
            ) from None
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise InterviewerError(f"Port {port} {cause}. Choose another with --port.") from None
    return listener


def _greeting(hosting: Hosting, desk: Desk) -> Iterator[str]:
    names = (f"{name} (by invitation)" if one.invited_only else name for name, one in desk.questionnaires.items())
    yield f"Questionnaires: {', '.join(names)}"
    yield _reader(desk)
    yield f"The form is at {hosting.public_url} (Ctrl-C stops it)."
    if hosting.own_url != hosting.public_url:
        yield f"The server itself is at {hosting.own_url}."
    yield f"The staff pages are at {hosting.public_url}/staff"
    if not Accounts(desk.engine.store.database).names():
        yield "There is no staff account yet. Make one, on the same database, with: interviewer staff add NAME"
    if desk.kiosk.always:
        yield f"Every page is a kiosk, and clears after {desk.kiosk.seconds:g} idle seconds."
    for warning in hosting.warnings():
        yield f"Warning: {warning}"


def _reader(desk: Desk) -> str:
    model = desk.engine.model
    if model is None:
        return "Replies are read by rules alone, with no model. `interviewer setup` gets one."
    if not desk.ollama_answers:
        return f"Ollama does not answer, so replies are read by rules alone until it serves {model.name}."
    return f"Replies are read by rules and the model {model.name}."


def _server(hosting: Hosting) -> Callable[[list[socket.socket]], None]:
    import uvicorn
    from streamlit.web.bootstrap import load_config_options

    from interviewer.web import site
    from interviewer.web.guard import Guard

    sections = tomllib.loads((files(__package__) / "streamlit.toml").read_text(encoding="utf-8"))
    options = {f"{section}_{name}": value for section, table in sections.items() for name, value in table.items()}
    options |= {
        "server_address": hosting.host,
        "server_port": hosting.port,
        "server_baseUrlPath": "",
        "server_allowedHosts": hosting.names(),
        # A proxy may send the server's own name as the host, and the public one only as the origin.
        "server_corsAllowedOrigins": [hosting.public_url],
        "server_enableCORS": True,
        "server_enableXsrfProtection": True,
        "logger_level": "warning",
    }
    cert, key = (str(one.file), str(one.key_file)) if (one := hosting.certificate) else (None, None)
    app = site.app()
    # As flags, these win over any Streamlit settings that the user keeps for other apps.
    load_config_options({**options, "server_sslCertFile": cert, "server_sslKeyFile": key})
    config = uvicorn.Config(
        Guard(app, configured=True),
        log_level="warning",
        # It would hold the tokens of links.
        access_log=False,
        timeout_graceful_shutdown=3,
        ssl_certfile=cert,
        ssl_keyfile=key,
    )
    return uvicorn.Server(config).run
