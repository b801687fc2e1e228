import pytest

from interviewer.answers.number import Integer, Number
from tests.answers.reading import PROBLEM, Maybe, quotes, read


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("41", [41]),
        ("-3", [-3]),
        ("abc", []),
        ("forty-one", [41]),
        ("a hundred and five", [105]),
        ("two thousand and nineteen", [2019]),
        ("twelve hundred", [1200]),
        ("two dozen", [24]),
        ("half a dozen eggs", [6]),
        ("a dozen and a half", [18]),
        ("two and a half", [2.5]),
        ("2 1/2", [2.5]),
        ("2½", [2.5]),
        ("¾", [0.75]),
        ("3/4", [0.75]),
        ("two thirds", [2 / 3]),
        ("seven and three eighths", [7.375]),
        ("minus four", [-4]),
        ("2k", [2000]),
        ("1.5 million", [1500000]),
        ("one point five million", [1500000]),
        ("two and a half thousand", [2500]),
        ("a quarter of a million", [250000]),
        ("2 million 300 thousand", [2300000]),
        ("three point one four", [3.14]),
        ("zero point oh five", [0.05]),
        (".5", [0.5]),
        ("12,500", [12500]),
        ("1,00,000", [100000]),
        ("1,5", [Maybe(1.5)]),
        ("1.500", [Maybe(1.5)]),
        ("1.234,5", [Maybe(1234.5)]),
        ("1.2.3", []),
        ("one fifty", [Maybe(150)]),
        ("nineteen eighty-five", [Maybe(1985)]),
        ("twice", [2]),
        ("a couple", [Maybe(2)]),
        ("a couple of hundred", [Maybe(200)]),
        ("both", [Maybe(2)]),
        ("just me", [Maybe(1)]),
        ("me and 2 friends", [Maybe(2)]),
        ("two more", [Maybe(2)]),
        ("nearly 40", [Maybe(40)]),
        ("about 40", [40]),
        ("40ish", [40]),
        ("2 + 2", [Maybe(2), Maybe(2)]),
        ("1e5", [Maybe(1)]),
        ("600 to 900", [PROBLEM]),
        ("600-900", [PROBLEM]),
        ("3 or 4", [PROBLEM]),
        ("one or two", [PROBLEM]),
        ("between 3 and 4", [PROBLEM]),
        ("more than 10", [PROBLEM]),
        ("no more than ten", [PROBLEM]),
        ("5+", [PROBLEM]),
        ("5 or more", [PROBLEM]),
        ("in my 30s", [PROBLEM]),
        ("a few", [PROBLEM]),
        ("a few hundred", [PROBLEM]),
        ("change it from 2 to 4", [4]),
        ("2 adults and 3 children", [2, 3]),
    ],
)
def test_english_numbers(reply, expected):
    assert read(Number(), reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("2 tickets for the 9th at 4 pm", [2]),
        ("3 on March 5", [3]),
        ("for 2 March 5th", [2]),
        ("4 of us, at half past seven", [4]),
        ("two, on 5/3/2026 at 18:30", [2]),
        ("two second class tickets", [2]),
        ("call 415-555-0132", []),
        ("write to jo99@example.com", []),
        ("I had covid-19 and low B12", []),
        ("12 Mill Road", []),
        ("that one", []),
        ("no one knows", []),
        ("the white one please", []),
        ("the second one", []),
        ("a one-way ticket", []),
        ("one moment", []),
        ("a ticket", []),
        ("just the one", [1]),
        ("make that one", [1]),
        ("a table for one", [1]),
        ("a single ticket", [1]),
        ("find one that is cheap", [Maybe(1)]),
        ("2, starting in 3 days", [2]),
    ],
)
def test_numbers_that_count_nothing_are_left_out(reply, expected):
    assert read(Integer(), reply, ask="How many tickets?") == expected


