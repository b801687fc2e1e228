"""Ask the interviews, as a conversation or through a form. Answers stay for as long as the tab is open."""

import secrets
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from interviewer.web import zones
from interviewer.web.staff import controls, downloads, guard, markup

if TYPE_CHECKING:
    from interviewer.analyst.findings import Analysis
    from interviewer.staff.analysis import Analyst

_KEPT = 30
_ERASED = "An interview has been erased since, and this answer may have held its words. Ask it again."


@dataclass
class _Turn:
    question: str
    analysis: "Analysis"
    movement: int
    erasures: int
    key: str = field(default_factory=lambda: secrets.token_hex(8))


def show(member: guard.Member) -> None:
    from interviewer.staff.analysis import LONGEST_QUESTION, Analyst
    from interviewer.web.staff import analyst_form

    st.html(f"<style>{markup.asset('analyst.css')}</style>")
    markup.heading("Ask", "Counts, comparisons, or what people said. Every answer says what was really counted.")
    name, engine = controls.questionnaire(member), member.shared.engine
    analyst = Analyst(engine.archive, name, member.actor, member.shared.questionnaires.get(name), zone=zones.browser())
    turns: list[_Turn] = st.session_state.setdefault("conversations", {}).setdefault(name, [])
    movement, erasures = member.casework.movement(name), member.casework.erasures()
    for turn in turns:
        _drop_erased(turn, erasures)
    talk, work = st.container(), st.container()
    question = sql = ""
    if engine.model is None:
        markup.notice("No model is running, so questions in words are off. Count with the form.")
    else:
        with st.form("ask", clear_on_submit=True), st.container(horizontal=True, vertical_alignment="bottom"):
            hint = "Ask another, or follow on: and for women?" if turns else "In any language"
            text = st.text_input("Your question", max_chars=LONGEST_QUESTION, autocomplete="off", help=hint)
            question = (text or " ") if st.form_submit_button("Ask", type="primary") else ""
    if engine.model is None or st.toggle("Count with a form", key="analyst-form"):
        with guard.caught():
            sql = analyst_form.query(analyst, name)
    # Before the work, so that the earlier answers stay in sight during it.
    with talk:
        for turn in turns:
            _draw(turn, member, analyst, name, movement)
    if question or sql:
        with work, guard.caught():
            analysis = _ask(member, analyst, question, turns) if question else analyst.run(sql)
            turns[:] = [*turns[1 - _KEPT :], _Turn(question or "From the form", analysis, movement, erasures)]
            st.rerun()
    if turns and st.button("Start a new conversation"):
        turns.clear()
        downloads.withdraw(f"answer/{name}/")
        st.rerun()


def _ask(member: guard.Member, analyst: "Analyst", question: str, turns: list[_Turn]) -> "Analysis":
    engine, bar = member.shared.engine, st.empty()

    def advance(stage: str, done: int, total: int) -> None:
        bar.progress(done / max(total, 1), f"{stage}: {done:,} of {total:,}")

    after = next((turn.analysis.question for turn in reversed(turns) if turn.analysis.question), "")
    markup.section(question)
    with st.spinner("Working it out…"):
        return analyst.ask(question, engine.model, after=after, allow_web=engine.allow_web, progress=advance)


def _drop_erased(turn: _Turn, erasures: int) -> None:
    if turn.erasures != erasures and any(finding.personal for finding in turn.analysis.findings):
        turn.analysis = replace(turn.analysis, findings=(), steps=(), notes=(), doubt=_ERASED)


def _draw(turn: _Turn, member: guard.Member, analyst: "Analyst", name: str, movement: int) -> None:
    files, prefix = {}, f"answer/{name}/{turn.key}/"
    if not turn.analysis.findings:
        downloads.withdraw(prefix)
    for place, finding in enumerate(turn.analysis.findings):
        if finding.lines and member.actor.may("export", name):
            file = downloads.File(f"{name}-answer.csv", "text/csv", partial(analyst.write, finding))
            files[place] = downloads.offer(f"{prefix}{place}", file)
    markup.write("analyst", turn=turn, files=files, name=name, moved=turn.movement != movement)
