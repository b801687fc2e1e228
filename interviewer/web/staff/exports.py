"""Downloads of a questionnaire's interviews."""

from datetime import datetime
from functools import partial

import streamlit as st

from interviewer.services import exporting
from interviewer.storage import queue
from interviewer.web import plain, zones
from interviewer.web.staff import controls, downloads, guard, markup


def show(member: guard.Member) -> None:
    markup.heading("Exports", "Every interview of a questionnaire, finished or not. Each download is in the audit log.")
    name, archive = controls.questionnaire(member), member.desk.engine.archive
    total = queue.page(archive.store.database, queue.Filter(name), limit=0)[1]
    if not total:
        markup.empty("No interviews yet", "There is nothing to export.")
        return
    formats, present = exporting.FORMATS, member.desk.questionnaires.get(name)
    with st.container(key="panel", width=720):
        format = st.radio("Format", list(formats), format_func=lambda each: plain.label(formats[each].label))
        anonymous = st.checkbox("Anonymous: leave out identifying answers, quotes, transcripts and summaries")
        # Making the job checks the request, and exports nothing.
        exporting.Export(archive, name, format, anonymous=anonymous, actor=member.name, present=present)
        if anonymous:
            hidden = exporting.left_out(archive, name, present)
            what = f"Left out: {', '.join(hidden)}." if hidden else exporting.NOTHING_MARKED
            markup.notice(f"{what}\n{exporting.NOT_SCRUBBED}", "warning")
        file = downloads.File(
            f"{name}{'-anonymous' * anonymous}-{datetime.now(zones.browser()):%Y-%m-%d}{formats[format].suffix}",
            formats[format].media_type,
            partial(exporting.export, archive, name, format, anonymous=anonymous, actor=member.name, present=present),
        )
        text = f"Download {markup.count(total, 'interview')}{', anonymous' * anonymous}"
        markup.file_link(text, downloads.offer(f"export/{name}/{format}/{anonymous}", file))
