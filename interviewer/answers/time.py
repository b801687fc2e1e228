from interviewer.answers.base import AnswerType, Context, Value


class Time(AnswerType):
    name = "time"
    kind = "time"
    min: str | None = None
    max: str | None = None

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
