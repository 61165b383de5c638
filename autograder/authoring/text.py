"""A problem's texts are Jinja templates, with delimiters that leave LaTeX's braces alone."""

from collections.abc import Mapping
from functools import cache
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

from autograder.authoring import values
from autograder.markup import escape

if TYPE_CHECKING:
    from autograder.markup.templating import Language, Template


@cache
def names_in(text: str) -> tuple[str, ...]:
    """The given data, derived values and steps that a text uses."""
    return () if isinstance(template := _compile(text), str) else template.names


def fill(text: str, scope: Mapping[str, Any]) -> str:
    """The text as Markdown, with the values put in."""
    template = _compile(text)
    return template if isinstance(template, str) else values.settle(template.fill(scope)).strip()


@cache
def _compile(text: str) -> "Template | str":
    text = cleandoc(text)
    if not any(opening in text for opening in ("<<", "<%", "<#")):
        return text
    from autograder.markup.templating import Template

    return Template(text, _language())


@cache
def _language() -> "Language":
    from autograder.markup.templating import Language

    formats = values.fixed, values.frac, values.percent, values.join, values.listed, values.column
    filters: dict[str, Any] = {function.__name__: function for function in formats}
    return Language(values.written, filters | {"escape": escape}, {"table": values.table, "zip": zip})
