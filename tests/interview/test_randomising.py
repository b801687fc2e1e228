"""Shuffled options and questions, and arms."""

from collections import Counter

import pytest

from interviewer import Interviewer, build_graph, load_questionnaire
from interviewer.evaluation.simulation.runner import simulate
from interviewer.interview import interventions, randomising
from interviewer.interview.starting import begin
from tests.talk import AGE, Talk

FRUIT = ["Apple", "Pear", "Plum", "Cherry", "Fig"]
ARM = {"id": "arm", "arms": ["gain", "loss"]}


def ask(id, **more):
    return {"id": id, "ask": f"Your {id}?", "type": "integer", **more}


def sessions(questions, count=40, **given):
    form = load_questionnaire(questions)
    common = {"today": None, "language": None, "answers": given, "model": None}
    return [begin(form, "x", seed=str(seed), **common) for seed in range(1, count + 1)]


def shuffled_talk(question, first):
    """An interview in which this option does not come first, as it does in the file."""
    while (talk := Talk([{"id": "q", "ask": "Which?", "shuffle": True, **question}])).turn.options[0].label == first:
        pass
    return talk, [option.label for option in talk.turn.options]


def test_stock_and_fixed_options_stay_in_place():
    stay = ["Other (please specify)", "None of these", "Don't know", "Prefer not to say", "Something else"]
    options = [{"label": "Bread", "fixed": True}, *FRUIT, *stay]
    found = sessions([{"id": "q", "ask": "Which?", "type": "multi_choice", "options": options, "shuffle": True}])
    orders = [session.state.shuffled.order.options["q"] for session in found]
    assert all(order[0] == "Bread" and order[6:] == stay for order in orders)
    assert {order[1] for order in orders} == {order[5] for order in orders} == set(FRUIT)


def test_the_second_one_is_the_second_as_shown():
    talk, shown = shuffled_talk({"options": FRUIT[:2]}, "Apple")
    assert talk.say("the second one", "yes").values == {"q": "Apple"}
    assert talk.result.order.options == {"q": shown}


def test_a_number_is_not_taken_for_the_code_of_an_option_that_stands_elsewhere():
    talk, _ = shuffled_talk({"options": {"1": "North", "2": "South"}}, "North")
    assert talk.say("2").at == ("retry", "q") and not talk.proposed


def test_a_list_is_stored_in_the_files_order():
    talk, shown = shuffled_talk({"options": FRUIT, "type": "multi_choice"}, "Apple")
    assert talk.say("; ".join(shown)).values == {"q": FRUIT}


def test_shuffled_bands_still_take_a_number():
    talk, _ = shuffled_talk({"options": ["Under 18", "18-39", "40-64", "65 or over"]}, "Under 18")
    talk.say("41")
    assert {**talk.values, **talk.proposed} == {"q": "40-64"}


def test_an_option_with_a_condition_is_still_left_out():
    options = [*FRUIT, {"label": "Wine", "when": "age >= 18"}]
    talk = Talk([AGE, {"id": "q", "ask": "Which?", "options": options, "shuffle": True}]).say("12")
    assert [option.value for option in talk.turn.options] == [o for o in talk.result.order.options["q"] if o != "Wine"]


def test_blocks_move_whole_and_notes_and_fixed_questions_stay():
    block = {"section": "", "questions": [ask("b"), ask("c", when="b > 0")]}
    items = [{"id": "note", "ask": "Rate these.", "type": "note"}, ask("a"), block, ask("d"), ask("e", fixed=True)]
    orders = set()
    for session in sessions([{"section": "", "shuffle": True, "questions": items}]):
        keys = [step.key for step in session.plan.steps if step.visible]
        assert session.plan.steps[1].key == "note"
        assert session.state.shuffled.order.positions == {key: place for place, key in enumerate(keys, 1)}
        orders.add("".join(keys))
    assert orders == {"abcde", "adbce", "bcade", "bcdae", "dabce", "dbcae"}


