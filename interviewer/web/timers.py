"""Work that an open page repeats, made safe against a race in Streamlit.

A tick that reaches the server just as a whole run ends makes Streamlit drop the end of that run. The page would stay on
"Reading…" with its box disabled. The browser starts its timers afresh with each whole run, so such a tick is known by
coming early, and the page is then drawn again.
"""

import itertools
import time
from collections.abc import Callable

import streamlit as st

_EARLY = 2 / 3


def repeat(seconds: float, work: Callable[[], None]) -> None:
    """Do it now, and then again and again. It must draw no widget, since a click would count as a tick."""
    began, runs = time.monotonic(), itertools.count()

    @st.fragment(run_every=seconds)
    def tick() -> None:
        if next(runs) and time.monotonic() - began < _EARLY * seconds:
            st.rerun()
        work()

    tick()
