from contextlib import closing

import pytest

from interviewer import InterviewerError, load_questionnaire
from interviewer.agent.tools.base import Workshop
from interviewer.themes import Update, coding
from interviewer.themes.language import Text
from interviewer.themes.opinions import opinions
from tests.agent.tools.bench import call, make
from tests.desk import in_rows, on_disk
from tests.themes.survey import BETTER, FORM, NOTHING, PARKING, WAITING, Embedder, Scripted, Survey, members, named


def test_the_model_cannot_put_a_quote_under_a_theme_that_it_has_nothing_in_common_with(survey):
    class Eager(Scripted):
        def _line(self, task, heading, item):
            return "Parking" if task == "code" else super()._line(task, heading, item)

    (question,) = survey.add(*PARKING, *WAITING, "Brighter curtains").built(Eager(), Embedder()).overview().questions
    assert [quote.text for quote in question.other] == ["Brighter curtains"]


def test_an_empty_map_answers_with_nothing(survey):
    mind_map = survey.built(Scripted(), Embedder())
    overview = mind_map.overview()
    assert (overview.questions, overview.people, overview.stale, overview.notes) == ((), 0, False, ())
    assert (mind_map.recall("Anything?"), len(mind_map.graph())) == ([], 0)


def test_themes_count_people_and_account_for_every_answer(survey):
    mind_map = survey.add(*PARKING, *WAITING, *NOTHING, "Zebras").built(None, Embedder())
    (question,) = mind_map.overview("better").questions
    assert members(mind_map) == [{*PARKING}, {*WAITING}]
    assert [(theme.people, theme.out_of) for theme in question.themes] == [(4, 11), (3, 11)]
    assert [quote.text for quote in question.non_answers] == NOTHING
    assert [(quote.interview_id, quote.key, quote.text) for quote in question.other] == [("p11", "better", "Zebras")]
    assert {(entity.name, entity.people) for entity in question.entities} >= {("parking", 3), ("waiting time", 2)}
    (relation,) = question.relations
    assert ({relation.source, relation.target}, relation.people) == ({"parking", "expensive"}, 2)


def test_it_works_on_words_alone_and_says_so(survey):
    mind_map = survey.add(*PARKING, *WAITING).built()
    assert members(mind_map) == [{*PARKING} - {"Nowhere to leave the car"}, {*WAITING[:2]}]
    notes = " ".join(mind_map.overview().notes)
    assert "Without embeddings" in notes and "No model" in notes
    assert opinions(mind_map, "parking").people == 3


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "The garage was  dark all day.\nAn endless queue too!",
            ["The garage was  dark all day.", "An endless queue too!"],
        ),
        ("Easy parking but an endless queue", ["Easy parking", "but an endless queue"]),
    ],
)
def test_an_answer_on_two_subjects_is_in_both_themes_word_for_word(survey, text, parts):
    model = Scripted()
    model._line = lambda *asked: "praise: parking" if "Easy" in asked[2] else Scripted._line(model, *asked)
    parking, waiting = survey.add(*PARKING, *WAITING, text).built(model, Embedder()).overview().themes
    own = [(quote.text, quote.main) for quote in (*parking.quotes, *waiting.quotes) if quote.interview_id == "p8"]
    assert own == [(parts[0], True), (parts[1], False)]


def test_praise_complaint_and_non_answers_are_told_apart(survey):
    survey.add(*PARKING, *WAITING, "Parking was easy today", "Not off the top of my head")
    (question,) = survey.built(Scripted(), Embedder()).overview().questions
    parking = question.themes[0]
    assert (parking.name, parking.definition, parking.written_by) == ("Parking", "Where to leave a car.", "scripted")
    assert (parking.people, parking.complaints, parking.praise) == (5, 4, 1)
    assert [quote.text for quote in question.non_answers] == ["Not off the top of my head"]


def test_a_long_answer_is_read_in_passages_and_is_never_a_non_answer(survey):
    story = "The queue was long and dull. " * 24 + "The garage is dark. " * 10
    vague = "Off the top of my head " + "there is much to tell of it " * 5
    (question,) = survey.add(*PARKING, *WAITING, story, vague).built(Scripted(), Embedder()).overview().questions
    assert [theme.people for theme in question.themes] == [5, 4] and not question.non_answers


def test_the_same_words_from_several_people_are_a_theme_and_from_one_person_are_not(survey):
    repeat = {"repeat": "visits", "count": "2", "questions": [BETTER]}
    form = {"id": "visit", "questions": [repeat]}
    survey.add("Zebras", form=form, key="visits[1].better", **{"visits[2].better": "zebras"})
    assert members(survey.built()) == []
    (theme,) = survey.add("Zebras!", form=form, key="visits[1].better").built().overview("visits[2].better").themes
    assert (theme.people, len(theme.quotes), theme.question) == (2, 3, "visits.better")