def test_all_is_the_same_after_a_restart(tmp_path):
    questions = [{"id": f"q{n}", "ask": f"Which, {n}?", "options": FRUIT, "shuffle": True} for n in range(6)]
    talk = Talk([ARM, {"section": "Fruit", "shuffle": True, "questions": questions}], database=tmp_path / "i.db")
    before, asked = talk.result, []
    for _ in questions:
        with Interviewer(tmp_path / "i.db", None) as again:
            turn = again.resume(talk.id)
            asked.append(turn.question_id)
            assert [option.value for option in turn.options] == before.order.options[turn.question_id]
            again.reply(talk.id, "Fig")
    assert asked == sorted(asked, key=before.order.positions.get) and len(set(asked)) == 6
    assert talk["arm"] == before.answers["arm"] and talk["arm"].method == "random"
    assert sum("Fruit" in line.text for line in talk.result.transcript) == 1


def test_back_goes_to_the_question_that_came_before():
    talk = Talk([{"section": "", "shuffle": True, "questions": [ask(id) for id in "abcdef"]}])
    second = talk.say("1").turn.question_id
    assert talk.say("2", "back").turn.question_id == second


def test_arms_follow_their_weights_and_are_independent():
    form = load_questionnaire([{"id": "a", "arms": {"x": 3, "y": 1}}, {"id": "b", "arms": ["x", "y"]}, AGE])
    drawn = Counter(
        "".join(randomising.arm(str(seed), one, one.id) for one in form.questions[:2]) for seed in range(1, 4001)
    )
    assert drawn == pytest.approx({"xx": 1500, "xy": 1500, "yx": 500, "yy": 500}, rel=0.12)


@pytest.mark.parametrize(("arm", "question"), [("gain", "saved"), ("loss", "lost")])
def test_an_arm_decides_a_condition_and_can_be_given(arm, question):
    talk = Talk([ask("saved", when="arm == 'gain'"), ask("lost", when="arm == 'loss'"), ARM], answers={"arm": arm})
    assert talk.at == ("ask", question) and talk["arm"].method == "given"
    assert talk.say("3").at == ("review", None) and arm not in talk.turn.message


def test_an_arm_with_a_condition_is_drawn_once_it_holds_and_never_anew():
    arm = {"id": "arm", "arms": list("abcdefghijklmnopqrst"), "when": "age >= 18"}
    talk = Talk([AGE, arm, ask("more", when="answered(arm)"), ask("last")])
    assert talk["arm"].status == "not_reached"
    drawn = talk.say("30").values["arm"]
    assert talk.at == ("ask", "more")
    assert talk.say("back", "12")["arm"].status == "not_applicable" and talk.at == ("ask", "last")
    assert talk.say("back", "40").values["arm"] == drawn and talk.at == ("ask", "more")


def test_each_round_draws_its_own_arm():
    (session,) = sessions([{"repeat": "cases", "count": "30", "questions": [ARM, ask("rating")]}], 1)
    assert {session.state.answers[f"cases[{n}].arm"].value for n in range(1, 31)} == {"gain", "loss"}


def test_staff_cannot_change_an_arm():
    (session,) = sessions([ARM, AGE], 1)
    assert [step.key for step in interventions.correctable(session)] == ["age"]


def test_an_embedded_graph_draws_too():
    graph = build_graph([ARM, {"id": "q", "ask": "Is it {{ arm }}?", "type": "yes_no"}], None)
    assert graph.invoke({}, {"configurable": {"thread_id": "t"}})["turn"]["message"] in ("Is it gain?", "Is it loss?")


def test_simulate_draws_the_same_arms_for_the_same_seed():
    items = [ask("saved", when="arm == 'gain'"), {"id": "q", "ask": "Which?", "options": FRUIT, "shuffle": True}]
    first, second = (simulate([ARM, {"section": "", "shuffle": True, "questions": items}], 8) for _ in range(2))
    assert first == second and (first.completed, first.coverage.share, first.misread) == (8, 1, [])
    assert sum(first.arms["arm"].values()) == 8
