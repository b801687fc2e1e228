"""The first view: which questionnaire, in which language. Nothing is stored before Start."""

import streamlit as st

from interviewer.base.text import primary, translate
from interviewer.questionnaire.schema import Questionnaire
from interviewer.web import address, frame, plain
from interviewer.web.desk import Desk
from interviewer.web.words import language_name, page_words


def show(desk: Desk) -> None:
    offered, wanted = desk.questionnaires, st.query_params.get(address.FORM, "")
    choices = [wanted] if wanted in offered else list(offered)
    chosen = st.session_state.get("questionnaire", "")
    questionnaire = offered[chosen if chosen in choices else choices[0]]
    language_key = f"language-{questionnaire.id}"
    language = st.session_state.get(language_key) or _preferred(questionnaire)
    words = page_words(language)

    frame.heading(words["welcome"] if len(choices) > 1 else translate(questionnaire.titles, language))
    with st.container(key="welcome", gap="medium"):
        if wanted and wanted not in offered:
            plain.alert(words["no_such_form"])
        plain.write(words["about"], "lead")
        if len(choices) > 1:
            titles = {name: plain.label(translate(offered[name].titles, language)) for name in choices}
            st.radio(words["which_form"], choices, format_func=titles.__getitem__, key="questionnaire", width="stretch")
        if len(tags := questionnaire.languages) > 1:
            names = {tag: language_name(tag, tags) for tag in tags}
            first = tags.index(_preferred(questionnaire))
            st.radio(words["language"], tags, first, names.__getitem__, key=language_key, horizontal=True)
        started = st.button(words["start"], type="primary", key="start")
    frame.guide(language, "welcome")
    if started:
        turn = desk.engine.start(questionnaire, language=language)
        address.enter(desk.engine, desk.engine.store.link(turn.interview_id))
        st.rerun()


def _preferred(questionnaire: Questionnaire) -> str:
    """The browser's language, where it is on offer."""
    browser = st.context.locale or ""
    alike = [tag for tag in questionnaire.languages if primary(tag) == primary(browser)]
    return browser if browser in alike else next(iter(alike), questionnaire.language)
