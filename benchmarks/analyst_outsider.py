"""Two lists of questions that a model wrote, with three of their questionnaires, before it had seen the analyst.

The analyst is tuned on `TUNING`. Tune nothing on `HELD_OUT`: it is the figure for new questions.
"""

from collections import Counter
from statistics import mean, median

from benchmarks.analyst_questions import CLINIC, commonest, equal, having, percent, split, ticked, values

PHYSIO, FARMS, COMMUTE = "physio", "farms", "staff-travel"


def crossed(people, one, other):
    pairs = ((person[one], person[other]) for person in people if one in person and other in person)
    return list(Counter(pairs).values())


# fmt: off
TUNING = [
    (PHYSIO, "How many patients had surgery?", lambda p: len(having(p, "surgery"))),
    (PHYSIO, "What is the average number of sessions?", lambda p: mean(values(p, "sessions"))),
    (PHYSIO, "What percentage of women have returned to work?",
     lambda p: percent(equal(p, "sex", "Female"), "back_at_work")),
    (PHYSIO, "How many knee patients are over 60?",
     lambda p: len(having(equal(p, "joint", "Knee"), "age", lambda v: v > 60))),
    (PHYSIO, "Median out-of-pocket cost?", lambda p: median(values(p, "paid"))),
    (PHYSIO, "How many people don't use a cane?", lambda p: len(having(p, "aids", lambda v: "Cane" not in v))),
    (PHYSIO, "Do men or women attend more sessions on average?",
     lambda p: [mean(values(group, "sessions")) for group in split(p, "sex")]),
    (PHYSIO, "How many had their first appointment in 2024?",
     lambda p: len(having(p, "first_visit", lambda v: v.startswith("2024")))),
    (FARMS, "How many farmers were interviewed in all?", lambda p: len(p)),
    (FARMS, "How many farmers grow coffee?", lambda p: len(ticked(p, "crops", "Coffee"))),
    (FARMS, "What's the mean farm size in the Valley district?",
     lambda p: mean(values(equal(p, "district", "Valley"), "hectares"))),
    (FARMS, "What share of cooperative members irrigate?", lambda p: percent(having(p, "coop"), "irrigates")),
    (FARMS, "How many households have 6 or more people?", lambda p: len(having(p, "household", lambda v: v >= 6))),
    (FARMS, "Which district has the most farmers?", lambda p: commonest(values(p, "district"))),
    (FARMS, "Cross-tabulate land tenure and irrigation.", lambda p: crossed(p, "tenure", "irrigates")),
    (FARMS, "How many grow maize but not beans?",
     lambda p: len(having(p, "crops", lambda v: "Maize" in v and "Beans" not in v))),
    (COMMUTE, "How many staff cycle to work?", lambda p: len(equal(p, "q2", "Bicycle"))),
    (COMMUTE, "What is the average commute time?", lambda p: mean(values(p, "q3"))),
    (COMMUTE, "How many people in Leeds have a parking permit?", lambda p: len(having(equal(p, "q1", "Leeds"), "q4"))),
    (COMMUTE, "What proportion spend more than £100 a month on travel?",
     lambda p: percent(p, "q5", lambda v: v > 100)),
    (COMMUTE, "Which office has the longest commute on average?",
     lambda p: max(split(p, "q1"), key=lambda group: mean(values(group, "q3")))[0]["q1"]),
    (COMMUTE, "How many employees joined before 2020?", lambda p: len(having(p, "q6", lambda v: v < "2020"))),
    (COMMUTE, "Break down satisfaction by office.", lambda p: crossed(p, "q8", "q1")),
    (CLINIC, "How many patients smoke?", lambda p: len(having(p, "smokes"))),
    (CLINIC, "What's the average pain score?", lambda p: mean(values(p, "pain"))),
    (CLINIC, "How many patients reported both fever and cough?",
     lambda p: len(ticked(ticked(p, "symptoms", "fever"), "symptoms", "cough"))),
    (CLINIC, "What percent of patients have no allergies?", lambda p: percent(p, "has_allergies", lambda v: not v)),
    (CLINIC, "How many smokers smoke at least 10 cigarettes a day?",
     lambda p: len(having(p, "per_day", lambda v: v >= 10))),
    (CLINIC, "What is the most common symptom?", lambda p: commonest(s for v in values(p, "symptoms") for s in v)),
    (CLINIC, "How many of our patients weigh under 70 kg?", lambda p: len(having(p, "weight", lambda v: v < 70))),
]

