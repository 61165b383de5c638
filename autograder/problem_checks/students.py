"""Simulated students, who work a problem step by step as people do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import copysign
from random import Random
from types import CodeType
from typing import Any

from autograder.authoring import Rule, Scope, Step, Variant
from autograder.drawing import could_pass, honest_trail
from autograder.marking.intermediates import NotByHand, half_digit, noted, work_out


@dataclass
class Work:
    """What a student wrote for each step, and the values of those answers."""

    texts: dict[str, str] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)


def work_through(
    variant: Variant,
    random: Random,
    *,
    rounding: float,
    slips: Mapping[str, Any] | None = None,
    in_full: bool = False,
    digits: int | None = None,
) -> Work:
    """Solve each step, by any of its routes, from the student's own earlier values.

    `rounding` is the chance of going on with the written value, not the calculator's. `slips` are values
    that the student gets in place of the right ones. A step that this breaks is left blank. With `digits`,
    each quotient, log, exponential and root on the way is rounded to so many.
    """
    slips = slips or {}
    work, carried = Work(), dict(variant.given)
    for name, step in variant.problem.steps.items():
        kind = variant.kinds[name]
        route = random.choice(_unrounded_routes(step) if digits else step.routes)
        if kind.needs_person or any(
            need not in carried for need in variant.problem.needs(route.inputs, name)
        ):
            continue
        try:
            value = slips[name] if name in slips else kind.value(route(Scope(variant, carried)))
            if digits and name not in slips:
                value = _by_hand(variant, step, route, carried, digits, value)
            text = kind.write(value, rounded=not in_full)
            work.values[name], work.texts[name] = kind.read(text), text
        except Exception:
            if slips or digits:
                continue
            raise
        carried[name] = work.values[name] if random.random() < rounding else value
    return work


def _unrounded_routes(step: Step) -> list[Rule]:
    """A route that calls `round` stands for a student who keeps other digits."""

    def rounds(code: CodeType) -> bool:
        inner = (each for each in code.co_consts if isinstance(each, CodeType))
        return "round" in code.co_names or any(map(rounds, inner))

    return [step.rule, *(route for route in step.other_routes if not rounds(route.function.__code__))]


def _by_hand(
    variant: Variant, step: Step, route: Rule, carried: Mapping[str, Any], digits: int, exact: Any
) -> Any:
    """The step's value from rounded values. It is `exact` where that is asked for, or the work takes software."""
    kind, in_calculator = variant.kinds[step.name], dict[float, float]()
    if kind.numbers(exact) and not any(kind.tolerances(exact)):
        return exact

    def note(number: float) -> float:
        short = noted(number, digits)
        in_calculator.setdefault(abs(short), abs(number))
        return short

    try:
        value = work_out(variant, step, route, carried, note)
    except (NotByHand, ValueError):  # A solver may refuse probabilities that no longer add up to 1.
        return exact
    # The answer itself is read off the calculator if its box asks for more digits than were noted.
    numbers = []
    for number, tolerance in zip(kind.numbers(value), kind.tolerances(value), strict=True):
        is_too_short = number and half_digit(number, digits) >= tolerance
        numbers.append(copysign(in_calculator.get(abs(number), number), number) if is_too_short else number)
    return kind.with_numbers(value, numbers)


def slip(variant: Variant, name: str, random: Random) -> Any:
    """A wrong value for the step that no rounding explains, or None if it has none."""
    step, honest = variant.problem.steps[name], honest_trail(variant)
    kind = variant.kinds[name]
    candidates = kind.neighbours(variant.key[name], random)
    wrong = next((value for value in candidates if not could_pass(honest, step, value)), None)
    if wrong is None:
        return None
    # A real slip has more digits than are written down. But where the written value breaks a later step,
    # as 1.000 does in 1 / (1 - h), the hidden digits alone would decide it, and no marker could follow.
    pairs = zip(kind.numbers(wrong), kind.tolerances(wrong), strict=True)
    unrounded = kind.with_numbers(
        wrong, [number + random.uniform(-0.9, 0.9) * room for number, room in pairs]
    )
    return unrounded if kind.admits(unrounded) and not _breaks_a_step(variant, name, wrong) else wrong


def _breaks_a_step(variant: Variant, name: str, value: Any) -> bool:
    scope = Scope(variant, variant.given | {name: value})
    try:
        for step in variant.problem.steps.values():
            for route in step.routes:
                variant.kinds[step.name].value(route(scope))
    except Exception:
        return True
    return False
