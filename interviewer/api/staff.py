"""The routes that look across interviews."""

from dataclasses import asdict
from datetime import UTC
from enum import StrEnum
from typing import Annotated, BinaryIO

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import Response

from interviewer.api import authentication
from interviewer.api.authentication import caller_of, needs, service_of
from interviewer.api.downloads import download
from interviewer.api.errors import Refusal
from interviewer.api.schemas import (
    DayOrMoment,
    Interviews,
    InterviewStatus,
    Listed,
    Moment,
    Name,
    Offered,
    Questionnaires,
)
from interviewer.base.damage import Damaged
from interviewer.base.errors import InterviewerError, StorageError
from interviewer.record.views import Level
from interviewer.server.resources import served
from interviewer.staff import exports
from interviewer.staff.casework import Casework, Filter, State
from interviewer.staff.selection import Selection
from interviewer.staff.tokens import ALL

router = authentication.router("Staff")

Format = StrEnum("Format", list(exports.FORMATS))  # type: ignore[misc]


class Wanted(BaseModel):
    """A misspelt filter is refused, since it would otherwise let everything through."""

    model_config = ConfigDict(extra="forbid")

    questionnaire: Name | None = None
    status: InterviewStatus | None = None
    level: Level | None = Field(None, description="Only those with a flag of this level or a higher one.")
    reviewed: bool | None = None
    state: State | None = None
    assignee: Name | None = Field(None, description="The name of a staff account.")
    since: Moment | None = Field(None, description="Last active at this time or later. UTC, where it has no zone.")
    until: Moment | None = Field(None, description="Last active before this time.")
    limit: int = Field(50, ge=1, le=500)
    offset: int = Field(0, ge=0, le=1_000_000_000)


class Exported(BaseModel):
    """A misspelt `anonymous` is refused, since it would otherwise give names away."""

    model_config = ConfigDict(extra="forbid")

    format: Format = Format("csv")
    anonymous: bool = Field(False, description="Leave out identifying answers, free text and exact times.")
    free_text: bool = Field(
        False,
        description="With `anonymous`: keep the respondent's own words, with known identifying values masked.",
    )
    exact_times: bool = Field(
        False, description="With `anonymous`: keep the time of day at which each interview began and ended."
    )
    id: list[Name] = Field([], description="Only these interviews.")
    since: DayOrMoment | None = Field(None, description="Only those begun on this day, or at this time, or later.")
    until: DayOrMoment | None = Field(None, description="Only those begun by then. UTC, where it has no zone.")


@router.get("/questionnaires", **needs("start"))
async def list_questionnaires(request: Request) -> Questionnaires:
    """Those that this token can start."""
    return Questionnaires(
        questionnaires=[
            Offered.model_validate(one, from_attributes=True)
            for one in service_of(request).questionnaires.values()
            if caller_of(request).is_staff or not one.invited_only
        ]
    )


@router.get("/interviews", **needs(ALL, 422))
async def list_interviews(request: Request, wanted: Annotated[Wanted, Query()]) -> Interviews:
    """Urgent ones that nobody has reviewed come first, and then the latest."""
    _refuse_repeats(request)
    service = service_of(request)
    casework = Casework(service.engine, caller_of(request).actor)
    if present := served(service.questionnaires, wanted.questionnaire or ""):
        wanted = wanted.model_copy(update={"questionnaire": present.id})

    def page() -> Interviews:
        chosen = Filter(**wanted.model_dump(exclude={"limit", "offset"}))
        rows, total = casework.rows(chosen, limit=wanted.limit, offset=wanted.offset)
        casework.note("list", rows[0].head.questionnaire if rows and wanted.questionnaire else "", f"{len(rows)} shown")
        listed = [Listed(**(asdict(row.head) | dict(row.digest))) for row in rows]
        return Interviews(interviews=listed, total=total)

    return await service.patient(page)


_FILES = {one.media_type.partition(";")[0]: {} for one in exports.FORMATS.values()}  # type: ignore[var-annotated]


@router.get("/questionnaires/{questionnaire_id}/export", response_class=Response, **needs(ALL, 404, 422, **_FILES))
async def export_interviews(request: Request, questionnaire_id: str, wanted: Annotated[Exported, Query()]) -> Response:
    """One file with all its interviews. It need not be on offer any more."""
    _refuse_repeats(request, but="id")
    service, actor, kind = service_of(request), caller_of(request).actor, exports.FORMATS[wanted.format]
    engine, present = service.engine, served(service.questionnaires, questionnaire_id)
    questionnaire_id = present.id if present else questionnaire_id

    def write(file: BinaryIO) -> None:
        if present is None and questionnaire_id not in engine.store.questionnaires():
            raise Refusal(404, "not_found", "No questionnaire with that id is on offer or has interviews.")
        try:
            if wanted.anonymous and kind.anonymous and not exports.left_out(engine.archive, questionnaire_id, present):
                unmarked.append(True)
            exports.Export(
                engine.archive,
                questionnaire_id,
                wanted.format.value,
                anonymous=wanted.anonymous,
                free_text=wanted.free_text,
                exact_times=wanted.exact_times,
                actor=actor,
                present=present,
                selection=Selection(tuple(wanted.id), wanted.since, wanted.until, UTC),
            ).write(file)
        except InterviewerError as error:
            if isinstance(error, StorageError) and not isinstance(error, Damaged):
                raise
            raise Refusal(422, "cannot_export", str(error)) from None

    unmarked: list[bool] = []
    response = await download(service.patient, write, questionnaire_id + kind.suffix, kind.media_type)
    if unmarked:
        response.headers["Interviewer-Warning"] = exports.NOTHING_MARKED
    return response


def _refuse_repeats(request: Request, but: str = "") -> None:
    """Only the last value would count. Unknown names have been refused by now, so a name can be told."""
    for name in request.query_params:
        if name != but and len(set(request.query_params.getlist(name))) > 1:
            raise Refusal(422, "invalid", f"{name}: Only one value can be given", param=name)
