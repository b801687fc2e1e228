"""Third-party forms. Each expected branch is worked out from the source's logic, which its comment describes."""

import json

import pytest

from benchmarks.forms import measure
from interviewer import load_questionnaire
from tests.importers.forms import SHARED, needs_shared

pytestmark = needs_shared

COUNTS = json.loads((SHARED / "counts.json").read_text(encoding="utf-8")) if SHARED.is_dir() else {}

BRANCHES = {
    # Two inequalities and an equality on one choice, which a blank meets and fails.
    "xlsform/hot_waste_collection.xlsx": [
        ({"dispose": ("yourself",)}, "", "fee frequency area"),
        ({"dispose": ("area",), "roads": ("dissatisfied",)}, "fee area who cleanliness", "frequency complaint"),
        ({}, "fee frequency complaint", "area who cleanliness"),
    ],
    # In a repeat: months for the young, and two questions for women from 15 to 49.
    "xlsform/pyxform_tutorial.xls": [
        (
            {"member[1].sex": ("female",), "member[1].older_than_five": "yes", "member[1].age_in_years": "49"},
            "member[1].literate member[1].pregnant",
            "member[1].age_in_months",
        ),
        (
            {"member[1].sex": ("female",), "member[1].older_than_five": "no"},
            "member[1].age_in_months",
            "member[1].age_in_years member[1].pregnant",
        ),
    ],
    # A group for each ticked entry, all behind one yes.
    "xlsform/cht_immunization_visit.xlsx": [
        ({"attended_imm": ("no",)}, "", "g_vaccines g_bcg g_cholera"),
        ({"attended_imm": ("yes",), "g_vaccines": ("cholera",)}, "g_vaccines g_cholera", "g_bcg"),
    ],
    # Two questions for each of two codes.
    "fhir/android_covid_screener.json": [
        ({"q4_1_0": ("PV",)}, "q4_1_1 q4_1_2", "q4_2_0 q4_2_1"),
        ({"q4_1_0": ("NV",)}, "", "q4_1_1 q4_1_2 q4_2_0 q4_2_1"),
    ],
    # A group under a question, for its code Y.
    "fhir/hl7_cancer_quality_example.json": [
        ({"q1_1": ("Y",)}, "q1_1_1_1 q1_1_1_1_1 q1_1_1_2", ""),
        ({"q1_1": ("N",)}, "q2_1_2", "q1_1_1_1 q1_1_1_1_1 q1_1_1_2"),
    ],
    # Every operator. Each linkId says what its item tests.
    "fhir/lforms_enable_when.json": [
        (
            {"Q1": "no", "Q2": "4.8", "Q8": ("B",), "Q9": ("B",), "Q10": "chick", "Q10b": "en"},
            "Q1-exists Q1-false Q1-not-true Q2-ge Q3-not-exists Q7-notequals Q8-eq-B Q9-eq-B Q10-ewe",
            "Q1-not-exists Q1-true Q2-equal Q3-ge Q7-gt Q8-not-exists Q8-eq-B-and-C Q9-noteq-B",
        ),
    ],
    # `and`, `or`, checkbox codes, a date and an inequality.
    "redcap/redcapapi_metadata.csv:branching_logic": [
        (
            {"prereq_radio": ("ABC",), "prereq_checkbox": ("2",), "prereq_number": "5", "prereq_yesno": "no"},
            "two_prereq_and two_prereq_and_one_check three_prereq_andor",
            "one_prereq_non_checkbox one_prereq_checkbox two_prereq_or one_prereq_inequality",
        ),
        (
            {"prereq_checkbox": ("ABC",), "prereq_number": "-1", "prereq_date": "2024-01-02"},
            "one_prereq_checkbox two_prereq_or one_prereq_inequality",
            "two_prereq_and two_prereq_and_one_check three_prereq_andor",
        ),
    ],
    # A chain of two conditions.
    "redcap/redcapr_longitudinal.csv:demographics": [
        ({"sex": ("0",), "given_birth": "yes"}, "given_birth num_children", ""),
        ({"sex": ("1",)}, "", "given_birth num_children"),
    ],
    # Two codes of a choice open a checkbox, and one code of that opens a text.
    "redcap/ccc19_registry.csv:patient_demographics": [
        ({"smoking_status": ("2a",), "smoking_product": ("OTH",)}, "smoking_product smoking_product_oth_specify", ""),
        ({"smoking_status": ("2",)}, "", "smoking_product smoking_product_oth_specify"),
    ],
}


@pytest.mark.parametrize("name", BRANCHES)
def test_answers_lead_down_the_branches_of_the_source(imported, name):
    file, _, instrument = name.partition(":")
    form = imported(SHARED / file, instrument)
    for replies, asked, not_asked in BRANCHES[name]:
        run = form.run(replies)
        assert run.result.status == "complete"
        assert set(replies) <= set(run.values)
        assert set(asked.split()) <= set(run.asked)
        assert set(not_asked.split()) <= set(run.result.answers) - set(run.asked)


def recorded_phq9():
    """The replies of a published response by id, and the total that it states."""
    items = json.loads((SHARED / "fhir/responses/uscore_phq9.json").read_text(encoding="utf-8"))["item"]
    answers = {"q" + entry["linkId"][1:].replace("-", "_"): entry["answer"][0] for entry in items}
    total = answers.pop("q44261_6")["valueDecimal"]
    return {key: (answer["valueCoding"]["code"],) for key, answer in answers.items()}, total


@pytest.mark.parametrize("file", ["fhir/lforms_phq9_scored.json", "fhir/uscore_phq9.json"])
def test_the_phq9_total_is_right_and_is_not_asked(imported, file):
    replies, total = recorded_phq9()
    run = imported(SHARED / file).run(replies)
    assert (run.result.computed, run.asked) == ({"q44261_6": total}, list(replies))


def test_a_phq9_that_is_left_has_no_total_and_still_raises_its_flag(imported):
    form = imported(SHARED / "fhir/lforms_phq9_scored.json")
    replies, _ = recorded_phq9()
    first, _, _, _, fifth, *_ = replies
    flag = f"flags:\n  - {{id: worry, level: urgent, when: score({first}) > 0}}\n"
    form.path.write_text(form.yaml + flag, encoding="utf-8")
    form.questionnaire = load_questionnaire(form.path)
    run = form.run(replies, until=fifth)
    assert (len(run.values), run.result.computed.get("q44261_6")) == (4, None)
    assert [(flag.id, flag.level) for flag in run.result.flags] == [("worry", "urgent")]


@pytest.mark.corpus
@pytest.mark.parametrize("kind", ["xlsform", "redcap", "fhir"])
def test_every_form_imports_and_completes(tmp_path, kind):
    forms = {name: measure(SHARED / name, tmp_path, runs=2) for name in COUNTS if name.startswith(kind)}
    assert {name: form.imported.questions for name, form in forms.items()} == {name: COUNTS[name] for name in forms}
    assert {name: form.failures for name, form in forms.items() if form.failures} == {}
    made = [form.imported for form in forms.values()]
    assert sum(each.translated.total() for each in made) >= 0.95 * sum(each.expressions.total() for each in made)
    assert all(each.translated["enableWhen"] == each.expressions["enableWhen"] for each in made)
