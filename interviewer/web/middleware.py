"""What every HTTP request passes through: the check of its host, and the headers that keep links private."""

from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from interviewer.base.environment import Serving
from interviewer.base.errors import InterviewerError
from interviewer.web import site_resources
from interviewer.web.hosting import LOOPBACK, Hosting

_UNKNOWN_HOST = "This server does not answer to that name. Whoever runs it can add the name with --public-url."


def _allow_public_host() -> None:
    """For `streamlit run`, where no session can begin under a name until Streamlit knows it."""
    if not Serving.read().public_url:
        return
    # Opening the site reports a bad address.
    with suppress(InterviewerError):
        hosting = Hosting.chosen(config.get_option("server.address") or LOOPBACK, config.get_option("server.port"))
        config.set_option("server.allowedHosts", [*config.get_option("server.allowedHosts"), *hosting.names()])
        config.set_option(
            "server.corsAllowedOrigins", [*config.get_option("server.corsAllowedOrigins"), hosting.public_url]
        )


class Guard:
    def __init__(self, app: ASGIApp, *, configured: bool = False) -> None:
        """`configured` says that Streamlit has been told the server's names, as `serve` does."""
        self._app = app
        if not configured:
            _allow_public_host()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_after_closing(message: Message) -> None:
            # After SIGTERM, `streamlit run` ends without running what is registered with atexit.
            if message["type"] == "lifespan.shutdown.complete":
                await run_in_threadpool(site_resources.close_unowned)
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send_after_closing if scope["type"] == "lifespan" else send)
            return

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # "no-referrer" would also blank the Origin header of the site's own forms.
                headers.setdefault("Referrer-Policy", "strict-origin")
                headers["X-Content-Type-Options"] = "nosniff"
                if not scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        # Streamlit checks only its WebSocket, which leaves a page that loads for ever and says nothing.
        known = scope["path"] == "/_stcore/health" or is_host_allowed(Headers(scope=scope).get("host"))
        await (self._app if known else PlainTextResponse(_UNKNOWN_HOST, 421))(scope, receive, send_privately)
