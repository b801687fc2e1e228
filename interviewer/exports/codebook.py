"""The table that explains the others."""

from collections.abc import Iterator, Sequence
from typing import Any

from interviewer.exports.columns import Column
from interviewer.exports.table import Table

HEADINGS = (
    "table",
    "column",
    "type",
    "label",
    "question",
    "unit",
    "values",
    "asked_when",
    "formula",
    "identifying",
    "versions",
)


def codebook(tables: Sequence[Table]) -> Table:
    """A row for each column, and a further one for each version that words it otherwise or has other options."""

    def rows() -> Iterator[list[Any]]:
        for table in tables:
            for column in table.columns:
                for about, versions in column.abouts.items():
                    values = "\n".join(f"{code or '(empty)'} = {label}" for code, label in about.values)
                    texts = about.label, about.wording, about.unit, values, about.when, about.formula
                    rest = [*(text or None for text in texts), about.identifying or None, versions or None]
                    yield [table.name, column.name, about.type, *rest]

    return Table("codebook", [Column(heading, "text") for heading in HEADINGS], rows)
