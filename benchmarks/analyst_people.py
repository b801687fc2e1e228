"""Made-up people, and their interviews through the real engine. What they mean is kept apart as the truth."""

from datetime import date, timedelta
from pathlib import Path
from random import Random

from interviewer import Interviewer, load_questionnaire

HERE = Path(__file__).parent
SOURCES = {
    "commuting": HERE / "analyst_survey.yaml",
    "course": HERE / "analyst_course.yaml",
    "tenants": HERE / "analyst_tenants.yaml",
    "physio": HERE / "analyst_physio.yaml",
    "farms": HERE / "analyst_farms.yaml",
    "staff-travel": HERE / "analyst_commute.yaml",
}


def some(random, options, chance):
    return [option for option in options if random.random() < chance]


def birthday(random, person):
    """Half a year from any birthday, so that the age is beyond doubt on whichever day this runs."""
    person["age"] = random.randint(18, 85)
    return str(date.today() - timedelta(days=round((person["age"] + 0.5) * 365.25)))


def patient(random):
    person = {"reason": random.choice(["My knee hurts on the stairs", "I need a check-up", "A cold that will not go"])}
    person |= {"name": "Alex Doe", "born": birthday(random, person), "unwell": random.random() < 0.7}
    if person["unwell"]:
        person |= {"onset": str(date.today() - timedelta(days=random.randint(1, 90))), "pain": random.randint(0, 10)}
        person["story"] = "It is in my leg and rest makes it better"
    person["symptoms"] = some(random, ["fever", "cough", "headache", "dizziness", "nausea", "rash"], 0.3)
    person["takes_medicines"] = random.random() < 0.5
    for number, name in enumerate(random.sample(["ibuprofen", "metformin", "aspirin"], random.randint(1, 3)), 1):
        if person["takes_medicines"]:
            person |= {f"medicines[{number}].name": name, f"medicines[{number}].dose": "One tablet a day"}
    if person.setdefault("has_allergies", random.random() < 0.35):
        person["allergies"] = random.choice(["Penicillin gives me hives", "Peanuts make my throat swell"])
    if person.setdefault("smokes", random.random() < 0.35):
        person["per_day"] = random.randint(1, 40)
    return person | {"weight": random.randint(48, 120), "height": random.randint(150, 198)}


def applicant(random):
    person = {"area": random.choice(["housing", "housing", "family", "family", "debt", "work", "benefits"])}
    person |= {"story": "My landlord says that I must leave", "other_party": "Acme Ltd", "goal": "To stay"}
    if person.setdefault("has_hearing", random.random() < 0.45):
        person["hearing"] = str(date.today() + timedelta(days=random.randint(1, 60)))
    if person.setdefault("lives_with_others", random.random() < 0.7):
        for number in range(1, random.randint(2, 5)):
            relation = random.choice(["partner", "child", "child", "parent"])
            age = random.randint(0, 17) if relation == "child" else random.randint(20, 80)
            person |= {f"household[{number}].relation": relation, f"household[{number}].age": age}
    person |= {"income": random.randrange(0, 4000, 50), "name": "Alex Doe"}
    person["contact_by"] = random.choice(["call", "text", "email"])
    person |= {"email": "alex@example.org"} if person["contact_by"] == "email" else {"phone": "+12025550143"}
    return person | {"safe_to_message": random.random() < 0.75}


def user(random):
    person = {"role": "I teach", "frequency": random.choice(["daily", "daily", "weekly", "monthly", "rarely"])}
    person |= {"devices": some(random, ["phone", "tablet", "computer"], 0.55) or ["phone"], "last_use": "It went well"}
    if person.setdefault("had_trouble", random.random() < 0.5):
        person["trouble"] = random.choice(["The export froze and I gave up", "Search was slow so I waited"])
    scale = ["strongly_disagree", "disagree", "neutral", "agree", "strongly_agree"]
    person |= {key: random.choice(scale) for key in ("does_the_job", "easy", "dependable")}
    return person | {"recommend": random.randint(0, 10), "one_change": "Make it faster", "may_contact": False}


def commuter(random):
    person = {"department": random.choice(["Sales", "Engineering", "Finance", "Customer support"])}
    person |= {"gender": random.choice(["Female", "Male"] * 5 + ["Non-binary"]), "dob": birthday(random, person)}
    if person.setdefault("mode", random.choice(["Car", "Car", "Bus", "Train", "Bicycle", "Walk"])) == "Car":
        person["parking"] = random.random() < 0.5
    person |= {
        "distance": random.randint(1, 600) / 10,
        "cost": random.randint(0, 300),
        "home_days": random.randint(0, 5),
    }
    person["satisfaction"] = random.choice(
        ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
    )
    person["wishes"] = some(random, ["Showers", "Season ticket loan", "Shuttle", "Charging points"], 0.4)
    return person | {"comment": random.choice(["Parking is too dear", "The bus is always late", "A safer cycle path"])}


