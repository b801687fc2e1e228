"""An interview that was stopped for want of a reply goes on when its respondent comes back."""

from collections.abc import Iterable

from interviewer.record import events as e


def asked_again(record: Iterable[e.Event], number: int) -> int:
    """The turn that put the question of turn `number` once more after an idle stop, or else `number` itself.

    Stopping and going on each take a turn, and a caller who was away knows of neither.
    """
    waiting, resumed = None, False
    for event in record:
        if isinstance(event, e.Resumed):
            resumed = True
        elif isinstance(event, e.Corrected):
            waiting = None
        elif isinstance(event, e.Asked) and not event.turn.done:
            if resumed and waiting and waiting.turn.number == number and _subject(waiting) == _subject(event):
                number = event.turn.number
            waiting, resumed = event, False
    return number


def _subject(asked: e.Asked) -> tuple[object, ...]:
    """A retry is about the same thing as the question itself."""
    kind = "ask" if asked.turn.kind == "retry" and asked.focus.kind in ("ask", "retry") else asked.turn.kind
    return kind, asked.focus.model_dump(exclude={"kind"})
