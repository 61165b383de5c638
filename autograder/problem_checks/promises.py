"""What marking promises to students, tried on one variant. Each check yields the faults that it finds."""

from collections.abc import Iterator
from random import Random

from autograder.authoring import Scope, Step, Variant
from autograder.drawing import mistaken_values
from autograder.marking import CREDITED, Trail, Verdict, mark
from autograder.marking.intermediates import ENOUGH_DIGITS
from autograder.marking.judge import NEAR_ZERO
from autograder.problem_checks.students import slip, work_through

# A printed table's value may differ from the exact one. A route that is further off is a wrong formula.
_ROUTE_TOLERANCES, _ROUTE_SHARE = 20, 0.05


def printed_key_passes(variant: Variant) -> Iterator[str]:
    answers = {name: variant.printed_key(name) for name in variant.key}
    for name, result in mark(variant, answers).items():
        step, kind, key = variant.problem.steps[name], variant.kinds[name], variant.key[name]
        if result.verdict not in (Verdict.CORRECT, Verdict.REVIEW):
            yield f"{name}: the printed key {answers[name]!r} is marked {result.verdict}"
        if not kind.admits(key):
            yield f"{name}: the key {answers[name]!r} is outside what its kind admits"
        if step.condition and not step.condition(Scope(variant, variant.scope | {"answer": key})):
            yield f"{name}: the example {answers[name]!r} does not meet the step's own condition"


def routes_agree(variant: Variant) -> Iterator[str]:
    for name, step in variant.problem.steps.items():
        kind, key = variant.kinds[name], variant.key[name]
        for route in step.other_routes:
            value = kind.value(route(variant.scope))
            if not kind.matches(value, key):
                aligned = kind.align(value, key)
                if aligned is None or any(
                    abs(number - right) > max(_ROUTE_TOLERANCES * tolerance, _ROUTE_SHARE * abs(right))
                    for number, right, tolerance in zip(
                        kind.numbers(aligned), kind.numbers(key), kind.tolerances(key), strict=True
                    )
                ):
                    yield f"{name}: the route {route.name} gives {kind.write(value)}, not {kind.write(key)}"


def rounding_costs_nothing(variant: Variant, random: Random, rounding: float) -> Iterator[str]:
    texts = work_through(variant, random, rounding=rounding).texts
    marks = mark(variant, texts)
    for name in texts:
        if marks[name].verdict is not Verdict.CORRECT:
            yield f"{name}: a student who only rounds writes {texts[name]!r} and is marked {marks[name].verdict}"


def four_digits_are_enough(variant: Variant, random: Random, rounding: float) -> Iterator[str]:
    texts = work_through(variant, random, rounding=rounding, digits=ENOUGH_DIGITS).texts
    marks = mark(variant, texts)
    for name in texts:
        if marks[name].verdict is not Verdict.CORRECT:
            yield (
                f"{name}: a student who keeps four digits on the way writes {texts[name]!r} for "
                f"{variant.printed_key(name)!r}, and loses points. Ask for fewer digits, or draw other numbers"
            )


def near_miss_fails(variant: Variant, step: Step, random: Random) -> Iterator[str]:
    kind, key = variant.kinds[step.name], variant.key[step.name]
    numbers, tolerances = list(kind.numbers(key)), kind.tolerances(key)
    if step.condition or not any(tolerances):
        return
    index = random.randrange(len(numbers))
    numbers[index] += random.choice([-3, 3]) * tolerances[index]
    near = kind.with_numbers(key, numbers)
    if any(kind.matches(near, kind.value(route(variant.scope))) for route in step.routes):
        return
    answers = _in_full(variant, step) | {step.name: kind.write(near, rounded=False)}
    # Four digits on the way may explain that much, but the rounding of exact answers must not.
    credited = mark(variant, answers)[step.name].verdict in CREDITED
    if credited and Trail(variant, variant.key).leads_to(step, step.routes, near):
        yield f"{step.name}: {answers[step.name]!r} is three tolerances off, yet earns credit"


def slip_costs_one_step(variant: Variant, step: Step, random: Random) -> Iterator[str]:
    if (wrong := slip(variant, step.name, random)) is None:
        return
    work = work_through(variant, random, rounding=random.choice([0, 0.5, 1]), slips={step.name: wrong})
    others = [name for name in work.texts if name != step.name]
    if others and random.random() < 0.5:
        skipped = others.pop(random.randrange(len(others)))
        del work.texts[skipped], work.values[skipped]
    marks = mark(variant, work.texts)
    for name in others:
        is_possible = variant.kinds[name].admits(work.values[name])
        if is_possible and marks[name].verdict not in CREDITED and marks[name].reason != NEAR_ZERO:
            yield f"{name}: loses credit after one slip in {step.name}, on the sheet {work.texts}"


def mistakes_are_named(variant: Variant, step: Step) -> Iterator[str]:
    kind = variant.kinds[step.name]
    for mistake, _ in mistaken_values(variant, step):
        text = kind.write(kind.value(mistake.rule(variant.scope)))  # Afresh, so that an impure one shows.
        result = mark(variant, _in_full(variant, step) | {step.name: text})[step.name]
        if result.mistake != mistake.rule.name:
            yield f"{step.name}: the mistake {mistake.rule.name} gives {text!r}, marked {result.verdict} instead"


def _in_full(variant: Variant, step: Step) -> dict[str, str]:
    """The answers before this step, right and at full precision."""
    names = list(variant.key)
    return {n: variant.kinds[n].write(variant.key[n], rounded=False) for n in names[: names.index(step.name)]}
