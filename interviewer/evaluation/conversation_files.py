"""Reads `NAME.test.yaml`. It is strict, so that no test passes because of a typing mistake."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from interviewer.base.errors import InterviewerError, QuestionnaireError
from interviewer.interview.nodes import checked
from interviewer.interview.randomising import AS_WRITTEN
from interviewer.interview.starting import begin
from interviewer.questionnaire.loader import load_questionnaire
from interviewer.questionnaire.problems import Place, Problems, did_you_mean
from interviewer.questionnaire.schema import Computed, Named, Questionnaire
from interviewer.questionnaire.shipped import SUFFIXES, locate
from interviewer.questionnaire.yaml_reader import Map, Seq, read_yaml
from interviewer.record.views import Status

_KEYS = ("name", "today", "language", "given", "seed", "replies", "expect")
_EXPECTATIONS = (
    "answers",
    "statuses",
    "computed",
    "flags",
    "status",
    "end_reason",
    "asked",
    "completion_code",
    "redirect",
)
ROUND = re.compile(r"\[([1-9][0-9]{0,3})\]")


@dataclass(frozen=True)
class Conversation:
    name: str
    place: Place
    questionnaire: Questionnaire
    today: str | None
    language: str | None
    given: dict[str, Any]
    seed: str
    replies: Seq
    expect: Map


def load_conversations(sources: Iterable[str]) -> list[Conversation]:
    """From test files, questionnaires, shipped names and folders. Raises QuestionnaireError with every problem."""
    conversations: list[Conversation] = []
    problems: list[str] = []
    seen: set[Path] = set()
    for source in sources:
        try:
            files = [file for file in _test_files(source) if file.resolve() not in seen]
        except QuestionnaireError as error:
            files, problems = [], problems + error.problems
        for file in files:
            seen.add(file.resolve())
            try:
                conversations += _Reader(file).read()
            except QuestionnaireError as error:
                problems += error.problems
    if problems:
        raise QuestionnaireError(problems)
    return conversations


def _is_test(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.stem.lower().endswith(".test")


def _test_files(source: str) -> list[Path]:
    path = Path(source).expanduser()
    if path.is_dir():
        files = (file for file in sorted(path.rglob("*")) if _is_test(file))
        found = [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]
        missing = "there is no NAME.test.yaml in this folder"
    elif _is_test(path := locate(source)):
        return [path]
    else:
        found = [file for suffix in SUFFIXES if (file := path.with_name(f"{path.stem}.test{suffix}")).is_file()]
        missing = f"it has no tests; write them in {path.stem}.test.yaml beside it"
    if not found:
        raise QuestionnaireError([f"{source}: {missing}"])
    return found


class _Reader:
    def __init__(self, file: Path) -> None:
        self._file, self._problems, self._subject = file, Problems(), ""
        name = file.stem[: -len(".test")]
        beside = next((path for suffix in SUFFIXES if (path := file.with_name(name + suffix)).is_file()), None)
        if beside is None:
            raise QuestionnaireError([f"{file}: there is no {name}.yaml beside it to test"])
        self._questionnaire = questionnaire = load_questionnaire(beside)
        self._questions = [question for question in questionnaire.questions if question.answer.kind != "none"]

    def read(self) -> list[Conversation]:
        document = read_yaml(self._file, str(self._file), problems=self._problems)
        if not isinstance(document, Seq) or not document:
            place = document.place if isinstance(document, Map | Seq) else Place(str(self._file), 1)
            raise QuestionnaireError([f"{place}: expected a list of tests, each starting with '- name:'"])
        found = [self._conversation(entry, document.at(at), at + 1) for at, entry in enumerate(document)]
        self._problems.raise_any()
        return [conversation for conversation in found if conversation]

    def _conversation(self, entry: Any, place: Place, number: int) -> Conversation | None:
        self._subject = f"test {number}"
        if not isinstance(entry, Map):
            self._add(place, "a test is a mapping with 'name', 'replies' and 'expect'")
            return None
        name = self._text(entry, "name") or self._subject
        self._subject = f"test {name!r}" if entry.get("name") else name
        self._known(entry, _KEYS)
        conversation = Conversation(
            name=name,
            place=place,
            questionnaire=self._questionnaire,
            today=self._text(entry, "today"),
            language=self._text(entry, "language"),
            given=dict(self._mapping(entry, "given")),
            seed=self._text(entry, "seed") or AS_WRITTEN,
            replies=self._list(entry, "replies"),
            expect=self._mapping(entry, "expect"),
        )
        for key in ("replies", "expect"):
            if key not in entry:
                self._add(place, f"{key!r} is missing")
        self._expectations(conversation.expect)
        try:
            for reply in conversation.replies:
                checked(reply)
            today, language, given = conversation.today, conversation.language, conversation.given
            begin(
                self._questionnaire,
                "test",
                today=today,
                language=language,
                answers=given,
                model=None,
                seed=conversation.seed,
            )
        except InterviewerError as error:
            self._add(place, str(error))
        return conversation

    def _expectations(self, expect: Map) -> None:
        self._known(expect, _EXPECTATIONS)
        computed = [item for item in self._questionnaire.named.values() if isinstance(item, Computed)]
        for section, noun, items in (
            ("answers", "question", self._questions),
            ("statuses", "question", self._questions),
            ("computed", "computed value", computed),
        ):
            wanted = self._mapping(expect, section)
            for key, value in wanted.items():
                self._exists(key, noun, items, wanted.at(key))
                if section == "statuses":
                    self._one_of(value, get_args(Status), wanted.at(key))
                elif isinstance(value, Map):
                    self._add(wanted.at(key), f"{key!r} needs a value or a list; put text that has ': ' in quotes")
        for at, key in enumerate(asked := self._list(expect, "asked")):
            self._exists(key, "question", self._questions, asked.at(at))
        for at, key in enumerate(flags := self._list(expect, "flags")):
            if key.startswith("required:"):
                self._exists(key.removeprefix("required:"), "question", self._questions, flags.at(at))
            elif key != "unwatched":
                self._exists(key, "flag", self._questionnaire.flags, flags.at(at))
        if "status" in expect:
            self._one_of(expect["status"], ("open", "complete", "stopped"), expect.at("status"))
        for key in ("end_reason", "completion_code", "redirect"):
            self._text(expect, key)

    def _exists(self, key: str, noun: str, items: Iterable[Named], place: Place) -> None:
        rounds = tuple(map(int, ROUND.findall(key)))
        keys = [item.key((*rounds, *[1] * len(item.repeats))) for item in items]
        if key not in keys:
            self._add(place, f"there is no {noun} {key!r}{did_you_mean(key, keys)}")

    def _one_of(self, value: Any, allowed: tuple[str, ...], place: Place) -> None:
        if value not in allowed:
            hint = did_you_mean(str(value), allowed) or f"; use one of {', '.join(allowed)}"
            self._add(place, f"unknown status {value!r}{hint}")

    def _known(self, mapping: Map, keys: tuple[str, ...]) -> None:
        for key in mapping.keys() - keys:
            misplaced = "; it belongs under 'expect'" if key in _EXPECTATIONS else ""
            hint = misplaced or did_you_mean(key, keys) or f"; use {', '.join(keys)}"
            self._add(mapping.at(key), f"unknown key {key!r}{hint}")

    def _text(self, mapping: Map, key: str) -> str | None:
        if isinstance(value := mapping.get(key), str | None):
            return value
        self._add(mapping.at(key), f"{key!r} must be text")
        return None

    def _mapping(self, mapping: Map, key: str) -> Map:
        if isinstance(value := mapping.get(key), Map) and value:
            return value
        if key in mapping:
            self._add(mapping.at(key), f"{key!r} needs at least one 'key: value' under it")
        return Map(mapping.place)

    def _list(self, mapping: Map, key: str) -> Seq:
        value, texts = mapping.get(key), Seq(mapping.at(key))
        if isinstance(value, Seq):
            for at, entry in enumerate(value):
                if isinstance(entry, str):
                    texts.put(entry, value.lines[at])
                else:
                    self._add(value.at(at), f"each of the {key} must be text; put it in quotes")
        elif key in mapping:
            self._add(mapping.at(key), f"{key!r} must be a list; write [] for none")
        return texts

    def _add(self, place: Place, message: str) -> None:
        self._problems.add(place, self._subject, message)
