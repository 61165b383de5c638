"""Tries one rule at the points of its inputs' box that bound its result."""

from collections.abc import Iterable, Sequence
from itertools import product, starmap
from typing import Any

from autograder.answers import Kind
from autograder.authoring import Rule, Scope, Step, Variant
from autograder.marking.ranges import Box, Numbers

# Up to so many uncertain numbers, every corner of their box is tried. Past it the corners double with each
# number, so only those are tried that push one of the results furthest.
ALL_CORNERS = 3


def results(
    variant: Variant, step: Step, rule: Rule, names: Sequence[str], boxes: Sequence[Box], answer: Any = None
) -> list[Any]:
    """What a route, a mistake or the condition gives on one box for each of the steps `names`.

    First comes the result at the written values, then those at the endpoints, each None where a value breaks the
    rule. `answer` is what a condition is asked about.
    """
    trial = _Trial(variant, step, rule, names, boxes, answer)
    first = trial.at([box.anchor for _, box in trial.moving])
    return [first, *trial.endpoints(first)] if trial.moving else [first]


class _Trial:
    """The rule as a function of those inputs that can move."""

    def __init__(
        self,
        variant: Variant,
        step: Step,
        rule: Rule,
        names: Sequence[str],
        boxes: Sequence[Box],
        answer: Any = None,
    ) -> None:
        self.step, self.rule, self.kind = step, rule, variant.kinds[step.name]
        self.between = variant.problem.between(step, rule)
        self.scope = Scope(variant, variant.scope)
        if rule is step.condition:
            self.scope["answer"] = answer
        self.names: list[str] = []
        self.moving: list[tuple[Kind[Any], Box]] = []
        self.count = 0
        for place, box in enumerate(boxes):
            self.scope[name := names[place]] = box.anchor
            if box.low != box.high:
                self.names.append(name)
                self.moving.append((variant.kinds[name], box))
                self.count += len(box.low)

    def at(self, values: Sequence[Any]) -> Any:
        scope, step = self.scope, self.step
        for place, name in enumerate(self.names):
            scope[name] = values[place]
        try:
            for link in self.between:
                scope[link.name] = self.kind.value(link(scope)) if link is step.rule else link(scope)
            result = self.rule(scope)
            if self.rule is step.condition:
                return bool(result)
            return None if result is None else self.kind.value(result)
        except Exception:
            return None

    def endpoints(self, first: Any) -> list[Any]:
        """Every corner if there are few. A decision has no slope to follow, so it gets a spread of them."""
        count, has_numbers = self.count, first is not None and self.rule is not self.step.condition
        if count > ALL_CORNERS and has_numbers and (middle := self.kind.numbers(first)):
            return self._extremes(middle)
        if count <= 2 * ALL_CORNERS:
            return list(map(self.at, product(*starmap(_corners, self.moving))))
        edges = [edge for _, box in self.moving for edge in _edges(box)]
        patterns = [[(row & (index + 1)).bit_count() % 2 for index in range(count)] for row in range(64)]
        flipped = ([side ^ flip for side in pattern] for pattern in patterns for flip in (0, 1))
        return [
            self._at_numbers([edge[side] for edge, side in zip(edges, sides, strict=True)])
            for sides in flipped
        ]

    def _extremes(self, middle: Numbers) -> list[Any]:
        """Move one number at a time to see which way it pushes, then push each result both ways."""
        found, slopes, edges = [], [], []
        anchors = [box.anchor for _, box in self.moving]
        for place, (kind, box) in enumerate(self.moving):
            own, values = kind.numbers(box.anchor), anchors.copy()
            for index, (here, (low, high)) in enumerate(zip(own, _edges(box), strict=True)):
                far = high if high - here >= here - low else low
                values[place] = kind.with_numbers(box.anchor, (*own[:index], far, *own[index + 1 :]))
                found.append(moved := self.at(values))
                if moved is None:  # That edge would break every corner that it is part of.
                    low, high = (low, here) if far > here else (here, high)
                if moved is None or len(after := self.kind.numbers(moved)) != len(middle):
                    after = middle
                edges.append((low, high))
                slopes.append([(new > old) == (far > here) for new, old in zip(after, middle, strict=True)])
        corners = {
            tuple([edge[rises == upward] for edge, rises in zip(edges, pattern, strict=True)])
            for pattern in zip(*slopes, strict=True)
            for upward in (True, False)
        }
        return found + [self._at_numbers(corner) for corner in sorted(corners)]

    def _at_numbers(self, numbers: Sequence[float]) -> Any:
        """The inputs' numbers are laid end to end."""
        values, start = [], 0
        for kind, box in self.moving:
            values.append(kind.with_numbers(box.anchor, numbers[start : (start := start + len(box.low))]))
        return self.at(values)


def _corners(kind: Kind[Any], box: Box) -> Sequence[Any]:
    return [kind.with_numbers(box.anchor, corner) for corner in product(*map(set, _edges(box)))]


def _edges(box: Box) -> Iterable[tuple[float, float]]:
    return zip(box.low, box.high, strict=True)
