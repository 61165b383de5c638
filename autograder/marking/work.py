"""One student's answers to one problem, and the marks that they have had so far."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from autograder.authoring import Rule, Step, Variant
from autograder.marking.rounded_trail import NearMissTrail, RoundedTrail
from autograder.marking.trail import Trail
from autograder.marking.verdicts import WRONG, Mark, Verdict

MAX_COUNT_RATIO = 10_000


class Trails(NamedTuple):
    """One way through the problem, with the values on the way kept whole, to four digits and to three."""

    exact: Trail
    four_digits: RoundedTrail
    three_digits: NearMissTrail

    @classmethod
    def along(cls, exact: Trail) -> "Trails":
        rounded = RoundedTrail(exact)
        return cls(exact, rounded, NearMissTrail(rounded))


class Work:
    def __init__(self, variant: Variant, values: Mapping[str, Any]) -> None:
        self.variant, self.values = variant, values
        self.marks: dict[str, Mark] = {}
        self.astray: set[str] = set()
        """The steps whose answers are not correct, and are carried on."""
        self.charged: dict[str, str] = {}
        """For each identity of a named mistake that was made, the step that lost points for it."""
        self._correct: dict[str, Any] = {}

    @cached_property
    def right(self) -> Trails:
        """With only the correct answers carried."""
        return Trails.along(Trail(self.variant, self._correct, unrounded=self.astray))

    @cached_property
    def own(self) -> Trails:
        """With every possible answer carried."""
        possible = {name: value for name, value in self.values.items() if self._is_possible(name)}
        return Trails.along(Trail(self.variant, possible))

    def record(self, name: str, mark: Mark) -> None:
        self.marks[name] = mark
        if mark.verdict is Verdict.CORRECT:
            self._correct[name] = self.values[name]
        elif name in self.values and self._is_possible(name):
            self.astray.add(name)

    def errors_before(self, step: Step, rule: Rule) -> set[str]:
        """The carried errors that can reach one way of answering the step."""
        return self.astray and self.astray & self.variant.problem.ancestors(step, rule)

    def slips_behind(self, step: Step, rule: Rule) -> tuple[str, ...]:
        """The steps, in order, at which the errors that reach this rule were made."""
        slips = self._nearest_slips(step, rule) or self.errors_before(step, rule)
        return tuple(name for name in self.marks if name in slips)

    def _nearest_slips(self, step: Step, rule: Rule) -> set[str]:
        """Going back from the rule, a wrong or a correct answer ends the search."""
        problem, slips = self.variant.problem, set[str]()
        reached = set(problem.needs(rule.inputs, step.name))
        for name, mark in reversed(self.marks.items()):
            if name not in reached or mark.verdict is Verdict.CORRECT:
                continue
            if name not in self.astray:
                reached.update(*(problem.needs(route.inputs, name) for route in problem.steps[name].routes))
            else:
                slips.update([name] if mark.verdict in WRONG else mark.follows)
        return slips

    def _is_possible(self, name: str) -> bool:
        """A later step may loop up to a count, so one that is far beyond its key is not carried on either."""
        kind, value = self.variant.kinds[name], self.values[name]
        keys = kind.numbers(self.variant.key[name])
        if keys and not any(key % 1 for key in keys):
            limit = MAX_COUNT_RATIO * max(1, *map(abs, keys))
            if any(abs(number) > limit for number in kind.numbers(value)):
                return False
        return kind.admits(value)
