"""What is done with what a model writes: doubt, mending, refusals, quotes, search, memory, and the command."""

import io
import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest

from interviewer import InterviewerError, load_questionnaire
from interviewer.base.errors import Forbidden
from interviewer.engine.turns import Engine
from interviewer.models import queue
from interviewer.models.interface import estimate_tokens
from interviewer.staff.actor import Actor
from interviewer.staff.analysis import Analyst
from interviewer.storage import audit
from tests.analyst.stays import HOTEL, STAYS, Scripted, analyst, fill
from tests.cli.shell import Shell

COUNT = "SELECT count(*) FROM interviews WHERE "
BREAKFAST, NO_BREAKFAST = COUNT + "breakfast = 1", COUNT + "breakfast = 0"


def test_a_doubtful_query_stands_where_a_second_way_comes_to_the_same(ask):
    found = ask("Who ate?", (BREAKFAST, 0.4), "SELECT sum(breakfast) FROM interviews")
    assert found.sure and found.answer.startswith("4 of 7 ") and len(found.findings) == 1


@pytest.mark.parametrize("confidence", [0.4, None])
def test_two_readings_that_differ_are_both_shown(ask, confidence):
    found = ask("Who ate?", (BREAKFAST, confidence), NO_BREAKFAST)
    assert not found.sure and "two ways" in found.doubt and [one.rows for one in found.findings] == [((3,),), ((4,),)]


def test_a_confident_query_that_finds_nothing_is_tried_a_second_way(ask):
    found = ask("Which cities?", "SELECT DISTINCT city FROM interviews WHERE nights < 0", BREAKFAST)
    assert "two ways" in found.doubt and found.findings[0].rows == ((4,),)


def test_a_condition_that_nobody_asked_for_is_dropped_from_the_first_reading(ask):
    query = "SELECT count(*) FROM interviews WHERE nights > 2 AND purpose = 'Business'"
    found = ask("How many guests stayed over 2 nights?", query, limits=0)
    assert not found.sure and [one.rows for one in found.findings] == [((4,),), ((1,),)]
    assert ask("How many came for work and stayed over 2 nights?", query).sure


def test_a_doubt_that_cannot_be_settled_is_told(ask):
    assert "does not say exactly" in ask("Who ate?", (BREAKFAST, 0.4), "SELECT missing('eating')").doubt
    assert "does not say exactly" in ask("Who gave up breakfast?", (NO_BREAKFAST, 0.4), NO_BREAKFAST, fits=0).doubt
    assert "could not be checked" in ask("Who ate?", (BREAKFAST, 0.4)).doubt
    assert "no use of 500" in ask("Who ate, and paid over 500?", BREAKFAST, BREAKFAST).doubt


@pytest.mark.parametrize(
    ("queries", "said"),
    [
        (["SELECT missing('pets')"], "The data does not say"),
        ([COUNT + "has_pet = 1"] * 4, "The data does not say"),
        ([COUNT + "purpose = 'Golf'"] * 4, "The data does not say"),
        (["Certainly! Here it is:"] * 4, "I did not understand"),
        (["DROP TABLE interviews"] * 4, "I did not understand"),
        (["SELECT 42 FROM interviews"] * 4, "I did not understand"),
    ],
)
def test_refusals_are_told_apart(ask, queries, said):
    found = ask("How many have a pet?", *queries).as_json()
    assert found["answer"].startswith(said) and (found["rows"], found["sure"]) == ([], False)


def test_a_share_of_all_rows_goes_back_to_the_model_with_the_reason(hotel):
    share = "SELECT percent(breakfast = 1) FROM interviews"
    model = Scripted("SELECT 100 * sum(breakfast) / count(*) FROM interviews", share, share)
    assert analyst(hotel).ask("What share ate?", model).answer.startswith("57.1% (4 of 7)")
    assert "use percent(condition)" in model.prompts[1][-1][1]


def test_another_unit_is_converted_by_code(hotel):
    converted = COUNT + "in_unit(luggage, 'pounds') > 44"
    model = Scripted(COUNT + "luggage > 44", converted, converted)
    assert analyst(hotel).ask("How many carried over 44 pounds?", model).rows == [[3]]
    assert "IN_UNIT(luggage, 'pounds')" in model.prompts[1][-1][1]
    assert analyst(hotel).ask("How many checked in with over 19 kg?", Scripted(COUNT + "luggage > 19")).rows == [[3]]


