"""What is done with a model's follow-ups. The model is scripted, so these say nothing of the prompts."""

import pytest

from interviewer import load_questionnaire
from interviewer.evaluation.simulation.runner import simulate
from interviewer.models.connect import connect
from interviewer.understanding.follow_ups import FollowUp, Inquiry, follow_up
from interviewer.understanding.grounding import wordings
from tests.scripted import calls, reads
from tests.stand_in import QWQ, SERVER_ERROR, as_json, chances

TRIP = {"id": "trip", "ask": "How was your last journey?"}
FARE = {"id": "fare", "ask": "What did the ticket cost?", "type": "integer"}
LATE = "The bus was late again"
GOOD, NEXT = "What did you do when the bus was late?", "How did the walk go?"
GOAL = "Says how they got home"
PLAIN = "Could you tell me more about that?"
USUAL = {"refuses": "Telling", "met": "No", "answered": "NONE", "same": "No", "improper": "Fine"}


def is_draft(request):
    return "Quote " in request.last


def writes(*drafts, reading=None, **verdicts):
    left, say = list(drafts), wordings()["follow_up"]
    marks = {name: max(say[name].replace("}", "{").split("{"), key=len) for name in USUAL}
    marks["met"] = GOAL

    def behaviour(request):
        if is_draft(request):
            return left.pop(0)
        if name := next((name for name, mark in marks.items() if mark in request.last), None):
            return chances({verdicts.get(name, USUAL[name]): 0.999})
        return (reading or reads(write="I took the bus."))(request)

    return behaviour


@pytest.fixture
def study(talk, reader):
    def begin(behaviour, *questions, brief="Why people give up on buses", **more):
        reader.behaviour = behaviour
        top = {"summary": {"narrative": False}, "review": False, **({"brief": brief} if brief else {})}
        return talk({**top, "questions": list(questions or (TRIP, FARE))}, model="stand-in", **more)

    return begin


def test_a_brief_gives_follow_ups_that_are_marked_as_the_models(study):
    chat = study(writes(GOOD, NEXT), TRIP).say(LATE)
    assert (chat.turn.kind, chat.turn.message, chat.turn.aside) == ("follow_up", GOOD, GOOD)
    assert chat.say("I had to walk home", "It rained all the way").turn.done
    replies = [(reply.probe, reply.probe_by_model) for reply in chat["trip"].replies]
    assert replies == [(None, False), (GOOD, True), (NEXT, True)]
    assert [line.text for line in chat.result.transcript if line.source == "model"] == [GOOD, NEXT]
    assert chat.values["trip"] == f"{LATE}\nI had to walk home\nIt rained all the way"


@pytest.mark.parametrize(
    ("question", "brief"),
    [(TRIP, None), ({**TRIP, "follow_ups": 0}, "Buses"), ({**TRIP, "identifying": True}, "Buses")],
)
def test_the_model_is_not_asked_for_one_without_a_purpose(study, reader, question, brief):
    assert study(writes(), question, FARE, brief=brief).say(LATE).turn.question_id == "fare"
    assert not any(map(is_draft, calls(reader)))


def test_a_goal_alone_gives_follow_ups_until_it_is_met(study, reader):
    chat = study(writes(GOOD), {**TRIP, "goal": GOAL}, FARE, brief=None).say(LATE)
    assert chat.turn.message == GOOD
    reader.behaviour = writes(met="Yes")
    assert (chat.say("I had to walk home").turn.question_id, chat["trip"].status) == ("fare", "answered")


@pytest.mark.parametrize("reply", ["skip", "that's all", "no", "I don't know"])
def test_nobody_is_pressed(study, reply):
    chat = study(writes(GOOD, NEXT)).say(LATE, reply)
    assert (chat.turn.question_id, chat["trip"].status) == ("fare", "answered")


def test_a_refusal_in_the_persons_own_words_gets_no_follow_up(study):
    assert study(writes(GOOD, refuses="Refusing")).say("Bad, and I will leave it at that").turn.question_id == "fare"


def test_a_reply_that_gives_no_more_ends_them(study, reader):
    chat = study(writes(GOOD)).say(LATE)
    reader.behaviour = writes(NEXT, reading=reads(move="Irrelevant"))
    assert chat.say("Well, there you have it, really").turn.question_id == "fare"


def test_the_authors_probe_comes_first(study):
    question = {**TRIP, "criteria": ["Punctuality", {"text": "Says where to", "probe": "Where were you going?"}]}
    chat = study(writes(GOOD, reading=reads(covers="No")), {**question, "follow_ups": 3}).say(LATE)
    assert [chat.turn.message, chat.say("Very late indeed").turn.message] == [PLAIN, "Where were you going?"]
    assert (chat.turn.aside, chat.say("Over to the shops").turn.aside) == (None, GOOD)


