import pytest

from tests.exports.office import Office


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path / "interviews.db")
    yield office
    office.desk.close()
