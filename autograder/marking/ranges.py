"""Ranges of values: what a student may have had in the calculator at each step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import add, sub
from typing import Any

from autograder.answers import Kind, Numeric

Numbers = tuple[float, ...]

_NOISE = 1e-6  # Of a last digit.


@dataclass(slots=True)
class Box:
    """The values of one shape whose numbers lie between `low` and `high`. `anchor` is one of them."""

    anchor: Any
    low: Numbers
    high: Numbers


# A decision near its threshold has several outcomes, and a step has a box for each of its routes.
Range = list[Box]


def point(kind: Kind[Any], value: Any) -> Box:
    numbers = kind.numbers(value)
    return Box(value, numbers, numbers)


def widened(kind: Kind[Any], box: Box) -> Box:
    """The box with room for the step's own rounding."""
    if not box.low:
        return box
    slack = kind.tolerances(box.anchor)
    return Box(box.anchor, tuple(map(sub, box.low, slack)), tuple(map(add, box.high, slack)))


def with_roundings(kind: Kind[Any], box: Box) -> Box:
    """The box with all that its values round to.

    A mean of exactly 5 stays 5. Half a digit either way, compounded over many blank steps, would pass
    answers that are plainly wrong.
    """
    if not box.low:
        return box
    if not isinstance(kind, Numeric) or kind.atol or kind.rtol:
        return widened(kind, box)  # Such a tolerance is there for tables and for reading off a plot.
    low = tuple([_lowest(number, kind.tolerance(number)) for number in box.low])
    return Box(box.anchor, low, tuple([-_lowest(-number, kind.tolerance(number)) for number in box.high]))


def _lowest(number: float, tolerance: float) -> float:
    """The least that the number becomes when rounded as asked or more finely, with ties going either way."""
    if not tolerance:
        return number
    digits = number / (2 * tolerance)
    if abs(digits - round(digits)) < _NOISE:
        return number
    return min(number - tolerance / 10, math.ceil(digits - 0.5 - _NOISE) * 2 * tolerance)


def hull(kind: Kind[Any], values: Sequence[Any]) -> Range:
    """The smallest box around the values of each shape."""
    shapes: list[tuple[Any, list[Numbers]]] = []
    for value in dict.fromkeys(values):
        for anchor, members in shapes:
            if (aligned := kind.align(value, anchor)) is not None:
                members.append(kind.numbers(aligned))
                break
        else:
            shapes.append((value, [kind.numbers(value)]))
    return [_around(anchor, members) for anchor, members in shapes]


def merged(kind: Kind[Any], boxes: Range) -> Range:
    """The range with overlapping boxes of one shape joined. What lies between two routes stays out."""
    if len(boxes) < 2:
        return boxes
    joined: Range = []
    for box in boxes:
        for index, other in enumerate(joined):
            if _overlap(box, other) and kind.align(box.anchor, other.anchor) == box.anchor:
                joined[index] = _around(other.anchor, [box.low, box.high, other.low, other.high])
                break
        else:
            joined.append(box)
    return joined


def covers(kind: Kind[Any], boxes: Range, value: Any) -> bool:
    """Whether the value is within tolerance of something in the range."""
    for box in boxes:
        if kind.matches(value, box.anchor):
            return True
        if box.low != box.high and (aligned := kind.align(value, box.anchor)) is not None:
            inside = _clamped(kind.numbers(aligned), box.low, box.high)
            if kind.matches(value, kind.with_numbers(box.anchor, inside)):
                return True
    return False


def nearest(kind: Kind[Any], boxes: Range, value: Any) -> tuple[Any, Any] | None:
    """The value in the boxes' shape, and what is nearest to it in them, number by number."""
    for box in boxes:
        if (aligned := kind.align(value, box.anchor)) is not None:
            numbers = kind.numbers(aligned)
            options = [
                _clamped(numbers, each.low, each.high) for each in boxes if len(each.low) == len(numbers)
            ]
            chosen = map(_closest, numbers, zip(*options, strict=True))
            return aligned, kind.with_numbers(box.anchor, tuple(chosen))
    return None


def _closest(number: float, options: Numbers) -> float:
    return min(options, key=lambda option: abs(option - number))


def behind(kind: Kind[Any], written: Any, recomputed: Range) -> Box:
    """What may lie behind a written answer.

    That is the span of the answer and the recomputed values that round to it. If none do, it is the
    answer give or take its rounding.
    """
    aligned = (kind.align(written, box.anchor) for box in recomputed)
    anchor = next((value for value in aligned if value is not None), written)
    rounding = widened(kind, point(kind, anchor))
    near = [box for box in recomputed if _overlap(box, rounding)]
    edges = [_clamped(edge, rounding.low, rounding.high) for box in near for edge in (box.low, box.high)]
    return _around(anchor, [kind.numbers(anchor), *edges]) if near else rounding


def _overlap(first: Box, second: Box) -> bool:
    return len(first.low) == len(second.low) and all(
        map(_in_order, map(max, first.low, second.low), map(min, first.high, second.high))
    )


def _in_order(low: float, high: float) -> bool:
    return low <= high + 1e-12 * abs(high)


def _clamped(numbers: Numbers, low: Numbers, high: Numbers) -> Numbers:
    return tuple(map(min, map(max, numbers, low), high))


def _around(anchor: Any, members: Sequence[Numbers]) -> Box:
    if len(members) == 1 or not members[0]:
        return Box(anchor, members[0], members[0])
    return Box(anchor, tuple(map(min, *members)), tuple(map(max, *members)))
