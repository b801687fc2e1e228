"""A clear value is stored at once only where it is said of the person, time and state that were asked about."""

import pytest

from tests.talk import AGE, CHILDREN, EMAIL, ONSET, PAIN, SMOKES, SYMPTOMS


def question(ask, kind, **settings):
    return {"id": "it", "ask": ask, "type": kind, **settings}


WEIGHT = question("What is your weight in kg?", "quantity", unit="kg")
HEIGHT = question("How tall are you?", "quantity", unit="cm")
INCOME = question("What is your monthly income?", "money", per="month")
FOOD = question("What do you spend on food each week?", "money", per="week")
SAVINGS = question("Total savings", "money")
HOUSEHOLD = question("How many people live in your home, including you?", "integer")
BEDROOMS = question("How many bedrooms?", "integer")
DRINKS = question("How many drinks do you have a week?", "integer")
YEARS = question("How many years have you lived there?", "number")
SLEEP = question("How many hours do you sleep a night?", "number")
CHILDS_AGE = question("How old is your child?", "integer")
BORN = question("What is your date of birth?", "date", max="today")
HEARING = question("When is your hearing?", "date")
CALL = question("What time should we call you?", "time")
DOSE = question("What time did you take the last dose?", "time")
PHONE = question("What is your phone number?", "phone")
FULL_NAME = question("What is your full name?", "text")
CITY = question("Which city do you live in?", "text")
MEDICINE = question("What is the medicine called?", "text")
MARITAL = question("What is your marital status?", "choice", options=["Single", "Married", "Divorced"])
AREA = question("What is it about?", "choice", options=["Housing", "Work"])
DAY = question("Which day suits you?", "choice", options=["Monday", "Friday"])
CONTACT = question("How should we contact you?", "choice", options=["Email", "Letter"])
REPAIRS = question("What needs repair?", "multi_choice", options=["Roof", "Windows"])
LAWYER = question("Do you have a lawyer?", "yes_no")
EMPLOYED = question("Are you currently employed?", "yes_no")
ALLERGIES = question("Any allergies?", "yes_no")
SURGERY = question("Have you ever had surgery?", "yes_no")
FLU_SHOT = question("Have you had a flu shot this season?", "yes_no")
MESSAGE = question("Is it safe to leave a message?", "yes_no")
INTERPRETER = question("Do you need an interpreter?", "yes_no")
MIND = question("Do you mind if we record this?", "yes_no")

ES_WEIGHT, FR_WEIGHT, DE_WEIGHT = (
    {**WEIGHT, "ask": ask} for ask in ("¿Cuánto pesa?", "Quel est votre poids ?", "Wie viel wiegen Sie?")
)
ES_SMOKES, FR_SMOKES, DE_SMOKES = ({**SMOKES, "ask": ask} for ask in ("¿Fuma?", "Fumez-vous ?", "Rauchen Sie?"))
FR_AGE = {**AGE, "ask": "Quel âge avez-vous ?"}


def cases(language, rows):
    return [pytest.param(language, asked, *rest, id=rest[0]) for asked, *rest in rows]


def each(language, rows):
    return cases(language, [(asked, reply) for asked, *replies in rows for reply in replies])


