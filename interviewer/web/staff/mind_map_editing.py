"""The dialogs in which staff change a question's themes."""

from collections.abc import Sequence

import streamlit as st

from interviewer.base.errors import InterviewerError
from interviewer.staff.themes import Themes
from interviewer.themes import QuestionThemes, Quote, Theme
from interviewer.themes.editing import LONGEST
from interviewer.themes.language import clipped
from interviewer.themes.views import NON_ANSWERS, OTHER_ANSWERS, Tone
from interviewer.web import plain_text
from interviewer.web.staff import guard, markup

UPDATE = "mind-map-update"
"""In the session's state, where the next run is to update the map."""

_TONES: tuple[Tone, ...] = ("complaint", "praise", "neutral")
_MOST_OFFERED = 500


def service(member: guard.Member, name: str) -> Themes:
    return Themes(member.shared.engine.archive, name, member.actor, member.shared.questionnaires.get(name))


def open_dialog(action: str, name: str, question: QuestionThemes, opened: str, quotes: Sequence[Quote]) -> None:
    guard.member().actor.demand("work", name)
    theme = next((theme for theme in question.themes if theme.id == opened), None)
    moves = {f"move-{at}": quote for at, quote in enumerate(quotes)}
    if action in moves:
        _move(name, question, opened, moves[action])
    elif action in ("add", "bring"):
        (_add if action == "add" else _bring)(name, question)
    elif theme and (dialog := {"rename": _rename, "merge": _merge, "split": _split}.get(action)):
        dialog(name, question, theme)


@guard.dialog("Rename this theme")
def _rename(name: str, question: QuestionThemes, theme: Theme) -> None:
    with st.form(f"rename/{name}/{theme.id}", border=False):
        wording, sent = _wording(theme), st.form_submit_button("Save", type="primary")
    if sent:
        with service(guard.member(), name).editing(question.question, f"rename {theme.id}") as editor:
            editor.rename(theme.id, *wording)
        _done("The theme is saved.", theme.id)


@guard.dialog("Merge this theme")
def _merge(name: str, question: QuestionThemes, theme: Theme) -> None:
    markup.notice(f"“{theme.name}” goes, and its quotes join the one that you choose.")
    with st.form(f"merge/{name}/{theme.id}", border=False):
        into = _place("Merge into", question, without=theme.id)
        sent = st.form_submit_button("Merge", type="primary")
    if sent:
        if into is None:
            raise InterviewerError("Choose a theme to merge it into.")
        with service(guard.member(), name).editing(question.question, f"merge {theme.id} into {into}") as editor:
            editor.merge(theme.id, into)
        _done("The themes are merged.", into)


@guard.dialog("Split this theme")
def _split(name: str, question: QuestionThemes, theme: Theme) -> None:
    markup.notice(f"Name the part that leaves “{theme.name}”. The quotes that you pick go there, with others that fit.")
    offered = {f"{at}. {clipped(quote.text, 150)}": quote for at, quote in enumerate(theme.quotes[:_MOST_OFFERED], 1)}
    with st.form(f"split/{name}/{theme.id}", border=False, enter_to_submit=False):
        wording = _wording()
        picked = st.multiselect("Quotes that belong there", list(offered), select_all=False)
        sent = st.form_submit_button("Split", type="primary")
    if sent:
        with service(guard.member(), name).editing(question.question, f"split {theme.id}") as editor:
            new = editor.add(*wording, [offered[label] for label in picked], out_of=theme.id)
        _done("The theme is split.", new, update=True)


@guard.dialog("Add a theme")
def _add(name: str, question: QuestionThemes) -> None:
    markup.notice("The quotes that fit its name and definition are moved to it, and new answers are sorted into it.")
    with st.form(f"add/{name}/{question.question}", border=False):
        wording, sent = _wording(), st.form_submit_button("Add", type="primary")
    if sent:
        with service(guard.member(), name).editing(question.question, "add a theme") as editor:
            new = editor.add(*wording)
        _done("The theme is added.", new, update=True)


@guard.dialog("Use your own codebook")
def _bring(name: str, question: QuestionThemes) -> None:
    markup.notice(
        "A table with the columns “theme” and “definition” replaces this question's themes. A theme whose name stays "
        "keeps its quotes, and all others are sorted anew."
    )
    with st.form(f"bring/{name}/{question.question}", border=False):
        file = st.file_uploader("A CSV or Excel file", ["csv", "tsv", "txt", "xlsx", "xls"])
        sent = st.form_submit_button("Replace the themes", type="primary")
    if sent:
        if file is None:
            raise InterviewerError("Choose a file.")
        service(guard.member(), name).bring(file.getvalue(), file.name, question.question)
        _done("Your codebook is in use.", question.question, update=True)


@guard.dialog("Move this quote")
def _move(name: str, question: QuestionThemes, opened: str, quote: Quote) -> None:
    plain_text.write(quote.text)
    with st.form(f"move/{name}/{opened}/{quote.interview_id}/{hash(quote)}", border=False):
        to = _place("Theme", question, start=opened)
        index = _TONES.index(quote.tone) if quote.tone else None
        tone = st.radio("Tone", _TONES, index, str.capitalize, horizontal=True)
        sent = st.form_submit_button("Move", type="primary")
    if sent:
        if to is None:
            raise InterviewerError("Choose a theme.")
        with service(guard.member(), name).editing(question.question, f"move a quote to {to}") as editor:
            editor.move(quote, to, tone)
        _done("The quote is moved.", opened)


def _wording(theme: Theme | None = None) -> tuple[str, str]:
    name = st.text_input("Name", theme.name if theme else "", LONGEST["name"], autocomplete="off")
    return name, st.text_area("What belongs there", theme.definition if theme else "", max_chars=LONGEST["definition"])


def _place(label: str, question: QuestionThemes, start: str = "", without: str = "") -> str | None:
    places = {theme.id: theme.name for theme in question.themes if theme.id != without}
    places |= {f"{question.question}/other": OTHER_ANSWERS, f"{question.question}/none": NON_ANSWERS}
    index = list(places).index(start) if start in places else None
    return st.selectbox(label, list(places), index, places.__getitem__)


def _done(told: str, opened: str, update: bool = False) -> None:
    markup.tell(told)
    st.session_state[UPDATE], st.query_params["open"] = update, opened
    st.rerun()
