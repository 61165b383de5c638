"""Recomputes steps on the ranges that earlier answers hand on."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice, product
from typing import Any

from autograder.authoring import Rule, Step, Variant
from autograder.marking.ranges import Range, behind, covers, hull, merged, point, widened, with_roundings
from autograder.marking.trial import results

MAX_OUTCOMES = 32


class Trail:
    """One way through a variant: each step's range, given the answers that are carried on.

    A step with no carried answer hands on its recomputed range and, unless it is `unrounded`, all that this
    rounds to. With nothing carried, that is all that honest rounding can lead to.
    """

    def __init__(
        self, variant: Variant, carried: Mapping[str, Any] | None = None, unrounded: Collection[str] = ()
    ) -> None:
        self.variant, self.unrounded = variant, unrounded
        self.carried = {} if carried is None else carried
        self._handed_on: dict[str, Range] = {}
        self._with_margin: dict[str, Range] = {}
        self._recomputed: dict[Rule, Range] = {}

    def handed_on(self, name: str) -> Range:
        """What later steps may have used for this step."""
        if name not in self._handed_on:
            kind, boxes = self.variant.kinds[name], self.reached(self.variant.problem.steps[name])
            if name in self.carried:
                boxes = [behind(kind, self.carried[name], [*boxes, point(kind, self.variant.key[name])])]
            else:
                boxes = merged(
                    kind, boxes if name in self.unrounded else [with_roundings(kind, b) for b in boxes]
                )
            self._handed_on[name] = boxes
        return self._handed_on[name]

    def with_margin(self, name: str) -> Range:
        """The step's range with the full half digit around it, even where it needs no rounding."""
        if name not in self._with_margin:
            kind, boxes = self.variant.kinds[name], self.reached(self.variant.problem.steps[name])
            self._with_margin[name] = merged(kind, [widened(kind, box) for box in boxes])
        return self._with_margin[name]

    def reached(self, step: Step) -> Range:
        """The step's values by all its routes, before its own rounding."""
        boxes = self.recomputed(step, step.rule)
        for route in step.other_routes:
            boxes = boxes + self.recomputed(step, route)
        return boxes

    def recomputed(self, step: Step, rule: Rule) -> Range:
        """The range of a route or a mistake of this step."""
        if (boxes := self._recomputed.get(rule)) is None:
            boxes = self._recomputed[rule] = self.range_over(self.handed_on, step, rule)
        return boxes

    def range_over(self, inputs: Callable[[str], Range], step: Step, rule: Rule) -> Range:
        """The range of a route or a mistake, given each earlier step's."""
        kind = self.variant.kinds[step.name]
        match self._explore(inputs, step, rule):
            case [values]:
                return hull(kind, values)
            case outcomes:
                return merged(kind, [box for values in outcomes for box in hull(kind, values)])

    def leads_to(self, step: Step, rules: Sequence[Rule], value: Any) -> bool:
        """Whether the value is within tolerance of one rule's range."""
        variant, kind = self.variant, self.variant.kinds[step.name]
        # Most students go on from what they wrote. That lies in the range, and is far quicker to try.
        for rule in rules:
            names = variant.problem.needs(rule.inputs, step.name)
            if names and all(map(self._is_carried_as_written, names)):
                written = [point(variant.kinds[name], self.carried[name]) for name in names]
                [result] = results(variant, step, rule, names, written)
                if result is not None and kind.matches(value, result):
                    return True
        return any(covers(kind, self.recomputed(step, rule), value) for rule in rules)

    def meets_condition(self, step: Step, answer: Any) -> bool:
        """Whether the answer meets the step's condition, if it has one."""
        if step.condition is None:
            return False
        return any(map(any, self._explore(self.handed_on, step, step.condition, answer)))

    def _is_carried_as_written(self, name: str) -> bool:
        """Whether an answer is carried, and has the key's shape already."""
        written, kind = self.carried.get(name), self.variant.kinds[name]
        return written is not None and bool(kind.align(written, self.variant.key[name]) == written)

    def _explore(
        self, inputs: Callable[[str], Range], step: Step, rule: Rule, answer: Any = None
    ) -> list[list[Any]]:
        """The results for each way of picking one box from each input's range."""
        names = self.variant.problem.needs(rule.inputs, step.name)
        outcomes, broken = [], False
        for boxes in islice(product(*map(inputs, names)), MAX_OUTCOMES):
            found = results(self.variant, step, rule, names, boxes, answer)
            if None in found:
                found = [result for result in found if result is not None]
                broken = broken or bool(found)
            outcomes.append(found)
        if broken and inputs != self._in_calculator:
            return outcomes + self._explore(self._in_calculator, step, rule, answer)
        return outcomes

    def _in_calculator(self, name: str) -> Range:
        """The range before its rounding, which may put it on a singularity: 1.000 for 0.999993 in log(1 - p)."""
        kind, boxes = self.variant.kinds[name], self.reached(self.variant.problem.steps[name])
        if name in self.carried:
            boxes = [box for box in boxes if covers(kind, [box], self.carried[name])]
        return merged(kind, boxes) or self.handed_on(name)
