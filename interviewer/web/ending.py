"""The last view: the closing, the respondent's copy of the summary, and the model's narrative."""

from collections.abc import Mapping

import streamlit as st

from interviewer.base.text import translate
from interviewer.web import address, frame, plain
from interviewer.web.visit import Visit
from interviewer.web.words import page_words

POLL_SECONDS = 2


def show(visit: Visit) -> None:
    words = page_words(visit.language)
    frame.heading(translate(visit.questionnaire.titles, visit.language))
    with st.container(key="ending"):
        if visit.problem == "stale":
            plain.alert(words["stale"])
        st.html(plain.message(visit.scene.turn.message, visit.scene.turn.alerts, "closing newest"))
        if summary := visit.engine.respondent_summary(visit.interview_id):
            _summary(visit, summary, words)
        st.button(words["start_again"], key="turn-last-again", on_click=address.leave)
    frame.guide(visit.language, "ending")


def _summary(visit: Visit, summary: str, words: Mapping[str, str]) -> None:
    # In this order, a narrative that is finished between the two calls is not missed.
    narrating = visit.engine.is_narrating(visit.interview_id)
    narrative = visit.engine.result(visit.interview_id, wait=False).summary.narrative
    st.html(_card("summary", words["summary"], plain.tag("p", summary)))
    with st.container(key="narrative"):
        if narrative:
            caution = plain.tag("p", words["narrative_note"], "note")
            st.html(_card("narrative", words["narrative"], plain.tag("p", narrative) + caution))
        elif narrating:
            _await_narrative(visit, words["narrating"])
    text = f"{summary}\n\n{words['narrative']}:\n{narrative}\n" if narrative else f"{summary}\n"
    st.download_button(
        words["download"],
        text.encode("utf-8"),
        file_name=f"{visit.questionnaire.id}.txt",
        mime="text/plain",
        key="turn-last-download",
        type="primary",
        on_click="ignore",
    )


def _card(style: str, title: str, content: str) -> str:
    return f'<section class="card {style}">{plain.tag("h2", title)}{content}</section>'


@st.fragment(run_every=POLL_SECONDS)
def _await_narrative(visit: Visit, note: str) -> None:
    if not visit.engine.is_narrating(visit.interview_id):
        st.rerun()
    plain.write(note, "waiting")
