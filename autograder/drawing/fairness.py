"""Finds what would make a variant unfair to mark."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from autograder.answers import Kind
from autograder.authoring import Mistake, Step, Variant, blaming
from autograder.marking import Trail, covers
from autograder.marking.ranges import Range, point, widened


def honest_trail(variant: Variant) -> Trail:
    """All that rounding can lead to. What drawing the variant worked out is kept until its kinds change."""
    return _last_trail(variant, tuple(variant.kinds.values()))


@lru_cache(maxsize=1)
def _last_trail(variant: Variant, kinds: tuple[Kind[Any], ...]) -> Trail:
    return Trail(variant, spread=widened)  # The full half digit, so that exact ties are rejected too.


def mistaken_values(variant: Variant, step: Step) -> Iterator[tuple[Mistake, Any]]:
    """What each named mistake gives on the key's values, where it applies."""
    for mistake in step.mistakes:
        with blaming(variant.problem.path, f"the mistake {mistake.rule.name} can't be worked out"):
            result = mistake.rule(variant.scope)
            value = None if result is None else variant.kinds[step.name].value(result)
        if value is not None:
            yield mistake, value


def could_pass(honest: Trail, step: Step, value: Any) -> bool:
    """Whether the value, once rounded, could be credited to a student who only rounded."""
    kind = honest.variant.kinds[step.name]
    return covers(kind, honest.handed_on(step.name), value) or honest.meets_condition(step, value)


def flaws(variant: Variant) -> Iterator[str]:
    """Decisions that rounding could tip, and named mistakes that can't be told from something else."""
    honest = honest_trail(variant)
    for name, step in variant.problem.steps.items():
        kind = variant.kinds[name]
        if not any(kind.tolerances(variant.key[name])) and step.condition is None:
            outcomes = honest.handed_on(name)
            if len(outcomes) > 1 or any(box.low != box.high for box in outcomes):
                yield f"{name} depends on how earlier steps are rounded, so either outcome can earn credit"
        earlier: dict[str, Range] = {}
        for mistake, value in mistaken_values(variant, step):
            method = mistake.rule.name
            if could_pass(honest, step, value):
                yield f"the mistake {method} gives the right answer to {name}, so it is switched off"
            for other, rounded in earlier.items():
                if covers(kind, rounded, value):
                    yield f"the mistakes {other} and {method} give the same answer to {name}"
            earlier[method] = [widened(kind, point(kind, value))]
