"""The values that a student notes on the way to an answer, and how far rounding them can move it."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import count
from typing import Any, NamedTuple

from autograder.answers import rounding
from autograder.authoring import Problem, Rule, Scope, Step, Variant, names_in
from autograder.marking.ranges import Numbers
from autograder.marking.rewriting import noting, rewritten

ENOUGH_DIGITS = 4
MAX_NOTED = 200
"""A calculation with more values than this to note is done by software, which rounds none of them."""

Note = Callable[[float], float]
Inputs = tuple[tuple[str, Any], ...]

_NUDGE, _NOISE = 1e-9, 1e-12  # Both are relative.


class NotByHand(Exception):
    """The calculation has more than `MAX_NOTED` values to note."""


def noted(number: float, digits: int) -> float:
    """The number to so many significant digits, and to at least one decimal fewer than that."""
    return float(rounding.fixed(number, _decimals(number, digits))) if number else number


def half_digit(number: float, digits: int) -> float:
    """The most by which noting it changes a number of this size, which is not 0."""
    return 0.5 * 10.0 ** -_decimals(number, digits)


def furthest(number: float, tolerance: float) -> float:
    """The most that rounding on the way is ever taken to explain."""
    return max(100 * tolerance, abs(number) / 20)


def work_out(variant: Variant, step: Step, rule: Rule, earlier: Mapping[str, Any], note: Note) -> Any:
    """A route's or a mistake's value from the earlier steps', going on with `note` of each number on the way."""
    counter = count(1)

    def counted(number: float) -> float:
        if next(counter) > MAX_NOTED:
            raise NotByHand
        return note(number) if number and math.isfinite(number) else number

    scope = _NotingScope(variant, earlier, partial(_each_number, note=counted))
    return variant.kinds[step.name].value(scope.run(rule))


class _NotingScope(Scope):
    """Works derived values out afresh, and notes them too."""

    def __init__(self, variant: Variant, earlier: Mapping[str, Any], note: Callable[[Any], Any]) -> None:
        super().__init__(variant, earlier)
        self.note = note

    def __missing__(self, name: str) -> Any:
        variant, problem = self.variant, self.variant.problem
        if name in problem.steps:
            self[name] = variant.kinds[name].value(self.run(problem.steps[name].rule))
        elif name not in problem.derived:
            self[name] = variant.scope[name]
        elif name in printed(problem):
            self[name] = self.note(variant.scope[name])
        else:
            self[name] = self.note(self.run(problem.derived[name]))
        return self[name]

    def run(self, rule: Rule) -> Any:
        with noting(self.note):
            return _rewritten_rule(rule)(self)


@lru_cache(maxsize=4096)
def _rewritten_rule(rule: Rule) -> Rule:
    twin = copy(rule)
    twin.function = rewritten(rule.function)
    return twin


@cache
def printed(problem: Problem) -> frozenset[str]:
    """The names that the question prints, which a student need not work out."""
    texts = [problem.text, *(step.ask for step in problem.steps.values())]
    return frozenset(name for text in texts for name in names_in(text) if not problem.needs((name,)))


def spread(variant: Variant, step: Step, rule: Rule, inputs: Inputs, digits: int) -> Numbers:
    """How far each number of the result can move if every value on the way is off by half its last digit.

    Half a digit either way, and not the rounding itself, also covers those who arrange the formula differently.
    """
    kind = variant.kinds[step.name]
    result, intermediates = _intermediates(variant, step, rule, inputs)
    if result is None:
        return ()
    rounded = [each for each in intermediates if each.is_moved or not _is_short(each.size, digits)]
    spreads = []
    pairs = zip(kind.numbers(result), kind.tolerances(result), strict=True)
    for index, (number, tolerance) in enumerate(pairs):
        limit, total = furthest(number, tolerance), 0.0
        for size, slopes, _ in rounded:
            # The answer itself is no value on the way: its box says how many digits it needs.
            is_answer = _size(number) == size
            # A jump, as where the nudge breaks a tie, is no effect of rounding.
            is_jump = slopes[index] * size / 10**ENOUGH_DIGITS > 10 * limit
            total += 0 if is_answer or is_jump else slopes[index] * half_digit(size, digits)
        spreads.append(min(total, limit) if tolerance else 0.0)
    return tuple(spreads)


class _Intermediate(NamedTuple):
    """`slopes` says how steeply each number of the result depends on it."""

    size: float
    slopes: Numbers
    is_moved: bool
    """Whether it is worked out from another rounded value, and so needs rounding even if it looks short."""


@lru_cache(maxsize=64)
def _intermediates(
    variant: Variant, step: Step, rule: Rule, inputs: Inputs
) -> tuple[Any, list[_Intermediate]]:
    """The result, and the values on the way to it that may need rounding. Each is nudged in turn."""
    kind, earlier = variant.kinds[step.name], dict(inputs)

    def run(nudged: float) -> tuple[Any, dict[float, None]]:
        """A value that comes up twice is rounded alike both times."""
        sizes: dict[float, None] = {}

        def note(number: float) -> float:
            sizes[size := _size(number)] = None
            return number * (1 + _NUDGE) if size == nudged else number

        return work_out(variant, step, rule, earlier, note), sizes

    try:
        result, sizes = run(0)
    except Exception:
        return None, []
    # An earlier step's rounding is in its own range.
    carried = {_size(number) for name, value in inputs for number in variant.kinds[name].numbers(value)}
    found, moved = [], set[float]()
    for size in sizes:
        if size not in carried and (size in moved or not _is_short(size, ENOUGH_DIGITS - 1)):
            with suppress(Exception):
                after, still = run(size)
                pairs = zip(kind.numbers(after), kind.numbers(result), strict=True)
                slopes = tuple(abs(new - old) / (size * _NUDGE) for new, old in pairs)
                found.append(_Intermediate(size, slopes, size in moved))
                moved |= sizes.keys() - still.keys()
    return result, found


def _size(number: float) -> float:
    """Without its sign and float noise."""
    return float(f"{abs(number):.11e}")


def _is_short(number: float, digits: int) -> bool:
    """Whether the number needs no rounding."""
    return abs(round(number, _decimals(number, digits)) - number) <= _NOISE * abs(number)


def _decimals(number: float, digits: int) -> int:
    return digits - 1 - min(0, math.floor(math.log10(abs(number))))


def _each_number(value: Any, note: Note) -> Any:
    """The value with each number in it noted. What is too long to write out by hand stays as it is."""
    if isinstance(value, float):
        return type(value)(note(float(value))) if hasattr(value, "dtype") else note(value)
    if isinstance(value, Fraction):
        return value if (new := note(float(value))) == float(value) else Fraction(new)
    if type(value) is dict:
        return dict(zip(value, _each_number(list(value.values()), note), strict=True))
    if isinstance(value, list | tuple) and len(value) <= MAX_NOTED:
        members = [_each_number(member, note) for member in value]
        if hasattr(value, "_make"):
            return value._make(members)
        return type(value)(members) if type(value) in (list, tuple) else value
    if hasattr(value, "__array__") and getattr(value, "size", math.inf) <= MAX_NOTED:
        import numpy as np

        if (array := np.asarray(value)).dtype.kind == "f":
            changed = np.array([note(number) for number in array.ravel().tolist()]).reshape(array.shape)
            # Adding the change keeps a Series' or a DataFrame's labels.
            return changed if type(value) is np.ndarray else value + np.nan_to_num(changed - array)
    return value
