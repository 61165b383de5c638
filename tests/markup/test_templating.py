"""The tuned Jinja must render as the stock one does."""

import jinja2
import pytest
from jinja2.meta import find_undeclared_variables
from markupsafe import Markup

from autograder.markup.templating import Environment, Filler

FILES = {
    "base": "{% for row in rows %}{% block cell scoped %}<{{ row.a }}>{% endblock %}{{ loop.index }}{% endfor %}",
    "child": "{% extends 'base' %}{% block cell %}{% set a = row.a %}{{ super() }}{{ a }}{{ safe }}{% endblock %}",
}
ALONE = [
    "{{ text }} {{ safe }} {{ count }} {{ count / 4 }} {{ none }} {{ text * 100 }}",
    "{% set text = count %}{{ text }}{% for row in rows %}{{ row.a }}{{ loop.last }}{% endfor %}",
    "{% if count %}{% set safe = 1 %}{% endif %}{{ safe }}{{ range(count) | list }}",
    "{% macro twice(x) %}{{ x }}{{ x }}{{ text }}{% endmacro %}{{ twice(count) }}{{ text.upper() }}",
]
VALUES = {"rows": [{"a": "&"}, {"a": 2}], "text": "<i>'", "safe": Markup("<b>"), "count": 3}


def both():
    return [
        kind(loader=jinja2.DictLoader(FILES), autoescape=True) for kind in (Environment, jinja2.Environment)
    ]


@pytest.mark.parametrize("name", FILES)
def test_blocks_see_the_same_values(name):
    ours, stock = (environment.get_template(name).render(VALUES) for environment in both())
    assert ours == stock


@pytest.mark.parametrize("source", ALONE)
def test_a_filler_needs_and_gives_the_same_each_time(source):
    ours, stock = both()
    filler = Filler(ours.from_string(source))
    assert set(filler.names) == find_undeclared_variables(stock.parse(source))
    for values in VALUES, VALUES | {"count": 0, "text": "other"}:
        assert filler(values) == stock.from_string(source).render(values)
