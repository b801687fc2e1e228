import json
from datetime import date

import pytest

from interviewer.base.errors import QuestionnaireError
from interviewer.questionnaire.lint import warnings
from interviewer.questionnaire.loader import load_questionnaire, restore
from interviewer.questionnaire.shipped import find_files

SAMPLE = """\
title: Café
questions:
  - ¿Qué tal?
  - id: smokes
    ask: Do you smoke?
    type: yes_no
    required: true
  - id: kinds
    ask: Which?
    type: multi_choice
    options: [{value: pipe, label: Pipe}, Cigar]
    when: smokes
"""


@pytest.fixture
def load(tmp_path):
    def load(content, **others):
        for name, text in {"form": content, **others}.items():
            (tmp_path / f"{name}.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_questionnaire(tmp_path / "form.yaml")

    return load


@pytest.mark.parametrize(
    "saved",
    [
        *(SAMPLE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        SAMPLE.replace("é", "e\u0301"),
        "# A comment\n---\n" + SAMPLE.replace("\n", "  # more\n\n") + "---\n",
        SAMPLE.replace("type: yes_no", "Type: Yes/No").replace("multi_choice", "Multi-Choice"),
        SAMPLE.replace("questions", "QUESTIONS").replace("value", "Value").replace("true", "Yes"),
        SAMPLE.replace("    required: true", "    required: true\n    help: null\n    label:"),
        "definitions: {a: &yn {type: yes_no, ask: Overridden}}\n" + SAMPLE.replace("type: yes_no", "<<: *yn"),
    ],
    ids=lambda _: "",
)
def test_the_version_ignores_how_the_file_was_saved(load, saved):
    assert load(saved).version == load(SAMPLE).version


def test_the_version_follows_the_wording(load):
    assert load(SAMPLE.replace("Which?", "Which ones?")).version != load(SAMPLE).version


def test_a_dict_is_the_same_as_a_file(load):
    question = {"ask": "When?", "type": "date", "min": date(2020, 1, 2), "required": True, "attempts": 2}
    text = "- {ask: 'When?', type: date, min: 2020-01-02, required: yes, attempts: 2}"
    assert load_questionnaire({"id": "form", "questions": [question]}).version == load(text).version


@pytest.mark.parametrize(
    ("source", "id", "title", "languages"),
    [
        (["Why?"], "questionnaire", "Questionnaire", ("en-US",)),
        (
            {"title": "Exit Survey!", "language": "de_de", "questions": ["Wie?"]},
            "exit-survey",
            "Exit Survey!",
            ("de-DE",),
        ),
        ([{"es": "¿Qué?", "en": "What?"}], "questionnaire", "Questionnaire", ("en-US", "es")),
        ([{"include": "medicines"}], "questionnaire", "Questionnaire", ("en-US",)),
        ({"languages": ["es", "en"], "title": {"en": "A", "es": "B"}, "questions": ["?"]}, "b", "B", ("es", "en")),
    ],
)
def test_defaults(source, id, title, languages):
    questionnaire = load_questionnaire(source)
    assert (questionnaire.id, questionnaire.title, questionnaire.languages) == (id, title, languages)


def test_automatic_ids_count_every_question(load):
    questionnaire = load("- Same\n- {id: a, ask: Same}\n- {id: c, computed: 1}\n- section:\n  questions: [Same]")
    assert [(q.id, q.automatic_id) for q in questionnaire.questions] == [("q1", True), ("a", False), ("q3", True)]


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ("[Yes, No, Off, 010, 1.10, null]", ["Yes", "No", "Off", "010", "1.10", "null"]),
        ("{2: Two, 1: One}", ["2", "1"]),
        ("[{es: Rojo, en: Red}, {label: {es: Azul, en: Blue}}]", ["Red", "Blue"]),
    ],
)
def test_options_are_kept_as_typed(load, options, values):
    (question,) = load(f"- ask: Pick\n  options: {options}").questions
    assert [option.value for option in question.answer.options] == values


def test_restoring_needs_no_file_and_no_key_order(load, tmp_path):
    loaded = load("language: es\nquestions:\n  - include: part.yaml", part="- {en: Why, es: Por qué}")
    (tmp_path / "part.yaml").unlink()
    restored = restore(json.loads(json.dumps(loaded.definition, sort_keys=True)))
    assert restored.version == loaded.version
    assert restored.questions[0].ask.plain("fr") == "Por qué"


def test_flags(load):
    shown, quiet = load(
        "questions: [Why]\nflags:\n  - {id: a, when: q1, text: Seen, show: true, level: URGENT}\n"
        "  - {id: q1, watch: {phrases: {es: [dolor], en: pain}}}"
    ).flags
    assert (shown.level, shown.say.plain("en")) == ("urgent", "Seen")
    assert (quiet.level, quiet.say, quiet.phrases) == ("warning", None, ("pain", "dolor"))


