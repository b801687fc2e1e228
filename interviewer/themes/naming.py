"""A theme's name and definition. The model drafts them, code checks the form, and the model checks the sense."""

from collections.abc import Container, Sequence

from interviewer.models.interface import Model, Prompt, Unusable
from interviewer.models.profiles import profile_for
from interviewer.themes import prompts
from interviewer.themes.language import Text, clipped
from interviewer.understanding.figures import Figures

SHOWN = 6
"""How many quotes the model sees."""

_SHOWN_LENGTH, _ASK_LENGTH = 140, 200
_NAME_WORDS, _NAME_LENGTH = 6, 80
_TOKENS = 60


def entry(
    model: Model, question: Text, quotes: Sequence[str], subjects: Sequence[str], taken: Container[str]
) -> tuple[str, str]:
    """Both are empty where the second try failed too. `taken` has other themes' names, folded. Raises ModelError."""
    say, language = prompts.tasks()["name"], question.language
    lines = (f"- {clipped(quote, _SHOWN_LENGTH)} [{subject}]" for quote, subject in zip(quotes, subjects, strict=True))
    asked: Prompt = prompts.prompt("name", "\n".join([f"Question: {clipped(question.typed, _ASK_LENGTH)}", *lines]))
    found, narrower = ("", ""), say["taken"].format(subjects="; ".join(dict.fromkeys(filter(None, subjects))))
    for _ in range(1 if model.thinks else 2):
        try:
            draft = model.verbatim(asked, _TOKENS, [] if model.thinks else ["\n"]).splitlines()[0]
        except Unusable:
            break
        asked = [*asked, ("assistant", draft)]
        name, _, definition = (part.strip(' *"#-') for part in draft.replace("：", ":").partition(":"))
        short = len(name.split()) <= _NAME_WORDS and len(name) <= _NAME_LENGTH
        if not (name and definition and short) or ": " in definition:
            reason = say["form"]
        elif name.casefold() in taken:
            reason = narrower
        elif figure := Figures(quotes, (language,)).stray(draft, language):
            reason = say["figure"].format(figure=figure)
        elif not _holds(model, [*asked, ("user", say["check"])]):
            reason = say["unsupported"]
        elif set(Text(name, language).stems()) <= set(question.stems()):
            # Such a name would suit every answer, but it is better than none.
            found, reason = (name, definition), narrower
        else:
            return name, definition
        asked = [*asked, ("user", say["again"].format(reason=reason))]
    return found


def _holds(model: Model, check: Prompt) -> bool:
    return profile_for(model).allows("claim", model.decide(check, ("Yes", "No")).shares["Yes"])
