"""Finds what would make a variant unfair to mark."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.answers import Kind
from autograder.authoring import Mistake, Step, Variant, blaming
from autograder.marking import Trail, covers
from autograder.marking.ranges import merged, point, widened


class Flaw(NamedTuple):
    step: Step
    words: str


def honest_trail(variant: Variant) -> Trail:
    """All that rounding can lead to. What drawing the variant worked out is kept until its kinds change."""
    return _trail(variant, tuple(variant.kinds.values()))


@lru_cache(maxsize=64)
def _trail(variant: Variant, kinds: tuple[Kind[Any], ...]) -> Trail:
    return Trail(variant)


def mistaken_values(variant: Variant, step: Step) -> Iterator[tuple[Mistake, Any]]:
    """What each named mistake gives on the key's values, where it applies."""
    for mistake in step.mistakes:
        with blaming(variant.problem.path, f"the mistake {mistake.rule.name} can't be worked out"):
            value = variant.result(step, mistake.rule)
        if value is not None:
            yield mistake, value


def could_pass(honest: Trail, step: Step, value: Any) -> bool:
    """Whether the value, once rounded, could be credited to a student who only rounded."""
    kind = honest.variant.kinds[step.name]
    return covers(kind, honest.with_margin(step.name), value) or honest.meets_condition(step, value)


def flaws(variant: Variant) -> Iterator[str]:
    """Decisions that rounding could tip, and named mistakes that can't be told from something else."""
    honest = honest_trail(variant)
    return (flaw for step in variant.problem.steps.values() for flaw in _flaws_of(honest, step))


def first_flaws(variants: Sequence[Variant]) -> list[Flaw | None]:
    """For variants of one problem, the first flaw of each."""
    trails, found = list(map(honest_trail, variants)), list[Flaw | None]([None] * len(variants))
    for step in variants[0].problem.steps.values():
        found = [flaw or _first_flaw(honest, step) for honest, flaw in zip(trails, found, strict=True)]
    return found


def _first_flaw(honest: Trail, step: Step) -> Flaw | None:
    words = next(_flaws_of(honest, step), "")
    return Flaw(step, words) if words else None


def _flaws_of(honest: Trail, step: Step) -> Iterator[str]:
    variant, name = honest.variant, step.name
    kind = variant.kinds[name]
    is_exact = step.condition is None and not (kind.needs_person or any(kind.tolerances(variant.key[name])))
    if is_exact and _can_tip(honest, step):
        yield f"{name} depends on how earlier steps are rounded, so either outcome can earn credit"
    earlier: dict[str, Any] = {}
    for mistake, value in mistaken_values(variant, step):
        method = mistake.rule.name
        if could_pass(honest, step, value):
            yield f"the mistake {method} gives the right answer to {name}, so it is switched off"
        for other, its_value in earlier.items():
            if covers(kind, [widened(kind, point(kind, its_value))], value):
                yield f"the mistakes {other} and {method} give the same answer to {name}"
        earlier[method] = value


def _can_tip(honest: Trail, step: Step) -> bool:
    """The inputs get their margins, so that an exact tie counts too."""
    if not step.other_routes and not honest.variant.problem.needs(step.rule.inputs):
        return False
    boxes = [box for route in step.routes for box in honest.range_over(honest.with_margin, step, route)]
    outcomes = merged(honest.variant.kinds[step.name], boxes)
    return len(outcomes) > 1 or any(box.low != box.high for box in outcomes)
