"""What stands before every request under /staff: the login's cookie, and the headers that keep answers private."""

import hashlib
from collections.abc import Mapping
from functools import partial
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interviewer.base.errors import InterviewerError
from interviewer.staff.accounts import Accounts
from interviewer.staff.actor import Actor
from interviewer.web import site_resources
from interviewer.web.staff import markup

STAFF = "staff"

_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def path(base: str, *parts: str) -> str:
    """On this server. Links and redirects are relative instead, since a proxy may put a prefix before it."""
    return "/" + "/".join(filter(None, (base.strip("/"), STAFF, *parts)))


def accounts() -> Accounts:
    return Accounts(site_resources.current().engine.store.database)


def cookie_name() -> str:
    """Browsers share cookies between the ports of a host, so each site has a name of its own."""
    return f"interviewer-staff-{hashlib.sha256(site_resources.current().public_url.encode()).hexdigest()[:8]}"


def token(cookies: Mapping[str, str]) -> str:
    return cookies.get(cookie_name(), "")


def holder(request: Request) -> Actor | None:
    return accounts().holder(token(request.cookies))


def login_address(query: str) -> str:
    """The login form's address, relative to /staff. Logging in leads back to the page that `query` names."""
    return f"{STAFF}/login" + (f"?{urlencode({'next': query})}" if query else "")


def refusal(status: int, title: str, text: str) -> Response:
    return HTMLResponse(markup.render("refusal", title=title, text=text), status)


def nowhere(base: str) -> Route:
    """The last route. Streamlit would answer with an app that cannot load."""
    missing = partial(refusal, 404, "There is no such page", "The staff pages are at /staff.")
    return Route(path(base, "{rest:path}"), lambda _: missing())


class LoginGate:
    """Sends a visitor with no login to the login form, and keeps staff responses out of caches and frames."""

    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app, self._path = app, path(base)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not f"{scope['path']}/".startswith(f"{self._path}/"):
            await self._app(scope, receive, send)
            return

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = await run_in_threadpool(_turn_away, Request(scope), self._path) or self._app
        await answer(scope, receive, send_privately)


def _turn_away(request: Request, staff_path: str) -> Response | None:
    """A shortcut, so that the app is not loaded only to refuse. Pages and routes check the login themselves."""
    try:
        known = holder(request)
    except InterviewerError as error:
        return refusal(503, "The staff pages are not available", str(error))
    query = request.scope["query_string"].decode("latin-1")
    if request.scope["path"] == f"{staff_path}/":
        return RedirectResponse(f"../{STAFF}" + (f"?{query}" if query else ""), 303)
    if request.scope["path"] == staff_path and not known:
        return RedirectResponse(login_address(query), 303)
    return None
