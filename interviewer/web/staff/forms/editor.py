"""One form: its items in a list, one of them open in controls, and the YAML beside them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import streamlit as st

from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.staff.forms import conditions
from interviewer.staff.forms.outline import Outline, Part
from interviewer.staff.forms.publishing import Checked, Form
from interviewer.staff.forms.yaml_text import Path
from interviewer.web.staff import guard, markup
from interviewer.web.staff.forms import actions, open_draft, words
from interviewer.web.staff.forms.fields import Fields
from interviewer.web.staff.forms.open_draft import OpenDraft, address, go_to


@dataclass(frozen=True)
class _Row:
    address: str
    depth: int
    shape: str
    text: str
    kind: str
    condition: str
    problems: list[str]
    doubts: list[str]


def show(member: guard.Member, id: str) -> None:
    markup.write("forms_back")
    form = member.forms.get(id)
    opened, checked = open_draft.of(form), member.forms.check(form)
    opened.loaded = checked.questionnaire or opened.loaded or form.served
    # Each part keeps its place from run to run, so that a control that is being typed in keeps the focus.
    with st.container(key="form-head"):
        actions.show(member, form, opened, checked)
    left, right = st.columns([3, 2], gap="medium")
    with left, guard.caught():  # Whatever the text holds, the YAML must stay there to be mended.
        try:
            outline = opened.outline
        except QuestionnaireError:
            markup.notice("The YAML cannot be read. Mend it, or press Undo.\n" + "\n".join(checked.problems), "problem")
        else:
            _items(form, opened, outline, checked)
    with right.container(key="form-yaml"):
        _yaml(opened, checked)


def _items(form: Form, opened: OpenDraft, outline: Outline, checked: Checked) -> None:
    parts, problems = [outline.top, *outline.items], _placed(checked.problems, form, outline)
    named = {part.text("id"): part for part in outline.items}
    rows = [_row(part, named, problems[part.path], form.awaits_review) for part in parts]
    wanted = st.query_params.get("item")
    at = next((at for at, row in enumerate(rows) if row.address == wanted), len(rows))
    markup.write("forms_items", id=form.id, rows=rows[:at], open=False)
    with st.container(key="form-open"):
        if at < len(rows):
            markup.write("forms_items", id=form.id, rows=[rows[at]], open=True)
            Fields(opened, outline, parts[at]).show()
            _arranging(opened, outline, parts[at])
    _adding(opened, parts[at] if 0 < at < len(rows) else None)
    markup.write("forms_items", id=form.id, rows=rows[at + 1 :], open=False)


def _placed(problems: list[str], form: Form, outline: Outline) -> dict[Path, list[str]]:
    placed: dict[Path, list[str]] = defaultdict(list)
    for problem in problems:
        found = re.fullmatch(rf"""{re.escape(form.path.name)}:(\d+): (?:\w+ (?:'.*?'|".*?"): )?(.*)""", problem)
        part = outline.at_line(int(found[1])) if found else outline.top
        placed[part.path].append(found[2] if found and part.path else problem)
    return placed


def _row(part: Part, named: dict[str, Part], problems: list[str], with_doubts: bool) -> _Row:
    text = next(filter(None, map(part.text, words.TEXTS.get(part.shape, ()))), "")
    kind = words.TYPES.get(part.type, part.type) if part.shape == "question" else words.SHAPES.get(part.shape, "")
    if part.shape == "questionnaire":
        text = "Title, welcome, consent and language"
    elif part.is_on("hidden"):
        kind = "Never asked"
    elif part.shape == "flag" and not part.text("when") and "watch" not in part.fields:
        problems = ["choose the answer that raises this alert"]
    condition = part.text("when")
    if now := conditions.recognise(condition, named):
        about, number = named[now.about], "" if now.number is None else f" {now.number:g}"
        condition = f"“{about.text('ask') or now.about}” {conditions.tests(about, now.about)[now.test]}{number}"
    depth = max(len(part.path) // 2 - 1, 0)
    return _Row(address(part.path), depth, part.shape, text, kind, condition, problems, part.doubts * with_doubts)


def _arranging(opened: OpenDraft, outline: Outline, part: Part) -> None:
    @guard.callback
    def move(step: int) -> None:
        opened.save(opened.outline.move(part, step), redraw=True)
        go_to((*part.path[:-1], int(part.path[-1]) + step))

    @guard.callback
    def remove() -> None:
        opened.save(opened.outline.remove(part), redraw=True)
        go_to(None)

    with st.container(horizontal=True):
        st.button("Done", type="primary", on_click=go_to, args=(None,))
        if part.path:
            at, key = int(part.path[-1]), partial(opened.key, address(part.path))
            st.button("Move up", key("up"), on_click=move, args=(-1,), disabled=not at)
            st.button("Move down", key("down"), on_click=move, args=(1,), disabled=at + 1 == outline.siblings(part))
            st.button("Delete with all in it" if "questions" in part.fields else "Delete", key("out"), on_click=remove)


def _adding(opened: OpenDraft, after: Part | None) -> None:
    @guard.callback
    def add() -> None:
        if not (wording := st.session_state["form-wording"].strip()):
            raise InterviewerError("Type the wording first, and then press Add.")
        text, path = opened.outline.add(st.session_state["form-adding"], wording, after)
        opened.save(text, redraw=True)
        go_to(path)

    with st.form("form-add", clear_on_submit=True), st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Add here" if after else "Add at the end"
        st.selectbox(label, list(words.ADDED), 0, words.ADDED.__getitem__, "form-adding", width=190)
        st.text_input("Wording", key="form-wording", placeholder="What brings you in?", autocomplete="off")
        st.form_submit_button("Add", on_click=add)


def _yaml(opened: OpenDraft, checked: Checked) -> None:
    key = opened.key("yaml", hash(opened.seen))
    change = opened.on_change(key, lambda: opened.save(st.session_state[key], redraw=True))
    label = "The same form as YAML, the text that is stored. You need not touch it."
    st.text_area(label, opened.seen, 560, key=key, on_change=change)
    lines = opened.seen.split("\n")
    for problem in checked.problems[:10]:
        number = re.match(r"[^:]*:(\d+):", problem)
        quoted = lines[int(number[1]) - 1 :][:1] if number else []
        markup.notice("\n→ ".join([problem, *(line.strip() for line in quoted)]), "problem")
    for warning in checked.warnings:
        markup.notice(warning, "warning")
