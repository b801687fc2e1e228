"""What holds for every type: settings, given values, display, and safety on any reply."""

import datetime
import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interviewer.answers.base import Context
from interviewer.answers.registry import TYPES
from interviewer.answers.words import LANGUAGES, _file
from tests.answers.reading import TODAY
from tests.effort import calls

CONTEXT = Context("en-US", TODAY)
SETTINGS = {
    "text": {"pattern": r"\d{5}"},
    "integer": {"min": "0", "max": "10"},
    "choice": {"options": ["Yes", "No", "Very good", "1"], "other": "true"},
    "multi_choice": {"options": ["Cough", "Fever", "No energy"]},
    "quantity": {"unit": "kg"},
    "money": {"per": "month"},
}
ANSWERS = [answer_type.model_validate(SETTINGS.get(name, {})) for name, answer_type in TYPES.items()]
TAGS = ["en-US", "es-ES", "fr-FR", "de-DE", "ja", "xx"]
WORDS = """0 1 2 12 31 99 2020 0000 99999999999 1.5 1,500 1/0 3/4 ½ 9th 1er - + . , : / ' " ( ) $ € % @ k a one half and
or to of at the no not yes all but next last ago in days weeks years month march may friday tomorrow pm noon
quarter past million point kg ft cough fever other: y de la las menos h et sept uhr halb vor am é İ ß 年"""
PIECES = [*WORDS.split(), "\n"]


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("integer", {"min": "5", "max": "1"}, r"min \(5\) is above max \(1\)"),
        ("number", {"min": "nan"}, "finite"),
        ("date", {"min": "soon"}, "is not a date"),
        ("date", {"min": "today", "max": "today - 1 day"}, "is after max"),
        ("time", {"min": "25:00"}, "is not a time"),
        ("time", {"min": "5 pm", "max": "9:00"}, r"min \(17:00\) is after max \(09:00\)"),
        ("text", {"pattern": "("}, "not a valid regular expression"),
        ("text", {"pattern": "((a{999}){999}){999}"}, "too large"),
        ("quantity", {"unit": "blorps"}, "unknown unit"),
        ("quantity", {"unit": "9**9**9"}, "unknown unit"),
        ("money", {"currency": "dollars"}, "unknown currency"),
        ("choice", {"options": ["A", "A"]}, "two options have the value 'A'"),
        ("choice", {"options": []}, "at least one option"),
        ("choice", {"options": [{"score": 1}]}, "a label or a value"),
    ],
)
def test_an_authors_mistake_is_named(name, fields, cause):
    with pytest.raises(ValueError, match=cause):
        TYPES[name].model_validate(fields)


@pytest.mark.parametrize(
    ("name", "fields", "supplied", "stored", "shown"),
    [
        ("open", {"criteria": ["Where", {"criterion": "Why", "probe": "Why?"}]}, "Hello", "Hello", "Hello"),
        ("text", {}, "00731", "00731", "00731"),
        ("integer", {}, "1985", 1985, "1985"),
        ("number", {}, 12500.25, 12500.25, "12,500.25"),
        ("date", {"max": TODAY}, datetime.date(2025, 11, 20), "2025-11-20", "Thursday, November 20, 2025"),
        ("date", {"precision": "month"}, "2024-03", "2024-03", "March 2024"),
        ("time", {}, datetime.time(16, 5), "16:05", "4:05 PM"),
        ("yes_no", {}, "false", False, "No"),
        ("phone", {}, "(415) 555-2671", "+14155552671", "+1 415-555-2671"),
        ("email", {}, "jo@EXAMPLE.com", "jo@example.com", "jo@example.com"),
        ("choice", {"options": [{"value": "1", "label": "Low"}]}, 1, "1", "Low"),
        ("multi_choice", {"options": ["A", "B"]}, ["B", "A"], ["A", "B"], "A, B"),
        ("multi_choice", {"options": ["A", "B"]}, [], [], "None of these"),
        ("quantity", {"unit": "kg"}, "71.7", 71.7, "71.7 kg"),
        ("money", {"per": "month"}, 975, 975, "$975.00 a month"),
    ],
)
def test_a_given_value_is_stored_and_shown(name, fields, supplied, stored, shown):
    answer = TYPES[name].model_validate(fields)
    assert answer.coerce(supplied, CONTEXT) == stored
    assert answer.show(stored, "en-US") == shown


@pytest.mark.parametrize("answer", ANSWERS, ids=list(TYPES))
@pytest.mark.parametrize("supplied", [None, "", {"a": 1}, [[]]])
def test_a_given_value_of_the_wrong_kind_is_refused(answer, supplied):
    with pytest.raises(ValueError, match=r"\w"):
        answer.coerce(supplied, CONTEXT)


@pytest.mark.parametrize("language", TAGS)
def test_buttons_read_back_and_hints_are_worded(language):
    context = Context(language, TODAY)
    for answer in ANSWERS:
        assert answer.hint(context) or answer.kind == "none"
        for button in answer.buttons(language):
            (mention,) = answer.find(button.label, context)
            assert (mention.value, mention.doubtful) == (
                [button.value] if answer.kind == "list" else button.value,
                False,
            )


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_every_sentence_and_rule(language):
    def blanks(code):
        return {
            key: {part[1] for part in string.Formatter().parse(text)} - {None}
            for key, text in _file(code)["say"].items()
        }

    assert blanks(language) == blanks("en")
    assert _file(language)["rules"].keys() == _file("en")["rules"].keys()


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.text(max_size=30)
    | st.builds(str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PIECES), max_size=8)),
    st.sampled_from(TAGS),
    st.booleans(),
)
def test_any_reply_gives_valid_mentions(reply, language, asked):
    context = Context(language, TODAY, asked=asked)
    for answer in ANSWERS:
        for mention in answer.find(reply, context):
            assert 0 <= mention.start < mention.end <= len(reply)
            assert (mention.value is None) != (mention.problem is None)
            if mention.value is not None:
                assert answer.check(mention.value, context) is None
                assert answer.show(json.loads(json.dumps(mention.value)), language)


@pytest.mark.parametrize("piece", ["1", "1 ", "1.", " ", "a", "a@", "no ", "one ", "may 5 ", "cough, ", "-"])
def test_work_grows_in_step_with_the_reply(piece):
    def work(length):
        return sum(calls(answer.find, piece * (length // len(piece)), CONTEXT) for answer in ANSWERS)

    work(50)
    assert work(2000) < 10 * work(250)
