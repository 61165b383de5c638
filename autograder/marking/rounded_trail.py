"""Ranges for a student who also rounds the values that are not asked for."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from math import inf
from operator import add, sub
from typing import Any

from autograder.answers import Kind, rounding
from autograder.authoring import Rule, Step
from autograder.marking.intermediates import ENOUGH_DIGITS, Inputs, furthest, half_digit, noted, spread
from autograder.marking.ranges import Box, Numbers, Range, covers, nearest
from autograder.marking.trail import Trail

# Where in its box an input is put. Its ends and its middle are round numbers, whose quotients need no rounding.
_INSIDE = 0.381966


class RoundedTrail(Trail):
    """The same way through a variant as the trail `exact`, with each value on the way noted to four digits."""

    digits = ENOUGH_DIGITS

    def __init__(self, exact: Trail) -> None:
        super().__init__(exact.variant, exact.carried, exact.unrounded)
        self.exact = exact

    def leads_to(self, step: Step, rules: Sequence[Rule], value: Any) -> bool:
        kind = self.variant.kinds[step.name]
        near = [rule for rule in rules if self._is_near(step, rule, value, all)]
        return any(covers(kind, self.recomputed(step, rule), value) for rule in near)

    def range_for_entries(self, step: Step, rule: Rule, value: Any) -> Range:
        """The rule's range, with room for rounding if that could matter to an entry of the value."""
        return (self if self._is_near(step, rule, value, any) else self.exact).recomputed(step, rule)

    def handed_on(self, name: str) -> Range:
        """An answer that has more digits may be used with fewer."""
        boxes = self.exact.handed_on(name) if self._is_written_finely(name) else super().handed_on(name)
        return [_with_noted(box, self.digits, repeat(inf)) for box in boxes]

    def range_over(self, inputs: Callable[[str], Range], step: Step, rule: Rule) -> Range:
        boxes = super().range_over(inputs, step, rule)
        if not any(box.low for box in boxes) or (earlier := self._typical_inputs(step, rule)) is None:
            return boxes
        room = spread(self.variant, step, rule, earlier, self.digits)
        kind = self.variant.kinds[step.name]
        return [self._widened(kind, box, room) if len(box.low) == len(room) else box for box in boxes]

    def _widened(self, kind: Kind[Any], box: Box, room: Numbers) -> Box:
        """The result may be noted too, where that is finer than its box: 0.12349 is then 0.1235, and so 0.124."""
        wide = Box(box.anchor, tuple(map(sub, box.low, room)), tuple(map(add, box.high, room)))
        return _with_noted(wide, self.digits, kind.tolerances(box.anchor))

    def _is_near(self, step: Step, rule: Rule, value: Any, of_entries: Callable[[list[bool]], bool]) -> bool:
        """Whether the value just misses the exact range. Most wrong answers don't, and so cost no more work."""
        kind = self.variant.kinds[step.name]
        for box in self.exact.recomputed(step, rule):
            if box.low and (pair := nearest(kind, [box], value)):
                written, target = pair
                entries = zip(
                    kind.numbers(written), kind.numbers(target), kind.tolerances(target), strict=True
                )
                misses = [
                    abs(number - right) <= furthest(right, tolerance) and tolerance > 0
                    for number, right, tolerance in entries
                    if abs(number - right) > tolerance + 1e-12 * abs(right)
                ]
                if misses and of_entries(misses):
                    return True
        return False

    def _typical_inputs(self, step: Step, rule: Rule) -> Inputs | None:
        inputs = []
        for name in self.variant.problem.needs(rule.inputs, step.name):
            if not (boxes := self.exact.handed_on(name)):
                return None
            box = boxes[0]
            numbers = [low + _INSIDE * (high - low) for low, high in zip(box.low, box.high, strict=True)]
            moves = box.low != box.high
            inputs.append(
                (name, self.variant.kinds[name].with_numbers(box.anchor, numbers) if moves else box.anchor)
            )
        return tuple(inputs)

    def _is_written_finely(self, name: str) -> bool:
        """Whether the answer has so many more digits than were asked for that none can be hidden behind it."""
        kind, written = self.variant.kinds[name], self.carried.get(name)
        if written is None:
            return False
        entries = zip(kind.numbers(written), kind.tolerances(written), strict=True)
        return any(10.0 ** rounding.last_place(rounding.full(number)) < room / 10 for number, room in entries)


class NearMissTrail(RoundedTrail):
    """With three digits, but only in the step that is marked: over several, their worst cases add up too far."""

    digits = ENOUGH_DIGITS - 1

    def __init__(self, earlier: RoundedTrail) -> None:
        super().__init__(earlier.exact)
        self.earlier = earlier

    def handed_on(self, name: str) -> Range:
        boxes = self.earlier.handed_on(name)
        return (
            [_with_noted(box, self.digits, repeat(inf)) for box in boxes] if name in self.carried else boxes
        )


def _with_noted(box: Box, digits: int, tolerances: Iterable[float]) -> Box:
    """The box with what its ends are noted as, for those numbers whose tolerance is coarser than that."""

    def end(number: float, tolerance: float) -> float:
        return noted(number, digits) if number and 2 * half_digit(number, digits) < tolerance else number

    low, high = (map(end, numbers, tolerances) for numbers in (box.low, box.high))
    return Box(box.anchor, tuple(map(min, box.low, low)), tuple(map(max, box.high, high)))
