"""Markdown with LaTeX maths, written once, as HTML and as Typst markup."""

from autograder.markup.errors import MarkupError
from autograder.markup.fragments import (
    Embed,
    Reference,
    to_html,
    to_html_inline,
    to_html_with,
    to_typst,
    to_typst_inline,
)
from autograder.markup.syntax import MATH, REFERENCE, escape, plain_text, typst_string

__all__ = [
    "MATH",
    "REFERENCE",
    "Embed",
    "MarkupError",
    "Reference",
    "escape",
    "plain_text",
    "to_html",
    "to_html_inline",
    "to_html_with",
    "to_typst",
    "to_typst_inline",
    "typst_string",
]
