"""Checks that a variant is its seed's alone, and that its key rests on what the student sees."""

import random
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from autograder.authoring import Given, ProblemError, Variant
from autograder.drawing import draw
from autograder.rendering import Question, Renderer


def seed_decides(variant: Variant, seed: int) -> Iterator[str]:
    import numpy as np

    def global_states() -> tuple[Any, ...]:
        _, words, position, *_ = np.random.get_state()
        return random.getstate(), bytes(words), position  # type: ignore[arg-type]

    before = global_states()
    again = draw(variant.problem, seed)
    if global_states() != before:
        yield "draw: it uses a global random generator. Use only the rng that the draw is handed"
    elif (again.given, again.key) != (variant.given, variant.key):
        yield "draw: the same seed gives another variant. Use only the rng that the draw is handed"


def numbers_are_shown(
    variant: Variant, renderer: Renderer, chance: random.Random, most: int
) -> Iterator[str]:
    """Change a given number in its last digit. If the key moves, the sheet must change too."""
    places = list(_places(variant.given, ()))
    shown = _shown(variant, renderer)
    for place in chance.sample(places, min(most, len(places))):
        with suppress(ProblemError):  # The changed data need not be solvable.
            changed = Variant(variant.problem, _nudged(variant.given, place))
            changed.arrange({name: list(kind.options) for name, kind in variant.lettered().items()})
            if changed.key != variant.key and _shown(changed, renderer) == shown:
                yield f"given: the key depends on digits of {place[0]} that the sheet does not show"


def _shown(variant: Variant, renderer: Renderer) -> object:
    return renderer.as_seen(Question.alone(variant))


def _places(data: Any, path: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    if isinstance(data, dict | list):
        for step, member in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _places(member, (*path, step))
    elif isinstance(data, int | float):
        yield path


def _nudged(data: Any, place: tuple[Any, ...]) -> Given | Any:
    if place:
        copy = data.copy()
        copy[place[0]] = _nudged(data[place[0]], place[1:])
        return copy
    if isinstance(data, int):
        return not data if isinstance(data, bool) else data + 1
    last_digit = 10.0 ** min(0, int(Decimal(repr(data)).normalize().as_tuple().exponent))
    return float(f"{data + max(last_digit, 1e-9 * abs(data)):.15g}")
