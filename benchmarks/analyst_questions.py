"""Questions for the analyst, each with its truth in plain Python over what the simulated people meant to say.

The language model that wrote the analyst wrote these too. `FIRST` and `UNANSWERABLE` came before the analyst.
`SECOND` and then `THIRD` came later, in looser words and each with a new questionnaire, and the analyst was improved
after the first run of each. A truth is a number, a label, or the numbers of several groups in any order.
"""

from collections import Counter
from statistics import mean, median

CLINIC, LEGAL, RESEARCH, TRAVEL = "clinic-intake", "legal-aid-intake", "user-research", "commuting"
COURSE, TENANTS = "course", "tenants"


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
FIRST = [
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
    (CLINIC, "How many people weigh between 70 and 90 kg?",
     lambda p: len(having(p, "weight", lambda v: 70 <= v <= 90))),
    (LEGAL, "How many applicants came to us about housing or debt?",
     lambda p: len(equal(p, "area", "housing", "debt"))),
    (LEGAL, "What's the typical (median) monthly household income?", lambda p: median(values(p, "income"))),
    (LEGAL, "Break down the cases by problem area.", lambda p: list(Counter(values(p, "area")).values())),
    (LEGAL, "For how many clients is it not safe to leave a message?",
     lambda p: len(equal(p, "safe_to_message", False))),
    (LEGAL, "How many households earn less than $1,500 a month?",
     lambda p: len(having(p, "income", lambda v: v < 1500))),
    (LEGAL, "What share of the family cases have a court hearing or deadline coming up?",
     lambda p: percent(equal(p, "area", "family"), "has_hearing")),
    (RESEARCH, "How many users gave us a 9 or 10 on likelihood to recommend?",
     lambda p: len(equal(p, "recommend", 9, 10))),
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

SECOND = [
    (COURSE, "How many learners passed?", lambda p: len(having(p, "b4"))),
    (COURSE, "What's the pass rate in bookkeeping?", lambda p: percent(equal(p, "a1", "Bookkeeping"), "b4")),
    (COURSE, "How many people failed the exam?", lambda p: len(equal(p, "b4", False))),
    (COURSE, "How many retirees signed up for pottery?",
     lambda p: len(equal(equal(p, "a2", "Retired"), "a1", "Pottery"))),
    (COURSE, "What was average attendance?", lambda p: mean(values(p, "b2"))),
    (COURSE, "How many made it to all 12 sessions?", lambda p: len(equal(p, "b2", 12))),
    (COURSE, "Did the people who passed put in more homework hours than those who didn't?",
     lambda p: [mean(values(group, "b3")) for group in split(p, "b4")]),
    (COURSE, "How much did we pay out in bursaries altogether?", lambda p: sum(values(p, "c2"))),
    (COURSE, "What share of unemployed students got a bursary?", lambda p: percent(equal(p, "a2", "Unemployed"), "c1")),
    (COURSE, "How many found out about us on social media?", lambda p: len(ticked(p, "d1", "Social media"))),
    (COURSE, "Which course has the best-rated tutor?",
     lambda p: max(split(p, "a1"), key=lambda group: mean(values(group, "d3")))[0]["a1"]),
    (COURSE, "What percentage of first-timers thought the pace was too fast?",
     lambda p: percent(having(p, "b1"), "d2", lambda v: v == "Too fast")),
    (COURSE, "How many gave their tutor a 4 or 5?", lambda p: len(equal(p, "d3", 4, 5))),
    (COURSE, "Median age of the Spanish class?", lambda p: median(values(equal(p, "a1", "Spanish"), "a3"))),
    (COURSE, "Give me the numbers for each employment status.", lambda p: list(Counter(values(p, "a2")).values())),
    (COURSE, "Do part-timers attend fewer sessions than full-timers?",
     lambda p: [mean(values(equal(p, "a2", name), "b2")) for name in ("Part-time", "Full-time")]),
    (COURSE, "How many under-25s did less than 2 hours of homework a week?",
     lambda p: len(having(having(p, "a3", lambda v: v < 25), "b3", lambda v: v < 2))),
    (COURSE, "How many attended at least 10 sessions and still didn't pass?",
     lambda p: len(equal(having(p, "b2", lambda v: v >= 10), "b4", False))),
    (CLINIC, "Roughly what fraction of the people we saw are currently taking some kind of medication?",
     lambda p: percent(p, "takes_medicines")),
    (CLINIC, "How many patients put their pain at 8 or above?", lambda p: len(having(p, "pain", lambda v: v >= 8))),
    (CLINIC, "How many people have been throwing up or feeling dizzy?",
     lambda p: len(ticked(p, "symptoms", "nausea", "dizziness"))),
    (CLINIC, "Is the typical smoker heavier than the typical non-smoker? Use the median.",
     lambda p: [median(values(group, "weight")) for group in split(p, "smokes")]),
    (LEGAL, "How many of the people with a court date are dealing with a housing issue?",
     lambda p: len(equal(having(p, "has_hearing"), "area", "housing"))),
    (LEGAL, "What's the lowest monthly income among people who live on their own?",
     lambda p: min(values(equal(p, "lives_with_others", False), "income"))),
    (LEGAL, "What proportion would rather be texted?", lambda p: percent(p, "contact_by", lambda v: v == "text")),
    (RESEARCH, "How many detractors do we have, meaning a recommend score of 6 or below?",
     lambda p: len(having(p, "recommend", lambda v: v <= 6))),
    (RESEARCH, "On average, how likely are tablet users to recommend us?",
     lambda p: mean(values(ticked(p, "devices", "tablet"), "recommend"))),
    (TRAVEL, "How far does the average driver travel?", lambda p: mean(values(equal(p, "mode", "Car"), "distance"))),
    (TRAVEL, "How many people never work from home?", lambda p: len(equal(p, "home_days", 0))),
    (TRAVEL, "How many commuters live more than 10 miles away?",
     lambda p: len(having(p, "distance", lambda v: v > 16.09344))),
]

THIRD = [
    (TENANTS, "How many tenants are behind with their rent?", lambda p: len(having(p, "arrears"))),
    (TENANTS, "What percentage of homes have mould?", lambda p: percent(p, "faults", lambda v: "Damp or mould" in v)),
    (TENANTS, "What do people in Oak Park pay in rent on average?",
     lambda p: mean(values(equal(p, "estate", "Oak Park"), "rent"))),
    (TENANTS, "How many three-bedroom houses are there?",
     lambda p: len(equal(equal(p, "kind", "House"), "bedrooms", 3))),
    (TENANTS, "How many people have lived here for more than ten years?",
     lambda p: len(having(p, "years", lambda v: v > 10))),
    (TENANTS, "Which estate has the longest average wait for repairs?",
     lambda p: max(split(p, "estate"), key=lambda group: mean(values(group, "wait")))[0]["estate"]),
    (TENANTS, "How many waited over two weeks for their repair?", lambda p: len(having(p, "wait", lambda v: v > 14))),
    (TENANTS, "Are pests more common in flats than in houses?",
     lambda p: [percent(equal(p, "kind", name), "faults", lambda v: "Pests" in v) for name in ("Flat", "House")]),
    (TENANTS, "What proportion of pet owners live in a flat?",
     lambda p: percent(having(p, "pets"), "kind", lambda v: v == "Flat")),
    (TENANTS, "How many residents feel unsafe or very unsafe at night?",
     lambda p: len(equal(p, "safe", "Unsafe", "Very unsafe"))),
    (TENANTS, "How many Riverside tenants have both leaks and damp?",
     lambda p: len(ticked(ticked(equal(p, "estate", "Riverside"), "faults", "Leaks"), "faults", "Damp or mould"))),
    (TENANTS, "Do tenants in arrears pay higher rents than the others?",
     lambda p: [mean(values(group, "rent")) for group in split(p, "arrears")]),
    (TENANTS, "How many haven't asked for a repair this year?", lambda p: len(equal(p, "repair", False))),
    (TENANTS, "What's the cheapest bungalow rent?", lambda p: min(values(equal(p, "kind", "Bungalow"), "rent"))),
    (TENANTS, "How many responses did we get from each estate?", lambda p: list(Counter(values(p, "estate")).values())),
    (TENANTS, "How many households reported no problems with their home at all?",
     lambda p: len(equal(p, "faults", []))),
    (TENANTS, "Median rent by number of bedrooms", lambda p: [median(values(g, "rent")) for g in split(p, "bedrooms")]),
    (TENANTS, "What share of people with heating problems have requested a repair?",
     lambda p: percent(ticked(p, "faults", "Broken heating"), "repair")),
    (COURSE, "How many over-60s took first aid?",
     lambda p: len(equal(having(p, "a3", lambda v: v > 60), "a1", "First aid"))),
    (COURSE, "What's the biggest bursary we gave?", lambda p: max(values(p, "c2"))),
    (COURSE, "Were people with a bursary any more likely to pass?",
     lambda p: [percent(g, "b4") for g in split(p, "c1")]),
    (COURSE, "How many students missed no sessions, i.e. attended 12?", lambda p: len(equal(p, "b2", 12))),
    (CLINIC, "Of the patients who aren't on any medicines, how many have headaches?",
     lambda p: len(ticked(equal(p, "takes_medicines", False), "symptoms", "headache"))),
    (CLINIC, "How many cigarettes a day does the heaviest smoker get through?", lambda p: max(values(p, "per_day"))),
    (CLINIC, "How many patients are on metformin?", lambda p: sum("metformin" in person.values() for person in p)),
    (LEGAL, "How many debt clients bring in under $1,000 a month?",
     lambda p: len(having(equal(p, "area", "debt"), "income", lambda v: v < 1000))),
    (RESEARCH, "What percent of people who hit a snag still gave a recommend score of 7+?",
     lambda p: percent(having(p, "had_trouble"), "recommend", lambda v: v >= 7)),
    (RESEARCH, "How many people use it only about once a month?", lambda p: len(equal(p, "frequency", "monthly"))),
    (TRAVEL, "Do train users spend more than bus users?",
     lambda p: [mean(values(equal(p, "mode", name), "cost")) for name in ("Train", "Bus")]),
    (TRAVEL, "How many engineers walk or bike in?",
     lambda p: len(equal(equal(p, "department", "Engineering"), "mode", "Walk", "Bicycle"))),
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
