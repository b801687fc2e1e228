"""The API as an ASGI application."""

import logging
import time
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interviewer.api import ask, chat, documents, health, interviews, staff
from interviewer.api.authentication import right_of
from interviewer.api.errors import refusal
from interviewer.api.service import Service
from interviewer.server.logs import REQUESTS

_ROUTES = [
    route
    for part in (interviews, documents, staff, ask, chat, health)
    for route in part.router.routes
    if isinstance(route, APIRoute)
]
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_PRIVATE = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_requests = logging.getLogger(REQUESTS)


def routes() -> list[tuple[str, str, str]]:
    """Each route's method, its path and the right that is enough for it."""
    found = ((method, route.path, right_of(route)) for route in _ROUTES for method in route.methods or ())
    return sorted(found, key=lambda route: (route[1], route[0]))


def create_app(service: Service) -> FastAPI:
    app = _Api(
        title="interviewer",
        version=version("interviewer"),
        summary="Run a scripted questionnaire as a conversation.",
        routes=list(_ROUTES),
        # FastAPI's own pages load their scripts from other sites, and its telemetry records what was sent.
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redirect_slashes=False,
        exception_handlers={HTTPException: _unrouted},
    )
    app.state.service = service
    app.add_middleware(_Observed, service)
    return app


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI adds an error of its own shape to every route with a parameter, and the gate sends none such."""
        document = super().openapi()
        for route in _ROUTES:
            for method in route.methods or ():
                operation = document["paths"][route.path][method.lower()]
                operation["operationId"] = route.name
                if 422 not in route.responses:
                    operation["responses"].pop("422", None)
        for name in ("HTTPValidationError", "ValidationError"):
            document["components"]["schemas"].pop(name, None)
        document["components"]["securitySchemes"] = {"bearer": {"type": "http", "scheme": "bearer"}}
        return document


async def _unrouted(request: Request, error: Exception) -> Response:
    refused = refusal(error)
    if refused.status == 405:
        here = [route for route in _ROUTES if route.path_regex.match(request.scope["path"])]
        refused.headers["Allow"] = ", ".join(sorted(method for route in here for method in route.methods or ()))
    return refused.response()


class _Observed:
    """Adds the headers of every answer, counts and logs each request, and keeps errors' text from uvicorn's log."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._metrics = app, service.metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.monotonic(), 0

        async def send_privately(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message.get("headers", ()), *_PRIVATE]
            await send(message)

        try:
            await self._app(scope, receive, send_privately)
        except Exception as error:
            refused = refusal(error)
            if not status:
                await refused.response()(scope, receive, send_privately)
            status = refused.status
        finally:
            self._note(scope, status or 499, time.monotonic() - began)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = scope.get("interviewer.route", "other")
        self._metrics.request(method, route, status, seconds)
        if _requests.isEnabledFor(logging.INFO):
            caller = scope.get("interviewer.caller")
            fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
            _requests.info("request", extra={"fields": {**fields, "caller": caller and (caller.name or "respondent")}})
