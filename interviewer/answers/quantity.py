from interviewer.answers.base import AnswerType, Context, Value


class Quantity(AnswerType):
    name = "quantity"
    kind = "number"
    unit: str
    min: float | None = None
    max: float | None = None

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
