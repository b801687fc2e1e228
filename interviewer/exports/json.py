"""Results, exactly as the Python API gives them: as one list, or one to a line."""

from collections.abc import Iterator
from typing import BinaryIO

from interviewer.exports.dataset import Dataset
from interviewer.interview.result import result_of
from interviewer.questionnaire.schema import Named
from interviewer.record.views import Result

# Python's `splitlines` and some editors end a line at these too. In JSON an escape is the same value.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def write(dataset: Dataset, file: BinaryIO) -> None:
    file.write(b"[")
    for position, result in enumerate(_results(dataset)):
        file.write(b",\n" if position else b"\n")
        file.write(result.model_dump_json(indent=2).encode("utf-8"))
    file.write(b"\n]\n" if dataset.size else b"]\n")


def write_lines(dataset: Dataset, file: BinaryIO) -> None:
    for result in _results(dataset):
        line = result.model_dump_json()
        for code, escape in _LINE_ENDS.items():
            line = line.replace(chr(code), escape)
        file.write(line.encode("utf-8") + b"\n")


def _results(dataset: Dataset) -> Iterator[Result]:
    for _, session in dataset.read():
        result = result_of(session)
        if hidden := dataset.hidden(session.questionnaire):
            for step in session.plan.steps:
                if isinstance(step.item, Named) and step.item.name in hidden:
                    result.answers.pop(step.key, None)
                    result.computed.pop(step.key, None)
        yield result
