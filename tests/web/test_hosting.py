"""Hosts, public addresses and TLS. Only the last tests open a socket, and only on loopback."""

import ssl

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from interviewer.base.errors import InterviewerError
from interviewer.web import hosting
from interviewer.web.hosting import Hosting
from tests.web.certificates import self_signed
from tests.web.forms import write_forms
from tests.web.serving import Respondent, chromium, serve


@pytest.fixture(autouse=True)
def interfaces(monkeypatch):
    monkeypatch.setattr(hosting, "_addresses", lambda: ["127.0.0.1", "192.0.2.7", "::1"])


@pytest.mark.parametrize(
    ("host", "given", "url", "warnings"),
    [
        ("127.0.0.1", None, "http://127.0.0.1:8501", ["only on this machine"]),
        ("[::1]", None, "http://[::1]:8501", ["only on this machine"]),
        ("0.0.0.0", None, "http://192.0.2.7:8501", ["not encrypted"]),
        ("127.0.0.1", " HTTPS://Forms.Example:443/ ", "https://forms.example", []),
        ("127.0.0.1", "https://büro.example:8443", "https://xn--bro-hoa.example:8443", []),
        ("0.0.0.0", "https://forms.example", "https://forms.example", ["without encryption"]),
        ("0.0.0.0", "http://localhost:8501", "http://localhost:8501", ["only on this machine", "without encryption"]),
        ("127.0.0.1", "http://192.0.2.7:8501", "http://192.0.2.7:8501", ["not encrypted", "needs --host"]),
    ],
)
def test_the_public_address_and_its_warnings(host, given, url, warnings):
    chosen = Hosting.chosen(host, 8501, given)
    assert chosen.public_url == url and chosen.public_host in chosen.names()
    assert all(part in warning for part, warning in zip(warnings, chosen.warnings(), strict=True))
    assert ("192.0.2.7" in chosen.names()) == (host == "0.0.0.0" or "192.0.2.7" in url)


@pytest.mark.parametrize(
    ("host", "url", "message"),
    [
        ("", None, "--host takes"),
        ("0", None, "--host takes"),
        ("localhost:8501", None, "--host takes"),
        ("localhost", "forms.example", "such as https://"),
        ("localhost", "ftp://forms.example", "such as https://"),
        ("localhost", "https://*.example", "such as https://"),
        ("localhost", "http://0.0.0.0:8501", "such as https://"),
        ("localhost", "https://forms.example:port", "such as https://"),
        ("localhost", "https://me:secret@forms.example", "user name or a password.$"),
        ("localhost", "https://forms.example/intake", "cannot have a path"),
        ("localhost", "https://forms.example/?kiosk", "cannot have a path or a query"),
    ],
)
def test_an_unusable_address_is_refused(host, url, message):
    with pytest.raises(InterviewerError, match=message):
        Hosting.chosen(host, 8501, url)


@pytest.mark.parametrize(
    ("cert", "key", "url", "message"),
    [
        (None, "site.key", None, "needs --cert"),
        ("site.crt", None, None, "site.crt holds no private key"),
        ("site.crt", "absent.key", None, "absent.key cannot be read"),
        (".", "site.key", None, "cannot be read"),
        ("site.key", "site.crt", None, "site.key holds no certificate"),
        ("site.crt", "locked.crt", None, "locked.crt holds no private key"),
        ("locked.crt", "locked.key", None, "has a passphrase"),
        ("locked.crt", "site.key", None, "does not belong"),
        ("site.crt", "site.key", "http://a.forms.localhost", "must begin with https"),
    ],
)
def test_an_unusable_certificate_is_explained(tmp_path, cert, key, url, message):
    self_signed(tmp_path)
    self_signed(tmp_path, "locked", passphrase=b"secret")
    with pytest.raises(InterviewerError, match=message):
        Hosting.chosen("127.0.0.2", 8501, url, cert and tmp_path / cert, key and tmp_path / key)


def test_a_certificate_that_browsers_would_refuse_is_warned_about(tmp_path):
    both = tmp_path / "both.pem"
    both.write_bytes(b"".join(file.read_bytes() for file in self_signed(tmp_path)))
    fresh = Hosting.chosen("127.0.0.2", 8501, None, both).certificate
    assert fresh.warnings("127.0.0.2") == fresh.warnings("a.forms.localhost") == []
    old = Hosting.chosen("127.0.0.3", 8501, None, *self_signed(tmp_path, days=-1))
    assert "valid only from" in old.warnings()[1] and "refuse it at 127.0.0.3" in old.warnings()[2]


@pytest.fixture(scope="module")
def encrypted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encrypted")
    cert, key = self_signed(folder)
    flags = ["--model", "none", "--host", "127.0.0.2", "--cert", str(cert), "--key", str(key)]
    flags += ["--public-url", "https://a.forms.localhost"]
    env = {"INTERVIEWER_HOME": str(folder)}
    with serve(folder, str(write_forms(folder / "forms")), *flags, env=env, at="https://127.0.0.2") as server:
        yield server, ssl.create_default_context(cafile=cert)


@pytest.mark.browser
def test_an_interview_over_tls_on_another_host(encrypted):
    server, _ = encrypted
    with chromium() as browser:
        person = Respondent(browser.new_context(ignore_https_errors=True).new_page())
        person.start(f"{server.url}/?form=pair")
        person.click("Yes")
        assert "Do you swim?" in person.asked.inner_text()
    assert "The staff pages are at https://a.forms.localhost/staff" in server.output()


@pytest.mark.browser
@pytest.mark.parametrize(
    ("host", "status"), [("127.0.0.2", 200), ("a.forms.localhost", 200), ("b.forms.localhost", 421)]
)
def test_only_the_servers_own_names_get_the_page(encrypted, host, status):
    server, trust = encrypted
    page = httpx.get(f"{server.url}/?resume=x", headers={"Host": host}, verify=trust, trust_env=False)
    assert page.status_code == status
    assert (page.headers["Referrer-Policy"], page.headers["Cache-Control"]) == ("strict-origin", "no-store")


@pytest.mark.browser
def test_a_proxy_that_rewrites_the_host_gets_a_session_only_for_the_public_origin(encrypted):
    server, trust = encrypted
    stream = f"wss://127.0.0.2:{server.port}/_stcore/stream"
    with connect(stream, ssl=trust, origin="https://a.forms.localhost", proxy=None) as session:
        assert session.response.status_code == 101
    with pytest.raises(InvalidStatus, match="403"):
        connect(stream, ssl=trust, origin="https://b.forms.localhost", proxy=None)
