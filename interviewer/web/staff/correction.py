"""The dialogs in which staff correct one answer, or add or remove a round of a repeat."""

from decimal import Decimal
from typing import Any

import streamlit as st

from interviewer.answers.base import AnswerType
from interviewer.answers.open import Open
from interviewer.answers.options import Options
from interviewer.base.errors import InterviewerError
from interviewer.base.text import translate
from interviewer.exports.columns import unit_of
from interviewer.interview import interventions
from interviewer.record.events import Corrected
from interviewer.record.views import Status
from interviewer.staff import typed_values
from interviewer.web import plain_text
from interviewer.web.staff import guard, markup, terms
from interviewer.web.staff.interview_view import Reading

LABEL = "New answer"

_STATUSES: dict[Status, str] = {
    "answered": "Another answer",
    "declined": terms.MISSING["declined"],
    "unknown": terms.MISSING["unknown"],
}


@guard.dialog("Correct an answer")
def correct(before: Reading, sequence: int, key: str) -> None:
    """`sequence` is that of the last event shown. The change is refused if the interview has moved on since."""
    session, interview_id = before.session, before.result.interview_id
    step = next((step for step in interventions.correctable(session) if step.key == key), None)
    if step is None:
        raise InterviewerError("This question does not apply to this interview.")
    answer, kind = before.result.answers[key], session.answer_type(step)
    proposed = "" if answer.proposed is None else before.value(key, answer.proposed)
    shown = "No answer" if proposed and answer.status == "not_reached" else before.shown(key, answer)
    markup.write("correcting", label=before.label(key), shown=shown, proposed=proposed, quote=answer.quote)
    # The browser keeps what was typed by a widget's key, and must not offer it for another question.
    place = f"correct/{interview_id}/{sequence}/{key}"
    status = st.radio("Set it to", list(_STATUSES), 0, _STATUSES.__getitem__, f"{place}/status", horizontal=True)
    with st.form(place, border=False, enter_to_submit=False):
        old = answer.proposed if answer.value is None else answer.value
        value = _control(kind, old, before, f"{place}/value") if status == "answered" else None
        reason = _reason(place, _why_added(before, key) if answer.status == "not_reached" else "")
        saved = st.form_submit_button("Save correction", type="primary")
    if not saved:
        return
    if status == "answered" and value in (None, ""):
        raise InterviewerError("Give the new answer.")
    if isinstance(value, str):
        value = typed_values.read(kind, value, before.language)
    _tell(before, guard.member().casework.correct(interview_id, sequence, key, value, reason, status))


@guard.dialog("Add an entry")
def add_round(before: Reading, sequence: int, repeat: str) -> None:
    interview_id = before.result.interview_id
    if repeat not in before.session.plan.by_key:
        raise InterviewerError("This interview has no such list.")
    markup.notice(f"An empty entry is added to {before.label(repeat)}. Fill in its answers with Correct.")
    with st.form(place := f"add/{interview_id}/{sequence}/{repeat}", border=False):
        reason, sent = _reason(place), st.form_submit_button("Add", type="primary")
    if sent:
        _tell(before, guard.member().casework.add_round(interview_id, sequence, repeat, reason))


@guard.dialog("Remove this entry?")
def remove_round(before: Reading, sequence: int, key: str) -> None:
    interview_id, round = before.result.interview_id, before.rounds().get(key)
    if round is None:
        raise InterviewerError("This interview has no such entry.")
    markup.write("removing", round=round, rows=before.answers_in(round))
    with st.form(place := f"remove/{interview_id}/{sequence}/{key}", border=False, enter_to_submit=False):
        reason, sent = _reason(place), st.form_submit_button("Remove", type="primary")
    if sent:
        _tell(before, guard.member().casework.remove_round(interview_id, sequence, round.repeat, round.number, reason))


def _reason(place: str, start: str = "") -> str:
    return st.text_input("Reason", start, key=f"{place}/reason", max_chars=1000, autocomplete="off")


def _why_added(reading: Reading, key: str) -> str:
    """The reason for which staff added the round that this question is in, which serves for filling it too."""
    added = (made for made in reversed(reading.state.corrections) if made.round == "added" and not made.indirect)
    return next((made.reason for made in added if key.startswith(f"{made.key}.")), "")


def _control(kind: AnswerType, old: Any, reading: Reading, key: str) -> object:
    """Dates, times and numbers get a text box, since Streamlit's own controls turn 30 February into the 28th."""
    if isinstance(kind, Options):
        return _options(kind, old, reading.language, key)
    if kind.kind == "bool":
        index = None if old is None else int(not old)
        return st.radio(LABEL, (True, False), index, lambda yes: "Yes" if yes else "No", key, horizontal=True)
    if isinstance(kind, Open):
        return st.text_area(LABEL, old or "", key=key).strip()
    label, start = LABEL, "" if old is None else str(old)
    if kind.kind == "number":
        unit = unit_of(kind, reading.state.language)
        label, start = f"{LABEL}, in {unit}" if unit else LABEL, start and format(Decimal(start), "f")
    elif form := typed_values.form_of(kind):
        label = f"{LABEL}, as {form}"
    return st.text_input(plain_text.label(label), start, key=key, autocomplete="off").strip()


def _options(kind: Options, old: Any, language: str, key: str) -> object:
    labels = {option.value: translate(option.label, language) for option in kind.options}
    held = [one for one in (old if isinstance(old, list) else [old]) if one in labels or (kind.other and one)]
    labels |= {one: one for one in held if one not in labels}
    values, free = list(labels), kind.other

    def name(value: str) -> str:
        return labels.get(value, value)

    if kind.kind == "list":
        return st.multiselect(
            LABEL, values, held, name, key, placeholder="None", accept_new_options=free, select_all=False
        )
    index = values.index(held[0]) if held else None
    return st.selectbox(LABEL, values, index, name, key, accept_new_options=free)


def _tell(before: Reading, made: list[Corrected]) -> None:
    after = Reading(guard.member().casework.view(before.result.interview_id, logged=True).session)
    markup.tell(_outcome(before, after, len(made)))
    st.rerun()


def _outcome(before: Reading, after: Reading, count: int) -> str:
    changes = after.changes()[len(before.state.corrections) :][:count]
    first, *others = (f"{one.label}: {' → '.join(filter(None, (one.before, one.after)))}" for one in changes)
    was = dict(before.computed())
    others += [
        f"{label}: {was.get(label) or 'empty'} → {value or 'empty'}"
        for label, value in after.computed()
        if value != was.get(label, "")
    ]
    others += [f"Flag raised: {flag.text}" for flag in after.result.flags if flag.id not in before.state.flags]
    others += [f"Flag lowered: {flag.text}" for flag in before.result.flags if flag.id not in after.state.flags]
    if before.state.reviewed and not after.state.reviewed:
        others.append("It is no longer marked as reviewed.")
    if before.result.summary.narrative:
        fate = "is being written again" if guard.member().shared.engine.model else "was removed"
        others.append(f"The model's narrative {fate}, since it may tell the old answer.")
    return "\n".join([f"Corrected. {first}", *["This also changed:"] * bool(others), *(f"• {one}" for one in others)])
