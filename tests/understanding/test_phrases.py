from string import Formatter

import pytest

from interviewer.base.phrases import LANGUAGES, phrases
from interviewer.base.text import fold
from interviewer.understanding.excerpts import GAP, excerpt, passages
from interviewer.understanding.moves import move_in, says
from interviewer.understanding.utterance import Utterance


def fields(sentences):
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in sentences.items()}


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_table_has_what_the_english_one_has(code):
    table, english = phrases(code).table, phrases("en").table
    assert fields(table["say"]) == fields(english["say"])
    assert (set(table["patterns"]), set(table["words"])) == (set(english["patterns"]), set(english["words"]))
    assert all(phrases(code).pattern(name) for name in table["patterns"])
    assert all(fold(words) == words for words in table["words"].values())


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_products_own_buttons_are_read_as_meant(code):
    words = phrases(code)
    for move in ("skip", "unknown", "back", "help", "stop"):
        assert move_in(Utterance(words.say(move), words)) == move
    assert all(says(Utterance(words.say(name), words), name) for name in ("keep", "add"))


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_reviews_buttons_work(talk, code):
    chat = talk({"language": code, "questions": ["?"]}).say("abc")
    assert chat.say(chat.turn.options[1].label).turn.options[0].value == "1"
    assert chat.say(chat.turn.options[-1].label).turn.done


def test_an_excerpt_marks_its_gaps_and_keeps_what_is_asked_about():
    text = "It began in spring. " + "Nothing else happened then. " * 400 + "Climbing stairs makes it worse."
    short = excerpt(text, "what makes it worse")
    assert short.startswith("It began in spring.") and short.endswith(f"{GAP} Climbing stairs makes it worse.")
    assert " ".join(passages(text)) == text
    assert len(excerpt("痛" * 5000)) < 200
