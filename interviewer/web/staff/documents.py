"""The routes of an interview's document and files. Each request is checked against the login as it is then."""

from collections.abc import Callable
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from interviewer.answers.attached import PDF
from interviewer.api.downloads import disposition
from interviewer.base.errors import InterviewerError, UnknownFile, UnknownInterview
from interviewer.documents.making import Format, template_format
from interviewer.questionnaire.schema import Questionnaire
from interviewer.staff.documents import Documents
from interviewer.web import site_resources, zones
from interviewer.web.staff import guard, markup, middleware
from interviewer.web.visit import log_fault

_LABELS = {"pdf": "PDF", "docx": "Word"}


def routes(base: str) -> list[Route]:
    return [_route(middleware.path(base, "file"), _file), _route(middleware.path(base, "document"), _document)]


def links(interview_id: str, design: Questionnaire) -> None:
    """To the standard record in each format, and to the questionnaire's template."""
    wanted = {label: {"format": format, "standard": "1"} for format, label in _LABELS.items()}
    if format := template_format(design):
        wanted = {f"Filled template ({_LABELS[format]})": {"format": format}, **wanted}
    for label, query in wanted.items():
        address = urlencode({"interview": interview_id, "zone": zones.browser() or "", **query})
        markup.file_link(label, f"{middleware.STAFF}/document?{address}", primary=False)


def _route(path: str, answer: Callable[[Documents, QueryParams], Response]) -> Route:
    def respond(request: Request) -> Response:
        if (actor := middleware.holder(request)) is None:
            return middleware.refusal(401, "You are not logged in", "Open /staff, log in, and ask for the file again.")
        shared = site_resources.current()
        try:
            return answer(Documents(shared.engine.archive, actor, shared.questionnaires), request.query_params)
        except (UnknownInterview, UnknownFile):
            return middleware.refusal(404, "There is no such file", "It may have been replaced or erased.")
        except Exception as error:
            log_fault(error)
            cause = str(error) if isinstance(error, InterviewerError) else guard.FAULT
            return middleware.refusal(500, "The file could not be made", cause)

    return Route(path, respond)


def _file(documents: Documents, query: QueryParams) -> Response:
    """A picture was drawn anew when it was stored, and can be shown. A PDF is as it was sent, so it is only saved."""
    file, content = documents.file(query.get("interview", ""), query.get("file", ""))
    return Response(content, headers=disposition(file.name, saved=file.media_type == PDF), media_type=file.media_type)


def _document(documents: Documents, query: QueryParams) -> Response:
    format: Format = "docx" if query.get("format") == "docx" else "pdf"
    zone = zones.named(query.get("zone"))
    made = documents.document(query.get("interview", ""), format, zone, template="standard" not in query)
    return Response(made.content, headers=disposition(made.name), media_type=made.media_type)
