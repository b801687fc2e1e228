"""Drafts, publishing and withdrawing, on a running office."""

import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from interviewer.base.errors import Forbidden, InterviewerError
from interviewer.server import resources
from interviewer.staff.actor import Actor
from interviewer.staff.forms.publishing import Forms, Overtaken
from interviewer.storage import audit
from tests.actors import admin

VISIT = "# Ours\ntitle: Visit\nquestions:\n  - {id: why, ask: Why}\n  - {id: since, ask: Since when}\n"
DICTIONARY = b"field_name,form_name,field_type,field_label\nid,f,text,Id\nage,f,text,Your age\n"


@pytest.fixture
def serve(tmp_path, location):
    """Each call is one more server on the same folder and database."""
    (folder := tmp_path / "forms").mkdir()
    (folder / "visit.yaml").write_text(VISIT, encoding="utf-8")

    def start(*sources):
        held = stack.enter_context(resources.opened(sources or [str(folder)], "none", location, 0.8))
        ana, ben = (Forms(held.engine, held.catalogue, admin(name)) for name in ("ana", "ben"))
        return SimpleNamespace(**vars(held), ana=ana, ben=ben, file=folder / "visit.yaml")

    with ExitStack() as stack:
        yield start


def publish(forms, id, old="", new=""):
    seen = forms.get(id).text
    forms.save(id, seen, text := seen.replace(old, new, 1))
    forms.publish(id, text)


def asks(site, id="visit"):
    site.catalogue.refresh()
    return [question.ask.text for question in site.questionnaires[id].questions]


def test_a_draft_reaches_nobody_until_it_is_published_and_an_interview_keeps_its_version(serve):
    site, other = serve(), serve()
    begun = site.engine.start(site.questionnaires["visit"])
    site.ana.save("visit", VISIT, draft := VISIT.replace("Since when", "How long"))
    assert asks(site) == ["Why", "Since when"] and site.file.read_text(encoding="utf-8") == VISIT
    site.ana.publish("visit", draft)
    assert asks(site) == asks(other) == ["Why", "How long"] and site.file.read_text(encoding="utf-8") == draft
    assert "Since when" in site.engine.reply(begun.interview_id, "My knee").message
    entry = audit.entries(site.engine.store.database)[0]
    version = site.questionnaires["visit"].version
    assert (entry.actor, entry.action, entry.subject, entry.detail) == ("ana", "publish-form", "visit", version)


def test_files_are_followed_and_a_broken_one_leaves_the_last_good_version(serve):
    site = serve()
    site.file.write_text("questions: [{include: blocks/more.yaml}]\ntitle: Visit", encoding="utf-8")
    assert asks(site) == ["Why", "Since when"] and "no such file" in site.ana.get("visit").file_problems[0]
    (block := site.file.parent / "blocks" / "more.yaml").parent.mkdir()
    for wording in ("Mended", "Changed inside the block"):
        block.write_text(f"- {wording}", encoding="utf-8")
        assert asks(site) == [wording]
    site.file.with_name("new.yaml").write_text("- Hello", encoding="utf-8")
    site.file.unlink()
    assert asks(site, "new") == ["Hello"] and list(site.questionnaires) == ["new"]


def test_a_new_file_cannot_take_over_the_id_of_another(serve):
    site = serve()
    site.file.with_name("a.yaml").write_text("id: visit\nquestions: [Other]", encoding="utf-8")
    assert asks(site) == ["Why", "Since when"] and "has this id too" in site.ana.get("a").file_problems[0]


def test_a_broken_draft_is_kept_and_cannot_be_published(serve):
    site = serve()
    with pytest.raises(InterviewerError, match="has problems"):
        publish(site.ana, "visit", "ask: Why", "ask: Why, type: intger")
    assert "did you mean 'integer'" in site.ben.check(site.ben.get("visit")).problems[0]
    assert site.file.read_text(encoding="utf-8") == VISIT


