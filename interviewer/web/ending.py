"""The last view: the closing, the way back to a panel, the respondent's summary, and the model's narrative."""

from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from html import escape
from typing import Literal
from urllib.parse import urlsplit

import streamlit as st

from interviewer.base.text import translate
from interviewer.record.events import CONSENT_REFUSED, IDLE
from interviewer.web import address, frame, plain_text, timers, visit_routes, withdrawal, zones
from interviewer.web.visit import Visit
from interviewer.web.words import page_words

POLL_SECONDS = 2
REDIRECT_SECONDS = 5


def show(visit: Visit, tab: address.Tab) -> None:
    words, scene = page_words(visit.language), visit.scene
    frame.heading(translate(visit.questionnaire.titles, visit.language))
    with st.container(key="ending"):
        if visit.problem == "not_deleted":
            plain_text.alert(words["not_deleted"])
        elif scene.stopped_for == IDLE:
            plain_text.alert(words["idle"])
        elif visit.problem == "stale":
            plain_text.alert(words["stale"])
        turn = scene.turn
        text = turn.message.removesuffix(visit.words.say("completion_code", code=turn.completion_code)).rstrip()
        closing = plain_text.message(text, turn, words["assistant"], partial(plain_text.tag, "p", style="closing"))
        st.html(f'<div class="newest">{closing}{_completion(visit, words)}</div>')
        if summary := visit.engine.respondent_summary(visit.interview_id):
            _summary(visit, summary, words)
        if visit.questionnaire.document.copy and not tab.kiosk and scene.stopped_for != CONSENT_REFUSED:
            visit.zone = zones.respondent()
            st.html(f'<a class="own" download href="{visit_routes.address(visit, "copy")}">{words["copy"]}</a>')
        personal = any(question.from_link and question.identifying for question in visit.questionnaire.questions)
        if tab.kiosk or not (personal or turn.completion_code or turn.redirect):
            start_again(tab, words, "primary" if tab.kiosk else "secondary")
        if scene.stopped_for != CONSENT_REFUSED:
            withdrawal.offer(visit)
    frame.guide(visit.language, f"ending {visit.withdrawing} {visit.problem}")
    if _leaves_by_itself(visit):
        frame.script("redirect", interview=visit.interview_id, seconds=REDIRECT_SECONDS)


def _completion(visit: Visit, words: Mapping[str, str]) -> str:
    """A kiosk has no redirect, which would leave the next person on another site."""
    turn, html = visit.scene.turn, ""
    if turn.completion_code:
        html += _card("completion", words["completion_code"], plain_text.tag("p", turn.completion_code, "code"))
    if turn.redirect and not visit.kiosk:
        label = words["onward"].format(host=urlsplit(turn.redirect).hostname)
        html += f'<a class="onward" href="{escape(turn.redirect)}" rel="noreferrer">{escape(label)}</a>'
        html += plain_text.tag("p", words["redirecting"], "note redirecting") * _leaves_by_itself(visit)
    return html


def _leaves_by_itself(visit: Visit) -> bool:
    """Not past an alert, and not for someone who has come back for the summary, or to delete the answers."""
    turn = visit.scene.turn
    return bool(turn.redirect) and not (visit.kiosk or visit.began_ended or turn.alerts)


def start_again(tab: address.Tab, words: Mapping[str, str], look: Literal["primary", "secondary"]) -> None:
    text = words["clear" if tab.kiosk else "start_again"]
    st.button(text, key="turn-last-again", type=look, on_click=address.leave, args=(tab,))


def _summary(visit: Visit, summary: str, words: Mapping[str, str]) -> None:
    # In this order, a narrative that is finished between the two calls is not missed.
    shown = visit.engine.shows_narrative(visit.interview_id)
    narrating = shown and visit.engine.is_narrating(visit.interview_id)
    narrative = shown and visit.engine.result(visit.interview_id, wait=False).summary.narrative
    title = translate(visit.questionnaire.titles, visit.language)
    lines = filter(None, summary.removeprefix(f"{title}\n").split("\n"))
    st.html(_card("summary", words["summary"], "".join(plain_text.tag("div", line) for line in lines)))
    with st.container(key="narrative"):
        if narrative:
            caution = plain_text.tag("p", words["narrative_note"], "note")
            st.html(_card("narrative", words["narrative"], plain_text.tag("p", narrative) + caution))
        elif narrating:
            timers.repeat(POLL_SECONDS, lambda: _await_narrative(visit, words["narrating"]))
    if not visit.kiosk:
        text = f"{summary}\n\n{words['narrative']}:\n{narrative}\n" if narrative else f"{summary}\n"
        st.html(_download(words["download"], f"{visit.questionnaire.id}.txt", text))


def _download(label: str, name: str, text: str) -> str:
    """`guide.js` makes the file in the browser. Streamlit's own button would serve it to anyone with its address."""
    content = b64encode(text.encode("utf-8")).decode("ascii")
    return f'<button class="own download" data-name="{escape(name)}" data-content="{content}">{escape(label)}</button>'


def _card(style: str, title: str, content: str) -> str:
    return f'<section class="card {style}">{plain_text.tag("h2", title)}{content}</section>'


def _await_narrative(visit: Visit, note: str) -> None:
    if not visit.engine.is_narrating(visit.interview_id):
        st.rerun()
    plain_text.write(note, "waiting")
