"""A reply that is sent again, as after a double click or a time-out, gets the turn that it got before."""

from collections.abc import Sequence

from interviewer.base.errors import StaleTurn
from interviewer.interview import consent
from interviewer.interview.session import Session
from interviewer.record import events as e
from interviewer.record.views import Attachment, Turn


def repeated_turn(session: Session, events: Sequence[e.Event], number: int, text: str, files: list[Attachment]) -> Turn:
    """Raises StaleTurn where the reply differs from the one that this turn had."""
    state = session.state
    turns = {event.turn.number: event.turn for event in events if isinstance(event, e.Asked)}
    same = (number, text, files) in ((one.turn, one.text, one.files) for one in events if isinstance(one, e.Replied))
    if state.stopped_for == e.CONSENT_REFUSED:
        same = not consent.agrees(session, text)
    if same and isinstance(number, int) and number + 1 in turns:
        return turns[number + 1]
    if state.ended and number == state.number:
        raise StaleTurn("This interview has ended, and takes no more replies.")
    raise StaleTurn(f"The reply is for turn {number!r}, but the interview is at turn {state.number}.")
