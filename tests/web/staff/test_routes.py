"""The login's routes and the downloads, without a browser."""

import asyncio
import csv
import io
import json
import threading
from dataclasses import replace
from datetime import date

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from interviewer import InterviewerError, load_questionnaire
from interviewer.engine.attachments import Slot
from interviewer.staff.accounts import FREE_ATTEMPTS
from interviewer.web import site, site_resources
from interviewer.web.staff import downloads, guard, middleware
from tests.actors import admin
from tests.desk import finish
from tests.papers import CARD, FORM, hand_in, hold, pdf
from tests.web.staff.screen import PASSWORD, Screen, logged

HERE = "http://127.0.0.1:8501"


def browser(base="", token=None):
    app = Starlette(
        routes=[*site.routes(base), Route("/{any:path}", lambda _: PlainTextResponse("the app"))],
        middleware=site.middleware(base),
    )
    return TestClient(app, HERE, follow_redirects=False, cookies={middleware.cookie_name(): token} if token else None)


def log_in(client, address="/staff/login", password=PASSWORD, headers=None):
    headers = {"Origin": HERE} if headers is None else headers
    return client.post(address, data={"name": "ana", "password": password}, headers=headers)


def test_with_no_account_the_page_says_what_to_run(desk):
    page = browser().get("/staff/login").text
    assert "interviewer staff add NAME" in page and "<form" not in page


@pytest.mark.parametrize("base", ["", "/intake"])
def test_a_link_leads_through_the_login_and_back(staff, base):
    client = browser(base)
    form = client.get(f"{base}/staff?interview=a%26b", follow_redirects=True)
    assert form.url.path == f"{base}/staff/login"
    answer = log_in(client, str(form.url))
    cookie = answer.headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie and "secure" not in cookie
    page = client.send(answer.next_request)
    assert (str(page.url), page.text) == (f"{HERE}{base}/staff?interview=a%26b", "the app")
    assert (page.headers["cache-control"], page.headers["x-frame-options"]) == ("no-store", "DENY")
    token = middleware.token(client.cookies)
    client.post(f"{base}/staff/logout", headers={"Origin": HERE})
    assert staff.holder(token) is None and not client.cookies


