"""The routes of one interview."""

import json
import re
from functools import partial

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from interviewer.agent.helper import on_tool
from interviewer.api import authentication
from interviewer.api.authentication import RESPONDENT, Caller, caller_of, needs, service_of
from interviewer.api.errors import Refusal
from interviewer.api.schemas import Reply, Start, Started
from interviewer.api.service import Service
from interviewer.api.streams import Tell, event, streamed, wants_events
from interviewer.base.errors import BadLink, InterviewerError, QuestionnaireError, StorageError, UnknownInterview
from interviewer.interview.result import result_of
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.views import Result, Turn
from interviewer.server.resources import served
from interviewer.server.respondent_copy import own_copy
from interviewer.staff.casework import Casework

router = authentication.router("Interviews")

_UNUSABLE = re.compile(r"The given answer for '([^']+)' cannot be used")


@router.post("/interviews", response_model=Started, **needs("start", 404, 409, 422))
async def start_interview(request: Request, body: Start) -> Response:
    """Begin an interview. With an `interview_id` that exists, it gives that interview's present turn."""
    service, caller = service_of(request), caller_of(request)
    questionnaire = served(service.questionnaires, body.questionnaire)
    if questionnaire is None or (questionnaire.invited_only and not caller.is_staff):
        raise Refusal(404, "not_found", "This server offers no questionnaire with that id.", param="questionnaire")
    if body.interview_id is not None and not caller.is_staff:
        # Ids are no secret, and the answer holds the key to the interview.
        raise Refusal(403, "forbidden", "Only a token with all rights may choose an id.", param="interview_id")
    return as_json(await service.turns(_start, service, caller, questionnaire, body))


@router.post(
    "/interviews/{interview_id}/replies",
    response_model=Turn,
    **needs(RESPONDENT, 404, 409, 422, text_event_stream={}),
)
async def send_reply(request: Request, interview_id: str, body: Reply) -> Response:
    """Give the next turn. The same reply to the same turn gives the same answer again, and any other is stale.

    After the `done` turn of a withdrawal in words, the interview is erased.

    With `Accept: text/event-stream` the answer is a stream of `step` events, and then one `turn` or `error`.
    """
    service = service_of(request)
    reply = partial(service.engine.reply, interview_id, body.text, body.turn, body.time_zone)
    if not wants_events(request):
        return as_json(await service.turns(reply))

    def watched(tell: Tell) -> Turn:
        on_tool.set(lambda tool: tell(event("step", json.dumps({"tool": tool}))))
        return reply()

    return await streamed(
        service.turns,
        watched,
        lambda turn: event("turn", turn.model_dump_json()),
        lambda refused: event("error", refused.body.model_dump_json()),
    )


@router.get("/interviews/{interview_id}/turn", response_model=Turn, **needs(RESPONDENT, 404))
async def get_turn(request: Request, interview_id: str) -> Response:
    """The present turn, with which to resume. An interview that was stopped as idle is open again."""
    service, caller = service_of(request), caller_of(request)

    def resume() -> Turn:
        turn = service.engine.go_on(interview_id)
        if caller.is_staff:
            Casework(service.engine, caller.actor).note("view", interview_id, "present turn")
        return turn

    return as_json(await service.turns(resume))


@router.get("/interviews/{interview_id}", response_model=Result, **needs(RESPONDENT, 404))
async def get_result(request: Request, interview_id: str) -> Response:
    """All that is known so far. A respondent's token gets it without what is for staff alone."""
    service, caller = service_of(request), caller_of(request)

    def result() -> Response:
        session = service.engine.session(interview_id)
        if not caller.is_staff:
            return as_json(own_copy(session))
        Casework(service.engine, caller.actor).note("view", interview_id)
        return as_json(result_of(session))

    return await service.quick(result)


@router.delete("/interviews/{interview_id}", status_code=204, **needs(RESPONDENT, 404))
async def erase_interview(request: Request, interview_id: str) -> Response:
    """Erase it for good. With a respondent's token this is a withdrawal."""
    service, caller = service_of(request), caller_of(request)
    if caller.is_staff:
        await service.patient(Casework(service.engine, caller.actor).erase, interview_id)
    else:
        await service.patient(service.engine.withdraw, interview_id)
    return Response(status_code=204)


def as_json(body: BaseModel) -> Response:
    """A ready response, so that FastAPI does not validate the body a second time."""
    return Response(body.model_dump_json(), media_type="application/json")


def _start(service: Service, caller: Caller, questionnaire: Questionnaire, body: Start) -> Started:
    engine = service.engine
    again = body.interview_id is not None and _exists(service, body.interview_id, questionnaire)
    try:
        turn = engine.start(
            questionnaire,
            today=body.today,
            language=body.language,
            answers=body.answers,
            interview_id=body.interview_id,
            link=body.link,
        )
    except (StorageError, UnknownInterview, QuestionnaireError):
        raise
    except BadLink as error:
        raise Refusal(422, "invalid", str(error), param="link") from None
    except InterviewerError as error:
        if body.interview_id is not None:
            _exists(service, body.interview_id, questionnaire)
        raise _unusable(error) from None
    if again:
        Casework(engine, caller.actor).note("view", turn.interview_id, "new respondent token")
    return Started(**dict(turn), token=engine.store.link(turn.interview_id))


def _exists(service: Service, interview_id: str, questionnaire: Questionnaire) -> bool:
    store = service.engine.store
    try:
        if store.head(interview_id).questionnaire == questionnaire.id:
            return True
    except UnknownInterview:
        if not store.erased([interview_id]):
            return False
    message = "That id belongs to an interview with another questionnaire, or to one that was erased."
    raise Refusal(409, "id_taken", message, param="interview_id")


def _unusable(error: InterviewerError) -> Refusal:
    """The engine's message quotes the value, so only the question's id is taken from it."""
    if found := _UNUSABLE.match(str(error)):
        message = f"The given answer for {found[1]!r} does not fit that question's type, limits or checks."
    else:
        message = "An answer is given for an id that is no question to answer."
    return Refusal(422, "invalid", message, param="answers")
