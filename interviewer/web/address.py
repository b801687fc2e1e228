"""Ties a browser to its interview: through the token in the page's address, or on a kiosk through its tab alone."""

import threading
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlencode

import streamlit as st

from interviewer.server import upkeep
from interviewer.web.site_resources import SiteResources
from interviewer.web.trials import TRY
from interviewer.web.visit import Visit

RESUME, FORM, INVITE, KIOSK = "resume", "form", "invite", "kiosk"
KIOSK_COOKIE = "interviewer-kiosk"
"""It marks a device as shared, and holds the query that its kiosk goes back to."""
_TAB = "tab"
_OFF = ("0", "false", "no", "off")


@dataclass
class Tab:
    """Streamlit may cut a run short at any use of its session state, but not at a change to this."""

    kiosk: bool
    home: dict[str, list[str]]
    """What stays in the address for the next person: the form, and the link's values that identify nobody."""
    link: str = ""
    """The query that the page was loaded with, until someone has finished with it."""
    visit: Visit | None = None
    spent: str = ""
    """The token of the invitation that a kiosk has opened."""
    invite: str = ""
    """The token that took its place. It never reaches the browser."""
    lock: threading.Lock = field(default_factory=threading.Lock)


def invitation_url(base: str, token: str) -> str:
    return f"{base.rstrip('/')}/?{urlencode({INVITE: token})}"


def this_tab(shared: SiteResources) -> Tab:
    """Whether it is a kiosk is settled when the page loads."""
    if _TAB not in st.session_state:
        query = st.query_params
        # A scanned invitation does not say that the device is shared.
        remembered = st.context.cookies.to_dict().get(KIOSK_COOKIE) if INVITE in query else None
        kiosk = shared.kiosk.always or query.get(KIOSK, "0").lower() not in _OFF or remembered is not None
        given = parse_qs(unquote(remembered or "")) | {name: query.get_all(name) for name in query}
        home = {name: values for name, values in given.items() if name in (FORM, TRY) or _is_shared(shared, name)}
        st.session_state[_TAB] = Tab(kiosk, home, urlencode(given, doseq=True))
    tab: Tab = st.session_state[_TAB]
    return tab


def _is_shared(shared: SiteResources, parameter: str) -> bool:
    questions = (question for questionnaire in shared.questionnaires.values() for question in questionnaire.questions)
    filled = [one for one in questions if one.from_link and one.from_link.lower() == parameter.lower()]
    return bool(filled) and not any(one.identifying for one in filled)


def held(tab: Tab) -> Visit | None:
    """The interview that this browser has open, unless the address now names another."""
    if (visit := tab.visit) is None or tab.kiosk:
        return visit
    if RESUME not in st.query_params:
        # The address lags behind just after Start, and during the second click of a double click on it.
        kept = {name: value for name, value in st.query_params.items() if name != INVITE}
        st.query_params.from_dict({**kept, RESUME: visit.token})
    elif st.query_params[RESUME] != visit.token:
        tab.visit = None
    return tab.visit


def enter(shared: SiteResources, tab: Tab, token: str) -> Visit:
    """Raises UnknownInterview for a token that leads nowhere. An interview that was stopped as idle goes on."""
    interview_id = upkeep.admit(shared.engine.store, token, shared.retention)
    shared.engine.reopen(interview_id)
    shared.engine.limits.follow(interview_id, st.context.ip_address)
    visit = tab.visit = Visit(shared.engine, token, shared.retention, kiosk=tab.kiosk)
    shared.watch.add(visit)
    return visit


def leave(tab: Tab) -> None:
    tab.visit, tab.invite, tab.link = None, "", urlencode(tab.home, doseq=True)
    # A change to the address would add an entry to a kiosk's history. Its script loads the page afresh.
    if not tab.kiosk:
        st.query_params.from_dict(tab.home)
