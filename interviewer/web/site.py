"""The whole site: the respondent's page and the staff's pages."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute

from interviewer.web import page, visit_routes
from interviewer.web.staff import documents, downloads, login
from interviewer.web.staff.middleware import STAFF, LoginGate, nowhere


def app() -> st.App:
    return st.App(show, routes=routes(), middleware=middleware())


def routes(base: str = "") -> list[BaseRoute]:
    return [
        *visit_routes.routes(base),
        *login.routes(base),
        *downloads.routes(base),
        *documents.routes(base),
        nowhere(base),
    ]


def middleware(base: str = "") -> list[Middleware]:
    return [Middleware(LoginGate, base)]


def show() -> None:
    if urlsplit(st.context.url or "").path.rpartition("/")[2] != STAFF:
        page.show()
        return
    from interviewer.web.staff import shell

    # This only tells the browser that the address is a page. What a page's own `run` draws is wiped at every move
    # through the history, and the scroll position with it.
    st.navigation([st.Page(page.show, default=True), st.Page(shell.show, url_path=STAFF)], position="hidden")
    shell.show()
