"""The result as its respondent may see it."""

from datetime import tzinfo

from interviewer.base.errors import Forbidden
from interviewer.documents.making import Document, Format, make
from interviewer.documents.source import Source
from interviewer.interview import narrative
from interviewer.interview.archive import Archive
from interviewer.interview.result import result_of
from interviewer.interview.session import Session
from interviewer.interview.summary import summarise
from interviewer.questionnaire.schema import Computed
from interviewer.record.views import Result, Summary


def own_copy(session: Session) -> Result:
    """Without flags, hidden values, scores that are not shown, the criteria's grading and the staff's summary."""
    result, steps = result_of(session), session.plan.steps
    answers = {step.key: result.answers[step.key].model_copy(update={"unmet": []}) for step in steps if step.visible}
    shown = (step.key for step in steps if isinstance(step.item, Computed) and step.item.show)
    summary = Summary(text="")
    if session.questionnaire.summary.show:
        told = result.summary if narrative.is_for_respondent(session) else summary
        summary = told.model_copy(update={"text": summarise(session, for_staff=False)})
    return Result(
        interview_id=result.interview_id,
        questionnaire=result.questionnaire,
        version=result.version,
        language=result.language,
        model=result.model,
        status=result.status,
        # An author's own reason for an ending may name a score or a verdict.
        end_reason="finished" if result.status == "complete" else result.end_reason,
        consent=result.consent,
        answers=answers,
        computed={key: result.computed[key] for key in shown},
        flags=[],
        summary=summary,
        transcript=result.transcript,
        started_at=result.started_at,
        updated_at=result.updated_at,
        ended_at=result.ended_at,
    )


def own_document(archive: Archive, interview_id: str, format: Format, zone: tzinfo | None = None) -> Document:
    session = archive.session(archive.store.head(interview_id))
    if not session.questionnaire.document.copy:
        raise Forbidden("This questionnaire gives the respondent no copy.")
    return make(Source(session, session.questionnaire, archive.content, for_staff=False, zone=zone), format)
