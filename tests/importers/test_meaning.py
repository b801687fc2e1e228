"""Random logic gives the same results after an import as under the source's own rules, for every mix of blanks."""

import itertools
import math
import operator
from dataclasses import dataclass
from datetime import date
from random import Random

import pytest

from tests.importers.forms import field, redcap, row, xlsform

ANSWERS = {"a": ["1", "2"], "b": ["1", "2"], "n": [0, 5], "m": [[], ["x"], ["x", "y"]], "y": [True, False]}
SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


@dataclass
class Facts:
    answers: dict
    today = date(2026, 3, 10)
    language = "en"

    def value(self, key):
        return self.answers.get(key)

    def skipped(self, key):
        return False


def number(value):
    return math.nan if value is None else float(value)


def atom(random, odk):
    """A comparison in the source's syntax, and a function that gives the source's result."""
    name = "${{{}}}".format if odk else "[{}]".format
    sign, equal, code = random.choice(list(SIGNS)), random.choice(["=", "!="]), random.choice("12")
    holds, same, yes = SIGNS[sign], SIGNS[equal], random.random() < 0.5
    subject, word = random.choice("anym" if odk else "any"), ["0", "1", "no", "yes"][2 * odk + yes]
    ticked = "selected(${m}, 'y')" if odk else f"[m(y)] {equal} '{int(yes)}'"
    return random.choice(
        [
            (f"{name('a')} {equal} '{code}'", lambda v: same(v["a"], code)),
            (f"{name('a')} {equal} {name('b')}", lambda v: same(v["a"], v["b"])),
            (f"{name('b')} {sign} {code}", lambda v: holds(number(v["b"]), int(code))),
            (f"{name('n')} - {name('a')} {sign} 3", lambda v: holds(number(v["n"]) - number(v["a"]), 3)),
            (f"{name(subject)} {equal} ''", lambda v: same(v[subject] is None or v[subject] == [], True)),
            (f"{name('y')} {equal} '{word}'", lambda v: same(v["y"], yes)),
            (ticked, lambda v: same("y" in (v["m"] or []), yes) if not odk else "y" in (v["m"] or [])),
            (f"if({name('n')} > 1, 2, 1) {sign} {code}", lambda v: holds(1 + (number(v["n"]) > 1), int(code))),
        ]
    )


def condition(random, odk, depth=3):
    form = random.choice(["atom", "and", "or", "not"]) if depth else "atom"
    if form == "atom":
        return atom(random, odk)
    (first, one), (second, other) = (condition(random, odk, depth - 1) for _ in range(2))
    if form == "not":
        return f"not({first})", lambda v: not one(v)
    return f"({first} {form} {second})", lambda v: (all if form == "and" else any)([one(v), other(v)])


def as_xlsform(conditions):
    asked = [row("select_one two", "a"), row("select_one two", "b"), row("integer", "n")]
    asked += [row("select_multiple xy", "m"), row("select_one yn", "y")]
    for at, (source, _) in enumerate(conditions):
        asked += [row("text", f"w{at}", relevant=source), row("calculate", f"c{at}", calculation=f"if({source}, 1, 0)")]
    return xlsform(*asked, two="1 2", xy="x y", yn=[{"name": word, "label": word} for word in ("yes", "no")])


def as_redcap(conditions):
    asked = [field(name, "radio", choices="1, One | 2, Two") for name in "ab"]
    asked += [field("n", validation="integer"), field("m", "checkbox", choices="x, X | y, Y"), field("y", "yesno")]
    for at, (source, _) in enumerate(conditions):
        asked += [field(f"w{at}", when=source), field(f"c{at}", "calc", choices=f"if({source}, 1, 0)")]
    return redcap(*asked)


@pytest.mark.parametrize("build", [as_xlsform, as_redcap])
def test_conditions_and_calculations_mean_what_they_meant(imported, build):
    random = Random(7)
    conditions = [condition(random, build is as_xlsform) for _ in range(120)]
    form = imported(build(conditions))
    assert "not carried over" not in form.warnings
    for values in itertools.product(*([None, *known] for known in ANSWERS.values())):
        facts = Facts(dict(zip(ANSWERS, values, strict=True)))
        for at, (source, holds) in enumerate(conditions):
            question, expected = form[f"w{at}"], holds(facts.answers)
            asked = not question.hidden and (question.when is None or bool(question.when.evaluate(facts)))
            assert asked == expected, (source, question.when, facts.answers)
            assert form[f"c{at}"].value.evaluate(facts) == expected, (source, facts.answers)


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("${a} = '1'", "a == '1'"),
        ("(${a} = 1) or (${a} = “2”)", "a in ['1', '2']"),
        ("${a} != '1'", "a is not '1'"),
        ("not(selected(${m}, 'x'))", "(not selected(m, 'x')) is not false"),
        ("${y} = 'yes' and ${n} > 3", "y and n > 3"),
        ("${n} != ''", "answered(n)"),
    ],
)
def test_common_conditions_stay_plain(imported, source, written):
    assert imported(as_xlsform([(source, None)]))["w0"].when.source == written
