"""What a link reaches, and for how long: invitations, expiry, erasure, withdrawal and changes by staff."""

from datetime import UTC, datetime, timedelta

import pytest

from interviewer.base.errors import StorageError
from interviewer.engine.limits import Limits
from interviewer.server import upkeep
from interviewer.staff.casework import Casework
from interviewer.staff.invitations import Invitations
from interviewer.storage import invitations as stored
from interviewer.storage.tables import audit
from interviewer.web import site_resources
from interviewer.web.idle_visits import Kiosk, Watch
from interviewer.web.visit import Visit
from tests.actors import admin
from tests.web.forms import invite, write_forms
from tests.web.screen import TO_REVIEW, Screen, after, value


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    return write_forms(tmp_path_factory.mktemp("forms"))


@pytest.fixture(scope="module")
def desk(forms):
    with site_resources.opened([str(forms)], "none", ":memory:", 0.8) as opened:
        yield opened


def correct(desk, interview_id, key, new):
    sequence = desk.engine.store.head(interview_id).sequence
    Casework(desk.engine, admin("sam")).correct(interview_id, sequence, key, new, "Said so at the desk")


def a_month_later(monkeypatch, module):
    class Later(datetime):
        @classmethod
        def now(cls, tz=UTC):
            return datetime.now(tz) + timedelta(days=30)

    monkeypatch.setattr(module, "datetime", Later)


def test_an_invitation_stores_nothing_until_start_and_has_one_interview(desk, forms):
    store = desk.engine.store
    issued, before = invite(store, forms, language="de"), len(store.heads())
    screen = Screen(invite=issued.token, form="visit")
    assert "Die Studie" in screen.text and "Ada" not in screen.text and len(store.heads()) == before
    assert "Gehen Sie zu Fuß?" in screen.click("Beginnen").asked
    assert "invite" not in screen.app.query_params and "resume" in screen.app.query_params
    screen.click("Ja")
    later = Screen(invite=issued.token)
    assert "schon begonnen" in later.text and not later.app.radio
    assert "Ada Quill" in later.click("Beginnen").asked
    assert len(store.heads()) == before + 1
    assert value(desk, issued.invitation.interview_id, "walks") is True


def test_an_invited_only_form_is_not_offered(desk):
    assert not [title for title in Screen().app.radio("questionnaire").options if "study" in title]
    screen = Screen(form="study")
    assert "by invitation" in screen.text
    screen.click("Start")
    assert desk.engine.store.heads()[-1].questionnaire != "study"


def test_a_server_with_only_invited_forms_has_no_start(desk, monkeypatch):
    monkeypatch.setattr(desk.questionnaires, "_served", {"study": desk.questionnaires["study"]})
    monkeypatch.setattr(desk.questionnaires, "refresh", lambda: None)
    for screen in (Screen(), Screen(form="study")):
        assert "by invitation" in screen.text and not screen.buttons


def test_an_invitation_that_ends_while_its_page_is_open_starts_nothing(desk, forms, monkeypatch):
    store = desk.engine.store
    revoked, expired, before = invite(store, forms), invite(store, forms), len(store.heads())
    first, second = Screen(invite=revoked.token), Screen(invite=expired.token)
    Invitations(store).revoke(revoked.invitation.interview_id, admin("sam"))
    assert "cancelled" in first.click("Start").text
    a_month_later(monkeypatch, stored)
    assert "has expired" in second.click("Start").text
    assert len(store.heads()) == before
    assert "Start" in second.click("Start a new form").buttons


def test_an_invitation_and_a_resume_token_do_not_stand_for_each_other(desk, forms):
    issued, (_, token) = invite(desk.engine.store, forms), after(desk, "pair")
    for screen in (Screen(resume=issued.token), Screen(invite=token), Screen(invite=issued.invitation.interview_id)):
        assert "does not lead to a form" in screen.text