def test_the_login_leads_only_to_the_staff_pages(staff):
    answer = log_in(browser(), "/staff/login?next=//elsewhere.invalid/%0d%0ax=1")
    assert (answer.next_request.url.host, answer.next_request.url.path) == ("127.0.0.1", "/staff")


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:8502"},
        {"Origin": HERE, "Sec-Fetch-Site": "cross-site"},
        {"Origin": "http://elsewhere.invalid", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_forms_from_other_sites_are_refused(staff, login, headers):
    assert log_in(browser(), headers=headers).status_code == 403
    assert browser(token=login).post("/staff/logout", headers=headers).status_code == 403
    assert staff.holder(login).name == "ana"


def test_behind_an_https_proxy_the_cookie_is_secure(desk, staff, monkeypatch):
    monkeypatch.setattr(site_resources, "_open", replace(desk, public_url="https://intake.invalid"))
    assert "Secure" in log_in(browser(), headers={"Origin": "https://intake.invalid"}).headers["set-cookie"]
    plain = log_in(browser(), headers={"Origin": "http://desk.invalid", "Host": "desk.invalid"})
    assert "Log in at https://intake.invalid/staff" in plain.text and "set-cookie" not in plain.headers


def test_wrong_passwords_are_refused_and_then_delayed(staff):
    client = browser()
    assert [log_in(client, password="wrong").status_code for _ in range(FREE_ATTEMPTS)] == [401] * FREE_ATTEMPTS
    delayed = log_in(client)
    assert delayed.status_code == 429 and "Try again in" in delayed.text and not client.cookies
    assert log_in(client, password="x" * 40_000).status_code == 413


def test_an_export_needs_the_login_that_asked_for_it(desk, staff, login):
    finish(desk.engine, "one")
    screen = Screen(page="exports").set("radio", "Format", "json").run()
    (address,) = screen.downloads
    assert browser().get(address).status_code == 401
    assert browser(token=desk.engine.store.link("one")).get(address).status_code == 401
    assert browser(token=staff.log_in("ana", PASSWORD)).get(address).status_code == 404
    assert logged(desk, "export") == []
    file = browser(token=login).get(address)
    assert json.loads(file.text)[0]["answers"]["name"]["value"] == "Dana Reyes"
    assert file.headers["cache-control"] == "no-store" and file.headers["content-disposition"].endswith('.json"')
    assert logged(desk, "export") == [("ana", "visit", "json")]
    (anonymous,) = screen.set("checkbox", "Anonymous", True).run().downloads
    text = browser(token=login).get(anonymous).text
    assert "Free text is left out" in screen.text and "My knee" not in text and "Dana" not in text
    (with_text,) = screen.set("checkbox", "Keep free text", True).run().downloads
    text = browser(token=login).get(with_text).text
    assert "may still name" in screen.text and "My knee" in text and "Dana" not in text
    assert screen.set("radio", "Format", "transcripts").run().downloads == []
    staff.remove("ana", admin("operator"))
    assert browser(token=login).get(address).status_code == 401


def test_links_can_be_downloaded_until_they_are_put_away(desk, login):
    screen = Screen(page="invitations").set("text_area", "One person", "=1+1\n<b>Ben</b>").click("Create links")
    table, progress = (browser(token=login).get(address) for address in screen.downloads)
    rows = list(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert [row["label"] for row in rows] == ["'=1+1", "<b>Ben</b>"]
    assert all(row["link"] in screen.text and row["link"] not in progress.text for row in rows)
    assert len(logged(desk, "download-links")) == 1
    assert "invite=" not in screen.click("Done").html
    assert browser(token=login).get(table.url).status_code == 404
    assert browser(token=login).get(progress.url).text.count("not_begun") == 2


def fetch(login, monkeypatch, write, name="file.txt"):
    monkeypatch.setattr(downloads.st, "session_state", {})
    return browser(token=login).get(downloads.offer("key", downloads.File(name, "text/plain", write)))


def test_a_large_file_arrives_whole_under_a_safe_name(login, monkeypatch):
    lines = [b"%d\n" % number for number in range(200_000)]
    file = fetch(login, monkeypatch, lambda file: file.writelines(lines), '../"é\r\n.txt')
    assert file.content == b"".join(lines)
    assert file.headers["content-disposition"] == 'attachment; filename="_.txt"'


@pytest.mark.parametrize(("fault", "told"), [(InterviewerError("No room."), "No room."), (KeyError("secret"), "wrong")])
def test_a_fault_gives_no_file(login, monkeypatch, caplog, fault, told):
    def write(file):
        file.write(b"the start")
        raise fault

    answer = fetch(login, monkeypatch, write)
    assert answer.status_code == 500 and told in answer.text and "secret" not in answer.text + caplog.text


async def stream(write, send):
    response = await downloads._stream(downloads.File("file.txt", "text/plain", write))
    await response({"type": "http"}, lambda: asyncio.sleep(60), send)


def test_a_file_that_fails_halfway_is_never_sent_as_complete():
    sent = []

    def write(file):
        file.write(b"x" * 200_000)
        raise InterviewerError("An interview was erased meanwhile.")

    async def send(message):
        sent.append(message)

    asyncio.run(stream(write, send))
    assert sent[1:] and all(message["more_body"] for message in sent[1:])


@pytest.mark.parametrize("begun", [True, False])
def test_a_writer_stops_when_its_reader_has_gone(begun):
    may_write, stopped = threading.Event(), threading.Event()

    def endless(file):
        may_write.wait(20)
        try:
            while True:
                file.write(b"x" * 1000)
        finally:
            stopped.set()

    async def leave():
        sent = asyncio.Queue(1)
        reader = asyncio.create_task(stream(endless, sent.put))
        await asyncio.sleep(0)
        if begun:
            may_write.set()
            await sent.get()
        reader.cancel()
        await asyncio.wait([reader])
        may_write.set()
        return await asyncio.to_thread(stopped.wait, 20)

    assert asyncio.run(leave())


def test_an_export_can_be_narrowed_to_ids_and_days(desk, login):
    for name in ("one", "two"):
        finish(desk.engine, name)
    screen = Screen(page="exports").set("radio", "Format", "json").set("text_input", "Only these", " two, ").run()
    (address,) = screen.downloads
    assert [one["interview_id"] for one in browser(token=login).get(address).json()] == ["two"]
    assert screen.set("date_input", "Begun until", date(2020, 1, 1)).run().downloads == []
    assert "no interview with the id 'tow'" in screen.set("text_input", "Only these", "tow").run().text


@pytest.mark.parametrize(
    ("role", "only", "status"), [("viewer", None, 200), ("admin", ["visit"], 404), (None, None, 401)]
)
def test_every_route_holds_to_the_login_and_its_questionnaires(desk, staff, role, only, status):
    hold(desk.engine, "one", form=load_questionnaire({"id": "other", "questions": [CARD]}))
    Slot.of(desk.engine, "one").fill([("notice.pdf", pdf())])
    query = {"interview": "one", "file": desk.engine.result("one").answers["card"].files[0].id}
    staff.add("sam", PASSWORD, admin(), role, only)
    client = browser(token=role and staff.log_in("sam", PASSWORD))
    paths = {route.path.removeprefix("/staff/") for route in site.routes() if route.path.startswith("/staff")}
    for path in paths - {"login", "logout", "download/{ticket}", "{rest:path}"}:
        assert client.get(f"/staff/{path}", params=query).status_code == status, path
    assert len(logged(desk, "download")) == (2 if status == 200 else 0)


def test_files_and_documents_are_for_a_login_that_may_read_the_interview(desk, staff, monkeypatch):
    hand_in(desk.engine, "one", load_questionnaire(FORM))
    staff.add("vi", PASSWORD, admin(), "viewer")
    staff.add("other", PASSWORD, admin(), "worker", ["visit"])
    viewer, other = (staff.log_in(name, PASSWORD) for name in ("vi", "other"))
    monkeypatch.setattr(guard, "token", lambda: viewer)
    assert "notice.pdf" in Screen(interview="one").text
    for address in ("/staff/file?interview=one&file=3-2", "/staff/document?interview=one&zone=Asia/Tokyo"):
        assert [browser(token=token).get(address).status_code for token in (None, other)] == [401, 404]
        file = browser(token=viewer).get(address)
        assert file.content.startswith(b"%PDF") and file.headers["content-disposition"].startswith("attachment")