@pytest.mark.parametrize("around", ["{}", "```sql\n{}\n```"])
def test_a_query_on_several_lines_is_read_whole(ask, around):
    query = around.format("SELECT count(*) FROM interviews\nWHERE breakfast = 1")
    assert ask("Who ate?", query, query).rows == [[4]]


def test_a_filter_may_not_leave_one_of_the_values_that_are_counted(ask):
    cities = "SELECT count(DISTINCT purpose) FROM interviews"
    assert ask("How many purposes?", f"{cities} WHERE purpose = 'Leisure'", cities, cities).rows == [[3]]


def test_groups_are_named_though_the_model_left_that_out(ask):
    assert ask("Who ate?", "SELECT count(*) GROUP BY breakfast").rows == [[0, 3], [1, 4]]


def test_no_answer_is_not_no_and_no_is_not_yes(ask):
    assert ask("Who did not eat?", COUNT + "breakfast IS NOT TRUE").rows == [[3]]
    assert ask("Who ate?", "SELECT count(breakfast) FROM interviews", BREAKFAST, BREAKFAST).rows == [[4]]
    query = "SELECT CASE WHEN bill > 350 THEN 'dear' ELSE 'cheap' END AS c, count(*) FROM interviews GROUP BY c"
    assert ask("Dear and cheap?", query).as_json()["rows"] == [["cheap", 3], ["dear", 3]]


def test_a_count_by_the_wording_of_open_answers_is_hedged(ask):
    found = ask("How many mention parking?", COUNT + "comment = 'parking'")
    assert found.answer.startswith("3 of 7 ") and not found.sure
    assert ask("How many are from Lyon?", COUNT + "city LIKE '%lyon%'").sure


def test_a_question_that_follows_on_is_shown_as_it_was_read_and_the_model_sees_no_answer(hotel):
    model = Scripted(whole := "How many on business ate?", BREAKFAST + " AND purpose = 'Business'")
    found = analyst(hotel).ask("and on business?", model, after="How many ate?")
    assert "How many ate?" in model.prompts[0][-1][1] and model.prompts[1][-1][1].endswith(whole)
    assert found.question == whole and f"read your question as: {whole}" in found.answer
    assert "Lyon" not in str(model.prompts) and "zanzibar" not in str(model.prompts)


def test_a_whole_question_is_not_rewritten(ask):
    assert ask("How many ate?", BREAKFAST, after="How many were on business?").sure


def test_a_long_questionnaire_is_cut_to_what_fits_and_keeps_what_is_asked_about(engine):
    questions = [{"id": f"item{n}", "ask": f"How far do you agree with statement {n}?"} for n in range(400)]
    questions.append({"id": "z", "ask": "Do you keep bees?", "type": "yes_no"})
    engine.start(load_questionnaire({"id": "long", "questions": questions}), answers={"z": True})
    assert analyst(engine, "long").ask("How many keep bees?", model := Scripted(COUNT + "z")).sure
    assert "Do you keep bees?" in model.prompts[0][-1][1]
    assert estimate_tokens("".join(text for _, text in model.prompts[0])) < model.room


def test_a_compound_question_keeps_its_subject_and_quotes_word_for_word(ask):
    business, streamed = COUNT + "purpose = 'Business'", []
    parts = "How many were on business? | What do they say about parking?"
    written = (parts, business, "they", business + " AND comment LIKE '%car%'")
    found = ask(
        "How many were on business, and what do they say about parking?", *written, kind="Both", on_step=streamed.append
    )
    assert [step.tool for step in streamed] == ["code", "mind_map"] and "4 of 8 interviews" in found.answer
    quotes = [quote for line in found.findings[1].lines for quote in line.quotes]
    assert {"s1", "s2"} <= {quote.interview_id for quote in quotes} <= {"s1", "s2", "s3"}
    assert all(quote.text in STAYS[quote.interview_id][-1] and quote.shown in found.answer for quote in quotes)
    assert "interview s1, comment" in found.as_json()["sources"]


def test_findings_are_recalled_until_the_data_changes(engine):
    def recalled():
        return analyst(engine).ask("What did we find about breakfast?", Scripted(kind="Earlier")).answer

    fill(engine, hotel := load_questionnaire(HOTEL))
    analyst(engine).ask("How many had breakfast?", Scripted(BREAKFAST))
    assert "4 of 7 interviews" in recalled()
    engine.start(hotel, answers={"breakfast": True})
    assert "The data has changed" in recalled() and "4 of 7" not in recalled()


