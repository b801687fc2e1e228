"""The audit log."""

import streamlit as st

from interviewer.storage import audit_search
from interviewer.web.staff import controls, guard, markup

PAGE_SIZE = 50


def show(member: guard.Member) -> None:
    markup.heading("Audit log", "Who saw, changed, exported or erased what. It holds no answers and no search words.")
    member.saw("view-audit")
    database = member.desk.engine.store.database
    actors, actions = audit_search.choices(database)
    with st.container(key="filters", horizontal=True, width=900):
        actor = st.selectbox("Who", actors, None, key="audit-actor", placeholder="Anyone")
        action = st.selectbox("Action", actions, None, key="audit-action", placeholder="Any")
        subject = st.text_input(
            "Subject", key="audit-subject", type="search", placeholder="Interview, questionnaire or account"
        ).strip()
    pager = controls.Pager("audit", PAGE_SIZE, (actor, action, subject))
    entries, total = audit_search.page(database, actor, action, subject, pager.size, pager.offset)
    if entries:
        living = audit_search.interviews_among(database, [entry.subject for entry in entries])
        markup.write("audit", entries=entries, total=total, living=living)
    else:
        markup.empty("No entry matches")
    pager.show(total)
