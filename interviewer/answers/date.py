from typing import Literal

from interviewer.answers.base import AnswerType, Context, Value


class Date(AnswerType):
    name = "date"
    kind = "date"
    min: str | None = None
    max: str | None = None
    precision: Literal["day", "month", "year"] = "day"

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
