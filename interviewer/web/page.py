"""One run of the page: picks the view that the address calls for."""

import streamlit as st
from streamlit import net_util

from interviewer.base.errors import ExpiredLink, InterviewerError, UnknownInterview
from interviewer.web import address, chat, ending, frame, kiosk, plain_text, site_resources, timers, welcome
from interviewer.web.idle_visits import PULSE_SECONDS
from interviewer.web.trials import TRY
from interviewer.web.visit import Visit, log_fault
from interviewer.web.words import browser_language, page_words

# Streamlit asks a web service for this machine's address when a page of another origin connects. No setting stops it.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def show() -> None:
    frame.dress()
    try:
        shared = site_resources.current()
    except InterviewerError as error:
        # Only `streamlit run` gets here, and the reader is whoever has just started it.
        log_fault(error)
        plain_text.alert(str(error))
        return
    if TRY in st.query_params:
        trying = shared.for_trial(st.query_params[TRY])
        with st.container(key="trial"):
            plain_text.write(page_words(browser_language())["trial" if trying else "trial_over"], "trial")
        if trying is None:
            return
        shared = trying
    tab = address.this_tab(shared)
    if tab.kiosk:
        kiosk.arm(shared, tab)
    try:
        _view(shared, tab)
    except UnknownInterview as error:
        if tab.visit and not tab.visit.closed:
            # The interview was erased in the middle of this run, which has already drawn some of it.
            tab.visit.close("gone")
            st.rerun()
        _closed(shared, tab, "expired" if isinstance(error, ExpiredLink) else "bad_link")
    except Exception as error:
        log_fault(error)
        words = page_words(tab.visit.language if tab.visit else browser_language())
        plain_text.alert(words["failed"])
        st.button(words["try_again"], type="primary")


def _view(shared: site_resources.SiteResources, tab: address.Tab) -> None:
    visit = address.held(tab)
    if visit is None and (token := st.query_params.get(address.RESUME)):
        if tab.kiosk:
            _closed(shared, tab, "not_here")
            return
        with st.spinner(page_words(browser_language())["opening"]):
            visit = address.enter(shared, tab, token)
    if visit is None:
        invite = kiosk.invitation_token(shared, tab) if tab.kiosk else st.query_params.get(address.INVITE)
        welcome.show(shared, tab, invite)
        return
    visit.catch_up()
    with st.container(key="pulse"):
        timers.repeat(PULSE_SECONDS, lambda: _pulse(visit))
    if visit.scene.turn.done:
        ending.show(visit, tab)
    else:
        chat.show(visit)


def _pulse(visit: Visit) -> None:
    if visit.is_behind():
        st.rerun()


def _closed(shared: site_resources.SiteResources, tab: address.Tab, reason: str) -> None:
    language = browser_language()
    if tab.visit:
        language, reason = tab.visit.language, tab.visit.closed or reason
    for key in st.session_state:
        if str(key).startswith("turn-") and key != "turn-last-again":
            del st.session_state[key]
    words = page_words(language)
    frame.heading(words["deleted_title" if reason == "deleted" else "closed_title"])
    with st.container(key="notice"):
        st.html(plain_text.tag("p", words[reason], "lead newest"))
        if tab.kiosk or shared.offered:
            ending.start_again(tab, words, "primary")
    frame.guide(language, reason)