def test_a_prefix_renames_ids_and_references_but_not_text_or_outer_ids(load):
    block = """
questions:
  - {id: age, ask: "age of {{ who }}", label: Age, type: integer, check: age > 0}
  - repeat: kids
    count: age
    questions:
      - {id: age, ask: "{{ age2 }} {{ 'age' }}", type: integer, check: age < 99}
  - {id: side, ask: "{{age}}", options: [{value: a, when: age > 1}, b]}
computed: {age2: age * 2, total: sum(kids.age) + age}
flags: [{id: old, when: age > 90}]
"""
    form = "- {id: who, ask: Who}\n- {include: b.yaml, prefix: x, title: Partner}\n- {include: b.yaml, prefix: y_}"
    questionnaire = load(form, b=block)
    named = questionnaire.named
    assert named["x_age"].ask.names == {"who"}
    assert (named["x_age"].label, named["y_age"].label) == ("Partner: Age", "Age")
    assert named["y_kids"].count.source == "y_age"
    assert named["y_kids.age"].checks[0].that.names == {"y_kids.age"}
    assert named["y_kids.age"].ask.plain("en") == "{{ y_age2 }} {{ 'age' }}"
    assert named["y_side"].option_conditions["a"].source == "y_age > 1"
    assert named["x_total"].value.source == "sum(x_kids.age) + x_age"
    assert [(flag.id, flag.when.source) for flag in questionnaire.flags] == [
        ("x_old", "x_age > 90"),
        ("y_old", "y_age > 90"),
    ]


@pytest.mark.parametrize("target", ["../secret.yaml", "..\\secret.yaml", "link.yaml", "ABSOLUTE"])
def test_an_include_stays_in_the_folder(tmp_path, target):
    secret, folder = tmp_path / "secret.yaml", tmp_path / "forms"
    secret.write_text("- Secret", encoding="utf-8")
    folder.mkdir()
    if target == "link.yaml":
        try:
            (folder / target).symlink_to(secret)
        except OSError:
            pytest.skip("this system does not allow symbolic links")
    (folder / "a.yaml").write_text(f"- include: {target.replace('ABSOLUTE', str(secret))}", encoding="utf-8")
    with pytest.raises(QuestionnaireError, match="stays inside the questionnaire's folder"):
        load_questionnaire(folder / "a.yaml")


@pytest.mark.parametrize(
    ("form", "others", "message"),
    [
        ("- include: a.yaml", {"a": "- include: form.yaml"}, "a.yaml:1: .*form.yaml → a.yaml → form.yaml"),
        ("- include: a.yaml", {"a": "- Fine\n- {ask: A, type: nope}"}, "a.yaml:2: question 'A': unknown type"),
        ("- include: a.yaml", {"a": "- One\n- {ask: Two, when: q1}"}, "give that question an id"),
        ("- include: prt.yaml", {"part": "- A"}, "did you mean 'part.yaml'"),
        ("- include: medicine", {}, "did you mean 'medicines'"),
        ("- include: consent", {}, "write consent: {include"),
        ("- include: medicines\n- include: medicines", {}, "its own 'prefix'"),
        ("- include: a.yaml\n" * 30, {"a": "- include: b.yaml\n" * 30, "b": "- A"}, "too many includes"),
    ],
    ids=lambda _: "",
)
def test_faulty_includes(load, form, others, message):
    with pytest.raises(QuestionnaireError, match=message):
        load(form, **others)


LOOP: list[object] = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("clinic-intak", "did you mean 'clinic-intake'"),
        (".", "a folder"),
        ("- A\n- B", "not the text of a file"),
        ([{"include": "part.yaml"}], "only shipped blocks"),
        ([object()], "not object"),
        (LOOP, "nested more than"),
        ([], "'questions' is empty"),
        (None, "is empty"),
    ],
    ids=lambda _: "",
)
def test_faulty_sources(source, message):
    with pytest.raises(QuestionnaireError, match=message):
        load_questionnaire(source)


def test_finding_files(tmp_path):
    for name in ("a.yaml", "a.test.yaml", "more/b.YML", "blocks/c.yaml", ".git/d.yaml", "e.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_files([tmp_path, tmp_path / "a.yaml", "user-research"])
    assert [path.name for path in found] == ["a.yaml", "b.YML", "user-research.yaml"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("- {en: A, es: B}\n- C", "1 of 2 texts have no wording in es: question 'q2'"),
        ("- A\n- {ask: B, when: answered(q1)}", "names it by position"),
        ("- {id: a, ask: A}\n- {ask: B, label: 'For {{ a }}'}", "shown as typed"),
        ("language: sw\nquestions: [Habari]", "no built-in phrases for sw"),
        ("- A\n- {flag: f, watch: {criterion: Is sad}}", "no model is running"),
        ("- {ask: A, options: [{value: a, score: 1}, b]}", "'b' has no score"),
    ],
)
def test_warnings(load, text, warning):
    (found,) = warnings(load(text))
    assert warning in found


def test_a_source_is_kept_in_the_definition_and_must_be_a_mapping():
    source = {"link_id": "/1.2", "code": ["a|1", "b|2"]}
    loaded = load_questionnaire({"source": {"url": "urn:x"}, "questions": [{"ask": "Why?", "source": source}]})
    assert restore(loaded.definition).definition["questions"][0]["source"] == source
    assert loaded.languages == ("en-US",)
    with pytest.raises(QuestionnaireError, match="'source' must be a mapping"):
        load_questionnaire([{"ask": "Why?", "source": "elsewhere"}])
