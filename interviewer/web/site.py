"""The whole site: the respondent's page and the staff's pages."""

import streamlit as st

from interviewer.web import page


def app() -> st.App:
    return st.App(page.show)