def test_answers_beyond_the_sample_join_their_theme(survey, monkeypatch):
    monkeypatch.setattr(coding, "SAMPLE", 12)
    cars, queues = ({f"{subject} w{subject}{number}" for number in range(15)} for subject in ("parking", "queue"))
    found = members(survey.add(*sorted(cars), *sorted(queues)).built(None, Embedder()))
    assert sorted(found, key=min) == [cars, queues]


@pytest.mark.parametrize(
    ("text", "language", "nothing"),
    [
        *((text, "en", True) for text in ("N/A", "-", "none", "I don't know", "?")),
        *((text, "en", False) for text in ("No parking", "Good", "Nothing works", "停车太贵了", "Help")),
        ("Nada", "es", True),
        ("Rien", "fr", True),
        ("Keine Parkplätze", "de", False),
    ],
)
def test_non_answers(text, language, nothing):
    assert Text(text, language).says_nothing() is nothing


def test_only_new_words_are_read_and_they_join_the_themes_that_there_are(survey):
    model, embedder = Scripted(), Embedder()
    before = survey.add(*PARKING, *WAITING, *NOTHING, PARKING[0]).built(model, embedder).overview().themes
    assert (model.count("read"), model.count("name"), model.count("code")) == (7, 2, 0)
    survey.staff.review("p1", survey.sequence("p1"))
    survey.staff.correct("p8", survey.sequence("p8"), "better", "Weak coffee", "misheard")
    survey.add("A bigger garage")
    assert survey.map().overview().stale
    update = survey.map(model, embedder).update()
    assert (update.interviews, model.count("read"), model.count("name")) == (3, 9, 2)
    overview = survey.map().overview()
    assert [(each.id, each.name, each.people) for each in overview.themes] == [
        (before[0].id, "Parking", 6),
        (before[1].id, "Waiting", 3),
    ]
    assert not overview.stale and survey.map(model, embedder).update() == Update(0, 0, 0, ())


def test_a_codebook_gives_way_to_a_model_and_to_many_more_answers_but_not_to_less(survey):
    assert survey.add(*PARKING, *WAITING).built(None, Embedder()).overview().themes[0].name == "Parking, expensive"
    assert list(named(survey.built(Scripted(), Embedder()))) == ["Parking", "Waiting"]
    survey.add("Weak coffee", "Cold coffee", "No tea", "More drinks")
    assert list(named(survey.built(None, Embedder())))[::2] == ["Parking", "Waiting"]
    assert [theme.id for theme in survey.built(Scripted(), Embedder()).overview().themes] == [
        f"better/{number}" for number in (6, 7, 8)
    ]


def test_a_model_that_thinks_reads_many_answers_in_a_call(survey):
    model = Scripted()
    model.thinks = True
    assert named(survey.add(*PARKING, *WAITING).built(model, Embedder())) == {
        "Parking": {*PARKING},
        "Waiting": {*WAITING},
    }
    assert model.count("read") == 1


def test_another_embedder_embeds_anew_and_a_missing_one_costs_nothing(survey):
    before = members(survey.add(*PARKING, *WAITING).built(None, Embedder()))
    assert members(survey.built()) == before
    assert survey.map(None, Embedder()).update().embedded == 0
    assert survey.map(None, Embedder("other")).update().embedded == 7


@pytest.mark.parametrize("calls", [3, 7, 8])
def test_an_update_whose_model_fails_goes_on_to_the_same_themes(survey, calls):
    update = survey.add(*PARKING, *WAITING).map(Scripted(calls=calls), Embedder()).update()
    assert "It is down." in update.notes[0] and members(survey.map()) == [{*PARKING}, {*WAITING}]
    assert named(survey.built(model := Scripted(), Embedder())) == {"Parking": {*PARKING}, "Waiting": {*WAITING}}
    assert len(model.asked) == 9 - calls


def test_an_update_goes_on_after_failing_embeddings_and_an_interruption(survey):
    texts = [f"{subject} w{number}" for number in range(10) for subject in ("parking", "queue")]
    update = survey.add(*texts).map(None, Embedder(batches=1)).update()
    assert update.embedded == 16 and "It is down." in update.notes[0]

    def interrupt(stage, done, total):
        if (stage, done) == ("Naming themes", 1):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        survey.map(model := Scripted(), Embedder()).update(interrupt)
    assert named(survey.built(model, Embedder())) == {"Parking": {*texts[::2]}, "Waiting": {*texts[1::2]}}
    assert (model.count("read"), model.count("name")) == (20, 2)


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ("Parking: 90% find it dear.", "Nobody said 90"),
        ("Leaking tents: Rain comes in.", "does not describe"),
        ("Certainly! Here is a title for these answers about parking", "not a name"),
    ],
)
@pytest.mark.parametrize("mended", [True, False])
def test_a_draft_that_fails_gets_one_more_try_and_is_then_left_out_and_counted(survey, draft, reason, mended):
    model = Scripted(draft, "Cars: Where to park." if mended else draft)
    survey.add(*PARKING, *WAITING).built(model, Embedder())
    overview = survey.built(model, Embedder()).overview()
    assert overview.themes[0].name == ("Cars" if mended else "Parking, expensive")
    assert model.count("name") == 3 and any(reason in text for _, text in model.asked)
    assert any("failed its checks for 1" in note for note in overview.notes) is not mended


