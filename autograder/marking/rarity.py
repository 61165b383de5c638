"""How likely it is that a sheet has a given key by chance."""

from ast import literal_eval
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.answers import Kind, Numeric, from_spec
from autograder.answers.specs import KINDS
from autograder.authoring import Frozen

Numbers = tuple[float, ...]
Numerals = str
"""The same as one text, which is equal for equal numbers. A class's worth of them loads several times as fast."""

_NUMERIC = {name for name, kind in KINDS.items() if issubclass(kind, Numeric)}


class Rounded(NamedTuple):
    """The numbers in a step's key and in its answer, rounded as the sheet asks. Either may have none."""

    key: Numbers = ()
    written: Numbers = ()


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


def numeric_keys(frozen: Frozen) -> Iterator[tuple[str, Numeric[Any], Numbers]]:
    """Each step with its kind and its key's rounded numbers.

    Multiple choice is left out: its numbers were printed on the sheet, not worked out.
    """
    for step, spec in frozen["specs"].items():
        if spec["kind"] in _NUMERIC and step not in frozen["options"]:
            kind = numeric_kind(frozen, step)
            if numbers := rounded(kind, kind.value(frozen["key"][step])):
                yield step, kind, numbers


def to_numerals(numbers: Numbers) -> Numerals:
    return " ".join(map(repr, numbers))


def from_numerals(numerals: Numerals) -> Numbers:
    return tuple(map(float, numerals.split()))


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