def learner(random):
    person = {"a1": random.choice(["Spanish", "Spanish", "Pottery", "Bookkeeping", "First aid"])}
    person |= {"a2": random.choice(["Full-time", "Part-time", "Unemployed", "Retired"]), "a3": random.randint(17, 80)}
    person |= {"b1": random.random() < 0.6, "b2": random.randint(4, 12), "b3": random.randint(0, 12) / 2}
    person |= {"b4": random.random() < 0.7, "c1": random.random() < 0.4}
    person |= {"c2": random.randrange(50, 400, 10)} if person["c1"] else {}
    person["d1"] = some(random, ["A friend", "Social media", "Library poster", "Newspaper"], 0.35) or ["A friend"]
    return person | {"d2": random.choice(["Too slow", "About right", "Too fast"]), "d3": random.randint(1, 5)}


def tenant(random):
    person = {"estate": random.choice(["Riverside", "Oak Park", "Hillcrest"]), "bedrooms": random.randint(1, 4)}
    person |= {"kind": random.choice(["Flat", "House", "Bungalow"]), "years": random.randint(0, 30)}
    person |= {"rent": random.randrange(400, 1200, 25), "arrears": random.random() < 0.3, "pets": random.random() < 0.4}
    person["faults"] = some(random, ["Damp or mould", "Broken heating", "Leaks", "Pests"], 0.3)
    if person.setdefault("repair", random.random() < 0.6):
        person["wait"] = random.randint(1, 40)
    return person | {"safe": random.choice(["Very unsafe", "Unsafe", "Safe", "Very safe"])}


def day(random, first_year):
    first = date(first_year, 1, 1)
    return str(first + timedelta(days=random.randint(0, (date(2024, 12, 31) - first).days)))


def discharged(random):
    person = {"age": random.randint(16, 90), "sex": random.choice(["Female", "Male"]), "first_visit": day(random, 2023)}
    person |= {"joint": random.choice(["Knee", "Knee", "Shoulder", "Back", "Hip"]), "sessions": random.randint(1, 20)}
    person |= {"surgery": random.random() < 0.4, "aids": some(random, ["Crutches", "Cane", "Brace", "Walker"], 0.25)}
    person |= {"paid": random.randrange(0, 900, 5), "sleep": random.randint(6, 20) / 2}
    wishes = ["The waiting time was too long", "Parking was expensive", "More evening appointments", "Shorter waiting"]
    return person | {"back_at_work": random.random() < 0.6, "improve": random.choice(wishes)}


def farmer(random):
    person = {"district": random.choice(["Highland", "Lakeside", "Valley", "Valley"]), "soil_test": day(random, 2020)}
    person |= {"hectares": random.randint(5, 120) / 10, "household": random.randint(1, 11)}
    person["crops"] = some(random, ["Maize", "Beans", "Coffee", "Cassava", "Bananas"], 0.45) or ["Maize"]
    person |= {"irrigates": random.random() < 0.35, "coop": random.random() < 0.5}
    person |= {"income": random.randrange(200, 6000, 50), "tenure": random.choice(["Owned", "Rented", "Communal"])}
    hardships = ["The rain comes late", "Fertiliser is too expensive", "The road to market is bad", "Too little rain"]
    return person | {"problems": random.choice(hardships)}


def employee(random):
    person = {"q1": random.choice(["Leeds", "Bristol", "Glasgow"]), "q3": random.randint(5, 110)}
    person |= {"q2": random.choice(["Car", "Car", "Bus", "Train", "Bicycle", "Walk"]), "q4": random.random() < 0.4}
    person |= {"q5": random.randrange(0, 320, 5), "q6": day(random, 2016), "q9": random.randint(1, 80) / 2}
    person["q7"] = some(random, ["Showers", "Lockers", "Shuttle", "Charging points"], 0.35)
    person["q8"] = random.choice(["Very satisfied", "Satisfied", "Neutral", "Dissatisfied", "Very dissatisfied"])
    wishes = ["More parking spaces", "A later bus home", "Flexible start times", "Cheaper parking"]
    return person | {"q10": random.random() < 0.45, "q11": random.choice(wishes)}


MAKERS = {
    "clinic-intake": patient,
    "legal-aid-intake": applicant,
    "user-research": user,
    "commuting": commuter,
    "course": learner,
    "tenants": tenant,
    "physio": discharged,
    "farms": farmer,
    "staff-travel": employee,
}
DECLINABLE = {
    "weight",
    "pain",
    "income",
    "recommend",
    "cost",
    "satisfaction",
    "devices",
    "gender",
    "symptoms",
    "b3",
    "d3",
    "rent",
    "paid",
    "q5",
    "q8",
}


def interviewed(database, name, count=60, seed=1):
    """What each person answered. Some decline a question, which the engine then really asks them."""
    random, people = Random(f"{name}/{seed}"), []
    questionnaire = load_questionnaire(SOURCES.get(name, name))
    with Interviewer(database, None) as desk:
        for _ in range(count):
            person = MAKERS[name](random)
            person = {key: value for key, value in person.items() if key not in DECLINABLE or random.random() > 0.08}
            given = {key: value for key, value in person.items() if key != "age" or name == "physio"}
            turn = desk.start(questionnaire, answers=given)
            while not turn.done:
                agreeing, closing = turn.kind in ("consent", "review"), (turn.question_id or "").endswith("more?")
                turn = desk.reply(turn.interview_id, "yes" if agreeing else "no" if closing else "I'd rather not say")
            people.append(person)
    return people
