"""The helper's own questions, and agent-led interviews, with a scripted model."""

import pytest

from interviewer import Interviewer
from tests.interview.test_side_questions import HOSPITALS, TOOLS
from tests.stand_in import PROSE, TOOL_USER, Installed, StandIn, as_json, calling
from tests.talk import AGE, NAME, ONSET, PAIN, PER_DAY, REASON, SMOKES, YES


@pytest.fixture(params=["native", "schema"])
def steps(request, monkeypatch, tmp_path):
    """The model's coming steps, each a tool and its arguments. With none left it talks nonsense."""
    coming, native = [], request.param == "native"

    def behave(request):
        if request.kind not in ("act", "structured"):
            return YES
        if not coming:
            return PROSE
        tool, arguments = coming.pop(0)
        return calling(tool, **arguments) if native else as_json(tool=tool, input=arguments)

    monkeypatch.chdir(tmp_path)
    with StandIn(behave, models=[TOOL_USER if native else Installed()]) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield coming


def ask(key):
    return "ask_question", {"id": key}


def probe(text):
    return "probe", {"question": text}


def led(talk, *questions, **more):
    return talk({"mode": "agent", "questions": list(questions), **more}, model="stand-in")


def test_the_model_reorders_and_probes(talk, steps):
    steps += [ask("pain"), ask("reason"), probe("Which knee is it?"), ask("smokes"), ask("per_day")]
    flags = [{"id": "severe", "when": "pain >= 8"}]
    chat = led(talk, NAME, REASON, SMOKES, PER_DAY, PAIN, flags=flags)
    assert chat.turn.message == PAIN["ask"]
    assert chat.say("14").at == ("retry", "pain")
    assert (chat.say("9", "My knee hurts").at, chat.flags) == (("follow_up", "reason"), ["severe"])
    assert (chat.turn.aside, chat.result.transcript[-1].source) == ("Which knee is it?", "model")
    assert chat.say("The left one").at == ("ask", "smokes")
    assert chat.say("go back").at == ("ask", "reason")
    steps.insert(0, ask("smokes"))
    assert chat.say("keep it", "yes", "5").at == ("ask", "name")
    assert chat.say("Dana Reyes", "yes").turn.done
    assert chat.values == {
        "name": "Dana Reyes",
        "reason": "My knee hurts\nThe left one",
        "smokes": True,
        "per_day": 5,
        "pain": 9,
    }
    assert [reply.probe for reply in chat["reason"].replies] == [None, "Which knee is it?"]


@pytest.mark.parametrize(
    "barred",
    [
        [PER_DAY],
        [{"id": "per_day", "ask": "And you, {{ name }}?"}],
        [{**ONSET, "id": "per_day", "check": "year(per_day) > age"}],
        [{"end": "too_young", "when": "age < 18"}, {**PAIN, "id": "per_day"}],
        [{"type": "note", "ask": "Now about pain."}, {**PAIN, "id": "per_day"}],
    ],
)
def test_it_cannot_ask_what_the_script_could_not_or_finish_early(talk, steps, barred):
    steps += [ask("per_day"), ("finish", {}), ask("smokes")]
    assert led(talk, NAME, AGE, SMOKES, *barred).at == ("ask", "smokes")


@pytest.mark.parametrize("text", ["Take two aspirin. Is that better?", "See http://x.example?", AGE["ask"], "Go on"])
def test_a_probe_is_one_plain_question(talk, steps, text):
    steps += [ask("reason"), probe(text), ask("age")]
    assert led(talk, REASON, NAME, AGE).say("My knee hurts").at == ("ask", "age")


def test_a_declined_probe_keeps_the_answer_and_probes_are_limited(talk, steps):
    steps += [probe("Which knee?"), probe("Since when?")]
    chat = led(talk, REASON).say("My knee hurts", "skip")
    assert (chat.at, chat.values) == (("review", None), {"reason": "My knee hurts"})
    chat = led(talk, {**REASON, "follow_ups": 1}).say("My knee hurts")
    steps.append(probe("And why?"))
    assert chat.say("Monday").at == ("review", None)


def test_the_script_takes_over_from_a_model_that_stalls(talk, steps):
    chat = led(talk, AGE, PAIN, SMOKES, ONSET, NAME).say("41", "3")
    steps.append(ask("name"))
    assert chat.say("no").at == ("ask", "onset")
    assert steps == [ask("name")]


def test_the_helpers_question_survives_a_restart_and_its_reply_is_no_answer(steps, tmp_path):
    (tmp_path / "hospitals.csv").write_text(HOSPITALS, encoding="utf-8")
    form = {"tools": {"hospitals": TOOLS["hospitals"]}, "helper": {"tools": ["hospitals"]}, "questions": [NAME]}
    steps += [("hospitals", {"place": "Chicago"})] * 2
    with Interviewer("x.db", "stand-in") as desk:
        name, other = (desk.start(form).interview_id for _ in range(2))
        for one in (name, other):
            turn = desk.reply(one, "Where is the nearest hospital?")
            assert (turn.kind, turn.message) == ("follow_up", turn.aside)
    with Interviewer("x.db", "stand-in") as desk:
        turn = desk.reply(name, "Newyork")
        assert turn.aside.index("Harbor Hospital") < f"{turn.aside} Lakeside".index("Lakeside")
        assert (turn.kind, turn.question_id, desk.result(name).answers["name"].status) == ("ask", "name", "not_reached")
        assert desk.reply(other, "forget it").message == NAME["ask"]
