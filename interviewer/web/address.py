"""Ties a browser to its interview, through the token in the page's address."""

from urllib.parse import urlencode

import streamlit as st

from interviewer.services.engine import Engine
from interviewer.web.visit import Visit

RESUME, FORM, INVITE = "resume", "form", "invite"
_VISIT = "visit"


def invitation_url(base: str, token: str) -> str:
    return f"{base.rstrip('/')}/?{urlencode({INVITE: token})}"


def held() -> Visit | None:
    """The interview that this browser has open, unless the address now names another."""
    visit: Visit | None = st.session_state.get(_VISIT)
    if visit is not None and RESUME not in st.query_params:
        # The second half of a double click on Start still carries the old address.
        st.query_params[RESUME] = visit.token
    return visit if visit and st.query_params[RESUME] == visit.token else None


def enter(engine: Engine, token: str) -> Visit:
    visit = st.session_state[_VISIT] = Visit(engine, token)
    return visit


def leave() -> None:
    st.session_state.pop(_VISIT, None)
    st.query_params.pop(RESUME, None)
