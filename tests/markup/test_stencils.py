"""A stencil must give what converting the formula afresh gives, or a student would see another's numbers."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.markup import MarkupError, formulas, fragments, to_html, to_typst
from autograder.markup.errors import Unrenderable

NUMBERS = ["0", "1", "2", "23", "3.5", "7.00", "7.01", "8.25", "0.568021", "1234567", "−4", "-4", "3333"]
MATHS = [
    " ",
    "{",
    "}",
    "^",
    "_",
    "-",
    "+",
    ".",
    "em",
    r"\frac",
    r"\sqrt",
    r"\hspace{",
    r"\text{",
    r"\log",
    "|",
]


def mixed(parts, most):
    return st.lists(st.sampled_from(NUMBERS) | parts, max_size=most).map("".join)


texts = st.builds("{0}{1}{0}".format, st.sampled_from(["$", "$$"]), mixed(st.sampled_from(MATHS), 8))


def afresh(markdown, output):
    def write(latex, display):
        try:
            html, typst = formulas._convert(latex, display)
        except Unrenderable as reason:
            raise reason.naming("formula", latex) from None
        return html if output == "html" else formulas._closed(typst, latex)

    return fragments._convert(markdown, output, False, write, None)


def outcome(convert, *arguments):
    """Without the guesses at widths, which go by the stand-ins."""
    try:
        return re.sub(r"fitted\(at-most:\d+em,", "math.equation(block:true,", convert(*arguments))
    except MarkupError as error:
        return str(error)


@settings(max_examples=600)
@given(texts)
@example(r"$\frac12 + x^23 + \hspace{2 em} 5$")
@example("$3. + 4.5.$")
def test_a_stencil_gives_what_converting_afresh_gives(markdown):
    assert outcome(to_html, markdown) == outcome(afresh, markdown, "html")
    assert outcome(to_typst, markdown) == outcome(afresh, markdown, "typst")


@pytest.mark.parametrize("convert", [to_html, to_typst])
def test_new_numbers_fill_the_stencil(convert, monkeypatch):
    text = r"$\bar x = {} / {}$"
    expected = afresh(text.format(12, 0.25), convert.__name__.removeprefix("to_"))
    convert(text.format(3.5, 4.75))
    monkeypatch.delattr(formulas, "_convert")
    assert convert(text.format(12, 0.25)) == expected


def test_more_numbers_than_stand_ins_all_come_through():
    numbers = [f"{n}.5" for n in range(400)]
    assert re.findall("<mn>(.*?)</mn>", to_html(f"${' + '.join(numbers)}$")) == numbers
