"""What every answer type offers: its settings, parsing, checking and display."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from interviewer.base.text import Translated

Value = Any
"""An answer as it is stored: plain JSON."""

Kind = Literal["text", "number", "bool", "date", "time", "choice", "list", "none"]
"""What a stored value is, for the type checks of expressions."""


@dataclass(frozen=True)
class Context:
    """What a parser may know beside the reply."""

    language: str
    today: date
    ask: str = ""
    """The question as it was worded. It can name a unit or show the tense."""
    asked: bool = True
    """False when the reply was to another question. Then a bare "7" is no time and a bare "2019" no date."""


@dataclass(frozen=True)
class Mention:
    """A stretch of a reply that looks like a value of one type."""

    start: int
    end: int
    value: Value = None
    doubtful: bool = False
    """The value rests on a guess or a conversion that the respondent must confirm."""
    problem: str | None = None
    """Why there is no value (a part is missing, a range was given, it is out of bounds), said to the respondent."""
    incomplete: bool = False
    """The problem is a missing part, so `find` on this stretch and the next reply together may give a value."""


@dataclass(frozen=True)
class Button:
    value: Value
    label: str


class AnswerType(BaseModel):
    """The fields of a subclass are the keys that an author may set on a question of that type."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: ClassVar[str]
    kind: ClassVar[Kind]

    def asked_as(self, ask: Translated) -> Self:
        """This type for one question, where the wording decides how a value is shown."""
        return self

    def find(self, reply: str, context: Context) -> list[Mention]:
        """Every mention of this type in the reply, in order. A mention with a value has passed `check`."""
        return []

    def check(self, value: Value, context: Context) -> str | None:
        """Why the value is not allowed, said to the respondent, or None."""
        return None

    def coerce(self, given: object, context: Context) -> Value:
        """The stored form of a value that a program supplies. Raises ValueError with the cause."""
        raise NotImplementedError

    def show(self, value: Value, language: str) -> str:
        """The value in full, as a person reads it."""
        return str(value)

    def hint(self, context: Context) -> str:
        """One sentence that tells the respondent what kind of reply is needed."""
        raise NotImplementedError

    def buttons(self, language: str) -> list[Button]:
        """The replies that can be clicked. `find` reads each label back as its value, with no doubt."""
        return []

    def _coerce_words(self, given: object, context: Context) -> Value:
        """For `coerce`: text is accepted where all of it reads as one value, with no doubt."""
        text = given.strip() if isinstance(given, str) else ""
        found = self.find(text, replace(context, asked=True))
        if len(found) == 1 and found[0].problem:
            raise ValueError(found[0].problem)
        if len(found) != 1 or found[0].doubtful or (found[0].start, found[0].end) != (0, len(text)):
            raise ValueError(f"{given!r} is not a clear value for a question of type {self.name}")
        return found[0].value
