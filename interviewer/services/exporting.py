"""Exports as the staff pages and other commands call them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from interviewer.base.errors import InterviewerError
from interviewer.exports import registry
from interviewer.exports.dataset import Dataset
from interviewer.interview.archive import Archive
from interviewer.storage import audit

NOT_SCRUBBED = "Free text is not scrubbed: an answer to any other question may still name or identify someone."


@dataclass(frozen=True)
class Download:
    label: str
    suffix: str
    """With its dot."""
    media_type: str
    anonymous: bool = True
    """Whether it can be had without what identifies people."""


FORMATS: dict[str, Download] = {
    "csv": Download("CSV tables with a codebook (zip)", ".zip", "application/zip"),
    "xlsx": Download("Excel workbook", ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "json": Download("JSON", ".json", "application/json"),
    "jsonl": Download("JSON Lines", ".jsonl", "application/jsonl"),
    "sav": Download("SPSS files with a codebook (zip)", ".zip", "application/zip"),
    "fhir": Download("FHIR R4 bundle", ".fhir.json", "application/fhir+json"),
    "transcripts": Download("Transcripts (text)", ".txt", "text/plain; charset=utf-8", anonymous=False),
}


def export(
    archive: Archive, questionnaire_id: str, format: str, file: BinaryIO, *, anonymous: bool, actor: str
) -> int:
    """Write one file that holds everything, and give the count of interviews. The audit log is written first."""
    if format not in registry.FORMATS or anonymous:
        raise InterviewerError("This export is not built yet.")
    heads = archive.store.heads(questionnaire_id)
    audit.log(archive.store.database, actor, "export", questionnaire_id, format)
    registry.FORMATS[format](Dataset(lambda: (s for _, s in archive.sessions(heads)), len(heads)), file)
    return len(heads)


def write_table(headings: Sequence[str], rows: Iterable[Sequence[Any]], format: str, file: BinaryIO) -> None:
    """A plain table as "csv" or "xlsx", in which no text can run as a formula."""
    raise InterviewerError("This export is not built yet.")
