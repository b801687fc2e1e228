"""Personal links: making them, and the list of those that were made."""

from functools import partial

import streamlit as st

from interviewer.base.errors import InterviewerError
from interviewer.base.text import fold
from interviewer.questionnaire.schema import Questionnaire
from interviewer.staff.invitations import DEFAULT_DAYS, Invitation, Invitations, link_warning
from interviewer.staff.invitees import read_invitees
from interviewer.web.staff import controls, downloads, guard, links, markup

PAGE_SIZE = 25

_FIRST_LINES = {True: "A heading", False: "A person"}


def show(member: guard.Member) -> None:
    # The sheet is drawn alone, so that it prints alone.
    if st.query_params.get("sheet") and _sheet(member):
        return
    st.query_params.pop("sheet", None)
    markup.heading("Invitations", "Each person gets a link of their own, which leads only to their interview.")
    name = st.session_state["inviting-to"] = controls.questionnaire(member)
    member.saw("view-invitations", name)
    if warning := link_warning(member.shared.public_url):
        markup.notice(warning, "warning")
    held, made = links.tray().of(name), _watched(name)
    served = name in member.shared.questionnaires
    with st.container(key="making"):
        if not links.show(member, member.casework.questionnaire(name), held, made):
            if served:
                _form(member, member.shared.questionnaires[name])
            else:
                markup.notice("This questionnaire is not being served, so nobody can be invited to it.")
    if made:
        _list(member, list(made.values()), name)
    renewing, revoking, erasing = (made.get(st.query_params.pop(action, "")) for action in ("renew", "revoke", "erase"))
    if renewing:
        _renew(renewing, links.tray().turn, served)
    elif revoking:
        _revoke(revoking)
    elif erasing:
        _erase(erasing)


def _sheet(member: guard.Member) -> bool:
    name = st.session_state.get("inviting-to", "")
    held = links.tray().of(name)
    return bool(held) and links.show_sheet(member, member.casework.questionnaire(name), held, _watched(name, "sheet"))


def _watched(questionnaire: str, key: str = "invitations") -> dict[str, Invitation]:
    """By id. The page is drawn again when one of them is renewed, revoked or erased elsewhere."""
    service = _service()
    made = {one.interview_id: one for one in service.of(questionnaire, guard.member().actor)}
    shown = {(name, one.expires_at) for name, one in made.items()}
    guard.redraw_unless(lambda: shown <= service.expiries(questionnaire), key)
    return made


def _service() -> Invitations:
    return Invitations(guard.member().shared.engine.store)


def _days() -> float:
    # It has no bounds and takes fractions, since the browser would quietly change what does not fit.
    return st.number_input("Days until a link expires", value=float(DEFAULT_DAYS), step=1.0, format="%g", width=220)


def _form(member: guard.Member, questionnaire: Questionnaire) -> None:
    # A new key for each turn empties the form.
    turn = links.tray().turn
    with st.form(f"invite-{turn}", enter_to_submit=False):
        left, right = st.columns(2)
        pasted = left.text_area(
            "One person on each line, or a pasted table",
            key=f"people-{turn}",
            height=150,
            placeholder="Maria Lopez\nJohn Okafor",
        )
        file = right.file_uploader("Or a CSV or Excel file", ["csv", "tsv", "txt", "xlsx", "xls"], key=f"file-{turn}")
        right.html(markup.render("columns", ids=[one.name for one in questionnaire.questions if not one.repeats]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            days = _days()
            headed = st.selectbox(
                "The first line is",
                list(_FIRST_LINES),
                None,
                _FIRST_LINES.__getitem__,
                f"headed-{turn}",
                placeholder="As it seems",
                width=200,
            )
            again = st.checkbox("Another interview for those already invited", key=f"again-{turn}")
            sent = st.form_submit_button("Create links", type="primary")
        if not sent:
            return
        with guard.caught():
            if file and pasted.strip():
                raise InterviewerError("There is both a list and a file. Take one of them away.")
            notes: list[str] = []
            source, name = (file.getvalue(), file.name) if file else (pasted, "The list")
            people = read_invitees(questionnaire, source, name, notes.append, headed=headed)
            create = partial(
                _service().create, questionnaire, people, member.actor, days, again=again, warn=notes.append
            )
            links.tray().issue(turn, create)
            if notes:
                markup.tell("\n".join(notes), "warning")
            st.rerun()


def _list(member: guard.Member, made: list[Invitation], questionnaire: str) -> None:
    with st.container(key="on-screen"):
        write = partial(_service().write_progress, questionnaire, member.actor)
        file = downloads.File(f"{questionnaire}-invitations.csv", "text/csv", write)
        markup.file_link(
            "Download who has answered", downloads.offer(f"invitations/{questionnaire}", file), primary=False
        )
        sought = ""
        if len(made) > PAGE_SIZE:
            sought = fold(st.text_input("Find a person", type="search", autocomplete="off", width=380).strip())
        found = [
            one
            for one in made
            if sought in fold(" ".join((one.invitee.label, one.interview_id, *one.invitee.details.values())))
        ]
        pager = controls.Pager("invitations", PAGE_SIZE, (questionnaire, sought))
        pager.fit(len(found))
        complete = sum(one.status == "complete" for one in found)
        markup.write(
            "invitations",
            invitations=found[pager.offset :][: pager.size],
            total=len(found),
            complete=complete,
            may_erase=member.actor.may("erase", questionnaire),
        )
        pager.show(len(found))


@guard.dialog("Renew this invitation?")
def _renew(invitation: Invitation, turn: int, served: bool) -> None:
    if not served and invitation.status is None:
        raise InterviewerError("This questionnaire is not being served, so a new link would lead nowhere.")
    label = invitation.invitee.label
    markup.notice(f"{label} gets a new link. Their earlier links stop working, and they go on where they were.")
    days = _days()
    if st.button("Make a new link", type="primary"):
        service, actor = _service(), guard.member().actor
        links.tray().issue(turn, lambda: [service.renew(invitation.interview_id, actor, days)])
        st.rerun()


@guard.dialog("Revoke this invitation?")
def _revoke(invitation: Invitation) -> None:
    label = invitation.invitee.label
    markup.notice(
        f"The links of {label} stop working. They stay in this list, and their answers stay in the queue.",
        "warning",
    )
    if controls.confirmed("Revoke"):
        _service().revoke(invitation.interview_id, guard.member().actor)
        markup.tell("The invitation has been revoked.")
        st.rerun()


@guard.dialog("Erase this invitation?")
def _erase(invitation: Invitation) -> None:
    markup.notice(
        f"The link of {invitation.invitee.label} stops working, and all that the list said of them is erased.",
        "problem",
    )
    if controls.confirmed("Erase for good"):
        _service().erase_unused(invitation.interview_id, guard.member().actor)
        markup.tell("The invitation has been erased.")
        st.rerun()
