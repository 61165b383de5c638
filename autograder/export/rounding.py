"""Where honest rounding leads, for an LMS that sees one answer at a time."""

import math
from collections.abc import Mapping
from typing import Any

from autograder.answers import Kind, Numeric
from autograder.authoring import Step, Variant
from autograder.marking import Trail
from autograder.marking.ranges import Box, Range, merged, widened

_NOISE = 1e-6  # Of a last digit.


class Rounding(Trail):
    """Each step hands on its values and what they round to. Steps in `given` hand on what is printed.

    A plain trail allows half a digit either way, even for a mean of exactly 5. That suits a blank among
    written steps. Compounded over a whole problem, it would pass answers that are plainly wrong.
    """

    def __init__(self, variant: Variant, given: Mapping[str, Any]) -> None:
        super().__init__(variant, given)
        self._rounded: dict[str, Range] = {}

    def handed_on(self, name: str) -> Range:
        if name in self.carried:
            return super().handed_on(name)
        if name not in self._rounded:
            kind, boxes = self.variant.kinds[name], self.reached(self.variant.problem.steps[name])
            self._rounded[name] = merged(kind, [_with_roundings(kind, box) for box in boxes])
        return self._rounded[name]

    def reached(self, step: Step) -> Range:
        """The step's values by all its routes, before its own rounding."""
        return [box for route in step.routes for box in self.recomputed(step, route)]


def _with_roundings(kind: Kind[Any], box: Box) -> Box:
    if not isinstance(kind, Numeric) or kind.atol or kind.rtol:
        return widened(kind, box)  # Such a tolerance is there for tables and for reading off a plot.
    low = tuple(_lowest(number, kind.tolerance(number)) for number in box.low)
    return Box(box.anchor, low, tuple(-_lowest(-number, kind.tolerance(number)) for number in box.high))


def _lowest(number: float, tolerance: float) -> float:
    """The least that the number becomes when rounded as asked or more finely, with ties going either way."""
    if not tolerance:
        return number
    digits = number / (2 * tolerance)
    if abs(digits - round(digits)) < _NOISE:
        return number
    return min(number - tolerance / 10, math.ceil(digits - 0.5 - _NOISE) * 2 * tolerance)
