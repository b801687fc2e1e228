"""An interview's document and its files, for staff. Each one that is fetched is in the audit log."""

from collections.abc import Mapping
from datetime import tzinfo

from interviewer.base.errors import UnknownInterview
from interviewer.documents.making import Document, Format, make
from interviewer.documents.source import Source
from interviewer.interview.archive import Archive
from interviewer.interview.digest import digest_of
from interviewer.interview.session import Session
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.views import Attachment
from interviewer.staff.actor import Actor
from interviewer.staff.interview_names import name_of
from interviewer.staff.records import present_versions
from interviewer.storage import audit


class Documents:
    def __init__(self, archive: Archive, actor: Actor, served: Mapping[str, Questionnaire] | None = None) -> None:
        self._archive, self._actor, self._served = archive, actor, served or {}

    def file(self, interview_id: str, file_id: str) -> tuple[Attachment, bytes]:
        session = self._session(interview_id)
        file, content = self._archive.file(interview_id, file_id)
        self._log(session, f"file {file.id}")
        return file, content

    def document(
        self,
        interview_id: str,
        format: Format,
        zone: tzinfo | None = None,
        *,
        template: bool = True,
        for_staff: bool = True,
    ) -> Document:
        session = self._session(interview_id)
        design = self.design(session.questionnaire)
        who = name_of(digest_of(session), session.questionnaire, design)
        self._log(session, f"document, {format}")
        source = Source(session, design, self._archive.content, for_staff, who if for_staff else "", zone)
        return make(source, format, template=template)

    def design(self, version: Questionnaire) -> Questionnaire:
        """The version that is served, or else its file as it is now, so that a new template fits old interviews."""
        if served := self._served.get(version.id):
            return served
        present = present_versions(version.id, [version], "the settings of its document")
        return next((one for one in present if one.folder == version.folder), version)

    def _session(self, interview_id: str) -> Session:
        head = self._archive.store.head(interview_id)
        if not self._actor.may("read", head.questionnaire):
            raise UnknownInterview(f"There is no interview with the id {interview_id!r}.")
        return self._archive.session(head)

    def _log(self, session: Session, detail: str) -> None:
        audit.log(
            self._archive.store.database, self._actor.name, "download", session.state.started.interview_id, detail
        )