@pytest.mark.parametrize(
    "draft",
    [
        "You should take the train.",
        "Was the bus late? Did you walk?",
        "Why was the bus 40 minutes late?",
        "What did the ticket cost?",
        "How was your last journey?",
        "Could you rate the bus at https://example.org/rate?",
        "Was haben Sie gemacht, als der Bus zu spät war?",
        "Why was the bus " + "so very " * 12 + "late?",
        '"the driver was rude" What was that like?',
        '"The bus was late"',
    ],
)
def test_a_draft_in_the_wrong_form_gets_one_more_try(study, draft):
    assert study(writes(draft, GOOD)).say(LATE).turn.message == GOOD


@pytest.mark.parametrize(
    "verdict", [{"answered": "Late"}, {"improper": "Untrue"}, {"improper": "Advice"}, {"same": "Yes"}]
)
def test_the_plain_one_replaces_what_fails_every_time_and_is_asked_once(study, verdict):
    chat = study(writes(*["What did the bus ticket cost?"] * 4, **verdict)).say(LATE)
    assert (chat.turn.message, chat.turn.aside) == (PLAIN, None)
    assert (chat.say("I had to walk home").turn.question_id, chat["trip"].replies[1].probe_by_model) == ("fare", False)


def test_only_the_question_of_a_draft_is_asked(study):
    assert study(writes(f"That sounds awful. {GOOD}")).say(LATE).turn.message == GOOD


@pytest.mark.parametrize(
    ("language", "reply", "draft", "shown"),
    [
        ("en", LATE, '"late again" What was that like?', "You said “late again”. What was that like?"),
        ("de", "Der Bus fiel aus", "„fiel aus“. Wie war das für Sie?", "Sie sagten: „fiel aus“. Wie war das für Sie?"),
        ("pl", "Autobus się spóźnił", '"się spóźnił" Jak to było?', "“się spóźnił” – Jak to było?"),
    ],
)
def test_a_quote_leads_in_to_the_question(reader, language, reply, draft, shown):
    reader.behaviour = writes(draft)
    assert follow_up(Inquiry([(TRIP["ask"], reply)], language, "Buses"), connect("stand-in")) == FollowUp(shown, True)


def test_the_same_question_is_not_asked_of_another_quote(study):
    chat = study(writes('"late again" What was that like?', '"walk home" What was that like?', NEXT)).say(LATE)
    assert chat.say("I had to walk home").turn.message == NEXT


def test_a_model_that_fails_costs_only_the_follow_up(study):
    chat = study(writes(SERVER_ERROR)).say(LATE)
    assert (chat.turn.question_id, chat.values) == ("fare", {"trip": LATE})


def test_the_same_follow_up_comes_back_after_help_and_in_another_process(study, talk, tmp_path):
    chat = study(writes(GOOD), database=tmp_path / "x.db").say(LATE, "help")
    assert chat.turn.aside == GOOD
    other = talk([TRIP], database=tmp_path / "x.db").desk
    assert other.reply(chat.id, "I had to walk home").question_id == "fare"
    assert other.result(chat.id).answers["trip"].replies[1].probe_by_model


def test_it_must_be_in_the_respondents_language(reader):
    reader.behaviour = writes(GOOD, "Was haben Sie gemacht, als der Bus ausfiel?")
    inquiry = Inquiry([("Wie war die Fahrt?", "Der Bus fiel aus")], "de", "Buses")
    assert follow_up(inquiry, connect("stand-in")) == FollowUp("Was haben Sie gemacht, als der Bus ausfiel?", True)


@pytest.mark.parametrize(
    ("draft", "asked"), [(GOOD, FollowUp(GOOD, True)), ("", None), ("No.", FollowUp(PLAIN, False))]
)
def test_a_model_that_thinks_gets_one_call(reader, draft, asked):
    reader.models, reader.behaviour = [QWQ], as_json(question=draft)
    assert follow_up(Inquiry([(TRIP["ask"], LATE)], "en", "Buses"), connect(QWQ.name)) == asked
    assert len(calls(reader)) == 1


def test_simulate_shows_the_follow_ups_of_a_brief(reader):
    reader.behaviour = writes(GOOD)
    questionnaire = load_questionnaire({"brief": "Buses", "questions": [{**TRIP, "follow_ups": 1}, FARE]})
    assert (simulate(questionnaire, 1).probed, calls(reader)) == (["trip"], [])
    (shown,) = simulate(questionnaire, 1, model=connect("stand-in")).follow_ups
    assert [(reply.probe, reply.text) for reply in shown.replies] == [
        (None, "I took the bus."),
        (GOOD, "I took the bus."),
    ]
