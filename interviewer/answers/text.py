from interviewer.answers.base import AnswerType, Context, Value


class Text(AnswerType):
    name = "text"
    kind = "text"
    pattern: str | None = None

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