def test_nobody_overwrites_what_they_have_not_seen(serve):
    site = serve()
    site.ana.save("visit", VISIT, hers := VISIT.replace("Why", "Hers"))
    for act in (lambda *seen: site.ben.save(*seen, "- His"), site.ben.publish, site.ben.discard):
        with pytest.raises(Overtaken, match="ana has changed"):
            act("visit", VISIT)
    site.file.write_text(on_disk := VISIT.replace("Why", "On disk"), encoding="utf-8")
    with pytest.raises(Overtaken, match="file has been changed"):
        site.ana.publish("visit", hers)
    site.ana.publish("visit", hers, replacing=on_disk)
    assert asks(site)[0] == "Hers"


def test_a_withdrawal_outlasts_a_restart_and_spares_interviews_under_way(serve):
    site = serve()
    begun = site.engine.start(site.questionnaires["visit"])
    site.ana.withdraw("visit")
    assert not site.questionnaires and not serve().questionnaires
    assert "Since when" in site.engine.reply(begun.interview_id, "My knee").message
    publish(site.ana, "visit")
    assert list(site.questionnaires) == ["visit"]


def test_a_new_form_is_a_file_in_the_served_folder_under_a_free_name(serve):
    site = serve()
    id = site.ana.create("../Visit")
    assert id == "visit-2" and id not in site.questionnaires
    publish(site.ana, id)
    assert site.file.with_name("visit-2.yaml").is_file() and site.questionnaires[id].title == "../Visit"


def test_without_a_folder_the_database_keeps_new_forms_and_changes_to_shipped_ones(serve):
    site = serve("user-research")
    before = site.ana.get("user-research")
    publish(site.ana, site.ana.create("Café"))
    publish(site.ana, "user-research", "questions:\n", "questions:\n  - {id: added, ask: Added}\n")
    again = serve("user-research")
    assert asks(again, "cafe") == ["What is your full name?"] and asks(again, "user-research")[0] == "Added"
    assert before.path.read_text(encoding="utf-8") == before.text


def test_a_form_that_is_rewritten_whole_keeps_its_interviews(serve):
    site = serve()
    publish(site.ana, "visit", VISIT, "title: Parking\nquestions: [Which car is yours]\n")
    assert list(site.questionnaires) == ["visit"]
    with pytest.raises(InterviewerError, match="has problems"):
        publish(site.ana, "visit", "id: visit", "id: another")


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="The folder must be closed to this user.")
def test_a_folder_that_cannot_be_written_loses_no_draft(serve):
    site = serve()
    site.file.parent.chmod(0o555)
    with pytest.raises(InterviewerError, match="Your draft is kept"):
        publish(site.ana, "visit", "Why", "Whence")
    assert "Whence" in site.ana.get("visit").draft


def test_an_import_is_published_only_once_it_is_reviewed(serve):
    site = serve()
    id = site.ana.bring_in("Our form.csv", DICTIONARY)
    with pytest.raises(InterviewerError, match="Compare"):
        publish(site.ana, id)
    site.ana.publish(id, site.ana.get(id).text, reviewed=True)
    assert "Your age" in asks(site, "our-form")


@pytest.mark.parametrize("actor", [Actor("wu", "worker"), Actor("li", "admin", frozenset({"other"}))])
def test_only_an_admin_of_that_form_reaches_it(serve, actor):
    site = serve()
    forms = Forms(site.engine, site.catalogue, actor)
    assert forms.every() == []
    for act, *arguments in [
        (forms.get, "visit"),
        (forms.save, "visit", VISIT, "- Mine"),
        (forms.publish, "visit", VISIT),
        (forms.discard, "visit", VISIT),
        (forms.withdraw, "visit"),
        (forms.create, "Mine"),
        (forms.bring_in, "mine.yaml", b"- Mine"),
    ]:
        with pytest.raises(Forbidden):
            act(*arguments)
