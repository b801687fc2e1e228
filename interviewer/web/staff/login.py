"""Logging in and out. These are plain routes, because a Streamlit page cannot set an HttpOnly cookie."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from interviewer.base.errors import InterviewerError
from interviewer.staff.accounts import LoginRefused, TooManyAttempts
from interviewer.web import site_resources
from interviewer.web.staff import markup, middleware

_LARGEST_FORM = 32_000
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def routes(base: str) -> list[Route]:
    return [
        Route(middleware.path(base, "login"), _form, methods=["GET"]),
        Route(middleware.path(base, "login"), _submitted, methods=["POST"]),
        Route(middleware.path(base, "logout"), _log_out, methods=["POST"]),
    ]


def _form(request: Request, problem: str = "", status: int = 200, name: str = "") -> Response:
    page = markup.render("login", problem=problem, name=name, has_accounts=bool(middleware.accounts().names()))
    return HTMLResponse(page, status)


async def _submitted(request: Request) -> Response:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_FORM:
            return middleware.refusal(413, "That is too long", "Go back, and try again.")
    fields = dict(parse_qsl(body.decode("utf-8", "replace")))
    return await run_in_threadpool(_log_in, request, fields.get("name", ""), fields.get("password", ""))


def _log_in(request: Request, name: str, password: str) -> Response:
    if not _is_ours(request):
        return _foreign()
    origin, secure = request.headers.get("origin", ""), _is_secure(request)
    if secure and origin.startswith("http:") and request.url.hostname not in _LOOPBACK:
        # The browser would drop the cookie, and show this form again without a word.
        return _form(
            request, f"This address is not encrypted. Log in at {site_resources.current().public_url}/staff.", 400
        )
    try:
        token = middleware.accounts().log_in(name, password)
    except TooManyAttempts as error:
        response = _form(request, str(error), 429, name)
        response.headers["Retry-After"] = str(error.seconds)
        return response
    except LoginRefused as error:
        return _form(request, str(error), 401, name)
    except InterviewerError as error:
        return middleware.refusal(503, "The staff pages are not available", str(error))
    middleware.accounts().log_out(middleware.token(request.cookies))
    # Only a query is taken from the address, so it can lead nowhere else.
    query = urlencode(parse_qsl(request.query_params.get("next", "")))
    response = RedirectResponse(f"../{middleware.STAFF}" + (f"?{query}" if query else ""), 303)
    # The path is the root because pages get their cookies with Streamlit's socket.
    response.set_cookie(middleware.cookie_name(), token, httponly=True, samesite="lax", secure=secure)
    return response


def _log_out(request: Request) -> Response:
    if not _is_ours(request):
        return _foreign()
    middleware.accounts().log_out(middleware.token(request.cookies))
    response = RedirectResponse("login", 303)
    response.delete_cookie(middleware.cookie_name(), httponly=True, samesite="lax", secure=_is_secure(request))
    return response


def _is_ours(request: Request) -> bool:
    """Whether the form was sent from this site. Streamlit's XSRF check does not cover added routes."""
    sender, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin", "null")
    if origin == "null" or sender not in (None, "same-origin"):
        return sender == "same-origin"
    public, host = urlsplit(site_resources.current().public_url), request.headers.get("host", "")
    ours = {f"{public.scheme}://{public.netloc}", f"{request.scope['scheme']}://{host}", f"https://{host}"}
    return origin in ours


def _is_secure(request: Request) -> bool:
    addresses = (site_resources.current().public_url, request.headers.get("origin", ""))
    return request.scope["scheme"] == "https" or any(address.startswith("https:") for address in addresses)


def _foreign() -> Response:
    return middleware.refusal(
        403, "That was refused", "The form was not sent from this site. Open /staff, and try again."
    )
