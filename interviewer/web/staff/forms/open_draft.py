"""One tab's hold on a form. Each change is saved at once, to the text that this tab last saw."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from interviewer.base.errors import InterviewerError
from interviewer.questionnaire.schema import Questionnaire
from interviewer.staff.forms.outline import Outline
from interviewer.staff.forms.publishing import Form
from interviewer.staff.forms.yaml_text import Path
from interviewer.web.staff import guard


@dataclass
class OpenDraft:
    id: str
    seen: str
    loaded: Questionnaire | None = None
    """The latest version that had no problem."""
    before: str | None = None
    """What Undo goes back to."""
    drawing: int = 0
    """It is in every control's key. A control keeps what was typed into it until this changes."""
    refused: str = ""
    """What was typed and could not be saved."""
    trial: str | None = None

    def key(self, *names: object) -> str:
        return "-".join(map(str, ("form", self.id, self.drawing, *names)))

    @property
    def outline(self) -> Outline:
        return Outline(self.seen, self.loaded)

    def save(self, text: str, *, redraw: bool = False) -> None:
        guard.member().forms.save(self.id, self.seen, text)
        self.before, self.seen, self.refused = self.seen, text, ""
        self.drawing += redraw

    def on_change(self, key: str, change: Callable[[], None]) -> Callable[[], None]:
        @guard.callback
        def changed() -> None:
            try:
                change()
            except InterviewerError:
                typed = st.session_state.get(key)
                self.refused = typed if isinstance(typed, str) else ""
                self.drawing += 1
                raise

        return changed


def of(form: Form) -> OpenDraft:
    opened: OpenDraft = st.session_state.setdefault(f"opened-{form.id}", OpenDraft(form.id, form.text))
    if opened.seen != form.text:
        opened.seen, opened.before = form.text, None
        opened.drawing += 1
    return opened


def address(path: Path) -> str:
    return ".".join(map(str, path)) or "settings"


def go_to(path: Path | None) -> None:
    st.query_params["item"] = "" if path is None else address(path)
