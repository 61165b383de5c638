"""How likely it is that a sheet has a given key by chance."""

from ast import literal_eval
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from autograder.answers import Kind, Numeric, from_spec
from autograder.answers.specs import KINDS
from autograder.authoring import Frozen

Numbers = tuple[float, ...]

_NUMERIC = {name for name, kind in KINDS.items() if issubclass(kind, Numeric)}


def chance(holders: int, sheets: int, guessed: float) -> float:
    """The share of the sheets that have the key, but no less than the chance that it is `guessed`.

    One holder says nothing, since every key has one.
    """
    return min(1, max(holders / sheets if holders > 1 else 0, guessed))


@lru_cache(maxsize=4096)
def by_digits(value: Numbers) -> float:
    """People guess round numbers, so a value is never taken as rarer than its digits make it."""
    digits = sum(len(Decimal(repr(number)).normalize().as_tuple().digits) for number in set(value))
    return max(10.0**-digits, 1e-12)


def numeric_keys(frozen: Frozen) -> Iterator[tuple[str, Numeric[Any], Any, Numbers]]:
    """Each step with its kind, its key and that key's rounded numbers.

    Multiple choice is left out: its numbers were printed on the sheet, not worked out.
    """
    for step, spec in frozen["specs"].items():
        if spec["kind"] in _NUMERIC and step not in frozen["options"]:
            kind = numeric_kind(frozen, step)
            key = kind.value(frozen["key"][step])
            if numbers := rounded(kind, key):
                yield step, kind, key, numbers


def rounded(kind: Numeric[Any], value: Any) -> Numbers:
    """The value's numbers, rounded as the sheet asks."""
    return tuple([float(kind.numeral(number)) + 0.0 for number in kind.numbers(value)])


def numeric_kind(frozen: Frozen, step: str) -> Numeric[Any]:
    kind = issued_kind(frozen, step)
    assert isinstance(kind, Numeric)
    return kind


def issued_kind(frozen: Frozen, step: str) -> Kind[Any]:
    return _kind(repr(frozen["specs"][step]))


@lru_cache(maxsize=1024)
def _kind(spec: str) -> Kind[Any]:
    return from_spec(literal_eval(spec))