@pytest.mark.parametrize(
    ("language", "asked", "reply"),
    each(
        "en-US",
        [
            (WEIGHT, "I was 90 kg", "I want to be 70 kg", "he weighs 30 kg", "up 4 kilos", "10 kg too much", "180#"),
            (HEIGHT, "1.75 cm", '5"10'),
            (AGE, "going on 18", "I will be 40", "She's 82", "sixty too", "'85", "it should be 40"),
            (CHILDREN, "I'd like two", "2 boys and a girl", "I'm 41"),
            (CHILDS_AGE, "I'm 22"),
            (HOUSEHOLD, "I live with 3 people", "me + 2", "2 and the baby"),
            (PAIN, "it was 9", "it gets to 9"),
            (DRINKS, "twice", "3 at a time"),
            (YEARS, "2015", "since I was 5"),
            (SLEEP, "6.30", "I should get 8"),
            (INCOME, "I was making $3000", "I need $2000", "50k", "$1,200 in a good month"),
            (FOOD, "I have $20"),
            (SAVINGS, "I had $5000", "he has $9000"),
            (BORN, "today is my birthday", "her birthday is 5 May 2015", "3/10/2026"),
            (HEARING, "they will tell me on Friday", "I have to leave by March 31", "it was March 2"),
            (CALL, "I start work at 9am", "2pm is out", "I have to go at 1pm"),
            (DOSE, "I'll take it at 6pm", "I skipped the 7pm dose"),
            (PHONE, "his number is 415 555 2671", "415 555 2671, sorry 2672"),
            (EMAIL, "it was jo@example.com", "none@none.com", "my email is jo smith@example.com"),
            (FULL_NAME, "I'm Pregnant", "His name is Tom Lee", "John Smith speaking", "jon smith sorry john"),
            (CITY, "I work in Leeds", "Born in Ohio", "homeless"),
            (MEDICINE, "the white one", "It's like Advil"),
            (MARITAL, "I was married", "getting divorced", "married, separated"),
            (AREA, "that would work", "I can't work"),
            (DAY, "I work Monday", "until Friday"),
            (CONTACT, "I got your letter"),
            (SYMPTOMS, "I had a fever", "cough, my son has a fever", "had a rash, now a cough"),
            (REPAIRS, "the roof is fine"),
            (SMOKES, "Yes, in college", "Yes, my kids do", "I have", "yes?", "Oh sure, with my asthma", "Sure 🙄"),
            (SMOKES, "No, not much", "No, not in the house", "No, hardly ever"),
            (LAWYER, "Yes please", "Yes, I need one", "I will"),
            (EMPLOYED, "I was", "Yes, starting next month", "Yes, retired", "Yeah, mostly"),
            (ALLERGIES, "No, none besides pollen", "No, I don't know", "no, nothing serious", "Yes, as a child"),
            (SURGERY, "No, not recently", "Yes, next week"),
            (FLU_SHOT, "Yes, two years ago"),
            (MESSAGE, "Yes, on my cell", "No, you can leave one"),
            (INTERPRETER, "No, I don't speak English", "Yes I speak English"),
            (MIND, "Sure", "Go ahead"),
        ],
    )
    + each("es", [(ES_WEIGHT, "pesaba 90 kg", "quiero pesar 60 kg"), (ES_SMOKES, "Sí, de joven", "No, no mucho")])
    + each("fr", [(FR_WEIGHT, "je pesais 90 kg"), (FR_SMOKES, "Oui, il y a dix ans", "Non, pas beaucoup")])
    + each("fr", [(FR_AGE, "mon fils a 10 ans", "bientôt 40 ans", "40 ans en mai")])
    + each("de", [(DE_WEIGHT, "es waren 90 kg", "10 kg zu viel"), (DE_SMOKES, "Ja, damals", "Nein, nicht viel")]),
)
def test_it_is_not_stored_in_silence(talk, language, asked, reply):
    assert talk({"language": language, "questions": [asked]}).say(reply).values == {}


@pytest.mark.parametrize(
    ("language", "asked", "reply", "value"),
    cases(
        "en-US",
        [
            (WEIGHT, "I weigh about 82 kg", 82),
            (AGE, "I am 21 now", 21),
            (CHILDS_AGE, "She is 7", 7),
            (CHILDREN, "I've got two", 2),
            (HOUSEHOLD, "there are 4 of us", 4),
            (BEDROOMS, "I need two", 2),
            (PAIN, "I'd say about a six", 6),
            (INCOME, "I get $2,400", 2400),
            (FOOD, "I spend $90", 90),
            (BORN, "I was born on July 4 1984", "1984-07-04"),
            (ONSET, "it was yesterday", "2026-03-09"),
            (HEARING, "It will be on March 20", "2026-03-20"),
            (CALL, "I'd like 3pm", "15:00"),
            (PHONE, "You can reach me on 415 555 2671", "+14155552671"),
            (FULL_NAME, "My name is Ana de la Cruz", "Ana de la Cruz"),
            (CITY, "I live in York", "York"),
            (MEDICINE, "It's called Lipitor", "Lipitor"),
            (MARITAL, "I'm married", "Married"),
            (AREA, "I would like work", "Work"),
            (AREA, "I would say work", "Work"),
            (DAY, "Monday works for me", "Monday"),
            (CONTACT, "email me", "Email"),
            (SYMPTOMS, "I have a cough and also a fever", ["cough", "fever"]),
            (SMOKES, "Yes, a pack a day", True),
            (EMPLOYED, "Yes, I'm employed", True),
            (ALLERGIES, "Yes, penicillin", True),
            (ALLERGIES, "No, I don't have any allergies", False),
            (SURGERY, "Yes, two years ago", True),
            (INTERPRETER, "Yes please", True),
            (MIND, "Not at all", False),
        ],
    )
    + cases("es", [(ES_WEIGHT, "peso unos 80 kilos", 80), (ES_SMOKES, "No, nunca", False)])
    + cases("fr", [(FR_AGE, "j'ai 48 ans", 48), (FR_SMOKES, "Oui, je fume", True)])
    + cases("de", [(DE_WEIGHT, "ich wiege 75 Kilo", 75), (DE_SMOKES, "Nein, ich rauche nicht", False)]),
)
def test_it_is_stored_at_once(talk, language, asked, reply, value):
    assert talk({"language": language, "questions": [asked]}).say(reply).values == {asked["id"]: value}


def test_a_yes_about_an_earlier_question_does_not_answer_this_one(talk):
    assert talk([SMOKES, LAWYER]).say("no", "yes, I smoke").values == {"smokes": False}


def test_only_a_date_of_birth_is_shown_without_its_weekday(talk):
    summary = {"template": "{{ it }}; {{ onset }}"}
    chat = talk({"questions": [BORN, ONSET], "summary": summary}).say("July 4 1984", "July 4 1984")
    assert "birth? July 4, 1984" in chat.turn.message and "start? Wednesday, July 4, 1984" in chat.turn.message
    assert chat.say("yes").result.summary.text == "July 4, 1984; Wednesday, July 4, 1984"
