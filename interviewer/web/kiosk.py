"""The page on a shared tablet. `kiosk.js` clears the screen, and `idle_visits.py` ends what was left open."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

import streamlit as st

from interviewer.staff.actor import Actor
from interviewer.staff.invitations import Invitations
from interviewer.web import address, frame, words
from interviewer.web.site_resources import SiteResources


def arm(shared: SiteResources, tab: address.Tab) -> None:
    query = urlencode(tab.home, doseq=True)
    home = f"?{address.KIOSK}" + (f"&{query}" if query else "")
    sentences = {
        language: {name.removeprefix("kiosk_"): text for name, text in table.items() if name.startswith("kiosk_")}
        for language, table in words.table().items()
    }
    frame.script(
        "kiosk",
        home=home,
        cookie=f"{address.KIOSK_COOKIE}={quote(query, safe='')}",
        idle=shared.kiosk.seconds,
        lost=shared.kiosk.lost_seconds,
        words=sentences,
    )


def invitation_token(shared: SiteResources, tab: address.Tab) -> str:
    """A page cannot take an address out of the browser's history, so the link in it is made useless."""
    given = st.query_params.get(address.INVITE, "")
    with tab.lock:
        if given and given != tab.spent:
            invitations = Invitations(shared.engine.store)
            invitation = invitations.find(given)
            left = max(invitation.expires_at - datetime.now(UTC), timedelta(seconds=1))
            kiosk = Actor("kiosk", "worker", frozenset([invitation.questionnaire]))
            tab.invite = invitations.renew(invitation.interview_id, kiosk, left / timedelta(days=1)).token
            tab.spent = given
    return tab.invite
