"""Keeps pages behind the login.

Fragments, dialogs and callbacks run without the page around them. Make them with `fragment`, `dialog` and `callback`
from here, which ask the database again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec

import streamlit as st

from interviewer.base.errors import InterviewerError
from interviewer.staff.actor import Actor
from interviewer.staff.casework import Casework
from interviewer.staff.forms.publishing import Forms
from interviewer.web import site_resources
from interviewer.web.staff import markup, middleware
from interviewer.web.visit import log_fault

P = ParamSpec("P")

WATCH_SECONDS = 5
FAULT = "Something went wrong. Try again; the server's log tells where it failed."


class LoggedOut(Exception):
    """There is no login, or it has ended."""


@dataclass(frozen=True)
class Member:
    """Who is logged in, and what they work with."""

    actor: Actor
    shared: site_resources.SiteResources

    @property
    def casework(self) -> Casework:
        return Casework(self.shared.engine, self.actor, self.shared.questionnaires)

    @property
    def forms(self) -> Forms:
        return Forms(self.shared.engine, self.shared.catalogue, self.actor)

    def titles(self) -> dict[str, str]:
        """By id: the questionnaires that have interviews, and then the others that are served."""
        titles = {name: self.casework.questionnaire(name).title for name in self.casework.questionnaires()}
        every = list(titles.values())
        return {name: title if every.count(title) == 1 else f"{title} ({name})" for name, title in titles.items()}

    def saw(self, action: str, subject: str = "", detail: str = "") -> None:
        """Audit a view, unless this tab is only drawing the same one again."""
        if st.session_state.get("seen") != (action, subject, detail):
            self.casework.note(action, subject, detail)
            st.session_state["seen"] = (action, subject, detail)


def token() -> str:
    return middleware.token(st.context.cookies)


def member() -> Member:
    if actor := middleware.accounts().holder(token()):
        return Member(actor, site_resources.current())
    raise LoggedOut


@contextmanager
def caught(show: Callable[[str, str], None] = markup.notice) -> Iterator[None]:
    """Tells staff of an error in words. Streamlit would log its text, which may quote an answer."""
    try:
        yield
    except LoggedOut:
        raise
    except InterviewerError as error:
        show(str(error), "problem")
    except Exception as error:
        log_fault(error)
        show(FAULT, "problem")


def fragment(every: float | None = None) -> Callable[[Callable[P, None]], Callable[P, None]]:
    return lambda draw: st.fragment(_checked(draw), run_every=every)


def redraw_unless(holds: Callable[[], bool], key: str) -> None:
    """Draws the page again within seconds of `holds` turning false, so that an open tab drops what has been erased."""

    def watch() -> None:
        if not holds():
            st.rerun()

    with st.container(key=f"script-watch-{key}"):
        fragment(every=WATCH_SECONDS)(watch)()


def dialog(title: str) -> Callable[[Callable[P, None]], Callable[P, None]]:
    return lambda draw: st.dialog(title, width="medium")(_checked(draw))


def callback(act: Callable[P, None]) -> Callable[P, None]:
    @wraps(act)
    def checked(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            with caught(markup.tell):
                member()
                act(*args, **kwargs)
        except LoggedOut:
            return  # The run that follows shows it.

    return checked


def _checked(draw: Callable[P, None]) -> Callable[P, None]:
    @wraps(draw)
    def checked(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            with caught():
                member()
                draw(*args, **kwargs)
        except LoggedOut:
            st.rerun()

    return checked
