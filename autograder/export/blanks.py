"""The numbers that each blank of a step accepts, and those that its named mistakes lead to."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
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
            index
            for index, number in enumerate(kind.numbers(aligned))
            if not any(span.holds(_decimal(number)) for span in found[index].accepted)
        ]
        for index in wrong:
            credit = mistake.credit
            if len(wrong) < len(found):  # The blanks that the mistake leaves right count towards its credit.
                credit = max(Fraction(0), 1 - (1 - credit) * len(found) / len(wrong))
            spans = _spans(rounded, index)
            found[index].diagnoses.extend(Diagnosis(span, credit, feedback) for span in spans)
    return found


def _rounded(kind: Numeric[Any], key: Any, value: Any, boxes: Range) -> Range:
    """The value and the boxes whose numbers pair up with the key's, with room for the step's own rounding."""
    alike = [box for box in boxes if box.anchor == key or kind.align(box.anchor, key) == box.anchor]
    if value not in [box.anchor for box in alike]:
        alike.append(point(kind, value))
    return merged(kind, [widened(kind, box) for box in alike])


def _span(box: Box, index: int) -> Span:
    """Rounded outwards, by at most a thousandth of its width."""
    low, high = _decimal(box.low[index]), _decimal(box.high[index])
    if low == high:
        return Span(low, high)
    unit = Decimal(1).scaleb((high - low).adjusted() - 3)
    return Span(low.quantize(unit, ROUND_FLOOR).normalize(), high.quantize(unit, ROUND_CEILING).normalize())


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
