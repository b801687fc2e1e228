from interviewer.answers.base import AnswerType, Context, Value


class YesNo(AnswerType):
    name = "yes_no"
    kind = "bool"

    def coerce(self, given: object, context: Context) -> Value:
        return given

    def hint(self, context: Context) -> str:
        return ""
