"""The controls of one item, or of the form's settings. A key that has no control here is left as it is."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from interviewer.answers.registry import TYPES
from interviewer.base.locales import locale_of
from interviewer.staff.forms import conditions
from interviewer.staff.forms.conditions import Condition
from interviewer.staff.forms.outline import Outline, Part, translated
from interviewer.web.staff.forms import words
from interviewer.web.staff.forms.open_draft import OpenDraft, address

_ALWAYS, _WRITTEN = "(always)", "(written)"
_TOTAL = re.compile(r"score\((?P<all>[\w, ]+)\)|round\(prorated\((?P<most>\d+), (?P<some>[\w, ]+)\)\)")


class Fields:
    def __init__(self, opened: OpenDraft, outline: Outline, part: Part) -> None:
        self._opened, self._outline, self._part = opened, outline, part

    def show(self) -> None:
        part = self._part
        for key, label in words.TEXTS.get(part.shape, {}).items():
            self._text(key, label)
        if part.shape == "questionnaire":
            self._settings()
            return
        if part.shape == "question":
            self._answer()
        elif part.shape == "flag":
            self._pick("level", "How pressing", words.LEVELS, part.text("level") or "warning")
        if part.shape == "computed":
            self._total()
        else:
            self._condition()
        if part.shape == "question" and part.type != "note":
            self._switch("required", "Required: skipping it alerts staff")
            with st.expander("More settings"):
                self._text("help", "Help, for those who ask for it")
                self._text("label", "Short name, for the summary")
                self._text("id", "Column in exports. Changing it starts a new column.")
                self._switch("identifying", "It tells who the person is: leave it out of anonymous exports")

    def _key(self, name: str) -> str:
        return self._opened.key(address(self._part.path), name)

    def _value(self, name: str) -> Any:
        return st.session_state[self._key(name)]

    def _saving(self, name: str, key: str, value: Callable[[], Any], *, redraw: bool = False) -> dict[str, Any]:
        """The arguments that make the control `name` save `value()` under `key`."""

        def change() -> None:
            # Two controls may have changed before one run, so the text is read afresh.
            outline = self._opened.outline
            part = next(one for one in (outline.top, *outline.items) if one.path == self._part.path)
            self._opened.save(outline.set(part, key, value()), redraw=redraw)

        return {"key": self._key(name), "on_change": self._opened.on_change(self._key(name), change)}

    def _text(self, key: str, label: str) -> None:
        saving, text = self._saving(key, key, lambda: self._value(key)), self._part.text(key)
        if key in words.LONG:
            stock = isinstance(given := self._part.fields.get(key), dict) and "include" in given
            st.text_area(label, text, "content", placeholder="The standard wording" * stock, **saving)
        else:
            st.text_input(label, text, autocomplete="off", **saving)

    def _switch(self, key: str, label: str) -> None:
        st.checkbox(label, self._part.is_on(key), **self._saving(key, key, lambda: self._value(key)))

    def _pick(self, key: str, label: str, choices: Mapping[str, str], chosen: str) -> None:
        saving = self._saving(key, key, lambda: self._value(key), redraw=key == "type")
        _select(label, choices, chosen, **saving)

    def _settings(self) -> None:
        languages = {tag: locale_of(tag).english_name or tag for tag in words.LANGUAGES}
        self._pick("language", "Language, which also decides how dates are read", languages, self._part.language)
        given = self._part.fields.get("named_by") or ""
        if isinstance(given, str) or len(given) == 1:
            names = {id: one.text("ask") for id, one in self._answers(None).items() if one.type in ("text", "open")}
            label = "The answer that names an interview in the queue"
            self._pick("named_by", label, {"": "None", **names}, "".join(map(str, given)))
        self._switch("invited_only", "Only people with an invitation can answer")

    def _answer(self) -> None:
        kind = self._part.type
        types = {name: words.TYPES.get(name, name) for name in (*words.TYPES, *TYPES) if name in TYPES}
        self._pick("type", "Kind of answer", types, kind)
        settings = TYPES[kind].model_fields if kind in TYPES else {}
        if "options" in settings:
            self._options()
            self._switch("other", "Also accept an answer that is not listed")
        if kind in ("integer", "number", "quantity", "money"):
            with st.container(horizontal=True):
                for key in (key for key in words.LIMITS if key in settings):
                    self._text(key, words.LIMITS[key])

    def _options(self) -> None:
        part, options = self._part, self._part.options
        is_plain = all(one.keys() == {"label"} and isinstance(one["label"], str) for one in options)
        if is_plain and not st.session_state.get(self._key("coded")):

            def lines() -> list[str]:
                return [line.strip() for line in self._value("options").splitlines() if line.strip()]

            listed = "\n".join(map(part.label_of, options))
            st.text_area("Options, one on each line", listed, "content", **self._saving("options", "options", lines))
        else:
            self._option_rows(options)
        if is_plain:
            st.checkbox("Give the options codes or points", key=self._key("coded"))

    def _option_rows(self, options: list[dict[str, Any]]) -> None:
        columns = {"label": "Option", "value": "Stored as", "score": "Points"}

        def entries() -> list[Any]:
            found = []
            for at, old in enumerate([*options, {}]):
                typed = {key: self._value(f"{key}-{len(options)}-{at}").strip() for key in columns}
                typed["label"] = translated(old.get("label"), typed["label"], self._part.language)
                if typed["label"]:
                    entry = {key: value for key, value in (old | typed).items() if value}
                    found.append(entry["label"] if entry == {"label": str(entry["label"])} else entry)
            return found

        for at, option in enumerate([*options, {}]):
            row = st.container(horizontal=True, key=f"option-row-{at}")
            for key, label in columns.items():
                row.text_input(
                    f"{label} {at + 1}" if at else label,
                    self._part.label_of(option) if key == "label" else str(option.get(key) or ""),
                    placeholder="Another option" * (key == "label"),
                    label_visibility="collapsed" if at else "visible",
                    width="stretch" if key == "label" else 110,
                    autocomplete="off",
                    **self._saving(f"{key}-{len(options)}-{at}", "options", entries),
                )
        st.html('<p class="note">To remove an option, empty its box.</p>')

    def _total(self) -> None:
        if total := _TOTAL.fullmatch(self._part.text("computed")):
            ids = total["all"] or total["some"]

            def formula() -> str:
                return f"round(prorated({most}, {ids}))" if (most := self._value("missing")) else f"score({ids})"

            label = "Answers that may be missing. Each then counts as the average of the others."
            saving = self._saving("missing", "computed", formula, redraw=True)
            st.number_input(label, 0, value=int(total["most"] or 0), **saving)
        self._switch("show", "The respondent sees it")

    def _answers(self, before: Part | None) -> dict[str, Part]:
        """By id. Those in a repeat count only from inside it."""
        parts, named = self._outline.items, {part.path: id for part, id in self._outline.unnamed()}
        here = before.path if before else ()
        closed = [one.path for one in parts if one.shape == "repeat" and here[: len(one.path)] != one.path]
        found = {}
        for part in parts[: parts.index(before) if before else None]:
            is_answer = part.shape in ("question", "computed") and part.type != "note"
            id = part.text("id") or named.get(part.path)
            if is_answer and id and not any(part.path[: len(path)] == path for path in closed):
                found[id] = part
        return found

    def _condition(self) -> None:
        earlier, written = self._answers(self._part), self._part.text("when")
        now = conditions.recognise(written, earlier)
        is_asked = self._part.shape not in ("flag", "end")

        def first_test() -> str:
            about = self._value("about")
            if about in (_ALWAYS, _WRITTEN):
                return "" if about == _ALWAYS else written
            test = next(iter(conditions.tests(earlier[about], about)))
            return Condition(about, test, 1 if conditions.NUMBER in test else None).expression

        choices = {_ALWAYS: "Always" if is_asked else "Choose an answer…"}
        choices |= {id: f"Only if: {one.text('ask') or one.text('label') or id}" for id, one in earlier.items()}
        choices |= {_WRITTEN: "Only if this condition holds"} if written and not now else {}
        label, about = "Ask this" if is_asked else "When", now.about if now else _WRITTEN if written else _ALWAYS
        _select(label, choices, about, **self._saving("about", "when", first_test))
        if now:
            self._test(now, conditions.tests(earlier[now.about], now.about))
        elif written:
            self._text("when", "Condition")

    def _test(self, now: Condition, tests: Mapping[str, str]) -> None:
        def expression() -> str:
            test, number = self._value(f"test-{now.about}"), st.session_state.get(self._key(f"number-{now.about}"), 1)
            return Condition(now.about, test, number if conditions.NUMBER in test else None).expression

        with st.container(horizontal=True):
            _select("That answer", tests, now.test, **self._saving(f"test-{now.about}", "when", expression))
            if now.number is not None:
                saving = self._saving(f"number-{now.about}", "when", expression)
                st.number_input("Number", value=now.number, step=1.0, format="%g", width=160, **saving)


def _select(label: str, choices: Mapping[str, str], chosen: str, **saving: Any) -> None:
    """What the file has is offered too, even if it is none of the choices."""
    offered = {**choices, chosen: choices.get(chosen, chosen)}
    st.selectbox(label, list(offered), list(offered).index(chosen), offered.__getitem__, **saving)
