from interviewer.answers.base import AnswerType, Context, Value


class Email(AnswerType):
    name = "email"
    kind = "text"

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
