"""The page without a browser, through Streamlit's AppTest."""

import re
from contextlib import ExitStack
from html import escape

import pytest

from interviewer.base.errors import StorageError
from interviewer.interview.nodes import LONGEST_REPLY
from interviewer.web import site_resources
from interviewer.web.visit import LATEST_MESSAGES, Reply, Visit
from tests.web.forms import MARKUP, put_aside, write_forms
from tests.web.screen import TO_REVIEW, Screen, after, value


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    return write_forms(tmp_path_factory.mktemp("forms"))


@pytest.fixture(scope="module")
def desk(forms):
    with site_resources.opened([str(forms)], "none", ":memory:", 0.8) as opened:
        yield opened


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("INTERVIEWER_HOME", str(tmp_path))


def test_nothing_is_stored_before_start(desk):
    before = len(desk.engine.store.heads())
    screen = Screen()
    screen.app.radio("questionnaire").set_value("visit").run()
    assert len(desk.engine.store.heads()) == before
    assert "May we store your answers?" in screen.click("Start").asked
    assert len(desk.engine.store.heads()) == before + 1
    assert "No language model is reading" in screen.text


def test_a_named_form_needs_no_choosing_and_an_unknown_one_is_explained(desk):
    named, unknown = Screen(form="visit"), Screen(form="nope")
    assert "Your visit" in named.text and not named.app.radio
    assert "not on offer" in unknown.text and unknown.app.radio


def test_the_page_follows_the_chosen_language(desk):
    screen = Screen(form="pair")
    screen.app.radio[0].set_value("de").run()
    assert "Gehen Sie zu Fuß?" in screen.click("Beginnen").asked
    assert "Zwei Fragen" in screen.text
    assert "1 von 2 beantwortet" in screen.click("Ja").text


def test_a_whole_interview_shows_nothing_that_is_for_staff(desk):
    interview_id, token = after(desk, "visit")
    screen = Screen(resume=token).click("Yes").type("A sore knee").click("No")
    screen.app.checkbox[0].check()
    screen.app.checkbox[2].check()
    assert "Tell the desk now." in screen.click("Send").asked
    assert "Fever; Aches, all over" in screen.type("41").asked
    screen.click("Yes, all correct")
    assert "Thank you, and take a seat." in screen.text and "Reason: A sore knee" in screen.text
    for secret in ("For staff alone", "417"):
        assert secret in desk.engine.result(interview_id).summary.text and secret not in screen.text
    assert "Download the summary" in screen.text and not screen.app.get("download_button")
    assert "Start" in screen.click("Start a new form").buttons
    assert "resume" not in screen.app.query_params


@pytest.mark.parametrize("replies", [("pair", "yes", "no"), ("visit", "no")], ids=["hidden", "no consent"])
def test_an_ending_without_a_summary(desk, replies):
    screen = Screen(resume=after(desk, *replies)[1])
    assert "closing" in screen.html and "Your summary" not in screen.text
    assert "Download" not in screen.text


def test_sending_no_ticks_is_not_an_answer_but_none_of_these_is(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:3])
    screen = Screen(resume=token).click("Send")
    assert "Nothing is chosen yet." in screen.text and value(desk, interview_id, "signs") is None
    screen.click("None of these")
    assert value(desk, interview_id, "signs") == []


@pytest.mark.parametrize("typed", [["my knee too"], ["help", "my knee too"]])
def test_ticks_are_kept_when_the_person_also_types(desk, typed):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:3])
    screen = Screen(resume=token)
    screen.app.checkbox[1].check().run()
    for text in typed:
        screen.type(text)
    assert value(desk, interview_id, "signs") == ["Cough"]
    assert "my knee too" in desk.engine.result(interview_id).summary.text


def test_a_held_value_stands_beside_its_words_in_the_review(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:4], "I would be 41 by now")
    screen = Screen(resume=token)
    assert "please check; you said “I would be 41 by now”" in screen.asked
    assert "Thank you" in screen.click("Yes, all correct").text
    assert 41 in [answer.value for answer in desk.engine.result(interview_id).answers.values()]


def test_a_revisited_list_starts_ticked_and_keep_it_stands_apart(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW)
    screen = Screen(resume=token).click("Change an answer").click("` 3. Signs `")
    assert {box.label: box.value for box in screen.app.checkbox} == {
        "Fever": True,
        "Cough": False,
        "Aches, all over": False,
    }
    assert "Please check your answers." in screen.click("Keep it").asked
    assert value(desk, interview_id, "signs") == ["Fever"]


def test_many_options_are_offered_as_a_list(desk):
    interview_id, token = after(desk, "lists")
    screen = Screen(resume=token)
    screen.app.selectbox[0].select("Room M")
    screen.click("Send").app.multiselect[0].select("Room C").select("Room Q")
    screen.click("Send")
    assert (value(desk, interview_id, "room"), value(desk, interview_id, "rooms")) == ("Room M", ["Room C", "Room Q"])


