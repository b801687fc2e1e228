"""One row for each interview, in the form that spreadsheets open."""

import codecs
import csv
import json
import re
from datetime import datetime
from typing import Any, BinaryIO

from interviewer.exports.dataset import Dataset
from interviewer.exports.table import Table

_FORMULA = re.compile(r"[\t\r]|[\s\0-\x1f']*[-=+@－＝＋＠]")
_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")


def write(dataset: Dataset, file: BinaryIO) -> None:
    table = Table(dataset)
    file.write(codecs.BOM_UTF8)  # Without it Excel reads the local code page.
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"))
    writer.writerow(map(_cell, table.headings))
    writer.writerows(map(_cell, row) for row in table.rows())


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool() | int() | float():
            return json.dumps(value)
        case datetime():
            return value.strftime("%Y-%m-%dT%H:%M:%SZ")
        case list() if value and all(isinstance(entry, str) and entry and ";" not in entry for entry in value):
            return _inert("; ".join(value))
        case list():
            return json.dumps(value, ensure_ascii=False)
    return _inert(str(value))


def _inert(text: str) -> str:
    """A signed number, such as the code -99 or a phone number, can run nothing and is left as it is."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
