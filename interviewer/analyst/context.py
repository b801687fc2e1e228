"""What all parts of one answer share."""

from dataclasses import dataclass, field
from datetime import date, tzinfo
from functools import cached_property

from interviewer.agent.tools.base import Workshop
from interviewer.analyst.gathering import gather
from interviewer.analyst.table import Table
from interviewer.base.damage import left_out
from interviewer.interview.archive import Archive
from interviewer.questionnaire.schema import Questionnaire
from interviewer.themes import Progress


@dataclass
class Context:
    archive: Archive
    name: str
    questionnaire: Questionnaire | None
    """As it is now. None where nothing is known of it but its interviews."""
    workshop: Workshop
    today: date
    zone: tzinfo | None = None
    progress: Progress | None = None
    notes: list[str] = field(default_factory=list)
    """What the reader must be told of the whole answer."""

    @cached_property
    def table(self) -> Table:
        archive = self.archive
        each, damaged = archive.digests(self.name)
        digests = list(each)
        self.notes += left_out(damaged)
        versions = [archive.questionnaire(version) for version in archive.store.versions(self.name)]
        return gather(archive, digests, [*versions, *filter(None, [self.questionnaire])], self.zone)
