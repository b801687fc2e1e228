"""The mind map of a questionnaire's open answers. A theme opens its quotes."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, Literal

import streamlit as st

from interviewer.base.errors import InterviewerError
from interviewer.models.embedding import find_embedder
from interviewer.staff.themes import Themes
from interviewer.themes import Memory, Overview, QuestionThemes, Quote, Theme
from interviewer.themes.network import network
from interviewer.themes.views import NON_ANSWERS, OTHER_ANSWERS, people_in
from interviewer.web.staff import controls, downloads, guard, markup, mind_map_editing
from interviewer.web.staff.mind_map_layout import THEMES, lay_out

if TYPE_CHECKING:
    import networkx as nx

PAGE = "mind-map"
PAGE_SIZE = 20

_OFFICE = "application/vnd.openxmlformats-officedocument"
_FILES = {
    ".docx": ("Word report", f"{_OFFICE}.wordprocessingml.document"),
    ".xlsx": ("Excel", f"{_OFFICE}.spreadsheetml.sheet"),
    ".csv": ("CSV", "text/csv"),
}
# On a narrow screen the quotes are below the map, out of sight.
_SCROLL = "if (matchMedia('(max-width: 640px)').matches) document.querySelector('.quotes')?.scrollIntoView()"


@dataclass(frozen=True)
class Part:
    """Something that opens its quotes."""

    title: str
    quotes: tuple[Quote, ...]
    nodes: tuple[str, ...] = ()
    theme: Theme | None = None

    @property
    def people(self) -> int:
        return people_in(self.quotes)


def show(member: guard.Member) -> None:
    st.html(f"<style>{markup.asset('mind_map.css')}</style>")
    markup.heading(
        "Mind map", "Themes in the open answers, found by a program. Read the quotes before you rely on a count."
    )
    arrived = st.session_state.get("mind-map-address") != _address()
    if arrived and _address()[0] in member.titles():
        st.session_state["questionnaire"] = _address()[0]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        name = controls.questionnaire(member)
    themes = mind_map_editing.service(member, name)
    overview = themes.read(logged=True)
    with row:
        question = _pick(name, overview, arrived)
        kind: Literal["primary", "secondary"] = "primary" if overview.stale else "secondary"
        wanted = member.actor.may("work", name) and st.button("Update the map", type=kind)
    st.session_state["mind-map-address"] = _address()
    if st.session_state.pop(mind_map_editing.UPDATE, False) or wanted:
        _update(member, themes)
    if overview.notes:
        markup.notice("\n".join(overview.notes), "warning" if overview.stale else "info")
    if question is None:
        hint = "Update the map to build it." if overview.stale else "The map appears with the first open answer."
        markup.empty("Nothing to draw yet", hint)
        return
    member.saw("view-themes", name, question.question)
    _draw(member, name, question, themes)


def _address() -> tuple[str, str]:
    return st.query_params.get("questionnaire", ""), st.query_params.get("open", "")


def _pick(name: str, overview: Overview, arrived: bool) -> QuestionThemes | None:
    """A new address sets the two boxes, and otherwise they set the address."""
    questions = {question.question: question for question in overview.questions}
    if not questions:
        return None
    titles = {key: f"{question.wording} ({key})" for key, question in questions.items()}
    key, (addressed, opened) = f"mind-map-question-{name}", _address()
    if arrived and (asked := opened.partition("/")[0]) in questions:
        st.session_state[key] = asked
    picked = st.selectbox("Question", list(titles), 0, titles.__getitem__, key, persist_state="session", width=480)
    if addressed not in ("", name) or opened.partition("/")[0] != picked:
        st.query_params["open"] = picked
    st.query_params["questionnaire"] = name
    return questions[picked]


def _write(themes: Themes, suffix: str, file: BinaryIO) -> None:
    overview = themes.read(logged=True)
    if not overview.questions:
        raise InterviewerError(
            "The mind map was deleted when an interview was erased. Update the map, and download again."
        )
    themes.writer(overview, suffix)(file)


def _update(member: guard.Member, themes: Themes) -> None:
    """Leaving the page stops it at the next step. What is done is stored, and the next update goes on from there."""
    bar = st.progress(0.0, "Starting")

    def advance(stage: str, done: int, total: int) -> None:
        bar.progress(done / max(total, 1), f"{stage}: {done:,} of {total:,}")

    faults = themes.update(member.shared.engine.model, find_embedder(), advance)
    markup.tell(" ".join(("The map is updated.", *faults)), "warning" if faults else "done")
    st.rerun()


def _draw(member: guard.Member, name: str, question: QuestionThemes, themes: Themes) -> None:
    memories, parts = themes.findings(), _parts(question)
    graph = network([question], memories, member.casework.questionnaire(name).language)
    asked = _address()[1]
    if asked not in (*parts, question.question):
        markup.notice("That theme is no longer in the map. It was merged, or the themes were made anew.", "warning")
    opened = asked if asked in parts else next(iter(parts))
    part = parts[opened]
    places = {each.nodes[0]: key for key, each in parts.items() if len(each.nodes) == 1}
    rest = {key: each for key, each in parts.items() if not each.nodes or each.theme in question.themes[THEMES:]}
    near = {*part.nodes, *(graph[part.nodes[0]] if part.theme else ())}
    related = {key: each for key, each in parts.items() if len(each.nodes) == 2 and near & {*each.nodes}}
    shared = {
        "here": partial(markup.link, page=PAGE, questionnaire=name),
        "opened": opened,
        "editable": member.actor.may("work", name),
    }
    picture, quotes = st.columns([2, 1])
    with picture:
        drawing = lay_out(graph, f"question:{question.question}", next(iter(part.nodes), None))
        markup.write("mind_map", **shared, drawing=drawing, nodes=graph.nodes, places=places, rest=rest)
        with st.container(horizontal=True):
            for suffix, (label, media_type) in _FILES.items() if member.actor.may("export", name) else ():
                file = downloads.File(f"{name}-themes{suffix}", media_type, partial(_write, themes, suffix))
                markup.file_link(label, downloads.offer(f"themes-{name}{suffix}", file), primary=False)
        if memories:
            markup.write("mind_map_findings", findings=_findings(graph))
    with quotes:
        pager = controls.Pager("mind-map", PAGE_SIZE, (name, opened))
        pager.fit(len(part.quotes))
        shown = list(enumerate(part.quotes))[pager.offset :][:PAGE_SIZE]
        markup.write("mind_map_quotes", **shared, part=part, quotes=shown, out_of=question.people, related=related)
        pager.show(len(part.quotes))
        if asked in parts:
            with st.container(key="script-mind-map"):
                # The number makes it another script for each theme, so that the browser runs it again.
                st.html(f"<script>{zlib.crc32(asked.encode())}; {_SCROLL}</script>", unsafe_allow_javascript=True)
    if (action := st.query_params.pop("do", None)) and asked in (*parts, question.question):
        mind_map_editing.open_dialog(action, name, question, opened, part.quotes)


def _parts(question: QuestionThemes) -> dict[str, Part]:
    """By their name in the address, which holds nobody's words."""
    parts = {theme.id: Part(theme.name, theme.quotes, (f"theme:{theme.id}",), theme) for theme in question.themes}
    for at, entity in enumerate(question.entities):
        parts[f"{question.question}/e{at}"] = Part(entity.name, entity.quotes, (f"entity:{entity.name}",))
    for at, relation in enumerate(question.relations):
        ends = f"entity:{relation.source}", f"entity:{relation.target}"
        parts[f"{question.question}/r{at}"] = Part(f"{relation.source} + {relation.target}", relation.quotes, ends)
    for key, title, quotes in (("other", OTHER_ANSWERS, question.other), ("none", NON_ANSWERS, question.non_answers)):
        if quotes:
            parts[f"{question.question}/{key}"] = Part(title, quotes)
    return parts


def _findings(graph: "nx.Graph[str]") -> list[tuple[Memory, list[str]]]:
    """The newest, each with the entities that it is about."""
    found = [(node, facts["memory"]) for node, facts in graph.nodes.items() if facts["kind"] == "finding"][:10]
    return [
        (memory, [graph.nodes[other]["label"] for other in graph[node] if graph.nodes[other]["kind"] == "entity"])
        for node, memory in found
    ]
