"""A problem's texts are Jinja templates, with delimiters that leave LaTeX's braces alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from inspect import cleandoc
from traceback import extract_tb
from typing import TYPE_CHECKING, Any

from autograder.authoring import values
from autograder.authoring.rule import on_line
from autograder.errors import AutograderError
from autograder.markup import MarkupError, escape

if TYPE_CHECKING:
    from autograder.markup.templating import Language, Template

_JINJA_HELP = "A value goes between << and >>. For much less than, write \\ll."


class SyntaxFault(AutograderError):
    lineno = 1
    """Counted from the start of the text."""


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

    @classmethod
    def at(cls, line: int, text: str) -> "Prose":
        """A text in quotes, in a cell."""
        return cls.of([(line, each) for each in cleandoc(text).split("\n")])


def placed(error: Exception, text: str, quoted: str = "") -> Exception:
    """The error that arose in a text, with its line in the document. `quoted` is roughly what stands there."""
    if not (isinstance(text, Prose) and text.numbers):
        raise error
    in_template = [each.lineno for each in extract_tb(error.__traceback__) if each.filename == "<template>"]
    line = getattr(error, "lineno", None) or (in_template and in_template[-1]) or 1
    if quoted := (error.source if isinstance(error, MarkupError) else quoted)[:500]:
        matchers = (SequenceMatcher(None, each, quoted, autojunk=False) for each in text.split("\n"))
        shared = [matcher.find_longest_match().size for matcher in matchers]
        line = shared.index(max(shared)) + 1
    return on_line(text.numbers[min(line, len(text.numbers)) - 1], error)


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
    try:
        return template if isinstance(template, str) else values.settle(template.fill(scope)).strip()
    except Exception as error:
        raise placed(error, text) from error


@lru_cache(maxsize=None, typed=True)
def _compile(text: str) -> "Template | str":
    source = str(text) if isinstance(text, Prose) else cleandoc(text)
    if not is_template(source):
        return source
    from jinja2 import TemplateSyntaxError

    from autograder.markup.templating import Template

    try:
        return Template(source, _language())
    except TemplateSyntaxError as error:
        fault = SyntaxFault(f"This text can't be read: {str(error.message).rstrip('.')}. {_JINJA_HELP}")
        fault.lineno = error.lineno
        raise placed(fault, text) from None


@cache
def _language() -> "Language":
    from autograder.markup.templating import Language

    formats = values.fixed, values.frac, values.percent, values.join, values.listed, values.column
    filters: dict[str, Any] = {function.__name__: function for function in formats}
    functions: Any = values.table, zip, len, abs, min, max, sum, round, sorted
    return Language(values.written, filters | {"escape": escape}, {each.__name__: each for each in functions})
