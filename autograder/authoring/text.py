"""A problem's texts are Jinja templates, with delimiters that leave LaTeX's braces alone."""

from collections.abc import Mapping
from functools import cache
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

from autograder.authoring import values
from autograder.markup import escape

if TYPE_CHECKING:
    from jinja2 import Environment, Template


def names_in(text: str) -> tuple[str, ...]:
    """The given data, derived values and steps that a text uses."""
    return _compile(text)[1]


def fill(text: str, scope: Mapping[str, Any]) -> str:
    """The text as Markdown, with the values put in."""
    template, names = _compile(text)
    if isinstance(template, str):
        return template
    return values.settle(template.render({name: scope[name] for name in names})).strip()


@cache
def _compile(text: str) -> tuple["Template | str", tuple[str, ...]]:
    text = cleandoc(text)
    if "<<" not in text and "<%" not in text:
        return text, ()
    from jinja2.meta import find_undeclared_variables

    tree = _environment().parse(text)
    return _environment().from_string(tree), tuple(sorted(find_undeclared_variables(tree)))


@cache
def _environment() -> "Environment":
    from jinja2 import StrictUndefined

    from autograder.markup.templating import Environment

    environment = Environment(
        "<%", "%>", "<<", ">>", "<#", "#>", undefined=StrictUndefined, finalize=values.written
    )
    filters = values.fixed, values.frac, values.percent, values.join, values.listed, values.column
    environment.filters.update({function.__name__: function for function in filters}, escape=escape)
    environment.globals.update(table=values.table, zip=zip)
    return environment
