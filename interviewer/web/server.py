"""Serves the site and the API in this process, for `interviewer serve`."""

import errno
import gc
import os
import signal
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from starlette.types import ASGIApp

from interviewer.api.app import create_app
from interviewer.api.authentication import PREFIX
from interviewer.api.server import beside, serve
from interviewer.api.service import Service
from interviewer.base.environment import ApiLimits
from interviewer.base.errors import InterviewerError
from interviewer.models.openai_endpoint import chosen_endpoint
from interviewer.server import logs
from interviewer.server.agents import served_agents
from interviewer.server.resources import Resources
from interviewer.staff.accounts import Accounts
from interviewer.web.hosting import Hosting

if TYPE_CHECKING:
    from interviewer.web.site_resources import SiteResources

Opened = TypeVar("Opened", bound=Resources)


@dataclass(frozen=True)
class Serving:
    """Both ways of serving run until Ctrl-C or SIGTERM, and open their resources only once the port is bound."""

    hosting: Hosting
    say: Callable[[str], None]
    agents: Sequence[Path] = ()
    allow_web: bool = False
    json_logs: bool = False
    limits: ApiLimits = field(default_factory=ApiLimits.read)

    def api_alone(self, opening: AbstractContextManager[Resources]) -> None:
        """Streamlit is never imported."""
        with _until_stopped(), self._opened(opening) as (listener, _, service):
            self._run(create_app(service), listener, _api_lines(self.hosting, service, alone=True), pages=False)

    def site(self, opening: "AbstractContextManager[SiteResources]", *, browser: bool) -> None:
        with _until_stopped(), self._opened(opening) as (listener, shared, service):
            app = beside(create_app(service), _site(self.hosting))
            if browser:
                # A browser that runs in the terminal would block, and wait for this very server.
                threading.Thread(target=webbrowser.open, args=(self.hosting.public_url,), daemon=True).start()
            self._run(app, listener, [*_site_lines(self.hosting, shared), *_api_lines(self.hosting, service)])

    @contextmanager
    def _opened(self, opening: AbstractContextManager[Opened]) -> Iterator[tuple[socket.socket, Opened, Service]]:
        if self.json_logs:
            logs.use_json()
        with _bound(self.hosting.host, self.hosting.port) as listener, opening as held:
            agents = served_agents(self.agents, held.engine, allow_web=self.allow_web)
            for agent in agents.values():
                agent.warm()
            for line in _resource_lines(held):
                self.say(line)
            service = Service(
                held.engine, held.questionnaires, retention=held.retention, agents=agents, limits=self.limits
            )
            with closing(service):
                yield listener, held, service

    def _run(self, app: ASGIApp, listener: socket.socket, lines: Iterable[str], *, pages: bool = True) -> None:
        if self.json_logs:
            logs.use_json()
        for line in [*lines, *(f"Warning: {warning}" for warning in self.hosting.warnings(pages=pages))]:
            self.say(line)
        # A full garbage collection would otherwise walk every imported module, and hold all turns for 0.1 s.
        gc.collect()
        gc.freeze()
        _server(self.hosting)(app, listener)


@contextmanager
def _until_stopped() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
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


def _resource_lines(shared: Resources) -> Iterator[str]:
    names = (f"{name} (by invitation)" if one.invited_only else name for name, one in shared.questionnaires.items())
    yield f"Questionnaires: {', '.join(names)}"
    if (model := shared.engine.model) is None:
        yield "Replies are read with no model. `interviewer setup` gets one."
    elif not shared.model_answers:
        host = "The model's server" if chosen_endpoint() else "Ollama"
        yield f"{host} does not answer, so replies are read with no model until it serves {model.name}."
    else:
        yield f"Replies are read by the model {model.name}."


def _site_lines(hosting: Hosting, shared: "SiteResources") -> Iterator[str]:
    yield f"The form is at {hosting.public_url} (Ctrl-C stops it)."
    yield f"The staff pages are at {hosting.public_url}/staff"
    if not Accounts(shared.engine.store.database).names():
        yield "There is no staff account yet. Make one, on the same database, with: interviewer staff add NAME"
    if shared.kiosk.always:
        yield f"Every page is a kiosk, and clears after {shared.kiosk.seconds:g} idle seconds."


def _api_lines(hosting: Hosting, service: Service, *, alone: bool = False) -> Iterator[str]:
    yield f"The API is at {hosting.public_url}{PREFIX}{' (Ctrl-C stops it).' * alone}"
    if service.agents:
        yield f"Agents: {', '.join(service.agents)}"
    if (alone or service.agents) and not service.tokens.every():
        yield "There is no token yet. Make one, on the same database, with: interviewer token create NAME"
    if hosting.own_url != hosting.public_url:
        yield f"The server itself is at {hosting.own_url}."


def _server(hosting: Hosting) -> Callable[[ASGIApp, socket.socket], None]:
    tls = hosting.certificate
    return partial(serve, cert=tls.file, key=tls.key_file) if tls else serve


def _site(hosting: Hosting) -> ASGIApp:
    from streamlit.web.bootstrap import load_config_options

    from interviewer.web import site
    from interviewer.web.middleware import Guard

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
    return Guard(app, configured=True)
