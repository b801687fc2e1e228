"""Every export format, by its name, which is also its files' suffix."""

from collections.abc import Callable
from typing import BinaryIO

from interviewer.exports import csv, json
from interviewer.exports.dataset import Dataset

Writer = Callable[[Dataset, BinaryIO], None]

FORMATS: dict[str, Writer] = {
    "csv": csv.write,
    "json": json.write,
}
