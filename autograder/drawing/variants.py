"""Makes variants: drawn from a seed, or pinned to the instructor's numbers."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from random import Random
from typing import TYPE_CHECKING, Any

from autograder.authoring import Given, Problem, ProblemError, Reject, Variant, blaming
from autograder.authoring.forms import plain
from autograder.authoring.problem import MAX_ATTEMPTS
from autograder.drawing.fairness import Flaw, first_flaws
from autograder.errors import AutograderError, suggest
from autograder.time_limit import OutOfTime, time_limit

if TYPE_CHECKING:
    from numpy.random import Generator
MAX_SECONDS = 20
_ABOUT_THE_OTHERS = re.compile(r"(?i)\W*(all|none|both|neither) of (the above|the others|these|them)\W*")


def draw(problem: Problem, seed: int) -> Variant:
    """The first variant from this seed that the author and the marking rules both accept."""
    with _in_time(problem):
        return _fair_variants(problem, [seed])[0]


def draw_all(problem: Problem, seeds: Sequence[int]) -> list[Variant]:
    """What `draw` gives for each seed, but sooner. The time limit still holds for each, not for all together."""
    if len(seeds) > 1:
        with suppress(OutOfTime), time_limit(MAX_SECONDS):
            return _fair_variants(problem, seeds)
    return [draw(problem, seed) for seed in seeds]


def _fair_variants(problem: Problem, seeds: Sequence[int]) -> list[Variant]:
    generators, fair = list(map(_generator, seeds)), []
    for seed, rng, (variant, flaw) in zip(seeds, generators, _attempts(problem, generators), strict=True):
        refusals: list[Flaw] = []
        while flaw:
            refusals.append(flaw)
            if len(refusals) > MAX_ATTEMPTS // 10:
                step, words = max(refusals, key=refusals.count)
                raise ProblemError(
                    f"{problem.path}, line {step.rule.line}: no fair variant of {problem.id} was found. Most often, "
                    f"{words}. Change the draw, or ask for more digits in earlier steps."
                )
            [(variant, flaw)] = _attempts(problem, [rng])
        fair.append(_shuffled(variant, seed))
    return fair


def _attempts(problem: Problem, generators: Sequence["Generator"]) -> Iterator[tuple[Variant, Flaw | None]]:
    """A variant from each generator, with its first flaw if it has one."""
    givens = [_draw_given(problem, rng) for rng in generators]
    variants = [Variant(problem, given) for given in givens]
    return zip(variants, first_flaws(variants), strict=True)


def pin(problem: Problem, given: Mapping[str, Any], seed: int = 0) -> Variant:
    """The variant with these numbers. It is never rejected; `flaws` tells what is off about it."""
    with _in_time(problem):
        model = _draw_given(problem, _generator(0))
    data = problem.defaults | plain(given)
    for name, value in given.items():
        if name not in model:
            raise AutograderError(f"{problem.id} has no given data named {name!r}. {suggest(name, model)}")
        if not _is_like(data[name], model[name]):
            example = json.dumps(model[name], ensure_ascii=False)[:80]
            raise AutograderError(f"{problem.id} needs {name} in a form such as {example}, not {value!r}.")
    if missing := [name for name in model if name not in data]:
        raise AutograderError(f"{problem.id} also needs given data named {', '.join(missing)}. Add it.")
    with _in_time(problem):
        return _shuffled(Variant(problem, data), seed)


@contextmanager
def _in_time(problem: Problem) -> Iterator[None]:
    try:
        with time_limit(MAX_SECONDS):
            yield
    except OutOfTime as stop:
        error = AutograderError(f"It still ran after {MAX_SECONDS} seconds. Look for a loop that never ends.")
        with blaming(problem.path, f"{problem.id} can't be drawn"):
            raise error.with_traceback(stop.__traceback__) from None


def _generator(seed: int) -> "Generator":
    from numpy.random import default_rng

    return default_rng(seed)


def _draw_given(problem: Problem, rng: "Generator") -> Given:
    assert problem.drawer is not None
    with blaming(problem.path, f"{problem.id} can't be drawn"):
        for _ in range(MAX_ATTEMPTS):
            try:
                given = problem.drawer(rng)
            except Reject as reject:
                place = reject.__traceback__
                continue
            if not isinstance(given, dict):
                raise AutograderError("The draw must return a dict of the given data.")
            return {**problem.defaults, **plain(given)}
        error = AutograderError(f"It rejected {MAX_ATTEMPTS} draws in a row. Loosen its conditions.")
        raise error.with_traceback(place)


def _is_like(value: Any, model: Any) -> bool:
    """Whether the value nests as the model does, with numbers where it has numbers."""
    if isinstance(model, list):
        return isinstance(value, list) and (
            not model or all(any(_is_like(member, example) for example in model) for member in value)
        )
    if isinstance(model, int | float) and not isinstance(model, bool):
        return isinstance(value, int | float) and not isinstance(value, bool)
    return model is None or isinstance(value, type(model))


def _shuffled(variant: Variant, seed: int) -> Variant:
    if lettered := variant.lettered():
        random = Random(seed)
        variant.arrange({name: _order(dict(kind.statements), random) for name, kind in lettered.items()})
    return variant


def _order(statements: dict[str, str], random: Random) -> list[str]:
    last = [name for name, text in statements.items() if _ABOUT_THE_OTHERS.fullmatch(text)]
    return [name for name in random.sample(list(statements), len(statements)) if name not in last] + last