def test_an_open_page_shows_nothing_after_erasure(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    screen = Screen(resume=token)
    desk.engine.erase([interview_id], "sam")
    assert "no longer works" in screen.type("A secret").text and "sore knee" not in screen.text
    held = repr(vars(screen.app.session_state["tab"].visit))
    assert "sore knee" not in held and "A secret" not in held
    assert "does not lead to a form" in Screen(resume=token).text


def test_an_expired_link_takes_no_reply(desk, monkeypatch):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    screen = Screen(resume=token)
    with monkeypatch.context() as patch:
        a_month_later(patch, upkeep)
        patch.setattr(upkeep, "tidy", lambda *_: False)
        assert "has expired" in screen.click("No").text and "sore knee" not in screen.text
        assert "has expired" in Screen(resume=token).text
    assert value(desk, interview_id, "smokes") is None


def test_a_page_that_never_runs_again_is_emptied_too(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    visit, watch = Visit(desk.engine, token), Watch(Kiosk())
    watch.add(visit)
    watch.look()
    assert "sore knee" in repr(vars(visit))
    desk.engine.erase([interview_id], "sam")
    watch.look()
    assert "sore knee" not in repr(vars(visit))


@pytest.mark.parametrize("replies", [TO_REVIEW[:2], (*TO_REVIEW, "yes")], ids=["open", "complete"])
def test_withdrawal_asks_first_and_says_that_it_is_done(desk, replies):
    interview_id, token = after(desk, "visit", *replies)
    screen = Screen(resume=token).click("Delete my answers").click("No, keep them").click("Delete my answers")
    assert value(desk, interview_id, "story") == "A sore knee"
    assert "have been deleted" in screen.click("Yes, delete").text and "sore knee" not in screen.text
    assert "have been deleted" in screen.again().text
    with desk.engine.store.database.reading() as connection:
        entry = connection.execute(audit.select().filter_by(subject=interview_id)).one()
    assert (entry.actor, entry.action, entry.detail) == ("respondent", "erase", "withdrawal")
    assert "Start" in screen.click("Start a new form").buttons


def test_a_withdrawal_that_fails_is_not_called_done(desk, monkeypatch):
    def fail(*_):
        raise StorageError("The database is locked.")

    monkeypatch.setattr(desk.engine, "erase", fail)
    screen = Screen(resume=after(desk, "visit", *TO_REVIEW[:2])[1]).click("Delete my answers").click("Yes, delete")
    assert "could not be deleted" in screen.text and "Delete my answers" in screen.buttons


def test_the_review_shows_what_staff_corrected(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW)
    screen = Screen(resume=token)
    correct(desk, interview_id, "age", 52)
    assert "52" in screen.again().asked and "41" not in screen.asked and "was changed" in screen.text
    assert "Age: 52" in screen.click("Yes, all correct").text


def test_a_reply_to_a_question_that_staff_have_answered_is_not_used(desk):
    interview_id, token = after(desk, "pair")
    screen = Screen(resume=token)
    correct(desk, interview_id, "walks", True)
    assert "was not used" in screen.click("No").text and "Do you swim?" in screen.asked
    assert (value(desk, interview_id, "walks"), value(desk, interview_id, "swims")) == (True, None)


def test_a_link_opens_an_idle_interview_again_and_a_tab_left_open_does_not(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    screen = Screen(resume=token)
    desk.engine.stop(interview_id, "idle")
    assert "no reply for a long time" in screen.again().text
    assert "begun elsewhere" in Screen(kiosk="", resume=token).text
    assert desk.engine.result(interview_id).status == "stopped"
    assert "Any of these?" in Screen(resume=token).click("No").asked
    assert (value(desk, interview_id, "story"), value(desk, interview_id, "smokes")) == ("A sore knee", False)


def test_a_click_in_a_tab_that_slept_through_the_idle_stop_counts(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    screen = Screen(resume=token)
    desk.engine.stop(interview_id, "idle")
    assert "Any of these?" in screen.click("No").asked
    assert value(desk, interview_id, "smokes") is False


def test_a_renewed_invitation_goes_on_after_an_idle_stop(desk, forms):
    issued = invite(desk.engine.store, forms)
    interview_id = issued.invitation.interview_id
    Screen(invite=issued.token).click("Start")
    desk.engine.stop(interview_id, "idle")
    renewed = Invitations(desk.engine.store).renew(interview_id, admin("sam"))
    Screen(invite=renewed.token).click("Start").click("Yes")
    assert value(desk, interview_id, "walks") is True


def test_a_visitor_cannot_start_interviews_without_end(desk, forms, monkeypatch):
    monkeypatch.setenv("INTERVIEWER_VISITOR_STARTS", "1")
    monkeypatch.setattr(desk.engine, "limits", Limits(desk.engine.store.database))
    first, before = Screen(form="pair").click("Start"), len(desk.engine.store.heads())
    assert "Too many" in Screen(form="pair").click("Start").text
    assert len(desk.engine.store.heads()) == before
    assert "Do you swim?" in first.click("Yes").asked
    assert "Do you walk?" in Screen(invite=invite(desk.engine.store, forms).token).click("Start").asked


def test_a_kiosk_has_no_token_no_download_and_no_way_back_in(desk):
    screen = Screen(kiosk="", form="visit").click("Start")
    assert "keep this page" not in screen.text and "device is shared" in screen.text
    for reply in (*TO_REVIEW, "yes"):
        screen.type(reply)
    assert "Reason: A sore knee" in screen.text and "Download" not in screen.text
    assert set(screen.app.query_params) == {"kiosk", "form"}
    refused = Screen(kiosk="", resume=after(desk, "visit", *TO_REVIEW[:2])[1])
    assert "begun elsewhere" in refused.text and "sore knee" not in refused.text


def test_a_kiosk_uses_an_invitation_up_and_keeps_its_expiry(desk, forms):
    issued = invite(desk.engine.store, forms)
    screen = Screen(kiosk="", invite=issued.token)
    assert "used up" in screen.text and "does not lead to a form" in Screen(invite=issued.token).text
    assert "Ada Quill" in screen.click("Start").click("Yes").asked
    now = stored.by_id(desk.engine.store.database, issued.invitation.interview_id)
    assert abs(now.expires_at - issued.invitation.expires_at) < timedelta(minutes=1)


@pytest.mark.parametrize(
    ("kiosk", "unheard", "closing", "status"),
    [(True, 100, False, "stopped"), (True, 30, False, "open"), (True, 0, True, "stopped"), (False, 100, True, "open")],
)
def test_only_a_kiosk_that_is_out_of_touch_has_its_interview_stopped(desk, kiosk, unheard, closing, status):
    interview_id, token = after(desk, "pair", "yes")
    visit, watch = Visit(desk.engine, token, kiosk=kiosk), Watch(Kiosk())
    visit.heard -= unheard
    watch.add(visit)
    watch.look(closing=closing)
    assert desk.engine.store.head(interview_id).status == status and value(desk, interview_id, "walks") is True
