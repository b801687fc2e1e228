import pytest

from interviewer.answers.email import Email
from interviewer.answers.phone import Phone
from interviewer.answers.text import Text
from tests.answers.reading import PROBLEM, Maybe, read


@pytest.mark.parametrize(
    ("language", "reply", "expected"),
    [
        ("en-US", "It's Jo.Lee+x@Example.COM.", ["Jo.Lee+x@example.com"]),
        ("en-US", "<o'neil@example.org>", ["o'neil@example.org"]),
        ("en-US", "jo at example dot com", [Maybe("jo@example.com")]),
        ("en-US", "it is jo dot lee at example dot co dot uk", [Maybe("jo.lee@example.co.uk")]),
        ("en-US", "jo @ example.com", [Maybe("jo@example.com")]),
        ("en-US", "jo lee@example.com", [Maybe("lee@example.com")]),
        ("en-US", "jo@gmial.com", [Maybe("jo@gmial.com")]),
        ("es-ES", "ana arroba example punto es", [Maybe("ana@example.es")]),
        ("en-US", "jo@example", [PROBLEM]),
        ("en-US", "jo@@example.com", [PROBLEM]),
        ("en-US", "Sample at home", []),
        ("en-US", "find me at example.com", []),
    ],
)
def test_email(language, reply, expected):
    assert read(Email(), reply, language) == expected


@pytest.mark.parametrize(
    ("language", "reply", "expected"),
    [
        ("en-US", "(415) 555-2671", ["+14155552671"]),
        ("en-US", "call 415.555.2671 after 5pm", ["+14155552671"]),
        ("en-US", "415 555 2671 9am to 5pm", ["+14155552671"]),
        ("en-US", "+44 (0)20 7946 0958", ["+442079460958"]),
        ("en-US", "0044 20 7946 0958", ["+442079460958"]),
        ("en-US", "415-555-2671 / 415-555-2672", ["+14155552671", "+14155552672"]),
        ("en-US", "415-555-2671 ext 12", [Maybe("+14155552671")]),
        ("en-US", "four one five five five five two six seven one", [Maybe("+14155552671")]),
        ("en-US", "415 555 26711", [Maybe("+141555526711")]),
        ("en-US", "555-2671", [PROBLEM]),
        ("en-US", "2026-03-10", []),
        ("en-US", "42", []),
        ("en-GB", "020 7946 0958", ["+442079460958"]),
        ("de-DE", "030/901820", ["+4930901820"]),
        ("fr-FR", "06.12.34.56.78", ["+33612345678"]),
        ("fr-FR", "06 12 10 11 12", ["+33612101112"]),
        ("es", "612 34 56 78", ["+34612345678"]),
    ],
)
def test_phone(language, reply, expected):
    assert read(Phone(), reply, language) == expected


@pytest.mark.parametrize(
    ("pattern", "reply", "expected"),
    [
        ("\\d{5}", "It's 00731.", ["00731"]),
        ("^\\d{5}$", "(00731)", ["00731"]),
        ("\\d{5}", "007312", []),
        ("\\d{5}", "00731-1234", []),
        ("[A-Z]{2} \\d{3}", "ref AB 123, I think", ["AB 123"]),
        ("[A-Z]{2}\\d{3}", "ab123", [Maybe("AB123")]),
        ("(a+)+b", "a" * 5000, []),
        ("(a|aa)+b", "a" * 5000 + "cb", []),
    ],
)
def test_text_with_a_pattern(pattern, reply, expected):
    assert read(Text(pattern=pattern), reply) == expected


def test_text_without_a_pattern_finds_nothing():
    assert read(Text(), "Jo Lee") == []
