import json

import pytest
from argon2 import PasswordHasher
from streamlit.components.v2.component_manager import BidiComponentManager

from interviewer.staff import accounts
from interviewer.web import site_resources
from interviewer.web.staff import guard
from tests.actors import admin
from tests.desk import FORM
from tests.web.staff.screen import PASSWORD


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(accounts, "_hasher", PasswordHasher(time_cost=1, memory_cost=64))
    # Each AppTest would search every installed package for components, which takes longer than the test.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
    (tmp_path / "visit.yaml").write_text(json.dumps(FORM), encoding="utf-8")
    with site_resources.opened([str(tmp_path / "visit.yaml")], "none", ":memory:", 0.8) as opened:
        yield opened


@pytest.fixture
def staff(desk):
    made = accounts.Accounts(desk.engine.store.database)
    made.add("ana", PASSWORD, admin("operator"))
    return made


@pytest.fixture
def login(staff, monkeypatch):
    """The token that pages find in their cookie."""
    token = staff.log_in("ana", PASSWORD)
    monkeypatch.setattr(guard, "token", lambda: token)
    return token
