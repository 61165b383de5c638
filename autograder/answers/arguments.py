"""Checks on what authors pass to a kind or return from a step."""

import math
from collections.abc import Iterable, Mapping
from typing import Any


def finite(result: Any) -> float:
    """A Python or NumPy number as a float."""
    if type(result) is float and math.isfinite(result):
        return result + 0.0
    try:
        if isinstance(result, str | bytes) or getattr(result, "ndim", None) or getattr(result, "imag", None):
            raise TypeError
        number = float(result)
    except (TypeError, OverflowError):
        raise ValueError(f"Expected a number, not {result!r}.") from None
    if not math.isfinite(number):
        raise ValueError(f"Expected a finite number, not {number}.")
    return number + 0.0  # Turns -0.0 into 0.0.


def check_unit(unit: Any) -> None:
    if not isinstance(unit, str):
        raise ValueError(f"unit must be text, not {unit!r}.")


def listed(result: Any, what: str) -> list[Any]:
    """The items of any collection but a string or a mapping."""
    if type(result) in (list, tuple):
        return list(result)
    result = result.to_numpy() if hasattr(result, "to_numpy") else result
    items = result.tolist() if hasattr(result, "tolist") else result
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise ValueError(f"Expected a list of {what}, not {result!r}.")
    return list(items)


def distinct_names(given: Any, what: str) -> tuple[str, ...]:
    """Names in a fixed order. Whole numbers serve as names too."""
    if isinstance(given, set | frozenset):
        raise ValueError(f"Give the {what} as a list, because a set has no fixed order.")
    items = listed(given, what)
    names = tuple(map(str, items))
    if not all(isinstance(item, str | int) and str(item).strip() for item in items):
        raise ValueError(f"The {what} must be names, not {given!r}.")
    if len(set(names)) < len(names):
        raise ValueError(f"The {what} must all differ: {given!r}.")
    return names
