"""What stays of a record that ends without leave to keep it: consent was refused, or the respondent withdrew."""

from collections.abc import Iterable, Sequence

from interviewer.record import events as e
from interviewer.record.state import fold


def forbidding_reason(new: Iterable[e.Event]) -> str | None:
    """The end reason among these events, where it forbids keeping what was said."""
    reasons = (event.reason for event in new if isinstance(event, e.Ended) and event.status == "stopped")
    return next((reason for reason in reasons if reason in (e.CONSENT_REFUSED, e.WITHDRAWN)), None)


def without_words(record: Sequence[e.Event]) -> list[e.Event]:
    """As many events: the start, the end and the farewell, with `Erased` in place of the others.

    Someone who typed "chest pain" and gave no consent still needs attention. So there the urgent flags stay too, whose
    text is the author's, and whether staff have seen them.
    """
    state = fold(record)
    kept: list[object] = [state.started, state.ended]
    if state.asked and state.asked.turn.done:
        kept.append(state.asked)
    if state.stopped_for == e.CONSENT_REFUSED:
        kept += [state.reviewed, *(raised for raised in state.flags.values() if raised.flag.level == "urgent")]
    return [event if any(event is one for one in kept) else e.Erased() for event in record]
