"""The routes of an interview's files and its document."""

from typing import Annotated, Any

from fastapi import Query
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import Response

from interviewer.answers.attached import MEGABYTE, SUFFIXES
from interviewer.api import authentication, uploads
from interviewer.api.authentication import OWN_BODY, RESPONDENT, caller_of, needs, service_of
from interviewer.api.downloads import disposition
from interviewer.api.errors import Refusal
from interviewer.api.interviews import as_json
from interviewer.base.errors import InterviewerError
from interviewer.documents.making import MEDIA_TYPES, Document, Format
from interviewer.engine.attachments import Slot
from interviewer.engine.limits import FILE_BYTES
from interviewer.record.views import Turn
from interviewer.server.respondent_copy import own_document
from interviewer.staff.documents import Documents

router = authentication.router("Files and documents")

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FORM = {"type": "object", "properties": {"file": _FILES}, "required": ["file"], "additionalProperties": False}
_UPLOAD = needs(RESPONDENT, 404, 409, 422)
_UPLOAD["openapi_extra"] |= {
    OWN_BODY: True,
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
}
_STORED: dict[str, Any] = {media_type: {} for media_type in SUFFIXES}
_MADE: dict[str, Any] = {media_type: {} for media_type in MEDIA_TYPES.values()}


@router.post("/interviews/{interview_id}/files", response_model=Turn, **_UPLOAD)
async def send_files(request: Request, interview_id: str, turn: Annotated[int, Query()]) -> Response:
    """Answer a turn that has `attach`, with all its files at once. A drawn signature is one picture."""
    service = service_of(request)
    slot = await service.quick(Slot.of, service.engine, interview_id, turn)
    most = min(slot.kind.most_files * slot.kind.most_bytes, FILE_BYTES)

    def admit(size: int) -> None:
        if size > most + MEGABYTE:  # The parts' own headings need some room.
            raise Refusal(413, "too_large", f"The files for this question may have {most:,} bytes in all.")

    parts = (await uploads.form(request, admit)).multi_items()
    files = [(part.filename or "", await part.read()) for _, part in parts if isinstance(part, UploadFile)]
    return as_json(await service.patient(slot.fill, files))


@router.get("/interviews/{interview_id}/files/{file_id}", response_class=Response, **needs(RESPONDENT, 404, **_STORED))
async def get_file(request: Request, interview_id: str, file_id: str) -> Response:
    """One of the `files` of an answer."""
    service, caller = service_of(request), caller_of(request)
    if caller.is_staff:
        file, content = await service.patient(
            Documents(service.engine.archive, caller.actor).file, interview_id, file_id
        )
    else:
        file, content = await service.patient(service.engine.archive.file, interview_id, file_id)
    return Response(content, headers=disposition(file.name), media_type=file.media_type)


@router.get("/interviews/{interview_id}/document", response_class=Response, **needs(RESPONDENT, 404, 422, **_MADE))
async def get_document(request: Request, interview_id: str, format: Format = "pdf", standard: bool = False) -> Response:
    """The questionnaire's template where it has this format, and else, or with `standard`, the standard record.

    A respondent's token gets the respondent's copy, where the questionnaire allows one.
    """
    service, caller = service_of(request), caller_of(request)

    def make() -> Document:
        if not caller.is_staff:
            return own_document(service.engine.archive, interview_id, format)
        documents = Documents(service.engine.archive, caller.actor, service.questionnaires)
        try:
            return documents.document(interview_id, format, template=not standard)
        except InterviewerError as error:
            if type(error) is not InterviewerError:
                raise
            raise Refusal(422, "cannot_export", str(error)) from None

    made = await service.patient(make)
    warning = {"Interviewer-Warning": ascii(" ".join(made.warnings))[1:-1]} if made.warnings else {}
    return Response(made.content, headers=disposition(made.name) | warning, media_type=made.media_type)
