from contextlib import closing

import pytest

from tests.agents.mind_map.survey import Survey


@pytest.fixture
def survey():
    with closing((made := Survey()).engine):
        yield made
