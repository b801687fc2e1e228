"""Exports as the staff pages and the commands call them."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, cast

from interviewer.base import files
from interviewer.base.errors import InterviewerError
from interviewer.exports import csv, registry, xlsx
from interviewer.exports.anonymous import Anonymiser, Mask
from interviewer.exports.columns import Column
from interviewer.exports.dataset import Dataset, Part
from interviewer.exports.table import MAIN, Table
from interviewer.interview.archive import Archive
from interviewer.questionnaire.schema import Questionnaire
from interviewer.staff.actor import Actor
from interviewer.staff.records import present_versions
from interviewer.staff.selection import EVERY, Selection
from interviewer.storage import audit, paging, queue

__all__ = ["FORMATS", "NOTHING_MARKED", "Export", "count", "left_out", "write_table", "write_zip"]

NOTHING_MARKED = (
    "No question is marked as identifying, so no date of birth is left out and no name is masked. "
    "Add 'identifying: true' to the questions for names, dates of birth and contact details."
)


@dataclass(frozen=True)
class Download:
    label: str
    suffix: str
    """With its dot."""
    media_type: str
    anonymous: bool = True
    """Whether it can be had without what identifies people."""


FORMATS: dict[str, Download] = {
    name: Download(f"{each.label} (zip)", ".zip", "application/zip", each.anonymous)
    if each.several
    else Download(each.label, each.suffix, each.media_type, each.anonymous)
    for name, each in registry.FORMATS.items()
}


class Export:
    """Making one checks the request, and exports nothing. `present` is the questionnaire as its file is now.

    `free_text` and `exact_times` put those into an anonymous export. A whole one has them anyway.

    No file is finished without a damaged interview: `Damaged` is raised at once where one is known, else at the end.
    """

    def __init__(
        self,
        archive: Archive,
        questionnaire_id: str,
        format: str,
        *,
        anonymous: bool,
        actor: Actor,
        free_text: bool = False,
        exact_times: bool = False,
        present: Questionnaire | None = None,
        selection: Selection = EVERY,
    ) -> None:
        actor.demand("export", questionnaire_id)
        if format not in registry.FORMATS:
            raise InterviewerError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")
        self.format = registry.FORMATS[format]
        if anonymous and not self.format.anonymous:
            raise InterviewerError(
                f"An anonymous export leaves out the {format}, which can tell who someone is. Choose another format."
            )
        if anonymous and self.format.conversations and not free_text:
            raise InterviewerError(
                "A transcript is all free text. For an anonymous one, choose to keep free text too (--free-text)."
            )
        self.format.require()
        known = [head for head in archive.damaged.copy().values() if head.questionnaire == questionnaire_id]
        list(archive.sessions(filter(selection.holds, known)))
        database = archive.store.database
        anonymiser = None
        if anonymous:
            mask = _mask(archive, questionnaire_id, present)
            anonymiser = Anonymiser(
                mask, free_text=free_text, exact_times=exact_times, conversations=self.format.conversations
            )
        self.dataset = Dataset(
            (session for _, session in archive.sessions(selection.heads(archive.store, questionnaire_id))),
            lambda names: set(archive.store.erased(names)),
            archive.content,
            present,
            anonymiser,
        )
        how = ", anonymous" + ", with free text" * free_text + ", with exact times" * exact_times if anonymous else ""
        self._log = partial(audit.log, database, actor.name, "export", questionnaire_id, f"{format}{how}{selection}")

    def notes(self) -> list[str]:
        """What an anonymous export leaves out, and what it cannot promise."""
        if (anonymiser := self.dataset.anonymiser) is None:
            return []
        said = (
            ["turns of identifying questions", "notes", "reviews"]
            if anonymiser.conversations
            else ["quotes", "transcripts"]
        )
        rest = [*said, "summaries", "invitations", *["times of day"] * (not anonymiser.exact_times)]
        names = ", ".join(anonymiser.left_out())
        notes = [f"Left out: {names + ', and ' if names else ''}all {', '.join(rest[:-1])} and {rest[-1]}."]
        return [*notes, anonymiser.caution, *[NOTHING_MARKED] * (not anonymiser.mask.marked())]

    @contextmanager
    def parts(self, *, alone: bool = False) -> Iterator[list[Part]]:
        """Its files. With `alone` there is one, which holds every answer."""
        self._log()
        with self.format.parts(self.dataset, alone) as parts:
            yield parts[:1] if alone else parts

    def write(self, file: BinaryIO) -> int:
        """Write one file that holds everything, and give the count of interviews. The audit log is written first."""
        with self.parts() as parts:
            if self.format.several:
                write_zip(parts, file)
            else:
                parts[0].write(file)
        return self.dataset.size


def left_out(archive: Archive, questionnaire_id: str, present: Questionnaire | None = None) -> list[str]:
    """The identifying questions and computed values. With none, say `NOTHING_MARKED`."""
    return _mask(archive, questionnaire_id, present).marked()


def count(archive: Archive, questionnaire_id: str, selection: Selection = EVERY) -> int:
    """How many interviews an export would hold."""
    if str(selection):
        return sum(1 for _ in selection.heads(archive.store, questionnaire_id))
    return queue.page(archive.store.database, queue.Filter(questionnaire_id), limit=0)[1]


def write_zip(parts: Sequence[Part], file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as packed:
        for part in parts:
            entry = files.zip_entry((part.name or MAIN) + part.suffix)
            with packed.open(entry, "w", force_zip64=True) as stream:
                part.write(cast(BinaryIO, stream))


def write_table(headings: Sequence[str], rows: Iterable[Sequence[Any]], format: str, file: BinaryIO) -> None:
    """A plain table as "csv" or "xlsx", in which no text can run as a formula."""
    table = Table("table", [Column(heading, "any") for heading in headings], lambda: map(list, rows))
    if format == "csv":
        csv.write(table, file)
    elif format == "xlsx":
        xlsx.write_tables([table], file)
    else:
        raise InterviewerError(f"A table can be written as csv or xlsx, not as {format!r}.")


def _mask(archive: Archive, questionnaire_id: str, present: Questionnaire | None) -> Mask:
    stored = [archive.questionnaire(each) for each in paging.every_version(archive.store.database, questionnaire_id)]
    return Mask([*stored, *([present] if present else []), *present_versions(questionnaire_id, stored)])
