"""Recomputes steps on the ranges that earlier answers hand on."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from typing import Any

from autograder.answers import Kind
from autograder.authoring import Rule, Scope, Step, Variant
from autograder.marking.ranges import Box, Numbers, Range, behind, covers, hull, merged, point, with_roundings

# Up to so many uncertain numbers, every corner of their box is tried. Past it the corners double with each
# number, so only those are tried that push one of the results furthest.
ALL_CORNERS = 3
MAX_OUTCOMES = 32


class Trail:
    """One way through a variant: each step's range, given the answers that are carried on.

    A step with no carried answer hands on its recomputed range and, unless it is `unrounded`, what `spread`
    adds for its rounding. With nothing carried, that is all that honest rounding can lead to.
    """

    def __init__(
        self,
        variant: Variant,
        carried: Mapping[str, Any] | None = None,
        unrounded: Collection[str] = (),
        spread: Callable[[Kind[Any], Box], Box] = with_roundings,
    ) -> None:
        self.variant = variant
        self.carried = {} if carried is None else carried
        self.unrounded, self.spread = unrounded, spread
        self._handed_on: dict[str, Range] = {}
        self._recomputed: dict[Rule, Range] = {}

    def handed_on(self, name: str) -> Range:
        """What later steps may have used for this step."""
        if name not in self._handed_on:
            kind, boxes = self.variant.kinds[name], self.reached(self.variant.problem.steps[name])
            if name in self.carried:
                boxes = [behind(kind, self.carried[name], [*boxes, point(kind, self.variant.key[name])])]
            else:
                boxes = merged(
                    kind, boxes if name in self.unrounded else [self.spread(kind, b) for b in boxes]
                )
            self._handed_on[name] = boxes
        return self._handed_on[name]

    def reached(self, step: Step) -> Range:
        """The step's values by all its routes, before its own rounding."""
        return [box for route in step.routes for box in self.recomputed(step, route)]

    def recomputed(self, step: Step, rule: Rule) -> Range:
        """The range of a route or a mistake of this step."""
        if rule not in self._recomputed:
            kind = self.variant.kinds[step.name]
            outcomes = self._explore(step, rule, partial(_value, kind, rule), kind.numbers)
            self._recomputed[rule] = merged(kind, [box for values in outcomes for box in hull(kind, values)])
        return self._recomputed[rule]

    def leads_to(self, step: Step, rules: Sequence[Rule], value: Any) -> bool:
        """Whether the value is within tolerance of one rule's range."""
        kind = self.variant.kinds[step.name]
        # Most students go on from what they wrote. That lies in the range, and is far quicker to try.
        for rule in rules:
            names = self.variant.problem.needs(rule.inputs, step.name)
            if names and all(map(self._is_carried_as_written, names)):
                written = {name: point(self.variant.kinds[name], self.carried[name]) for name in names}
                result = _Inputs(self.variant, written, partial(_value, kind, rule)).at(())
                if result is not None and kind.matches(value, result):
                    return True
        return any(covers(kind, self.recomputed(step, rule), value) for rule in rules)

    def meets_condition(self, step: Step, answer: Any) -> bool:
        """Whether the answer meets the step's condition, if it has one."""
        if (condition := step.condition) is None:
            return False

        def holds(scope: Scope) -> bool:
            scope["answer"] = answer
            return bool(condition(scope))

        return any(map(any, self._explore(step, condition, holds, lambda _: ())))

    def _is_carried_as_written(self, name: str) -> bool:
        """Whether an answer is carried, and has the key's shape already."""
        written, kind = self.carried.get(name), self.variant.kinds[name]
        return written is not None and bool(kind.align(written, self.variant.key[name]) == written)

    def _explore(
        self, step: Step, rule: Rule, evaluate: Callable[[Scope], Any], numbers: Callable[[Any], Numbers]
    ) -> Iterator[list[Any]]:
        """The results for each way of picking one box from each input's range."""
        names = self.variant.problem.needs(rule.inputs, step.name)
        for source in self.handed_on, self._in_calculator:
            broken = False
            for boxes in islice(product(*map(source, names)), MAX_OUTCOMES):
                results = _Inputs(self.variant, dict(zip(names, boxes, strict=True)), evaluate).results(
                    numbers
                )
                yield (found := [result for result in results if result is not None])
                broken = broken or 0 < len(found) < len(results)
            if not broken:
                return

    def _in_calculator(self, name: str) -> Range:
        """The range before its rounding, which may put it on a singularity: 1.000 for 0.999993 in log(1 - p)."""
        step, kind = self.variant.problem.steps[name], self.variant.kinds[name]
        boxes = [box for route in step.routes for box in self.recomputed(step, route)]
        if name in self.carried:
            boxes = [box for box in boxes if covers(kind, [box], self.carried[name])]
        return merged(kind, boxes) or self.handed_on(name)


