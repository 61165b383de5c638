"""Formulas that differ only in their numbers are converted once, with stand-ins, and then filled in."""

import re
from collections.abc import Callable, Sequence
from operator import itemgetter

Stencil = Callable[[list[str]], str]
"""Takes the numbers, in the order of the source."""

NUMBER = re.compile(
    r"""( [0-9] (?<![0-9.^_\#].) [0-9]{0,5}+ (?: \.[0-9]{1,9}+ )?+ )  # The digits of x^23 are separate.
        (?! [0-9] | \.\S | [ ]?(?:e[mx]|p[tc]|[cm]m|in|mu)\b )  # A length is not shown.""",
    re.VERBOSE,
)
_SHORT = 6
# A long one goes on with 3333.
_STAND_INS = [f"{hundredths / 100:.2f}" for hundredths in range(700, 1000)]
_STAND_IN = re.compile(r"(?<![0-9])([7-9]\.[0-9]{2})(?:3333)?(?![0-9])")
_INDEX = {stand_in: index for index, stand_in in enumerate(_STAND_INS)}


def long_ones(numbers: Sequence[str]) -> tuple[int, ...]:
    """Widths decide how Typst sets a display, so these numbers need long stand-ins there."""
    return tuple([index for index, number in enumerate(numbers) if len(number) > _SHORT])


def with_stand_ins(between: Sequence[str], long: Sequence[int]) -> str | None:
    """The source, unless its stand-ins could not be told from the rest of it."""
    count = len(between) - 1
    if count > len(_STAND_INS) or any(map(_STAND_IN.search, between)):
        return None
    stand_ins = [_STAND_INS[index] + "3333" * (index in long) for index in range(count)]
    return "".join(text + number for text, number in zip(between, [*stand_ins, ""], strict=True))


def stand_ins_in(text: str) -> list[int]:
    """Which of the source's numbers the text holds, sorted."""
    return sorted(_INDEX[found] for found in _STAND_IN.findall(text))


def stencil(converted: str) -> Stencil:
    """Puts numbers where the converted text has their stand-ins."""
    pieces = _STAND_IN.split(converted)
    if len(pieces) == 1:
        return lambda numbers: converted
    fixed = pieces[::2]
    order = [
        place // 2 if place % 2 == 0 else len(fixed) + _INDEX[piece] for place, piece in enumerate(pieces)
    ]
    pick = itemgetter(*order)
    return lambda numbers: "".join(pick(fixed + numbers))
