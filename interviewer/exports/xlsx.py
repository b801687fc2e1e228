"""An Excel workbook: a sheet of interviews, one for each repeat, and the codebook."""

import math
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any, BinaryIO

from interviewer.base.errors import InterviewerError
from interviewer.exports.cells import as_text
from interviewer.exports.codebook import codebook
from interviewer.exports.dataset import Dataset
from interviewer.exports.table import Names, Table, Tables

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
LONG_TEXTS = "long texts"

_CONTINUED = f" [… the whole text is in the sheet '{LONG_TEXTS}']"
_PIECE = 16_000
"""It fits a cell even where every character counts twice, as Excel counts an emoji."""
_MOST_EXACT = 10**15
_FIRST_DAY = date(1900, 3, 1)  # Excel has no day before 1900, and gives that year a 29 February.
_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm", str: "@"}


def write(dataset: Dataset, file: BinaryIO) -> None:
    with Tables(dataset) as tables:
        names = Names("codebook", "History", most=31)  # Excel keeps the name History for itself.
        data = [
            Table(names.take(each.name), each.columns, each.rows)
            for each in (tables.main(wide=False), *tables.repeats())
        ]
        if long := write_tables([*data, codebook(data)], file):
            dataset.warnings.append(
                f"{long} of the texts did not fit a cell. Each is whole in the sheet '{LONG_TEXTS}'."
            )


def write_tables(tables: Iterable[Table], file: BinaryIO) -> int:
    """Gives the number of texts that were too long for a cell."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # XlsxWriter builds each sheet in a file, and leaves it behind on an error. Only its owner can open this folder.
    with tempfile.TemporaryDirectory(prefix="interviewer-export-") as folder:
        workbook = Workbook(
            path := Path(folder, "book.xlsx"), {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        )
        try:
            book = _Book(workbook)
            for table in tables:
                book.add(table)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)
    return book.long


class _Book:
    def __init__(self, workbook: Any) -> None:
        self.long = 0
        self._workbook = workbook
        self._formats = {kind: workbook.add_format({"num_format": shape}) for kind, shape in _FORMATS.items()}
        self._bold = workbook.add_format({"bold": True, "num_format": "@"})
        self._overflow: Any = None
        self._pieces = 0

    def add(self, table: Table) -> None:
        if len(table.columns) > MOST_COLUMNS:
            raise _too_large(table.name, f"{MOST_COLUMNS:,} columns")
        sheet = self._sheet(table.name, table.headings)
        for row, values in enumerate(table.rows(), 1):
            if row >= MOST_ROWS:
                raise _too_large(table.name, f"{MOST_ROWS:,} rows")
            for place, (value, column) in enumerate(zip(values, table.columns, strict=True)):
                if value is None:
                    continue
                value = _typed(value, column.kind)
                if isinstance(value, str):
                    text = value if _fits(value) else self._continued(value, table.name, row, column.name)
                    sheet.write_string(row, place, text, self._formats[str])
                elif isinstance(value, bool):
                    sheet.write_boolean(row, place, value)
                elif isinstance(value, int | float):
                    sheet.write_number(row, place, value)
                else:
                    sheet.write_datetime(row, place, value, self._formats[type(value)])

    def _sheet(self, name: str, headings: list[str]) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, max(len(headings) - 1, 0), 20)
        for place, heading in enumerate(headings):
            sheet.write_string(0, place, heading, self._bold)
        return sheet

    def _continued(self, text: str, sheet: str, row: int, column: str) -> str:
        self.long += 1
        if self._overflow is None:
            self._overflow = self._sheet(LONG_TEXTS, ["sheet", "row", "column", "part", "text"])
        for number, piece in enumerate(_pieces(text), 1):
            self._pieces += 1
            if self._pieces >= MOST_ROWS:
                raise _too_large(LONG_TEXTS, f"{MOST_ROWS:,} rows")
            for place, value in enumerate((sheet, row + 1, column, number, piece)):
                if isinstance(value, str):
                    self._overflow.write_string(self._pieces, place, value, self._formats[str])
                else:
                    self._overflow.write_number(self._pieces, place, value)
        return text[:_PIECE] + _CONTINUED


def _typed(value: Any, kind: str) -> Any:
    """Text, unless Excel can hold the value exactly as something better."""
    if isinstance(value, str) and kind in ("date", "time"):
        with suppress(ValueError):
            if re.fullmatch(r"\d\d:\d\d|\d{4}-\d\d-\d\d", value):
                value = (date if kind == "date" else time).fromisoformat(value)
    match value:
        case str() | bool():
            return value
        case int() if abs(value) < _MOST_EXACT:
            return value
        case float() if math.isfinite(value):
            return value
        case datetime():
            return (value.astimezone(UTC) if value.tzinfo else value).replace(tzinfo=None, microsecond=0)
        case date() if value >= _FIRST_DAY:
            return value
        case time():
            return value
    return as_text(value)


def _fits(text: str) -> bool:
    return len(text) <= _PIECE or len(text.encode("utf-16-le", "replace")) // 2 <= MOST_CHARACTERS


def _pieces(text: str) -> Iterator[str]:
    return (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))


def _too_large(name: str, limit: str) -> InterviewerError:
    return InterviewerError(f"The table '{name}' does not fit Excel's limit of {limit}. Export it as CSV.")
