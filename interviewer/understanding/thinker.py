"""A model that always thinks is asked everything about a reply in one call, since each call costs a thought."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, get_args

from interviewer.answers.options import Options
from interviewer.answers.yes_no import YesNo
from interviewer.models.interface import Extraction, Model
from interviewer.understanding import prompts
from interviewer.understanding.excerpts import excerpt
from interviewer.understanding.judge import MOST_OPTIONS, Intent, Judge, columns_of, is_nothing, labels_of, line_of
from interviewer.understanding.situation import Listing, Round, Situation, Topic

_MOST_QUESTIONS = 40
_OUTPUT_TOKENS = 500
_TEXT = {"type": "string"}


class ThinkingJudge(Judge):
    """The first question makes the call, and every question is answered from its result."""

    def __init__(self, model: Model, floor: float, situation: Situation, reply: str) -> None:
        super().__init__(model, floor, situation.prompt, reply)
        self._situation = situation
        self._reply = excerpt(reply, situation.prompt, model.room // 3)
        self.passage_tokens = model.room // 3
        self.calls.measured = False

    def about(self, text: str, ask: str | None = None) -> Self:
        return self

    def intent(self) -> tuple[Intent, float] | None:
        return (self._found["kind"], 1) if self._found else None

    def on_topic(self) -> float | None:
        return float(self._found["kind"] != "Irrelevant") if self._found else None

    def asks(self) -> float | None:
        return float(self._found["kind"] == "Question") if self._found else None

    def box(self, topic: Topic) -> Mapping[str, float] | None:
        if (said := self.restate(topic)) is None:
            return None
        label = {"yes": "Yes", "no": "No"}.get(said.text.strip(" .").lower(), "Unknown")
        return {name: float(name == label) for name in ("Yes", "No", "Unknown")}

    def restate(self, topic: Topic) -> Extraction | None:
        if not self._found:
            return None
        number = next((number for number, other in enumerate(self._others, 1) if other.key == topic.key), None)
        given = (other["answer"] for other in self._found.get("others", ()) if other["number"] == number)
        text = self._found.get("answer", "") if topic.ask == self._ask else next(given, "")
        return Extraction("", 0) if is_nothing(text) else Extraction(text, 1)

    def gives(self, topic: Topic) -> bool:
        """It has thought about its list, and a second look would cost a second thought."""
        return True

    def exact(self, topic: Topic, words: str | None = None) -> float | None:
        said = self.restate(topic)
        return said.confidence if said else None

    def covers(self, criterion: str) -> float | None:
        if not self._found or criterion not in self._points:
            return None
        return float(self._found[f"point{self._points.index(criterion) + 1}"])

    def signals(self, criterion: str) -> float | None:
        return self.covers(criterion)

    def which(self, topics: Sequence[Topic]) -> list[float] | None:
        said = [self.restate(topic) for topic in topics]
        return [float(bool(one and one.text)) for one in said] if self._found else None

    def changed(self, topic: Topic) -> Extraction | None:
        return self.restate(topic)

    def removes(self, round: Round) -> float | None:
        said = (self.restate(topic) for topic in self._others if topic.round == round.key)
        return float(any(one and one.text.strip(" .").upper() == "REMOVE" for one in said)) if self._found else None

    def items(self, listing: Listing) -> list[list[str]] | None:
        asked = self._situation.asked
        return self._found.get("items", []) if self._found and asked and asked.listing == listing else None

    @cached_property
    def _others(self) -> list[Topic]:
        situation = self._situation
        is_story = situation.asked is not None and situation.asked.is_open
        coming = situation.find_all_coming() if is_story else situation.coming
        return [*situation.earlier, *(topic for topic in coming if not topic.is_open)][:_MOST_QUESTIONS]

    @cached_property
    def _points(self) -> list[str]:
        situation = self._situation
        return [*situation.criteria, *(flag.criterion for flag in situation.watched if flag.criterion)]

    @cached_property
    def _found(self) -> dict[str, Any] | None:
        request, fields = self._request()
        schema = {"type": "object", "properties": fields, "required": list(fields)}
        prompt = (("system", prompts.wordings()["thinker"]["system"]), ("user", prompts.inert(request)))
        return self._call((), lambda model: model.structured(prompt, schema, _OUTPUT_TOKENS))  # type: ignore[arg-type]

    def _request(self) -> tuple[str, dict[str, Any]]:
        """The words of the request, and the schema of each field that they explain."""
        say, situation, asked = prompts.wordings()["thinker"], self._situation, self._situation.asked
        before = [*situation.said_before()[:2][::-1], situation.words_so_far]
        parts = [say["before"].format(text=excerpt(text, most=200)) for text in before if text]
        parts += [say["header"].format(ask=excerpt(self._ask, most=300), reply=self._reply), say["kind"]]
        fields: dict[str, Any] = {"kind": {"enum": list(get_args(Intent))}}
        if asked is None or not asked.is_open:
            parts.append(say["answer"].format(form=_form(asked)))
            fields["answer"] = _TEXT
        for number, point in enumerate(self._points, 1):
            parts.append(say["point"].format(number=number, point=excerpt(point, most=200)))
            fields[f"point{number}"] = {"type": "boolean"}
        if asked and asked.listing:
            parts.append(say["items"].format(columns=columns_of(asked.listing)))
            fields["items"] = {"type": "array", "items": {"type": "array", "items": _TEXT}}
        if self._others:
            lines = (f"{number}. {_line(topic)}" for number, topic in enumerate(self._others, 1))
            parts.append(say["others"].format(lines="\n".join(lines)))
            one = {"number": {"type": "integer"}, "answer": _TEXT}
            fields["others"] = {"type": "array", "items": {"type": "object", "properties": one, "required": list(one)}}
        return "\n".join(parts), fields


def _line(topic: Topic) -> str:
    return line_of(topic) if topic.settled else f"{excerpt(topic.ask, most=60)} ({_form(topic)})"


def _form(topic: Topic | None) -> str:
    forms = prompts.wordings()["thinker"]["forms"]
    if topic is None or isinstance(topic.answer, YesNo):
        return str(forms["yes_no"])
    if isinstance(topic.answer, Options) and len(topic.answer.options) <= MOST_OPTIONS:
        return str(forms["options"].format(options=labels_of(topic)))
    return str(forms["other"])
