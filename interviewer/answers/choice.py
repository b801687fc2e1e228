from collections.abc import Collection
from typing import Self

from pydantic import BaseModel, model_validator

from interviewer.answers.base import AnswerType, Button, Context, Value
from interviewer.base.text import Translated, translate


class Option(BaseModel):
    value: str
    label: Translated
    synonyms: tuple[str, ...] = ()
    score: float | None = None
    when: str | None = None
    exclusive: bool = False

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, given: object) -> object:
        fields = given if isinstance(given, dict) else {"label": str(given)}
        label = fields.get("label", fields.get("value"))
        return {**fields, "label": label, "value": str(fields.get("value", translate(label or "", "")))}


class Options(AnswerType):
    options: tuple[Option, ...]
    other: bool = False

    def only(self, values: Collection[str]) -> Self:
        return self.model_copy(update={"options": tuple(o for o in self.options if o.value in values)})

    def suggest(self, reply: str, language: str, limit: int = 8) -> list[Button]:
        return []


class Choice(Options):
    name = "choice"
    kind = "choice"

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""


class MultiChoice(Options):
    name = "multi_choice"
    kind = "list"

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
