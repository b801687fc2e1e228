import pytest

from interviewer import load_questionnaire
from tests.analyst.stays import HOTEL, fill
from tests.web.staff.screen import Screen, logged


@pytest.fixture
def screen(desk, login):
    fill(desk.engine, load_questionnaire(HOTEL))
    return Screen(page="analyst").set("selectbox", "Questionnaire", "hotel").run()


def test_an_answer_has_what_ran_a_chart_and_quotes_that_link(desk, screen):
    screen.set("text_input", "Your question", "Breakdown by purpose, and what do people say about parking?").click(
        "Ask"
    )
    assert "What ran: Distribution of" in screen.text and 'class="fill" style="width: 75.0%"' in screen.html
    assert sorted(screen.listed) == ["s1", "s2", "s4"] and "2 steps" in screen.text
    screen.set("text_input", "Your question", "How many mention cheaper? How many <i>are</i>?").click("Ask")
    assert "<b>**Now**</b>" in screen.text and "<b>" not in screen.html and "<i>" not in screen.html
    assert logged(desk, "ask") == [("ana", "hotel", "")] * 2


def test_a_kept_answer_goes_when_an_interview_is_erased(desk, screen):
    assert "some words" in screen.click("Ask").text
    screen.set("text_input", "Your question", "What do people say about pillows?").click("Ask")
    assert "zanzibar" in screen.run().text
    desk.engine.erase(["s3"], "operator")
    assert "zanzibar" not in screen.run().text and "Ask it again" in screen.text
