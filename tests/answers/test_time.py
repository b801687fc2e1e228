import pytest

from interviewer.answers.time import Time
from tests.answers.reading import PROBLEM, Maybe, read


@pytest.mark.parametrize(
    ("language", "reply", "expected"),
    [
        ("en-US", "4 pm", ["16:00"]),
        ("en-US", "4:05p.m.", ["16:05"]),
        ("en-US", "4.30pm", ["16:30"]),
        ("en-US", "430 pm", ["16:30"]),
        ("en-US", "12 am", ["00:00"]),
        ("en-US", "12:30 pm", ["12:30"]),
        ("en-US", "17:45", ["17:45"]),
        ("en-US", "08:30", ["08:30"]),
        ("en-US", "0830", ["08:30"]),
        ("en-US", "noon", ["12:00"]),
        ("en-US", "midnight", ["00:00"]),
        ("en-US", "ten to midnight", ["23:50"]),
        ("en-US", "quarter to 8 in the evening", ["19:45"]),
        ("en-US", "quarter to 12 in the morning", ["11:45"]),
        ("en-US", "twenty-five past six in the morning", ["06:25"]),
        ("en-US", "six oh five pm", ["18:05"]),
        ("en-US", "afternoon 2:30", ["14:30"]),
        ("en-US", '5 o"clock in the evening', ["17:00"]),
        ("en-US", "2 at night", ["02:00"]),
        ("en-US", "tonight, around 7", ["19:00"]),
        ("en-US", "Good morning, at 7", [Maybe("07:00")]),
        ("en-US", "5 o'clock", [Maybe("17:00")]),
        ("en-US", "8:30", [Maybe("08:30")]),
        ("en-US", "7", [Maybe("07:00")]),
        ("en-GB", "half eight in the evening", ["20:30"]),
        ("en-US", "March 5 10 am", ["10:00"]),
        ("en-US", "4 pm for 2 people", ["16:00"]),
        ("en-US", "2 people at 6 pm on the 9th", ["18:00"]),
        ("en-US", "after 5 pm", [Maybe("17:00")]),
        ("en-US", "3 pm PST", [Maybe("15:00")]),
        ("en-US", "change it from 5 to 6 pm", ["18:00"]),
        ("en-US", "3 to 4 pm", [PROBLEM]),
        ("en-US", "3-4pm", [PROBLEM]),
        ("en-US", "between 3 and 4 pm", [PROBLEM]),
        ("en-US", "25:00", [PROBLEM]),
        ("en-US", "7:75", [PROBLEM]),
        ("en-US", "in 2 hours", []),
        ("en-US", "3 tickets", []),
        ("en-US", "in the afternoon", []),
        ("es-ES", "a las 8 menos cuarto de la tarde", ["19:45"]),
        ("es-ES", "a la una y media de la tarde", ["13:30"]),
        ("es-ES", "a las tres de la madrugada", ["03:00"]),
        ("es-ES", "mañana a las 9", [Maybe("09:00")]),
        ("es-ES", "8 menos cuarto", [Maybe("07:45")]),
        ("es-MX", "diez para las ocho de la noche", ["19:50"]),
        ("es-ES", "a medianoche", ["00:00"]),
        ("es-ES", "entre las 3 y las 4", [PROBLEM]),
        ("fr-FR", "18h30", ["18:30"]),
        ("fr-FR", "à 18 h", ["18:00"]),
        ("fr-FR", "9h15", ["09:15"]),
        ("fr-FR", "à 3h", [Maybe("15:00")]),
        ("fr-FR", "huit heures et demie du soir", ["20:30"]),
        ("fr-FR", "dix heures moins le quart du matin", ["09:45"]),
        ("fr-FR", "une heure de l'après-midi", ["13:00"]),
        ("fr-FR", "vingt heures trente", ["20:30"]),
        ("fr-FR", "midi et quart", ["12:15"]),
        ("fr-FR", "cet après-midi", []),
        ("de-DE", "halb acht", [Maybe("07:30")]),
        ("de-DE", "halb acht abends", ["19:30"]),
        ("de-DE", "fünf vor halb acht morgens", ["07:25"]),
        ("de-DE", "Viertel nach drei nachmittags", ["15:15"]),
        ("de-DE", "dreiviertel acht abends", ["19:45"]),
        ("de-DE", "18.30 Uhr", ["18:30"]),
        ("de-DE", "um ein Uhr nachts", ["01:00"]),
        ("de-DE", "morgen um 8 Uhr", [Maybe("08:00")]),
        ("de-DE", "am 4.5. um 14 Uhr", ["14:00"]),
        ("it-IT", "18:30", ["18:30"]),
        ("it-IT", "18 meno un quarto", []),
    ],
)
def test_times(language, reply, expected):
    assert read(Time(), reply, language) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("3", ["15:00"]),
        ("at 10:30", ["10:30"]),
        ("7", [PROBLEM]),
        ("3 am", [PROBLEM]),
    ],
)
def test_bounds_settle_am_or_pm(reply, expected):
    assert read(Time(min="09:00", max="17:00"), reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("7", []),
        ("for 7", []),
        ("at 7", [Maybe("07:00")]),
        ("two, 7 pm", ["19:00"]),
    ],
)
def test_a_reply_to_another_question(reply, expected):
    assert read(Time(), reply, asked=False) == expected
