from interviewer.answers.base import AnswerType, Context, Value


class Integer(AnswerType):
    name = "integer"
    kind = "number"
    min: int | None = None
    max: int | None = None

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""


class Number(AnswerType):
    name = "number"
    kind = "number"
    min: float | None = None
    max: float | None = None

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
