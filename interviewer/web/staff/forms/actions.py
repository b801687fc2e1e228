"""The head of a form's page: its state, and trying, publishing, withdrawing and going back."""

from difflib import unified_diff
from urllib.parse import urlencode

import streamlit as st

from interviewer.staff.forms.publishing import Checked, Form
from interviewer.web.address import FORM
from interviewer.web.staff import controls, downloads, guard, markup
from interviewer.web.staff.forms.open_draft import OpenDraft
from interviewer.web.trials import TRY


def show(member: guard.Member, form: Form, opened: OpenDraft, checked: Checked) -> None:
    link = f"{member.shared.public_url}/?{urlencode({FORM: form.id})}"
    title = checked.questionnaire.title if checked.questionnaire else form.title
    markup.write(
        "forms_head", form=form, title=title, public=link, problems=len(checked.problems), me=member.actor.name
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        has_news = form.draft is not None or form.withdrawn
        if st.button("Publish", type="primary", disabled=not has_news or checked.questionnaire is None):
            _publish(form, opened)
        if checked.questionnaire:
            opened.trial = member.shared.trials.offer(checked.questionnaire, opened.trial)
            markup.file_link("Try it", f"./?{urlencode({TRY: opened.trial})}", primary=False)
        before = opened.before
        undo = guard.callback(lambda: opened.save(before or "", redraw=True))
        st.button("Undo", disabled=before is None, on_click=undo)
        if form.draft is not None and st.button("Delete draft" if form.published is None else "Discard changes"):
            _discard(form, opened)
        if form.served and not form.withdrawn and st.button("Withdraw"):
            _withdraw(form)
        file = downloads.File(f"{form.id}.yaml", "text/plain", lambda stream: stream.write(form.text.encode()))
        markup.file_link("Download YAML", downloads.offer(f"form/{form.id}", file), primary=False)
    if opened.refused:
        markup.write("forms_code", note="What you typed, so that you can put it in again:", text=opened.refused)


@guard.dialog("Publish this form?")
def _publish(form: Form, opened: OpenDraft) -> None:
    markup.notice("People who start from now on get this version. Interviews that are under way keep theirs.")
    reviewed = form.awaits_review and st.checkbox("I have compared every question with the original form")
    replaces = False
    if form.is_overtaken:
        old, new = ((text or "").splitlines() for text in (form.begun_from, form.published))
        changes = "\n".join(list(unified_diff(old, new, n=1, lineterm=""))[2:])
        markup.write("forms_code", note="Its file was changed after this draft was begun:", text=changes)
        replaces = st.checkbox("Publish the draft, and lose those changes")
    waits = (form.awaits_review and not reviewed) or (form.is_overtaken and not replaces)
    if st.button("Publish now", type="primary", disabled=waits):
        forms = guard.member().forms
        forms.publish(form.id, form.text, reviewed=reviewed, replacing=form.published if replaces else None)
        opened.before = None
        markup.tell("The form is published.")
        st.rerun()


@guard.dialog("Withdraw this form?")
def _withdraw(form: Form) -> None:
    markup.notice(
        "Nobody can start it any more, not even with an invitation. Interviews that are under way go on, and all "
        "answers are kept. You can publish it again.",
        "warning",
    )
    if controls.confirmed("Withdraw now"):
        guard.member().forms.withdraw(form.id)
        markup.tell("The form is withdrawn.")
        st.rerun()


@guard.dialog("Throw this draft away?")
def _discard(form: Form, opened: OpenDraft) -> None:
    is_new = form.published is None
    lost = "It was never published, so the whole form goes." if is_new else "The published version stays as it is."
    markup.notice(lost, "warning")
    if controls.confirmed("Throw away"):
        guard.member().forms.discard(form.id, form.text)
        if is_new:
            st.query_params.from_dict({"page": "forms"})
        opened.before = None
        st.rerun()
