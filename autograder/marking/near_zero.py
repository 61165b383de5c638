"""Tells answers that follow from a wrong one only because that is near 0, which is no evidence of the method."""

from typing import Any

from autograder.answers import Kind
from autograder.authoring import Rule, Step
from autograder.marking.work import Work

_CLOSE = 10  # Tolerances.


def rests_on_zero(work: Work, step: Step, rule: Rule) -> bool:
    """Most formulas take 0 to 0, and a quotient of two values that round to 0 can be anything."""
    kinds, errors = work.variant.kinds, work.errors_before(step, rule)
    kind, value = kinds[step.name], work.values[step.name]
    if _is_within(kind, value, _CLOSE) and _is_tiny(work, step.name):
        return any(_is_tiny(work, name) for name in errors)
    if kind.numbers(value) and any(_is_within(kinds[name], work.values[name], 1) for name in errors):
        as_written = (box.anchor for box in work.own.exact.recomputed(step, rule))
        return not any(_is_close(kind, value, result) for result in as_written)
    return False


def _is_tiny(work: Work, name: str) -> bool:
    """Whether an answer rounds to 0, or is under a twentieth of its key."""
    kind, value = work.variant.kinds[name], work.values[name]
    size, key = (max(map(abs, kind.numbers(each)), default=0) for each in (value, work.variant.key[name]))
    return _is_within(kind, value, 1) or size < key / 20


def _is_within(kind: Kind[Any], value: Any, tolerances: int) -> bool:
    """Whether the value has numbers, and all are within so many tolerances of 0."""
    entries = list(zip(kind.numbers(value), kind.tolerances(value), strict=True))
    return bool(entries) and all(abs(number) <= tolerances * room for number, room in entries)


def _is_close(kind: Kind[Any], value: Any, result: Any) -> bool:
    if kind.matches(value, result):
        return True
    if (aligned := kind.align(value, result)) is None:
        return False
    entries = zip(kind.numbers(aligned), kind.numbers(result), kind.tolerances(result), strict=True)
    return all(abs(number - right) <= _CLOSE * room for number, right, room in entries)
