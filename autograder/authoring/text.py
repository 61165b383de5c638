"""A problem's texts are Jinja templates, with delimiters that leave LaTeX's braces alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

from autograder.authoring import values
from autograder.markup import escape

if TYPE_CHECKING:
    from autograder.markup.templating import Language, Template


class Prose(str):
    """A text from a document, which knows the number of each of its lines there."""

    numbers: Sequence[int] = ()

    @classmethod
    def of(cls, lines: Sequence[tuple[int, str]]) -> "Prose":
        written = [place for place, (_, text) in enumerate(lines) if text.strip()]
        lines = lines[written[0] : written[-1] + 1] if written else []
        prose = cls("\n".join(text for _, text in lines))
        prose.numbers = [number for number, _ in lines]
        return prose


def is_template(text: str) -> bool:
    return "<<" in text or "<%" in text or "<#" in text


def mentions(texts: Iterable[str], name: str) -> bool:
    """Whether any of the texts uses the name. Only those are compiled that have the word in a tag."""
    in_tag = re.compile(rf"<[<%](?:(?!>>|%>).)*?\b{name}\b", re.DOTALL)
    return any(name in text and in_tag.search(text) and name in names_in(text) for text in texts)


@cache
def names_in(text: str) -> tuple[str, ...]:
    """The given data, derived values and steps that a text uses."""
    return () if isinstance(template := _compile(text), str) else template.names


def fill(text: str, scope: Mapping[str, Any]) -> str:
    """The text as Markdown, with the values put in."""
    template = _compile(text)
    return template if isinstance(template, str) else values.settle(template.fill(scope)).strip()


@lru_cache(maxsize=None, typed=True)
def _compile(text: str) -> "Template | str":
    text = str(text) if isinstance(text, Prose) else cleandoc(text)
    if not is_template(text):
        return text
    from autograder.markup.templating import Template

    return Template(text, _language())


@cache
def _language() -> "Language":
    from autograder.markup.templating import Language

    formats = values.fixed, values.frac, values.percent, values.join, values.listed, values.column
    filters: dict[str, Any] = {function.__name__: function for function in formats}
    return Language(values.written, filters | {"escape": escape}, {"table": values.table, "zip": zip})
