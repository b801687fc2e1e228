from contextlib import closing

import pytest

from interviewer import load_questionnaire
from interviewer.engine.turns import Engine
from tests.analyst.stays import HOTEL, Scripted, analyst, fill


@pytest.fixture(scope="module")
def hotel():
    with closing(Engine(":memory:", None, 0.8)) as engine:
        fill(engine, load_questionnaire(HOTEL))
        yield engine


@pytest.fixture
def ask(hotel):
    """Asks with a model that writes the given queries."""

    def asking(question, *queries, kind="Count", fits=1.0, limits=1.0, **settings):
        model = Scripted(*queries, kind=kind, fits=fits, limits=limits)
        return analyst(hotel).ask(question, model, embedder=lambda: None, **settings)

    return asking


@pytest.fixture
def engine():
    with closing(Engine(":memory:", None, 0.8)) as empty:
        yield empty