def test_model_calls_give_way_to_respondents(hotel):
    ranks = []

    class Watched(Scripted):
        def extract(self, *given):
            ranks.append(queue._caller.background)
            return super().extract(*given)

    analyst(hotel).ask("How many ate?", Watched(BREAKFAST))
    assert ranks == [True] and not queue._caller.background


def test_a_table_is_written_only_for_who_may_export(hotel):
    (finding,) = analyst(hotel).run("SELECT '=' || city, count(*) FROM interviews GROUP BY 1").findings
    analyst(hotel).write(finding, file := io.BytesIO())
    assert b"'=Lyon,2" in file.getvalue()
    with pytest.raises(Forbidden):
        Analyst(hotel.archive, "hotel", Actor("vic", "viewer")).write(finding, io.BytesIO())
    with pytest.raises(Forbidden):
        Analyst(hotel.archive, "hotel", Actor("vic", "admin", frozenset({"other"})))


def test_what_is_no_question_is_not_understood(ask):
    assert ask("the blue one", kind="None").answer.startswith("I did not understand")


def test_words_need_a_model(hotel):
    with pytest.raises(InterviewerError, match="needs a model"):
        analyst(hotel).ask("How many had breakfast?", None)


@pytest.fixture
def queries(monkeypatch):
    """All that a stand-in for SearXNG on loopback was asked."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["q"][0])
            result = {"url": "https://example.org/a", "title": seen[-1], "content": "The national figure is 12 euros."}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"results": [result]}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("INTERVIEWER_SEARXNG_URL", f"http://127.0.0.1:{server.server_port}")
        yield seen
        server.shutdown()


def test_the_web_gets_the_question_alone_and_only_where_allowed(ask, queries):
    question = "What is the national guidance on hotel pillows?"
    assert "not allowed" in ask(question, kind="Lookup").answer and not queries
    found = ask("and on pillows?", "Is zanzibar allowed?", kind="Lookup", after="Why?", allow_web=True)
    assert found.as_json()["sources"] == ["https://example.org/a"]
    assert queries == ["and on pillows?"]


@pytest.mark.parametrize("words", ["pillows smell of zanzibar", '"zanzibar cloves"', "QUIETER rooms", "Lille"])
def test_a_question_that_quotes_a_respondent_stays_here(ask, queries, words):
    assert "a respondent's words" in ask(f"Search the web for {words}", kind="Lookup", allow_web=True).answer
    assert not queries


def test_the_questionnaire_s_files_are_searched(engine, tmp_path):
    (tmp_path / "faq.md").write_text("# What is the refund policy?\n\nRefunds take a fortnight.\n", encoding="utf-8")
    form = {"questions": ["Why?"], "tools": {"faq": {"type": "knowledge", "files": ["faq.md"]}}}
    (tmp_path / "shop.yaml").write_text(json.dumps(form), encoding="utf-8")
    engine.start(load_questionnaire(tmp_path / "shop.yaml"))
    found = analyst(engine, "shop").ask("What is the refund policy?", Scripted(kind="Lookup"), embedder=lambda: None)
    assert "a fortnight" in found.answer and found.as_json()["sources"][0].startswith("faq.md")


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("INTERVIEWER_MODEL", "none")
    monkeypatch.setenv("INTERVIEWER_DATABASE", str(database := tmp_path / "stays.db"))
    shell = Shell()
    assert "no interviews of hotel yet" in shell("ask", str(HOTEL), "--sql", BREAKFAST).stdout
    assert not database.exists()
    with closing(Engine(database, None, 0.8)) as engine:
        fill(engine, load_questionnaire(HOTEL))
        printed = shell.json("ask", "hotel", "--sql", BREAKFAST)
        assert list(printed) == ["answer", "sources", "steps", "rows", "sure"]
        assert (printed["rows"], printed["sure"]) == ([[4]], True)
        assert list(printed["steps"][0]) == ["tool", "input", "observation"]
        assert "█  4" in shell("ask", "hotel", "--sql", "SELECT purpose, count(*) FROM interviews GROUP BY 1").stdout
        entries = audit.entries(engine.store.database, "hotel")
    assert [(entry.action, entry.detail) for entry in entries] == [("ask", "a query")] * 2
    assert "left_" in shell("ask", "hotel", "--columns").stdout
    assert "needs a model" in shell.error("ask", "hotel", "How many?") and "--sql" in shell.error("ask", "hotel")
    assert "some words" in shell.error("ask", "hotel", " ? ") and "hotel" in shell.error("ask", "hotle", "How many?")
