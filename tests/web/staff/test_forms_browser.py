"""A practice manager makes, tries, publishes and withdraws a form in Chromium, without touching its YAML."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from interviewer.engine.turns import Engine
from interviewer.staff.accounts import Accounts
from tests.actors import admin
from tests.importers.papers import REGISTRATION, word
from tests.web.serving import Respondent, chromium, serve
from tests.web.staff.screen import PASSWORD
from tests.web.staff.test_browser import log_in, press

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, forms = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("forms")
    (forms / "visit.yaml").write_text("- Why have you come?\n", encoding="utf-8")
    with (
        serve(folder, str(forms), "--model", "none", env={"INTERVIEWER_HOME": str(folder)}) as server,
        closing(Engine(server.database, None, 0.8)) as engine,
        chromium() as browser,
    ):
        Accounts(engine.store.database).add("ana", PASSWORD, admin("operator"))
        # A list that has to be scrolled to closes again at the scroll.
        window = browser.new_context(viewport={"width": 1300, "height": 1400})
        page = log_in(window.new_page(), f"{server.url}/staff?page=forms")
        yield SimpleNamespace(url=server.url, engine=engine, forms=forms, page=page)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def add(page, wording):
    page.get_by_label("Wording").fill(wording)
    press(page, "Add")
    shows_question(page, wording)


def shows_question(page, wording):
    # The last question's box stays beside the new one until the page's script has run to its end.
    boxes = page.get_by_label("Question", exact=True)
    expect(boxes.last).to_have_value(wording)
    expect(boxes).to_have_count(1)


def test_a_form_is_made_tried_published_and_withdrawn(site):
    page = site.page
    page.goto(f"{site.url}/staff?page=forms")
    page.get_by_label("Title").fill("Flu clinic")
    press(page, "Create")
    add(page, "Which arm?")
    pick(page, "Kind of answer", "One option from a list")
    expect(page.locator(".st-key-form-open .problem")).to_contain_text("options")
    expect(page.get_by_role("button", name="Publish")).to_be_disabled()
    page.get_by_label("Options, one on each line").fill("Left\nRight")
    add(page, "Why the right?")
    pick(page, "Ask this", "Which arm?")
    pick(page, "That answer", "is “Right”")
    press(page, "Done")
    expect(page.locator(".form-item").last).to_contain_text("only if “Which arm?” is “Right”")

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Try it").click()
    trial = Respondent(opened.value)
    trial.start(opened.value.wait_for_load_state() or opened.value.url)
    trial.click("Yes")
    trial.type("Test Patient")
    trial.click("Right")
    expect(trial.asked).to_contain_text("Why the right?")
    expect(trial.page.locator("p.trial")).to_be_in_viewport()
    assert site.engine.store.questionnaires() == [] and not (site.forms / "flu-clinic.yaml").exists()

    press(page, "Publish")
    press(page, "Publish now")
    expect(page.locator(".st-key-form-head .chip")).to_have_text("Published")
    trial.start(f"{site.url}/?form=flu-clinic")
    assert site.engine.store.questionnaires() == ["flu-clinic"]

    press(page, "Withdraw")
    press(page, "Withdraw now")
    expect(page.locator(".st-key-form-head .chip")).to_have_text("Withdrawn")
    trial.click("Yes")
    trial.page.goto(f"{site.url}/?form=flu-clinic")
    expect(trial.page.get_by_text("That form is not on offer here.")).to_be_visible()
    trial.page.goto(f"{site.url}/?try=over")
    expect(trial.page.get_by_text("This trial is over")).to_be_visible()
    expect(trial.button("Start")).to_have_count(0)


def test_an_uploaded_word_form_waits_for_its_review(site, tmp_path):
    page = site.page
    page.goto(f"{site.url}/staff?page=forms")
    page.locator("input[type=file]").set_input_files(word(tmp_path / "Physio.docx", *REGISTRATION))
    expect(page.get_by_text("Physio.docx")).to_be_visible()
    page.wait_for_load_state("networkidle")
    press(page, "Import")
    expect(page.locator(".form-item", has_text="Date of birth")).to_contain_text("unsure what kind of answer")
    press(page, "Publish")
    expect(page.get_by_role("button", name="Publish now")).to_be_disabled()
    page.get_by_text("I have compared every question").click()
    press(page, "Publish now")
    expect(page.locator(".st-key-form-head .chip")).to_have_text("Published")
    assert "Do you smoke?" in (site.forms / "physio.yaml").read_text(encoding="utf-8")


def test_a_second_admin_is_told_and_keeps_what_they_typed(site):
    pages = site.page, site.page.context.new_page()
    for page in pages:
        page.goto(f"{site.url}/staff?page=forms&form=visit&item=questions.0")
        shows_question(page, "Why have you come?")
    for page, wording in zip(pages, ("The first's", "The second's"), strict=True):
        page.get_by_label("Question", exact=True).fill(wording)
        page.get_by_role("heading", name="Visit").click()
        expect(page.get_by_text("Changes not yet published")).to_be_visible()
    expect(page.locator(".st-key-told")).to_contain_text("has changed this form in the meantime")
    expect(page.locator(".form-code")).to_have_text("The second's")
    shows_question(page, "The first's")