def test_the_moves(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    screen = Screen(resume=token)
    assert "Pipes count too." in screen.click("Help").asked
    assert "How old" in screen.click("I don't know").click("Skip").asked
    assert "Any of these?" in screen.click("Go back").asked
    answers = desk.engine.result(interview_id).answers
    assert (answers["smokes"].status, answers["signs"].status) == ("unknown", "declined")


def test_stop_asks_first(desk):
    interview_id, token = after(desk, "visit", "yes")
    screen = Screen(resume=token).click("Stop").click("No, go on").click("Stop")
    assert desk.engine.store.head(interview_id).status == "open"
    assert "We have stopped here." in screen.click("Yes, stop").text
    assert desk.engine.store.head(interview_id).status == "stopped"


@pytest.mark.parametrize(("replies", "control"), [((), "Stop this form"), (("Go",), "Stop")])
def test_stop_is_not_taken_for_an_option(desk, replies, control):
    interview_id, token = after(desk, "lights", *replies)
    assert "We have stopped here." in Screen(resume=token).click(control).click("Yes, stop").text
    result = desk.engine.result(interview_id)
    assert (result.status, result.end_reason) == ("stopped", "respondent_stopped")
    assert [answer.value for answer in result.answers.values() if answer.value] == list(replies)


@pytest.mark.parametrize("script", ["Do you walk?", ""], ids=["beside a question", "alone"])
def test_an_aside_is_labelled_and_plain_now_and_later(desk, script):
    interview_id, token = after(desk, "pair")
    put_aside(desk.engine, interview_id, MARKUP, script, alerts=["Go now."])
    screen = Screen(resume=token)
    for _ in ("as the newest message", "as an earlier one"):
        (aside,) = re.findall('<div class="aside">.*?</div>', screen.html)
        assert "Automatic assistant" in aside and escape(MARKUP) in aside and "walk" not in aside
        assert screen.text.count(MARKUP) == screen.text.count("Go now.") == 1 and "<b>" not in screen.html
        assert screen.text.count("Do you walk?") == 1 + bool(script)
        screen.type("yes")


def test_only_the_token_opens_an_interview(desk):
    interview_id, token = after(desk, "visit", *TO_REVIEW[:2])
    assert "A sore knee" in Screen(resume=token).text
    for wrong in (interview_id, token[:-1]):
        screen = Screen(resume=wrong)
        assert "does not lead to a form" in screen.text and "A sore knee" not in screen.text
    assert "Start" in screen.click("Start a new form").buttons


def test_markup_is_escaped(desk):
    screen = Screen(resume=after(desk, "marks")[1]).type(MARKUP)
    assert MARKUP in screen.text
    assert "<b>" not in screen.html and "<i>" not in screen.html


def test_a_reply_from_a_window_that_is_behind_answers_nothing(desk):
    interview_id, token = after(desk, "pair")
    screen = Screen(resume=token)
    desk.engine.reply(interview_id, "yes")
    screen.type("no")
    assert "another window" in screen.text and "Do you swim?" in screen.asked
    assert (value(desk, interview_id, "walks"), value(desk, interview_id, "swims")) == (True, None)


def test_the_same_reply_from_a_window_that_is_behind_catches_up(desk):
    interview_id, token = after(desk, "long")
    screen = Screen(resume=token)
    for _ in range(3):
        desk.engine.reply(interview_id, "Yes")
    assert "Is light 4 on?" in screen.click("Yes").asked


def test_a_second_reply_to_one_turn_is_dropped(desk):
    interview_id, token = after(desk, "pair")
    visit = Visit(desk.engine, token)
    visit.send(Reply(1, "Yes"))
    visit.send(Reply(1, "No"))
    visit.deliver()
    visit.send(Reply(1, "No"))
    visit.deliver()
    assert (value(desk, interview_id, "walks"), value(desk, interview_id, "swims")) == (True, None)


def test_a_reply_that_is_too_long_goes_back_in_the_box(desk):
    essay = "a" * (LONGEST_REPLY + 1)
    screen = Screen(resume=after(desk, "marks")[1]).type(essay)
    assert f"{LONGEST_REPLY:,} characters" in screen.text
    assert screen.app.chat_input[0].proto.value == essay


@pytest.mark.parametrize("fault", [StorageError("The database is locked."), KeyError("a secret")])
def test_a_fault_keeps_the_reply_and_shows_no_details(desk, monkeypatch, caplog, fault):
    def fail(*_):
        raise fault

    screen = Screen(resume=after(desk, "marks")[1])
    with monkeypatch.context() as patch:
        patch.setattr(desk.engine, "reply", fail)
        screen.type("a secret")
    assert "could not be saved" in screen.text and "database" not in screen.text
    assert screen.app.chat_input[0].proto.value == "a secret"
    assert caplog.text and "a secret" not in caplog.text
    assert "Which band?" in screen.type("a secret").asked


def test_a_long_interview_shows_its_latest_messages_and_does_not_reread_the_record(desk, monkeypatch):
    screen = Screen(resume=after(desk, "long", *["yes"] * 30)[1])
    monkeypatch.setattr(desk.engine, "session", None)
    assert "Is light 32 on?" in screen.click("No").asked
    assert screen.html.count('class="message') == LATEST_MESSAGES + 1
    assert "Is light 1 on?" in screen.click("Show earlier messages").text


def test_streamlit_run_takes_its_settings_from_the_environment(forms, tmp_path, monkeypatch):
    monkeypatch.setattr(site_resources, "_open", None)
    monkeypatch.setenv("INTERVIEWER_MODEL", "none")
    monkeypatch.setenv("INTERVIEWER_DATABASE", str(tmp_path / "own.db"))
    monkeypatch.setenv("INTERVIEWER_QUESTIONNAIRES", str(tmp_path / "absent.yaml"))
    assert "there is no such file" in Screen().text
    monkeypatch.setenv("INTERVIEWER_QUESTIONNAIRES", str(forms / "visit.yaml"))
    with ExitStack() as at_exit:
        monkeypatch.setattr(site_resources.atexit, "register", at_exit.callback)
        assert "Your visit" in Screen().text
        assert site_resources.current() is site_resources.current()
    assert (tmp_path / "own.db").exists()
