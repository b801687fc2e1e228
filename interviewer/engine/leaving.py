"""Tells whether a reply would end its interview, so that a limit never keeps someone from stopping."""

from interviewer.interview.nodes import replied
from interviewer.interview.threads import Thread, Threads
from interviewer.record.events import WITHDRAWN


def would_end(copy: Thread, text: str, threads: Threads) -> bool:
    """Asking for a withdrawal counts too. The reply is tried on `copy`, in `threads` that have no model."""
    state = copy.session.state

    def attempt(reply: str) -> None:
        state.apply(replied(copy.session, reply))
        threads.run(copy, {"text": reply})

    attempt(text)
    if state.ended:
        return True
    # The first button of a confirmation says yes.
    if state.asked and (options := state.asked.turn.options):
        attempt(options[0].label)
    return state.stopped_for == WITHDRAWN
