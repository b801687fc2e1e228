import pytest

from interviewer.answers.base import Context
from interviewer.answers.choice import Choice, MultiChoice
from tests.answers.reading import PROBLEM, TODAY, Maybe, read
from tests.effort import calls

MOOD = Choice(options=["Very satisfied", "Satisfied", "Dissatisfied"])
SEAT = Choice(options=["Economy", "Premium Economy", {"label": "Business", "synonyms": ["club class"]}])
AIRLINE = Choice(options=["Delta Airlines", "United Airlines", "Air France"])
PLAIN = Choice(options=["Yes", "No", "Off", "010", "1.10"])
CODED = Choice(
    options=[{"value": 1, "label": "Never"}, {"value": 2, "label": "2 - Often"}, {"value": 3, "label": "Part-time"}]
)
KIDS = Choice(options=["0", "1", "2", "3+"])
BLOOD = Choice(options=["A+", "A-", "AB+"])
ANIMO = Choice(options=["Satisfecho", "Muy satisfecho", "Insatisfecho"])
SIGNS = MultiChoice(options=["Cough", "Fever", "Sore throat", "Rash"])
AWKWARD = MultiChoice(
    options=[
        "Yes, often",
        "No energy",
        "Not eating; not drinking",
        "Yes",
        {"label": "None of the above", "exclusive": True},
    ]
)


@pytest.mark.parametrize(
    ("answer", "reply", "expected"),
    [
        (MOOD, "satisfied", ["Satisfied"]),
        (MOOD, "I'm very satisfied", ["Very satisfied"]),
        (MOOD, "extremely satisfied", [Maybe("Satisfied")]),
        (MOOD, "less than satisfied", [Maybe("Satisfied")]),
        (MOOD, "not satisfied", []),
        (MOOD, "not very satisfied", []),
        (MOOD, "I wouldn't say satisfied", []),
        (MOOD, "anything but satisfied", []),
        (MOOD, "unsatisfied", []),
        (MOOD, "neither satisfied nor dissatisfied", []),
        (MOOD, "satisfed", [Maybe("Satisfied")]),
        (MOOD, "the second one", [Maybe("Satisfied")]),
        (MOOD, "the last one", [Maybe("Dissatisfied")]),
        (MOOD, "2", []),
        (SEAT, "premium economy please", ["Premium Economy"]),
        (SEAT, "club class", ["Business"]),
        (SEAT, "economy or business", ["Economy", "Business"]),
        (SEAT, "economy not business", ["Economy"]),
        (SEAT, "not economy, but business", ["Business"]),
        (SEAT, "business instead of economy", ["Business"]),
        (SEAT, "No I want economy", ["Economy"]),
        (SEAT, "economy is not for me", []),
        (AIRLINE, "Delta", [Maybe("Delta Airlines")]),
        (AIRLINE, "united airline", ["United Airlines"]),
        (AIRLINE, "any of the airlines", []),
        (PLAIN, "010", ["010"]),
        (PLAIN, "1.10", ["1.10"]),
        (PLAIN, "no", ["No"]),
        (PLAIN, "yeah", ["Yes"]),
        (PLAIN, "No, I quit", ["No"]),
        (PLAIN, "no idea", []),
        (CODED, "1", [Maybe("1")]),
        (CODED, "2", ["2"]),
        (CODED, "I work part time", ["3"]),
        (CODED, "parttime", ["3"]),
        (KIDS, "I have two", ["2"]),
        (KIDS, "3+", ["3+"]),
        (KIDS, "more than 2", [Maybe("2")]),
        (KIDS, "that one", []),
        (BLOOD, "a-", ["A-"]),
        (BLOOD, "I am AB+", ["AB+"]),
        (BLOOD, "I need a test", []),
    ],
)
def test_one_choice(answer, reply, expected):
    assert read(answer, reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("estoy satisfecha", ["Satisfecho"]),
        ("no estoy satisfecho", []),
        ("poco satisfecho", [Maybe("Satisfecho")]),
    ],
)
def test_spanish(reply, expected):
    assert read(ANIMO, reply, "es-ES") == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Fever, Cough", [["Cough", "Fever"]]),
        ("a cough and a sore throat", [["Cough", "Sore throat"]]),
        ("cough but no fever", [["Cough"]]),
        ("no fever, just a cough", [["Cough"]]),
        ("a rash, no fever, cough or sore throat", [["Rash"]]),
        ("no fever, cough", [Maybe(["Cough"])]),
        ("a rash and a cough that doesn't stop", [Maybe(["Rash"])]),
        ("a cough and throwing up", [Maybe(["Cough"])]),
        ("cough or fever", [Maybe(["Cough", "Fever"])]),
        ("all of them", [["Cough", "Fever", "Sore throat", "Rash"]]),
        ("all but the rash", [["Cough", "Fever", "Sore throat"]]),
        ("everything except fever and rash", [["Cough", "Sore throat"]]),
        ("none of these", [[]]),
        ("nothing", [[]]),
        ("no", [[]]),
        ("nothing but a cough", [Maybe(["Cough"])]),
        ("nothing except a cough", [Maybe(["Cough"])]),
        ("no fever", []),
        ("I cough all night", [["Cough"]]),
        ("all night long", []),
    ],
)
def test_several_choices(reply, expected):
    assert read(SIGNS, reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Yes, often, No energy", [["Yes, often", "No energy"]]),
        ("Yes; Not eating; not drinking", [["Not eating; not drinking", "Yes"]]),
        ("none", [["None of the above"]]),
        ("Yes, None of the above", [PROBLEM]),
    ],
)
def test_labels_read_back_exactly(reply, expected):
    assert read(AWKWARD, reply) == expected


def test_everyday_labels_match_only_when_asked():
    assert read(PLAIN, "No", asked=False) == read(KIDS, "2 tickets", asked=False) == []
    assert read(SEAT, "two in economy", asked=False) == ["Economy"]


def test_other():
    assert read(Choice(options=["Tea"], other=True), "Other: mate, no tea") == ["mate, no tea"]
    assert read(MultiChoice(options=["Tea"], other=True), "Tea, other: mate") == [["Tea", "mate"]]
    assert Choice(options=["Tea"], other=True).check("mate", Context("en", TODAY)) is None
    assert Choice(options=["Tea"]).check("mate", Context("en", TODAY)) == "Please choose one of these: Tea."


def test_a_narrowed_copy_forgets_the_other_options():
    assert read(SEAT, "Business") == ["Business"]
    assert read(SEAT.only(["Economy"]), "Business") == []


def test_translated_labels():
    drink = Choice(options=[{"label": {"en": "Tea", "it": "Tè"}, "synonyms": {"en": ["chai"], "it": "tisana"}}])
    assert read(drink, "Tè", "it") == read(drink, "tisana", "it") == ["Tea"]
    assert read(drink, "niente tè", "it") == [Maybe("Tea")]


def test_thousands_of_options():
    towns = Choice(options=[f"{name} {number}" for name in ("Springfield", "Salem") for number in range(2300)])
    assert read(towns, "I live in Salem 77") == ["Salem 77"]
    assert read(towns, "I moved to Springfeild 12 last year") == [Maybe("Springfield 12")]
    assert calls(read, towns, "I moved to Springfeild 13 last year") < len(towns.options)
    assert towns.suggest("salem 229", "en", limit=3)[0].label == "Salem 229"
