import pytest

from tests.importers.forms import Form


@pytest.fixture
def imported(tmp_path):
    """Imports a form's bytes, or the file at a path."""
    return lambda source, instrument=None: Form(source, tmp_path, instrument)
