"""A list of Results, exactly as the Python API gives them."""

from typing import BinaryIO

from interviewer.exports.dataset import Dataset
from interviewer.interview.result import result_of


def write(dataset: Dataset, file: BinaryIO) -> None:
    file.write(b"[")
    for position, session in enumerate(dataset.sessions()):
        file.write(b",\n" if position else b"\n")
        file.write(result_of(session).model_dump_json(indent=2).encode("utf-8"))
    file.write(b"\n]\n" if dataset.size else b"]\n")
