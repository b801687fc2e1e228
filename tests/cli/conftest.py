import pytest

from tests.cli.shell import VISIT, Shell


@pytest.fixture
def shell(monkeypatch, tmp_path):
    """In a scratch folder that holds `visit.yaml`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INTERVIEWER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("INTERVIEWER_MODEL", "none")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    shell = Shell()
    shell.write("visit.yaml", VISIT)
    return shell
