"""Makes variants: drawn from a seed, or pinned to the instructor's numbers."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import TYPE_CHECKING, Any

from autograder.authoring import Given, Problem, ProblemError, Reject, Variant, blaming
from autograder.authoring.forms import plain
from autograder.authoring.problem import MAX_ATTEMPTS
from autograder.drawing.fairness import flaws
from autograder.errors import AutograderError, suggest
from autograder.time_limit import OutOfTime, time_limit

if TYPE_CHECKING:
    from numpy.random import Generator
MAX_SECONDS = 20


def draw(problem: Problem, seed: int) -> Variant:
    """The first variant from this seed that the author and the marking rules both accept."""
    with _in_time(problem):
        return _first_fair(problem, seed)


def _first_fair(problem: Problem, seed: int) -> Variant:
    rng = _generator(seed)
    refusals: Counter[str] = Counter()
    for _ in range(MAX_ATTEMPTS):
        variant = Variant(problem, _draw_given(problem, rng))
        if (flaw := next(flaws(variant), None)) is None:
            return _shuffled(variant, seed)
        refusals[flaw] += 1
        if refusals.total() > MAX_ATTEMPTS // 10:
            break
    raise ProblemError(
        f"{problem.path}: no fair variant of {problem.id} was found. Most often, "
        f"{refusals.most_common(1)[0][0]}. Change the draw, or ask for more digits in earlier steps."
    )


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
            except Reject:
                continue
            if not isinstance(given, dict):
                raise AutograderError("The draw must return a dict of the given data.")
            return {**problem.defaults, **plain(given)}
        raise AutograderError(f"It rejected {MAX_ATTEMPTS} draws in a row. Loosen its conditions.")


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
        variant.arrange(
            {name: random.sample(list(k.options), len(k.options)) for name, k in lettered.items()}
        )
    return variant
