"""The numbers that each blank of a step accepts, and those that its named mistakes lead to."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from markupsafe import Markup

from autograder.answers import Numeric
from autograder.authoring import Mistake, Step
from autograder.export.model import Blank, Diagnosis, Span
from autograder.marking import Trail
from autograder.marking.ranges import Box, Range, merged, point, widened


class Mistaken(NamedTuple):
    """A named mistake in one variant."""

    mistake: Mistake
    value: Any
    feedback: Markup


def blanks(honest: Trail, step: Step, kind: Numeric[Any], mistakes: list[Mistaken]) -> list[Blank]:
    """One for each number in the step's key."""
    key = honest.variant.key[step.name]
    boxes = _rounded(kind, key, key, honest.reached(step))
    found = [
        Blank(Decimal(kind.numeral(number)), _spans(boxes, index), [])
        for index, number in enumerate(kind.numbers(key))
    ]
    for mistake, value, feedback in mistakes:
        if (aligned := kind.align(value, key)) is None:
            continue
        rounded = _rounded(kind, key, aligned, honest.recomputed(step, mistake.rule))
        wrong = [
            i for i, number in enumerate(kind.numbers(aligned)) if not found[i].accepts(_decimal(number))
        ]
        for index in wrong:
            credit = mistake.credit
            if len(wrong) < len(found):  # The blanks that the mistake leaves right count towards its credit.
                credit = max(Fraction(0), 1 - (1 - credit) * len(found) / len(wrong))
            for span in _spans(rounded, index):
                found[index].diagnoses.append(Diagnosis(span, credit, feedback))
    return found


def _rounded(kind: Numeric[Any], key: Any, value: Any, boxes: Range) -> Range:
    """The value and the boxes whose numbers pair up with the key's, with room for the step's own rounding."""
    rounded, has_value = [], False
    for box in boxes:
        if box.anchor == key or kind.align(box.anchor, key) == box.anchor:
            rounded.append(widened(kind, box))
            has_value = has_value or box.anchor == value
    return merged(kind, rounded if has_value else [*rounded, widened(kind, point(kind, value))])


def _span(box: Box, index: int) -> Span:
    """Rounded outwards, by at most a thousandth of its width."""
    low, high = _decimal(box.low[index]), _decimal(box.high[index])
    if low == high:
        return Span(low, high)
    unit = _power_of_ten((high - low).adjusted() - 3)
    return Span(low.quantize(unit, ROUND_FLOOR).normalize(), high.quantize(unit, ROUND_CEILING).normalize())


@cache
def _power_of_ten(exponent: int) -> Decimal:
    return Decimal(1).scaleb(exponent)


def _decimal(number: float) -> Decimal:
    """Without float noise, which would put 0.3 outside the span of an exact 0.1 + 0.2."""
    return Decimal(int(number)) if number % 1 == 0 and abs(number) < 2**53 else Decimal(f"{number:.13g}")


def _spans(boxes: Range, index: int) -> list[Span]:
    """Those of one of the numbers. What lies between two routes stays out."""
    if len(boxes) == 1:
        return [_span(boxes[0], index)]
    joined: list[Span] = []
    for span in sorted([_span(box, index) for box in boxes]):
        if joined and span.low <= joined[-1].high:
            joined[-1] = Span(joined[-1].low, max(joined[-1].high, span.high))
        else:
            joined.append(span)
    return joined
