import pytest

from interviewer.base.errors import InterviewerError
from interviewer.questionnaire.template import mistakes, render


class Shown(str):
    value = 2


VARIABLES = {"name": Shown("<b>{{ 1 }}"), "pills": [{"items": "a", "n": Shown("two")}, {"items": "b", "n": Shown("")}]}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ name }} {{ name.value * 2 }}{{ none }}", "<b>{{ 1 }} 4"),
        ("{% for p in pills %}\n{{ loop.index }}/{{ loop.length }} {{ p.items }}\n{% endfor %}", "1/2 a\n2/2 b"),
        ("{{ pills | map(attribute='items') | join(', ') | upper }}", "A, B"),
        ("{{ pills | selectattr('n') | list | length }} {{ pills | sum(attribute='n.value') }}", "1 4"),
        ("{% for k, v in {'a': 1}.items() %}{{ k ~ v }}{% endfor %}{{ '-' * 3 }}", "a1---"),
        ("{% for p in [] %}x{% else %}{{ 2.345 | round(1) }}{% endfor %}", "2.3"),
    ],
)
def test_rendering(template, expected):
    assert mistakes(template, VARIABLES) == []
    assert render(template, VARIABLES) == expected


@pytest.mark.parametrize(
    "template",
    [
        "{% include 'other.txt' %}",
        "{{ name.__class__ }}",
        "{{ name['__class__'] }}",
        "{{ name | attr('upper') }}",
        "{{ '{0.__class__}'.format(name) }}",
        "{{ name.ljust(10 ** 9) }}",
        "{{ name | center(999999999) }}",
        "{{ '%999999999s' % name }}",
        "{{ name * 999999999 }}",
        "{{ 9 ** 999999999 }}",
        "{{ pills.clear() }}",
        "{{ range(999999999) | list }}",
        "{% macro m() %}{{ m() }}{% endmacro %}",
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
        "{% set a = 'x' * 99999 %}{{ a | replace('x', a) }}",
        "{% set a = 'x' * 99999 %}{{ a | join(a) }}",
        pytest.param("{% set a = name %}" + "{% set a = a ~ a %}" * 60, id="doubled text"),
        pytest.param("{% set a = name %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}", id="doubled list"),
        pytest.param("{{ " + "(" * 2000 + "1" + ")" * 2000 + " }}", id="deep"),
    ],
)
def test_refused(template):
    mistakes(template, VARIABLES)
    with pytest.raises(InterviewerError, match="The summary template failed"):
        render(template, VARIABLES)