def test_identifying_answers_are_left_out_also_where_a_later_version_marks_them(survey):
    embedder = Embedder()
    mind_map = survey.add(*PARKING, address="Quillon Street").built(None, embedder)
    assert embedder.texts == PARKING and "Quillon" not in repr(mind_map.overview())
    marked = {"id": "visit", "questions": [{**BETTER, "identifying": True}]}
    assert survey.map(present=load_questionnaire(marked)).overview().questions == ()
    assert not opinions(survey.add("Parking", form=marked).map(), "parking").themes


def test_answers_given_before_consent_wait_for_it(survey):
    survey.add("Parking", form={**FORM, "consent": "May we?"})
    assert survey.built().overview().people == 0
    survey.engine.reply("p1", "yes")
    assert survey.built().overview().people == 1


def test_an_automatic_id_with_new_wording_is_another_question(survey):
    for wording in ("What was good?", "What was bad?"):
        survey.add("Parking", form={"id": "visit", "questions": [wording]}, key="q1")
    found = [(each.question, each.wording, each.people) for each in survey.built().overview().questions]
    assert found == [("q1", "What was good?", 1), ("q1 (2)", "What was bad?", 1)]


def test_findings_are_recalled_linked_and_marked_when_the_answers_change(survey):
    mind_map = survey.add(*PARKING).built()
    mind_map.remember("How many mention parking?", "2", [])
    assert mind_map.remember("How many mention parking?", "3", [{"query": "count"}])
    (memory,) = survey.map().recall("how many mention parking")
    assert (memory.answer, memory.sources, memory.same_question) == ("3", ({"query": "count"},), True)
    assert [memory.same_question for memory in mind_map.recall("What about parking?")] == [False]
    assert mind_map.recall("How old are they?") == []
    assert list(mind_map.graph()["finding:1"]) == ["entity:parking"]
    survey.staff.review("p1", survey.sequence("p1"))
    assert not mind_map.recall()[0].stale
    survey.add("Parking again")
    assert mind_map.recall()[0].stale
    mind_map.remember("Found while the data moved?", "1", [])
    assert mind_map.recall()[0].stale


@pytest.mark.parametrize("encrypted", [False, True])
def test_nothing_of_an_erased_interview_is_left(tmp_path, monkeypatch, encrypted):
    if encrypted:
        monkeypatch.setenv("INTERVIEWER_KEY", "a long enough secret for a test")
    with closing((survey := Survey(tmp_path / "x.db")).engine):
        survey.add("Parking at Quillon is expensive", *PARKING[:2], *WAITING)
        mind_map = survey.built(Scripted("Quillon parking: Parking at Quillon."), Embedder())
        mind_map.remember("Who parks at Quillon?", "One at Quillon", [{"quote": "Quillon"}])
        assert mind_map.overview().themes[0].name == "Quillon parking"
        assert (b"quillon" in on_disk(tmp_path)) is not encrypted
        survey.staff.erase("p1")
        assert not mind_map.remember("Who parks at Quillon?", "One at Quillon", [])
        assert b"quillon" not in on_disk(tmp_path) + in_rows(survey.engine.store.database)
        assert (mind_map.overview().questions, mind_map.overview().stale, mind_map.recall()) == ((), True, [])
        embedder = Embedder()
        overview = survey.built(None, embedder).overview()
        assert (overview.people, embedder.texts) == (5, []) and "Quillon" not in repr(overview)


def test_an_erasure_during_an_update_stores_nothing(survey):
    def erase(stage, done, total):
        if (stage, done) == ("Finding themes", 0):
            survey.staff.erase("p1")

    with pytest.raises(InterviewerError, match="erased while"):
        survey.add("Quillon parking", *PARKING).map().update(erase)
    assert b"quillon" not in in_rows(survey.engine.store.database)


def test_the_tool_reads_the_map_and_never_builds_it(survey, tmp_path):
    workshop = Workshop(tmp_path, confined=False, embedder=Embedder, store=lambda: survey.engine.store)
    tool = make("mind_map", workshop, questionnaire="visit")
    survey.add(*PARKING, *WAITING)
    assert "interviewer themes visit" in call(tool, "parking").text and survey.map().overview().stale
    survey.built(None, Embedder())
    found = call(tool, "parking")
    assert found.text.startswith("4 of the 7 people") and "1 of them were matched only by meaning" in found.text
    assert {source.text for source in found.sources} < {*PARKING} and found.sources
    assert "Parking, expensive: 4" in call(tool, "main themes").text
    assert not call(tool, "coffee").found


def test_a_questionnaires_helper_cannot_have_the_tool(tmp_path):
    with pytest.raises(InterviewerError, match="words of others"):
        make("mind_map", Workshop(tmp_path, confined=True), questionnaire="visit")
