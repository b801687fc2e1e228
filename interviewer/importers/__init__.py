"""Forms from other tools, turned into questionnaire files."""

from pathlib import Path

from interviewer.importers import paper
from interviewer.importers.draft import UnreadableForm
from interviewer.importers.files import read_bytes, read_document
from interviewer.importers.loadable_yaml import Imported, settle
from interviewer.importers.paper.judge import Progress
from interviewer.importers.registry import FORMATS
from interviewer.models.interface import Model

__all__ = ["Imported", "UnreadableForm", "import_form", "needs_model"]


def needs_model(path: Path) -> bool:
    """Whether it is a form for printing, which a model drafts."""
    try:
        return paper.kind_of(read_bytes(path)) is not None
    except UnreadableForm:
        return False


def import_form(
    path: Path, instrument: str | None = None, model: Model | None = None, progress: Progress = lambda *_: None
) -> Imported:
    """The format is told from the content. The YAML has been through the loader. Raises UnreadableForm."""
    try:
        if kind := paper.kind_of(data := read_bytes(path)):
            heading = f'Imported from: {kind}. Check it against the original: each "Import" comment marks a doubt.'
            return settle(paper.read(data, path, model, progress), heading)
        document = read_document(path)
        for name, read in FORMATS.items():
            if draft := read(document, instrument):
                return settle(
                    draft, f'Imported from: {name}. Each "Import" comment marks a difference from the source.'
                )
        raise UnreadableForm(
            "this is not a form that can be imported: expected a Word document, a PDF, an XLSForm (a workbook whose "
            "'survey' sheet has the columns type and name), a FHIR Questionnaire in JSON, or a REDCap data dictionary "
            "(with the columns Variable / Field Name, Field Type and Field Label)"
        )
    except UnreadableForm as error:
        raise UnreadableForm(f"{path.name}: {error}") from None
