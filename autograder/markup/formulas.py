"""Converts one formula. Formulas that differ only in their numbers are converted once."""

import re
from collections import Counter
from functools import lru_cache

from autograder.markup.errors import Unrenderable
from autograder.markup.syntax import typst_string

MAX_LENGTH = 20_000

# Not a bare script such as x^23, whose digits are separate, nor a length such as 2em.
_NUMBER = re.compile(r"([0-9](?<![0-9.^_][0-9])[0-9]{0,5}+(?:\.[0-9]{1,9}+)?+)(?![0-9.]| ?[a-z]{2})")
_DIGITS = re.compile("[0-9]+")
_FIRST_STAND_IN, _FIRST_LONG_STAND_IN = 7301, 73000001


@lru_cache(maxsize=4096)
def to_html(latex: str, display: bool) -> str:
    return _fill(latex, display, 0)


@lru_cache(maxsize=4096)
def to_typst(latex: str, display: bool) -> str:
    # A tagged PDF needs alternative text for each equation.
    return _fill(latex, display, 1) + f"alt:{typst_string(' '.join(latex.split()))});"


def _fill(latex: str, display: bool, output: int) -> str:
    pieces = _NUMBER.split(latex)
    numbers = pieces[1::2]
    # A display's width decides how it is set, so a long number gets a long stand-in.
    long = tuple([index for index, number in enumerate(numbers) if len(number) > 6]) if display else ()
    if templates := _templates(tuple(pieces[::2]), long, display):
        return templates[output].format(*numbers)
    try:
        return _convert(latex, display)[output]
    except Unrenderable as reason:
        raise reason.naming("formula", latex) from None


@lru_cache(maxsize=4096)
def _templates(between_numbers: tuple[str, ...], long: tuple[int, ...], display: bool) -> list[str] | None:
    """Both outputs as format strings, or None unless stand-ins for the numbers come through untouched."""
    stand_ins = [
        str((_FIRST_LONG_STAND_IN if index in long else _FIRST_STAND_IN) + index)
        for index in range(len(between_numbers) - 1)
    ]
    latex = "".join(text + number for text, number in zip(between_numbers, [*stand_ins, ""], strict=True))
    try:
        outputs = _convert(latex, display)
    except Unrenderable:
        return None
    # Each must stay one whole number, and be something that the reader sees, not a length or a colour.
    visible = " ".join(re.findall("<m(?:n|text)>([^<]*)", outputs[0]))
    for found in (Counter(_DIGITS.findall(text)) for text in (latex, visible, *outputs)):
        if any(found[number] != 1 for number in stand_ins):
            return None
    fields = {number: f"{{{index}}}" for index, number in enumerate(stand_ins)}
    quoted = (text.replace("{", "{{").replace("}", "}}") for text in outputs)
    return [_DIGITS.sub(lambda match: fields.get(match[0], match[0]), text) for text in quoted]


def _convert(latex: str, display: bool) -> tuple[str, str]:
    """MathML, and a Typst call that lacks its last argument. Both are made, so both refuse alike."""
    from autograder.markup import mathml, typst_math

    if len(latex) > MAX_LENGTH:
        raise Unrenderable(f"it is longer than {MAX_LENGTH:,} characters. Split it up.")
    tree = mathml.parse(latex, display)
    typst = typst_math.write(tree, display)
    return mathml.write(tree), typst
