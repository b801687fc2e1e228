"""Downloads of a questionnaire's interviews."""

from datetime import date, datetime
from typing import Any

import streamlit as st

from interviewer.staff import exports
from interviewer.staff.selection import Selection
from interviewer.web import plain_text, zones
from interviewer.web.staff import controls, downloads, guard, markup


def show(member: guard.Member) -> None:
    markup.heading("Exports", "A questionnaire's interviews, finished or not. Each download is in the audit log.")
    name, archive = controls.questionnaire(member), member.shared.engine.archive
    if not exports.count(archive, name):
        markup.empty("No interviews yet", "There is nothing to export.")
        return
    formats = exports.FORMATS
    with st.container(key="panel", width=720):
        selection = _selection()
        format = st.radio("Format", list(formats), format_func=lambda each: plain_text.label(formats[each].label))
        anonymous = st.checkbox("Anonymous: leave out identifying answers, free text and exact times")
        free_text = anonymous and st.checkbox("Keep free text, with known identifying values masked")
        exact_times = anonymous and st.checkbox("Keep exact times")
        request: dict[str, Any] = {"anonymous": anonymous, "free_text": free_text, "exact_times": exact_times}
        key = f"export/{name}/{format}/{request}/{selection!r}"
        request |= {"actor": member.actor, "present": member.shared.questionnaires.get(name), "selection": selection}
        # Making the job checks the request, and exports nothing.
        if notes := exports.Export(archive, name, format, **request).notes():
            markup.notice("\n".join(notes), "warning")
        if not (total := exports.count(archive, name, selection)):
            markup.notice("No interview was begun in that time.")
            return
        file = downloads.File(
            f"{name}{'-anonymous' * anonymous}-{datetime.now(zones.browser()):%Y-%m-%d}{formats[format].suffix}",
            formats[format].media_type,
            lambda file: exports.Export(archive, name, format, **request).write(file),
        )
        text = f"Download {markup.count(total, 'interview')}{', anonymous' * anonymous}"
        markup.file_link(text, downloads.offer(key, file))


def _selection() -> Selection:
    with st.container(horizontal=True):
        since, until = (
            st.date_input(label, None, date(1971, 1, 1), format="YYYY-MM-DD") for label in ("Begun from", "Begun until")
        )
    ids = st.text_input("Only these interviews", placeholder="Their ids, with commas between them")
    return Selection(tuple(filter(None, map(str.strip, ids.split(",")))), since, until, zones.browser())
