"""A message that asks for nothing."""

from interviewer.answers.base import AnswerType, Context, Value


class Note(AnswerType):
    name = "note"
    kind = "none"

    def coerce(self, given: object, context: Context) -> Value:
        raise ValueError("a note takes no answer")

    def hint(self, context: Context) -> str:
        return ""
