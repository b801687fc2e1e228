"""How hard the property tests search. INTERVIEWER_TEST_SEARCH=20 tries twenty times as many examples, and new ones."""

import os

from hypothesis import HealthCheck, settings

_TIMES = int(os.environ.get("INTERVIEWER_TEST_SEARCH", "1"))


def searching(examples, **more):
    return settings(
        max_examples=examples * _TIMES,
        derandomize=_TIMES == 1,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **more,
    )
