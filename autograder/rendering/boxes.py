"""How large an answer's box is. Only its kind decides, so that the size tells nothing of the key."""

from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

from autograder.answers import Choice, Interval, Kind, Matrix, Number, Region, Selection, Set, Vector


class Size(NamedTuple):
    """In millimetres on paper. A box of no width is as wide as the page. `lines` are those on screen."""

    width: int
    height: int = 11
    lines: int = 1


def size_of(kind: Kind[Any]) -> Size:
    match kind:
        case Number(decimals=0):
            return Size(30)
        case Number() | Choice() | Selection():
            return Size(42)
        case Interval() | Region():
            return Size(70)
        case Set():
            return Size(70 if len("".join(kind.universe)) <= 16 else 0)
        case Vector():
            return Size(70 if 0 < len(kind.names) <= 3 else 0)
        case Matrix():
            rows = len(kind.names) or 3
            return Size(70 if kind.names and len(kind.names[0]) <= 3 else 0, 3 + 9 * rows, max(rows, 2))
    return Size(0, 15)  # A formula may hold a fraction.


def size_for_words(points: Fraction, room: int) -> Size:
    """The more an answer in words is worth, the more is expected. Its `room` for working is inside the box."""
    lines = min(max(ceil(2 * points), 2) + max(room, 2), 16)
    return Size(0, 3 + 8 * lines, lines)