HELD_OUT = [
    (PHYSIO, "How many respondents are there in total?", lambda p: len(p)),
    (PHYSIO, "What's the median age of our patients?", lambda p: median(values(p, "age"))),
    (PHYSIO, "How many shoulder patients did not have surgery?",
     lambda p: len(equal(equal(p, "joint", "Shoulder"), "surgery", False))),
    (PHYSIO, "What percentage attended fewer than 5 sessions?", lambda p: percent(p, "sessions", lambda v: v < 5)),
    (PHYSIO, "On average, how much did patients who had surgery pay?",
     lambda p: mean(values(having(p, "surgery"), "paid"))),
    (PHYSIO, "Which area do we treat most often?", lambda p: commonest(values(p, "joint"))),
    (PHYSIO, "How many men use crutches or a walker?",
     lambda p: len(ticked(equal(p, "sex", "Male"), "aids", "Crutches", "Walker"))),
    (PHYSIO, "Give me returned to work by sex.", lambda p: crossed(p, "back_at_work", "sex")),
    (FARMS, "What percentage of farmers rent their land?", lambda p: percent(p, "tenure", lambda v: v == "Rented")),
    (FARMS, "How many farms are larger than 5 hectares?", lambda p: len(having(p, "hectares", lambda v: v > 5))),
    (FARMS, "What is the median income of farmers who irrigate?",
     lambda p: median(values(having(p, "irrigates"), "income"))),
    (FARMS, "How many Lakeside farmers are not in a cooperative?",
     lambda p: len(equal(equal(p, "district", "Lakeside"), "coop", False))),
    (FARMS, "Is cassava or coffee grown by more farmers?",
     lambda p: [len(ticked(p, "crops", crop)) for crop in ("Cassava", "Coffee")]),
    (FARMS, "Average household size per district",
     lambda p: [mean(values(group, "household")) for group in split(p, "district")]),
    (FARMS, "How many last had their soil tested in 2022?",
     lambda p: len(having(p, "soil_test", lambda v: v.startswith("2022")))),
    (COMMUTE, "How many people take the train?", lambda p: len(equal(p, "q2", "Train"))),
    (COMMUTE, "What percentage of Glasgow staff have children?", lambda p: percent(equal(p, "q1", "Glasgow"), "q10")),
    (COMMUTE, "How many have a commute of between 30 and 60 minutes?",
     lambda p: len(having(p, "q3", lambda v: 30 <= v <= 60))),
    (COMMUTE, "How far from the office do people live on average?", lambda p: mean(values(p, "q9"))),
    (COMMUTE, "How many would use the showers?", lambda p: len(ticked(p, "q7", "Showers"))),
    (COMMUTE, "Who spends more on travel, people with a parking permit or those without?",
     lambda p: [mean(values(group, "q5")) for group in split(p, "q4")]),
    (COMMUTE, "How many respondents are very dissatisfied with their commute?",
     lambda p: len(equal(p, "q8", "Very dissatisfied"))),
    (COMMUTE, "What is the longest commute?", lambda p: max(values(p, "q3"))),
    (CLINIC, "How many interviews do we have?", lambda p: len(p)),
    (CLINIC, "What proportion of patients had a headache?",
     lambda p: percent(p, "symptoms", lambda v: "headache" in v)),
    (CLINIC, "How many non-smokers have allergies?",
     lambda p: len(having(equal(p, "smokes", False), "has_allergies"))),
    (CLINIC, "What is the mean weight of smokers?", lambda p: mean(values(having(p, "smokes"), "weight"))),
    (CLINIC, "How many patients rated their pain 7 or higher?", lambda p: len(having(p, "pain", lambda v: v >= 7))),
    (CLINIC, "How many patients are 65 or older?", lambda p: len(having(p, "age", lambda v: v >= 65))),
    (CLINIC, "Are smokers more likely to have a cough than non-smokers?",
     lambda p: [percent(group, "symptoms", lambda v: "cough" in v) for group in split(p, "smokes")]),
]
# fmt: on
