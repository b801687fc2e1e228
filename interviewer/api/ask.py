"""The route that asks the analyst."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request

from interviewer.api import authentication
from interviewer.api.authentication import caller_of, needs, service_of
from interviewer.api.errors import Refusal
from interviewer.base.errors import InterviewerError, ModelError, StorageError
from interviewer.server.resources import served
from interviewer.staff.tokens import ALL

router = authentication.router("Staff")


class Inquiry(BaseModel):
    """Give either `question` or `sql`."""

    model_config = ConfigDict(extra="forbid")

    question: str | None = Field(None, description="In any language. It needs a model.")
    after: str = Field("", description="The question that this one follows on.")
    sql: str | None = Field(None, description="One SELECT.")


class Analysis(BaseModel):
    answer: str
    rows: list[list[Any]] = Field(description="The result, unrounded.")
    sure: bool = Field(description="False wherever the answer is hedged or refused.")
    sources: list[str]
    steps: list[dict[str, Any]]


@router.post("/questionnaires/{questionnaire_id}/ask", **needs(ALL, 404, 422))
async def ask(request: Request, questionnaire_id: str, body: Inquiry) -> Analysis:
    """A count, a comparison, or what people said."""
    from interviewer.staff.analysis import Analyst

    service, actor = service_of(request), caller_of(request).actor
    engine, present = service.engine, served(service.questionnaires, questionnaire_id)
    name = present.id if present else questionnaire_id
    if (body.question is None) == (body.sql is None):
        raise Refusal(422, "invalid", "Give either question or sql.")

    def answer() -> Analysis:
        if present is None and name not in engine.store.questionnaires():
            raise Refusal(404, "not_found", "No questionnaire with that id is on offer or has interviews.")
        analyst = Analyst(engine.archive, name, actor, present)
        try:
            if body.question is None:
                return Analysis(**analyst.run(body.sql or "").as_json())
            found = analyst.ask(body.question, engine.model, after=body.after, allow_web=engine.allow_web)
            return Analysis(**found.as_json())
        except (ModelError, StorageError):
            raise
        except InterviewerError as error:
            raise Refusal(422, "invalid", str(error)) from None

    return await service.patient(answer)
