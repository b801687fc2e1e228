import pytest

from interviewer.base.phrases import phrases
from interviewer.understanding.quoting import quoted, split_quote
from interviewer.understanding.utterance import Utterance


@pytest.mark.parametrize(
    ("reply", "quote", "found"),
    [
        ("The bus was LATE again", "late again", "LATE again"),
        ("A rash, for, um, about a week", "rash for about a week", "rash, for, um, about a week"),
        ("I keep missing the last\nbus", "miss the last bus", "missing the last bus"),
        ("the drivr never waits for us", "the driver never waits for us", "the drivr never waits for us"),
        ("Dry, and it's not very painful", "very painful", "not very painful"),
        ("No fever, just very tired", "very tired", "very tired"),
        ("The bus was late", "the driver was rude", None),
        ("The bus was late", "…", None),
        ("Late as ever, and then I had to walk all the long way back home", "late home", None),
        ("very " * 30 + "late", "very " * 30 + "late", None),
    ],
)
def test_a_quote_is_shown_as_it_was_typed(reply, quote, found):
    assert quoted(Utterance(reply, phrases("en")), quote) == found


def test_only_a_quote_that_opens_the_draft_is_set_apart():
    assert split_quote("**“fair rules”**: Which ones?") == ("fair rules", "Which ones?")
    assert split_quote('What are "fair rules"?') == ("", 'What are "fair rules"?')
