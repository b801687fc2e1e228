from interviewer.answers.base import AnswerType, Context, Value


class Phone(AnswerType):
    name = "phone"
    kind = "text"

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