@pytest.mark.parametrize(
    ("language", "reply", "expected"),
    [
        ("es-ES", "veintidós", [22]),
        ("es-ES", "treinta y un años", [Maybe(31)]),
        ("es-ES", "mil quinientos", [1500]),
        ("es-ES", "un millón doscientos mil", [1200000]),
        ("es-ES", "dos millones y medio", [2500000]),
        ("es-ES", "media docena", [6]),
        ("es-ES", "tres coma cinco", [3.5]),
        ("es-ES", "dos tercios", [2 / 3]),
        ("es-ES", "1.500", [1500]),
        ("es-MX", "1.5", [1.5]),
        ("es-ES", "1.5", [Maybe(1.5)]),
        ("es-ES", "quiero una mesa", []),
        ("es-ES", "una", [1]),
        ("es-ES", "solo una entrada", [1]),
        ("es-ES", "dos para el 9 a las 4", [2]),
        ("es-ES", "ninguno", [0]),
        ("es-ES", "no sé", []),
        ("es-ES", "más de diez", [PROBLEM]),
        ("fr-FR", "quatre-vingt-dix-sept", [97]),
        ("fr-FR", "vingt et une", [21]),
        ("fr-FR", "deux cents", [200]),
        ("fr-FR", "zéro", [0]),
        ("fr-FR", "sept", [7]),
        ("fr-FR", "deux et demi", [2.5]),
        ("fr-FR", "1 500,5", [1500.5]),
        ("fr-FR", "une dizaine", [Maybe(10)]),
        ("fr-FR", "deux places le 3 sept à 18h30", [2]),
        ("fr-FR", "aucune idée", []),
        ("de-DE", "fünfundzwanzig", [25]),
        ("de-DE", "zwoelf", [12]),
        ("de-DE", "dreihundertzwölf", [312]),
        ("de-DE", "eine Million", [1000000]),
        ("de-DE", "anderthalb", [1.5]),
        ("de-DE", "zwei Drittel", [2 / 3]),
        ("de-DE", "wir sind zu dritt", [3]),
        ("de-DE", "ich habe eine Frage", []),
        ("de-DE", "2 Karten am 9. um 16 Uhr", [2]),
        ("de-DE", "keine", [0]),
        ("de-DE", "keine Ahnung", []),
        ("it-IT", "7", [7]),
        ("it-IT", "1,5", [1.5]),
        ("it-IT", "2 mila", [Maybe(2)]),
        ("zh-CN", "3万", [Maybe(3)]),
        ("ar-EG", "٤٢", [42]),
    ],
)
def test_other_languages(language, reply, expected):
    assert read(Number(), reply, language) == expected


@pytest.mark.parametrize(
    ("ask", "reply", "expected"),
    [
        ("How many children do you have?", "none", [0]),
        ("How many children do you have?", "no children", [0]),
        ("How many children do you have?", "I don't have any", [0]),
        ("How many children do you have?", "nothing right now", [0]),
        ("How many children do you have?", "no pets", [Maybe(0)]),
        ("How many children do you have?", "no idea", []),
        ("How many children do you have?", "2.5", [PROBLEM]),
        ("How many days?", "3 days", [3]),
        ("How many days?", "2 weeks", [Maybe(14)]),
        ("How many days?", "a week", [Maybe(7)]),
        ("How many days?", "1 week and 2 days", [Maybe(9)]),
        ("How many days ago?", "3 days ago", [3]),
        ("How old are you?", "41 years old", [41]),
        ("How old are you?", "6 months", [Maybe(0)]),
        ("How many cigarettes a day?", "10 a day", [10]),
        ("How many cigarettes a day?", "2 packs", [PROBLEM]),
        ("How many cigarettes a day?", "half a pack", [PROBLEM]),
        ("How many cigarettes a day?", "14 a week", [Maybe(2)]),
        ("How many cigarettes a day?", "every week I smoke 14", [Maybe(2)]),
        ("How many cigarettes a day?", "10 last week", [Maybe(10)]),
        ("How many days a week do you run?", "3 days a week", [3]),
        ("How many times a week?", "twice a day", [Maybe(14)]),
        ("How many drinks in a typical week?", "2 a night", [Maybe(14)]),
        ("How many tickets?", "2 tickets for a week", [2]),
        ("How many tickets?", "$20", [Maybe(20)]),
    ],
)
def test_the_question_sets_the_terms(ask, reply, expected):
    assert read(Integer(), reply, ask=ask) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("7 out of 10", [7]),
        ("7/10", [7]),
        ("10/10", [10]),
        ("a solid seven", [7]),
        ("4 out of 5", [PROBLEM]),
        ("change that to 14", [PROBLEM]),
        ("-1", [PROBLEM]),
    ],
)
def test_a_scale(reply, expected):
    assert read(Integer(min=0, max=10), reply) == expected


def test_a_span_is_the_number_alone():
    assert quotes(Integer(), "It's for  twenty  one people") == ["twenty  one"]


def test_none_is_zero_only_when_asked():
    assert read(Integer(), "none", asked=False) == []


def test_a_whole_number_is_an_int():
    assert [type(value) for value in read(Number(), "3.0")] == [int]