def _value(kind: Kind[Any], rule: Rule, scope: Scope) -> Any:
    return None if (result := rule(scope)) is None else kind.value(result)


class _Inputs:
    """The box of a rule's inputs, with their numbers laid end to end."""

    def __init__(self, variant: Variant, boxes: Mapping[str, Box], evaluate: Callable[[Scope], Any]) -> None:
        self.variant, self.evaluate = variant, evaluate
        self.fixed = dict(variant.given)
        self.moving: list[tuple[str, Callable[[Any, Sequence[float]], Any], Any, slice]] = []
        self.anchor: list[float] = []
        self.edges: list[tuple[float, float]] = []
        for name, box in boxes.items():
            if box.low == box.high:
                self.fixed[name] = box.anchor
                continue
            kind, start = variant.kinds[name], len(self.anchor)
            self.moving.append((name, kind.with_numbers, box.anchor, slice(start, start + len(box.low))))
            self.anchor += kind.numbers(box.anchor)
            self.edges += zip(box.low, box.high, strict=True)

    def at(self, numbers: Sequence[float]) -> Any:
        """The result for these numbers, or None where a carried value breaks the rule."""
        scope = Scope(self.variant, self.fixed)
        try:
            for name, with_numbers, anchor, part in self.moving:
                scope[name] = with_numbers(anchor, numbers[part])
            return self.evaluate(scope)
        except Exception:
            return None

    def results(self, numbers: Callable[[Any], Numbers]) -> list[Any]:
        """The result at the written values, then at the endpoints."""
        first = self.at(self.anchor)
        if not self.moving:
            return [first]
        if len(self.edges) <= ALL_CORNERS or first is None or not numbers(first):
            return [first, *map(self.at, self._corners())]
        return [first, *self._extremes(numbers(first), numbers)]

    def _corners(self) -> Iterator[Sequence[float]]:
        """Every corner if there are few. A decision has no slope to follow, so it gets a spread of them."""
        count = len(self.edges)
        if count <= 2 * ALL_CORNERS:
            return product(*map(set, self.edges))
        patterns = [[(row & (index + 1)).bit_count() % 2 for index in range(count)] for row in range(64)]
        flipped = ([side ^ flip for side in pattern] for pattern in patterns for flip in (0, 1))
        return (tuple(edge[side] for edge, side in zip(self.edges, sides, strict=True)) for sides in flipped)

    def _extremes(self, middle: Numbers, numbers: Callable[[Any], Numbers]) -> list[Any]:
        """Move one number at a time to see which way it pushes, then push each result both ways."""
        results, slopes, edges = [], [], list(self.edges)
        for index, (low, high) in enumerate(self.edges):
            here = self.anchor[index]
            far = high if high - here >= here - low else low
            results.append(moved := self.at([*self.anchor[:index], far, *self.anchor[index + 1 :]]))
            if moved is None:  # That edge would break every corner that it is part of.
                edges[index] = (low, here) if far > here else (here, high)
            after = middle if moved is None or len(numbers(moved)) != len(middle) else numbers(moved)
            slopes.append([(new > old) == (far > here) for new, old in zip(after, middle, strict=True)])
        corners = {
            tuple(edge[rises == upward] for edge, rises in zip(edges, pattern, strict=True))
            for pattern in zip(*slopes, strict=True)
            for upward in (True, False)
        }
        return results + [self.at(corner) for corner in sorted(corners)]
