"""The cases in which a quantity has no value, and the checks that raise them."""

import math
from collections.abc import Sized


class Undefined(ValueError):
    """The quantity has no value for these inputs."""


class Collinear(Undefined):
    """A predictor is constant, or a linear combination of the others."""


class Cycle(Undefined):
    """A directed graph is not acyclic."""


class EmptyClass(Undefined):
    """A class, group or stratum has no members."""


class MismatchedLengths(Undefined):
    """Sequences that go together differ in length."""


class NotSeparable(Undefined):
    """No hyperplane separates the classes, so there is no maximal margin."""


class OutOfRange(Undefined):
    """An input is not one of the values that the definition allows."""


class Separable(Undefined):
    """A hyperplane separates the classes, so the likelihood has no maximum."""


class Singular(Undefined):
    """A variance is zero, or a covariance matrix is not positive definite."""


class Tie(Undefined):
    """The answer depends on how a tie is broken, and no convention was given."""


class TooFew(Undefined):
    """There are too few observations."""


def common_length(first: Sized, *others: Sized) -> int:
    """The length that all the sequences share. Refuses lengths that differ.

    >>> common_length([1, 2], "ab")
    2
    """
    length = len(first)
    for other in others:
        if len(other) != length:
            raise MismatchedLengths(f"expected {length} values, not {len(other)}")
    return length


def positive(value: float, name: str, error: type[Undefined] = OutOfRange) -> float:
    """The value as a float, if it is finite and above zero. Refuses any other.

    >>> positive(2, "the variance")
    2.0
    """
    if not 0 < value < math.inf:
        raise error(f"{name} must be positive, not {value}")
    return float(value)


def non_negative(value: float, name: str) -> float:
    """The value as a float, if it is finite and not below zero. Refuses any other.

    >>> non_negative(0, "a count")
    0.0
    """
    if not 0 <= value < math.inf:
        raise OutOfRange(f"{name} must be zero or more, not {value}")
    return float(value)


def in_unit_interval(value: float, name: str) -> float:
    """The value as a float, if it lies in [0, 1]. Refuses any other.

    >>> in_unit_interval(1, "a probability")
    1.0
    """
    if not 0 <= value <= 1:
        raise OutOfRange(f"{name} must be between 0 and 1, not {value}")
    return float(value)


def in_open_unit_interval(value: float, name: str) -> float:
    """The value as a float, if it lies in (0, 1). Refuses any other.

    >>> in_open_unit_interval(0.05, "alpha")
    0.05
    """
    if not 0 < value < 1:
        raise OutOfRange(f"{name} must be strictly between 0 and 1, not {value}")
    return float(value)
