"""A problem's texts are Jinja templates, with delimiters that leave LaTeX's braces alone."""

from collections.abc import Mapping
from functools import cache
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

from autograder.authoring import values
from autograder.markup import escape

if TYPE_CHECKING:
    from jinja2 import Environment

    from autograder.markup.templating import Filler


@cache
def names_in(text: str) -> tuple[str, ...]:
    """The given data, derived values and steps that a text uses."""
    return () if isinstance(template := _compile(text), str) else template.names


def fill(text: str, scope: Mapping[str, Any]) -> str:
    """The text as Markdown, with the values put in."""
    template = _compile(text)
    return template if isinstance(template, str) else values.settle(template(scope)).strip()


@cache
def _compile(text: str) -> "Filler | str":
    text = cleandoc(text)
    if "<<" not in text and "<%" not in text:
        return text
    from autograder.markup.templating import Filler

    return Filler(_environment().from_string(text))


@cache
def _environment() -> "Environment":
    from jinja2 import StrictUndefined

    from autograder.markup.templating import Environment

    environment = Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        undefined=StrictUndefined,
        finalize=values.written,
        optimized=False,
    )
    filters = values.fixed, values.frac, values.percent, values.join, values.listed, values.column
    environment.filters.update({function.__name__: function for function in filters}, escape=escape)
    environment.globals.update(table=values.table, zip=zip)
    return environment
