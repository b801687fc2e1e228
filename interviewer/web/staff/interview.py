"""One interview on one page."""

import streamlit as st

from interviewer.base.damage import Damaged
from interviewer.base.errors import UnknownInterview
from interviewer.record.events import CONSENT_REFUSED
from interviewer.web.staff import case_panel, controls, correction, documents, guard, markup
from interviewer.web.staff.interview_view import Reading


def show(member: guard.Member, interview_id: str) -> None:
    try:
        case = member.casework.view(interview_id, logged=True)
    except UnknownInterview:
        markup.write("back")
        markup.empty("There is no such interview", "It may have been erased.")
        return
    except Damaged as error:
        _damaged(member, interview_id, str(error))
        return
    head, reading, who = case.head, Reading(case.session), case.who
    member.saw("view", head.id)
    working = member.actor.may("work", head.questionnaire)
    with st.container(key="actions", horizontal=True, vertical_alignment="center"):
        markup.write("back")
        if working and head.reviewed:
            st.button("Mark as not reviewed", "review-undo", on_click=_review, args=(head.id, head.sequence, False))
        elif working:
            st.button("Mark as reviewed", "review-do", type="primary", on_click=_review, args=(head.id, head.sequence))
        documents.links(head.id, member.casework.questionnaire(head.questionnaire))
        st.html('<button class="button" data-print>Print</button>', width="content")
        erasing = member.actor.may("erase", head.questionnaire) and st.button("Erase…")
    with st.container(key="moved"):
        _watch(head.id, head.sequence, head.status)
    markup.write("interview_head", result=reading.result, state=reading.state, who=who)
    case_panel.show(member, case)
    markup.write("interview", reading=reading, result=reading.result, state=reading.state, working=working)
    st.html(_footer(head.id))
    if not working:
        return
    if key := st.query_params.pop("correct", None):
        correction.correct(reading, head.sequence, key)
    elif key := st.query_params.pop("add", None):
        correction.add_round(reading, head.sequence, key)
    elif key := st.query_params.pop("remove", None):
        correction.remove_round(reading, head.sequence, key)
    elif key := st.query_params.pop("note", None):
        case_panel.remove_note(head.id, key)
    elif erasing:
        _erase(head.id, who)


def _damaged(member: guard.Member, interview_id: str, message: str) -> None:
    with st.container(key="actions", horizontal=True, vertical_alignment="center"):
        markup.write("back")
        erasing = member.actor.has("erase") and st.button("Erase…")
    markup.notice(message, "problem")
    if erasing:
        _erase(interview_id, "")


def _footer(interview_id: str) -> str:
    """Each printed page tells which interview it belongs to."""
    name = "".join(f"\\{ord(character):06x}" for character in f"Interview {interview_id}")
    return f'<style>@page {{ @bottom-left {{ content: "{name}"; font: 8pt sans-serif; }} }}</style>'


@guard.fragment(every=guard.WATCH_SECONDS)
def _watch(interview_id: str, sequence: int, status: str) -> None:
    """It redraws the page only to drop words that are no longer kept.

    Any other redraw would close a dialog, or let a review cover what nobody has read.
    """
    casework = guard.member().casework
    try:
        head = casework.head(interview_id)
        reason = head.status != status and casework.view(interview_id, logged=True).session.state.stopped_for
    except UnknownInterview:
        st.rerun()
    if reason == CONSENT_REFUSED:
        st.rerun()
    if head.sequence != sequence:
        markup.write("moved", interview_id=interview_id)


@guard.callback
def _review(interview_id: str, sequence: int, done: bool = True) -> None:
    guard.member().casework.review(interview_id, sequence, done)


@guard.dialog("Erase this interview?")
def _erase(interview_id: str, who: str) -> None:
    markup.write("erase", interview_id=interview_id, who=who)
    if controls.confirmed("Erase for good"):
        with st.spinner("Erasing…"):
            guard.member().casework.erase(interview_id)
        # A search for the person would keep their name on the screen.
        st.session_state["queue-search"] = ""
        markup.tell(f"Interview {interview_id} has been erased.")
        st.query_params.clear()
        st.rerun()
