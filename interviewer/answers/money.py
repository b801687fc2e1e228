from typing import Literal

from interviewer.answers.base import AnswerType, Context, Value


class Money(AnswerType):
    name = "money"
    kind = "number"
    currency: str | None = None
    per: Literal["hour", "day", "week", "month", "year"] | None = None
    min: float | None = None
    max: float | None = None

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
