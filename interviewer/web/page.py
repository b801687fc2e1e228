"""One run of the page: picks the view that the address calls for."""

import streamlit as st
from streamlit import net_util

from interviewer.base.errors import InterviewerError, UnknownInterview
from interviewer.web import address, chat, desk, ending, frame, plain, welcome
from interviewer.web.visit import log_fault
from interviewer.web.words import page_words

# Streamlit asks a web service for this machine's address when a page of another origin connects. No setting stops it.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def show() -> None:
    frame.dress()
    try:
        shared = desk.current()
    except InterviewerError as error:
        # Only `streamlit run` gets here, and the reader is whoever has just started it.
        log_fault(error)
        plain.alert(str(error))
        return
    try:
        _view(shared)
    except UnknownInterview:
        words = page_words(st.context.locale or "en")
        frame.heading(words["welcome"])
        plain.write(words["bad_link"], "lead")
        st.button(words["start_again"], type="primary", on_click=address.leave)
    except Exception as error:
        log_fault(error)
        visit = address.held()
        words = page_words(visit.language if visit else st.context.locale or "en")
        plain.alert(words["failed"])
        st.button(words["try_again"], type="primary")


def _view(shared: desk.Desk) -> None:
    visit = address.held()
    if visit is None and (token := st.query_params.get(address.RESUME)):
        with st.spinner(page_words(st.context.locale or "en")["opening"]):
            visit = address.enter(shared.engine, token)
    if visit is None:
        welcome.show(shared)
    elif visit.scene.turn.done:
        ending.show(visit)
    else:
        chat.show(visit)
