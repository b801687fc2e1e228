"""Whatever is written where an expression belongs, the import gives a file that loads, and accounts for it."""

from random import Random

import pytest

from tests.importers.forms import extension, fhir, field, item, redcap, row, xlsform

KINDS = ("n", "t", "d", "m", "c", "y", "later", "it")
XPATH = (
    [*(f"${{{name}}}" for name in (*KINDS, "r", "inner", "k")), ".", "..", "1", "0", "'x'", "''", "'2020-01-02'"],
    "= != < >= + - * div mod and or",
    "if not selected count sum min join concat coalesce int round date today now position indexed-repeat selected-at "
    "count-selected string-length regex substr jr:choice-name format-date number string once pow instance",
)
REDCAP = (
    [*(f"[{name}]" for name in KINDS), "[m(x)]", "[e][n]", "[k]", "1", "0", "'x'", "''", "'today'", "'d'", "'h'"],
    "= <> < >= + - * / ^ and or",
    "if sum mean max round rounddown datediff abs contains left mid concat_ws isnumber isinteger year mod",
)
FHIRPATH = (
    [
        *(f"%resource.item.where(linkId='{name}'){end}" for name in KINDS for end in (".answer.value", ".answer", "")),
        *("%questionnaire.item.where(linkId='c').answerOption", "item.answer", "$this", "linkId", "1", "'x'", "{}"),
    ],
    "= != < >= + - * / & div and or",
    "where exists empty all select first not count sum ordinal extension round toString substring matches repeat",
)


def expression(random, language, depth=3):
    values, signs, functions = language
    form = random.randrange(3) if depth else 0
    if not form:
        return random.choice(values)
    first, *others = (expression(random, language, depth - 1) for _ in range(4))
    if form == 1:
        return f"({first} {random.choice(signs.split())} {others[0]})"
    name, more = random.choice(functions.split()), others[: random.choice([0, 0, 1, 1, 2])]
    return f"{first}.{name}({', '.join(more)})" if language is FHIRPATH else f"{name}({', '.join([first, *more])})"


def as_xlsform(random, count):
    kinds = ["integer", "text", "dateTime", "select_multiple xy", "select_one xy", "acknowledge"]
    rows = [*map(row, kinds, KINDS), row("begin repeat", "r"), row("integer", "inner"), row("end repeat")]
    rows += [row("calculate", "k", calculation="${n} + 1"), row("text", "it")]
    for at in range(count):
        column = random.choice(["relevant", "constraint", "calculation"])
        rows.append(row("integer", f"x{at}", **{column: expression(random, XPATH)}))
    return xlsform(*rows, row("text", "later"), xy="x y")


def as_redcap(random, count):
    rows = [field("n", validation="number"), field("t"), field("d", validation="datetime_ymd"), field("y", "yesno")]
    rows += [field("m", "checkbox", choices="x, X"), field("c", "radio", choices="1, A | x, B"), field("it")]
    for at in range(count):
        source = expression(random, REDCAP)
        rows.append(field(f"x{at}", when=source) if at % 2 else field(f"x{at}", "calc", choices=source))
    return redcap(*rows, field("later"), field("k", "calc", choices="[n] + 1"))


def as_fhir(random, count):
    options = [{"valueString": "x"}]
    items = [item("n", "integer"), item("t"), item("d", "dateTime"), item("y", "boolean"), item("it", "group")]
    items += [item("m", "choice", repeats=True, answerOption=options), item("c", "choice", answerOption=options)]
    for at in range(count):
        kind = "calculatedExpression" if at % 2 else "enableWhenExpression"
        source = {"expression": expression(random, FHIRPATH, 2)}
        items.append(item(f"x{at}", extension=[extension(kind, valueExpression=source)]))
    return fhir(*items, item("later"))


@pytest.mark.parametrize("build", [as_xlsform, as_redcap, as_fhir])
def test_each_expression_is_translated_or_reported(imported, build):
    form = imported(build(Random(3), 300))
    _, expressions, translated = form.counts
    reported = {line.partition(":")[0] for line in form.warnings.splitlines() if "`" in line}
    assert 0 < expressions - translated <= len(reported)
