"""The audit log."""

import streamlit as st

from interviewer.staff import audit_log
from interviewer.web.staff import controls, guard, markup

PAGE_SIZE = 50


def show(member: guard.Member) -> None:
    markup.heading("Audit log", "Who saw, changed, exported or erased what. It holds no answers and no search words.")
    member.saw("view-audit")
    actors, actions = audit_log.choices(member.shared.engine, member.actor)
    with st.container(key="filters", horizontal=True, width=900):
        actor = st.selectbox("Who", actors, None, key="audit-actor", placeholder="Anyone")
        action = st.selectbox("Action", actions, None, key="audit-action", placeholder="Any")
        subject = st.text_input(
            "Subject", key="audit-subject", type="search", placeholder="Interview, questionnaire or account"
        ).strip()
    pager = controls.Pager("audit", PAGE_SIZE, (actor, action, subject))
    page = audit_log.page(member.shared.engine, member.actor, actor, action, subject, pager.size, pager.offset)
    if page.entries:
        markup.write("audit", entries=page.entries, total=page.total, living=page.living)
    else:
        markup.empty("No entry matches")
    pager.show(page.total)
