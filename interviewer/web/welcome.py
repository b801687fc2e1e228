"""The first view: which questionnaire, in which language. Nothing is stored before Start."""

from collections.abc import Callable, Mapping

import streamlit as st

from interviewer.base.errors import BadLink, LimitReached, UnknownInterview
from interviewer.base.text import primary, translate
from interviewer.interview import link_values
from interviewer.questionnaire.schema import Questionnaire
from interviewer.server.resources import served
from interviewer.staff.invitations import Invitations
from interviewer.web import address, frame, plain_text
from interviewer.web.site_resources import SiteResources
from interviewer.web.words import browser_language, language_name, page_words

Begin = Callable[[Questionnaire, str], str]
"""From a questionnaire and a language to a resume token."""


def show(shared: SiteResources, tab: address.Tab, invite: str | None) -> None:
    if invite:
        _invited(shared, tab, invite)
        return

    def begin(questionnaire: Questionnaire, language: str) -> str:
        shared.engine.limits.admit_start(st.context.ip_address)
        turn = shared.engine.start(questionnaire, language=language, link=tab.link)
        return shared.engine.store.link(turn.interview_id)

    offered, wanted = shared.offered, st.query_params.get(address.FORM, "")
    if named := served(shared.questionnaires, wanted):
        wanted = named.id
    if not offered:
        language = browser_language()
        frame.heading(page_words(language)["welcome"])
        with st.container(key="welcome"):
            plain_text.write(page_words(language)["invited_only" if shared.questionnaires else "no_such_form"], "lead")
        frame.guide(language, "welcome")
    elif wanted in offered:
        _choose(shared, tab, {wanted: offered[wanted]}, begin)
    else:
        problem = "invited_only" if wanted in shared.questionnaires else "no_such_form" if wanted else None
        _choose(shared, tab, offered, begin, problem=problem)


def _invited(shared: SiteResources, tab: address.Tab, token: str) -> None:
    engine, invitations = shared.engine, Invitations(shared.engine.store)
    invitation = invitations.find(token)
    if invitation.status:
        session = engine.session(invitation.interview_id)
        questionnaire, language = session.questionnaire, session.state.language
    elif invitation.questionnaire in shared.questionnaires:
        questionnaire, language = shared.questionnaires[invitation.questionnaire], invitation.invitee.language or ""
    else:
        raise UnknownInterview("This invitation is for a questionnaire that is not served here.")

    def begin(questionnaire: Questionnaire, language: str) -> str:
        return invitations.accept(engine, invitation, questionnaire, language, tab.link)

    note = "invited_kiosk" if tab.kiosk else "invited_begun" if invitation.status else "invited"
    _choose(shared, tab, {questionnaire.id: questionnaire}, begin, language, bool(invitation.status), note=note)


def _choose(
    shared: SiteResources,
    tab: address.Tab,
    offered: Mapping[str, Questionnaire],
    begin: Begin,
    suggested: str = "",
    settled: bool = False,
    *,
    problem: str | None = None,
    note: str | None = None,
) -> None:
    """`suggested` is a language, and with `settled` the only one."""
    choices = list(offered)
    chosen = st.session_state.get("questionnaire", "")
    questionnaire = offered[chosen if chosen in choices else choices[0]]
    language_key, preferred = f"language-{questionnaire.id}", _preferred(questionnaire, suggested)
    language = suggested if settled else st.session_state.get(language_key) or preferred
    words = page_words(language)
    given = link_values.parameters(tab.link)
    if any(one.identifying and given.get((one.from_link or "").lower()) for one in questionnaire.questions):
        # The note also tells a kiosk that this screen must not wait for the next person.
        note = note or "invited"

    frame.heading(words["welcome"] if len(choices) > 1 else translate(questionnaire.titles, language))
    with st.container(key="welcome", gap="medium"):
        if problem:
            plain_text.alert(words[problem])
        plain_text.write(words["about"], "lead")
        if note:
            plain_text.write(words[note], "note invited")
        if len(choices) > 1:
            titles = {name: plain_text.label(translate(offered[name].titles, language)) for name in choices}
            st.radio(words["which_form"], choices, format_func=titles.__getitem__, key="questionnaire", width="stretch")
        if len(tags := questionnaire.languages) > 1 and not settled:
            names = {tag: language_name(tag, tags) for tag in tags}
            first = tags.index(preferred)
            st.radio(words["language"], tags, first, names.__getitem__, key=language_key, horizontal=True)
        started = st.button(words["start"], type="primary", key="start")
    frame.guide(language, "welcome", unmark=None if tab.kiosk else address.KIOSK_COOKIE)
    if started:
        try:
            with tab.lock:
                if tab.visit is None:
                    address.enter(shared, tab, begin(questionnaire, language))
        except LimitReached:
            plain_text.alert(words["too_many_starts"])
            return
        except BadLink:
            plain_text.alert(words["incomplete_link"])
            return
        st.rerun()


def _preferred(questionnaire: Questionnaire, suggested: str) -> str:
    """The suggested language or else the browser's, where it is on offer."""
    for wanted in (suggested, st.context.locale or ""):
        if alike := [tag for tag in questionnaire.languages if primary(tag) == primary(wanted)]:
            return wanted if wanted in alike else alike[0]
    return questionnaire.language
