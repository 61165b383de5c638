"""Converts one formula. Formulas that differ only in their numbers are converted once."""

import re
from functools import lru_cache

from autograder.markup import stencils
from autograder.markup.errors import Unrenderable
from autograder.markup.syntax import typst_string

MAX_LENGTH = 20_000

_SEEN = re.compile("<m(?:n|text)>([^<]*)")


@lru_cache(maxsize=4096)
def to_html(latex: str, display: bool) -> str:
    return _fill(latex, display, 0)


@lru_cache(maxsize=4096)
def to_typst(latex: str, display: bool) -> str:
    return _closed(_fill(latex, display, 1), latex)


def _closed(call: str, latex: str) -> str:
    """A tagged PDF needs alternative text for each equation. A box around it is still open too."""
    return f"{call}alt:{typst_string(' '.join(latex.split()))}){')' * call.startswith('#box(')};"


def _fill(latex: str, display: bool, output: int) -> str:
    pieces = stencils.NUMBER.split(latex)
    numbers = pieces[1::2]
    if both := _stencils(
        tuple(pieces[::2]), stencils.long_ones(numbers) if display and output else (), display
    ):
        return both[output](numbers)
    try:
        return _convert(latex, display)[output]
    except Unrenderable as reason:
        raise reason.naming("formula", latex) from None


@lru_cache(maxsize=4096)
def _stencils(
    between: tuple[str, ...], long: tuple[int, ...], display: bool
) -> list[stencils.Stencil] | None:
    """One for each output, or None unless stand-ins for the numbers come through untouched."""
    if (latex := stencils.with_stand_ins(between, long)) is None:
        return None
    try:
        outputs = _convert(latex, display)
    except Unrenderable:
        return None
    # Each must stay one whole number, and be something that the reader sees, not a length or a colour.
    seen, each_once = " ".join(_SEEN.findall(outputs[0])), list(range(len(between) - 1))
    if any(stencils.stand_ins_in(text) != each_once for text in (seen, *outputs)):
        return None
    return [stencils.stencil(text) for text in outputs]


def _convert(latex: str, display: bool) -> tuple[str, str]:
    """MathML, and a Typst call that lacks its last argument. Both are made, so both refuse alike."""
    from autograder.markup import mathml, typst_math

    if len(latex) > MAX_LENGTH:
        raise Unrenderable(f"it is longer than {MAX_LENGTH:,} characters. Split it up.")
    tree = mathml.parse(latex, display)
    typst = typst_math.write(tree, display)
    return mathml.write(tree), typst
