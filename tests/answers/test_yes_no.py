import pytest

from interviewer.answers.yes_no import YesNo
from tests.answers.reading import Maybe, read


@pytest.mark.parametrize(
    ("language", "reply", "expected"),
    [
        ("en-US", "Yes", [True]),
        ("en-US", "y", [True]),
        ("en-US", "yeah I guess", [True]),
        ("en-US", "Of course!", [True]),
        ("en-US", "Sure, go on", [True]),
        ("en-US", "ok", [True]),
        ("en-US", "OK thanks", [True]),
        ("en-US", "I do", [True]),
        ("en-US", "👍🏽", [True]),
        ("en-US", "Yes, no problem", [True]),
        ("en-US", "n", [False]),
        ("en-US", "no thanks", [False]),
        ("en-US", "No I quit", [False]),
        ("en-US", "nope never", [False, False]),
        ("en-US", "not really", [False]),
        ("en-US", "of course not", [False]),
        ("en-US", "I have not.", [False]),
        ("en-US", "dont", []),
        ("en-US", "Well, no.", [False]),
        ("en-US", "yes and no", [True, False]),
        ("en-US", "Yeah, I don't smoke", [Maybe(True)]),
        ("en-US", "OK, what is this for", [Maybe(True)]),
        ("en-US", "no idea", []),
        ("en-US", "no problem", []),
        ("en-US", "no one told me", []),
        ("en-US", "I have no pets", []),
        ("en-US", "not sure", []),
        ("en-US", "I am not sure", []),
        ("en-US", "not really sure", []),
        ("en-US", "I don't know", []),
        ("en-US", "I do yoga", []),
        ("en-US", "never mind", []),
        ("en-US", "my right knee", []),
        ("es-ES", "Sí", [True]),
        ("es-ES", "si", [True]),
        ("es-ES", "sí fumo", [True]),
        ("es-ES", "si puedo lo haré", []),
        ("es-ES", "no sé", []),
        ("es-ES", "no, gracias", [False]),
        ("es-ES", "claro que no", [False]),
        ("fr-FR", "oui bien sûr", [True, True]),
        ("fr-FR", "pas du tout", [False]),
        ("fr-FR", "si je peux", []),
        ("de-DE", "ja gerne", [True, True]),
        ("de-DE", "auf keinen Fall", [False]),
        ("de-DE", "nicht sicher", []),
        ("it-IT", "Yes", [True]),
        ("it-IT", "No", [False]),
    ],
)
def test_yes_and_no(language, reply, expected):
    assert read(YesNo(), reply, language) == expected


def test_nothing_in_a_reply_to_another_question():
    assert read(YesNo(), "yes", asked=False) == []
