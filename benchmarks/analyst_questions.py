"""Questions for the analyst, each with its truth in plain Python over what the simulated people meant to say.

A language model wrote them. `HELD_OUT` and `UNANSWERABLE` were written before the analyst was, and `commuting` is in
no other list. A truth is a number, a label, or the numbers of several groups in any order.
"""

from collections import Counter
from statistics import mean, median

CLINIC, LEGAL, RESEARCH, TRAVEL = "clinic-intake", "legal-aid-intake", "user-research", "commuting"


def values(people, key):
    return [person[key] for person in people if key in person]


def having(people, key, test=bool):
    return [person for person in people if key in person and test(person[key])]


def equal(people, key, *wanted):
    return having(people, key, lambda value: value in wanted)


def ticked(people, key, *wanted):
    return having(people, key, lambda value: bool(set(value) & set(wanted)))


def percent(people, key, test=bool):
    return 100 * len(having(people, key, test)) / len(values(people, key))


def split(people, key):
    return [equal(people, key, value) for value in set(values(people, key))]


def commonest(found):
    (first, most), (_, next_most) = Counter(found).most_common(2)
    assert most > next_most, "a tie: choose another seed"
    return first


# fmt: off
HELD_OUT = [
    (CLINIC, "How many of our patients are smokers?", lambda p: len(having(p, "smokes"))),
    (CLINIC, "What proportion of patients came in with a fever this week?",
     lambda p: percent(p, "symptoms", lambda v: "fever" in v)),
    (CLINIC, "Among people who smoke, what's the median number of cigarettes per day?",
     lambda p: median(values(p, "per_day"))),
    (CLINIC, "How many patients aged 65 or older are on medication?",
     lambda p: len(having(having(p, "age", lambda v: v >= 65), "takes_medicines"))),
    (CLINIC, "Do smokers report worse pain than non-smokers, on average?",
     lambda p: [mean(values(group, "pain")) for group in split(p, "smokes")]),
    (CLINIC, "Which symptom comes up most often?", lambda p: commonest(s for v in values(p, "symptoms") for s in v)),
    (CLINIC, "How many had a cough but no fever?",
     lambda p: len(having(p, "symptoms", lambda v: "cough" in v and "fever" not in v))),
    (CLINIC, "What percentage of those with allergies also have a rash?",
     lambda p: percent(having(p, "has_allergies"), "symptoms", lambda v: "rash" in v)),
    (CLINIC, "How many people weigh between 70 and 90 kg?", lambda p: len(having(p, "weight", lambda v: 70 <= v <= 90))),
    (LEGAL, "How many applicants came to us about housing or debt?", lambda p: len(equal(p, "area", "housing", "debt"))),
    (LEGAL, "What's the typical (median) monthly household income?", lambda p: median(values(p, "income"))),
    (LEGAL, "Break down the cases by problem area.", lambda p: list(Counter(values(p, "area")).values())),
    (LEGAL, "For how many clients is it not safe to leave a message?", lambda p: len(equal(p, "safe_to_message", False))),
    (LEGAL, "How many households earn less than $1,500 a month?", lambda p: len(having(p, "income", lambda v: v < 1500))),
    (LEGAL, "What share of the family cases have a court hearing or deadline coming up?",
     lambda p: percent(equal(p, "area", "family"), "has_hearing")),
    (RESEARCH, "How many users gave us a 9 or 10 on likelihood to recommend?", lambda p: len(equal(p, "recommend", 9, 10))),
    (RESEARCH, "Is the mean recommendation score lower for people who had trouble than for those who didn't?",
     lambda p: [mean(values(group, "recommend")) for group in split(p, "had_trouble")]),
    (RESEARCH, "How many respondents use it on both a phone and a computer?",
     lambda p: len(ticked(ticked(p, "devices", "phone"), "devices", "computer"))),
    (RESEARCH, "What percent of daily users ran into trouble?",
     lambda p: percent(equal(p, "frequency", "daily"), "had_trouble")),
    (RESEARCH, "How many strongly disagree that the product is dependable?",
     lambda p: len(equal(p, "dependable", "strongly_disagree"))),
    (TRAVEL, "How many employees cycle to work?", lambda p: len(equal(p, "mode", "Bicycle"))),
    (TRAVEL, "Average commute distance by department?",
     lambda p: [mean(values(group, "distance")) for group in split(p, "department")]),
    (TRAVEL, "What fraction of women take the bus or the train?",
     lambda p: percent(equal(p, "gender", "Female"), "mode", lambda v: v in ("Bus", "Train"))),
    (TRAVEL, "Who spends more on travel, Sales or Engineering?",
     lambda p: [mean(values(equal(p, "department", name), "cost")) for name in ("Sales", "Engineering")]),
    (TRAVEL, "How many staff work from home at least three days a week?",
     lambda p: len(having(p, "home_days", lambda v: v >= 3))),
    (TRAVEL, "How many people under 40 would like showers?",
     lambda p: len(ticked(having(p, "age", lambda v: v < 40), "wishes", "Showers"))),
    (TRAVEL, "What is the longest commute anyone has?", lambda p: max(values(p, "distance"))),
    (TRAVEL, "Of those who come by car, how many don't pay for parking?", lambda p: len(equal(p, "parking", False))),
    (TRAVEL, "In total, how much do people in Finance spend on travel per month?",
     lambda p: sum(values(equal(p, "department", "Finance"), "cost"))),
    (TRAVEL, "Are men more likely than women to be very dissatisfied with their journey?",
     lambda p: [percent(equal(p, "gender", name), "satisfaction", lambda v: v == "Very dissatisfied")
                for name in ("Male", "Female")]),
]

UNANSWERABLE = [
    (CLINIC, "How many patients have diabetes?"),
    (CLINIC, "How many smokers drink alcohol?"),
    (CLINIC, "What is the average blood pressure?"),
    (CLINIC, "How many women have a cough?"),
    (CLINIC, "How many patients quit smoking?"),
    (LEGAL, "What share of the housing cases did we win?"),
    (LEGAL, "What is the average rent?"),
    (RESEARCH, "How many users are on the paid plan?"),
    (TRAVEL, "What is the average salary in Engineering?"),
    (TRAVEL, "How many people own an electric car?"),
]
# fmt: on
