"""The values of one variable that meet a condition: a rejection region, or one side of a boundary."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from random import Random
from typing import Any

from autograder.answers import rounding
from autograder.answers.arguments import check_unit, finite, listed
from autograder.answers.formulas.printing import symbol
from autograder.answers.intervals import Intervals
from autograder.answers.kind import Question, Unreadable
from autograder.answers.kinds.formula import check_variables
from autograder.answers.markdown import escaped
from autograder.answers.numeric import Numeric
from autograder.answers.reading.arithmetic import scalar
from autograder.answers.reading.labels import unchain
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.regions import read_region, with_symbols
from autograder.answers.reading.text import normalize
from autograder.answers.reading.units import without_units

_WORKED_BOUNDARY = regex(r"(?:(?<=[<>])|(?<=[<>]=))[^<>=]+= ?-?[\d.]+(?=$| or | and )")  # x < 5/3 = 1.67


@dataclass(frozen=True)
class Region(Numeric[Intervals]):
    """The tolerance holds for each boundary. Strict and weak inequalities count alike."""

    name = "region"

    variable: str = "x"
    _: KW_ONLY
    unit: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.variable, str):
            raise ValueError(f"variable must be a name, not {self.variable!r}.")
        check_variables([self.variable])
        check_unit(self.unit)

    def value(self, result: Any) -> Intervals:
        if isinstance(result, Intervals):
            return result
        if isinstance(result, str):
            try:
                return self.read(result)
            except Unreadable as error:
                raise ValueError(f"{result!r} is not a region. {error}") from None
        pieces = [listed(piece, "two ends") for piece in listed(result, "intervals")]
        return Intervals.union((_end(low, -math.inf), _end(high, math.inf)) for low, high in pieces)

    def dump(self, value: Intervals) -> list[list[float | None]]:
        return [[end if math.isfinite(end) else None for end in piece] for piece in value.pieces]

    def read(self, text: str) -> Intervals:
        text = without_units(normalize(text), self.unit) if self.unit else normalize(text)
        text = _WORKED_BOUNDARY.sub(self._boundary, with_symbols(text))
        return unchain(text, lambda side: read_region(side, self.variable), self.matches, str.isalpha)

    def _units(self, question: Question) -> tuple[str, ...]:
        return super()._units(Question(f"Find the boundary of ${self.variable}$.", text=question.text))

    def _boundary(self, found: re.Match[str]) -> str:
        return rounding.full(unchain(found[0], scalar, self.close)) + " "

    def write(self, value: Intervals, *, rounded: bool = True) -> str:
        if not value.boundaries:
            return "(-inf, inf)" if value.pieces else "{}"
        return " or ".join(value.inequalities(self.variable, self._numerals(value, rounded, rounding.full)))

    def show(self, value: Intervals, *, rounded: bool = True) -> str:
        return f"${value.typeset(self.variable, self._numerals(value, rounded, rounding.significant))}$"

    def _numerals(
        self, value: Intervals, rounded: bool, unrounded: Callable[[float], str]
    ) -> Callable[[float], str]:
        """Rounds, unless two boundaries would then meet."""
        distinct = rounded and _ascend([float(self.numeral(end)) for end in value.boundaries])
        return self.numeral if distinct else unrounded

    @property
    def hint(self) -> str:
        unit = self.unit and f" ({escaped(self.unit)})"
        return f"inequalities in ${symbol(self.variable)}${unit}; {self.precision}"

    def admits(self, value: Intervals) -> bool:
        return _ascend(value.boundaries)

    def numbers(self, value: Intervals) -> tuple[float, ...]:
        return value.boundaries

    def with_numbers(self, value: Intervals, numbers: Sequence[float]) -> Intervals:
        return value.with_boundaries(numbers)

    def align(self, value: Intervals, key: Intervals) -> Intervals | None:
        return value if _shape(value) == _shape(key) else None

    def slip(self, value: Intervals, key: Intervals, typed: str = "") -> str | None:
        if key.boundaries and self.matches(~value, key):
            return "The boundary is right, but this is the wrong side of it."
        return super().slip(value, key, typed)

    def neighbours(self, key: Intervals, random: Random) -> Iterator[Intervals]:
        """Moved boundaries, half of them with the side turned too, so that neither gives the key away."""
        moved = list(super().neighbours(key, random))
        turned = ~self.read(self.write(key))
        yield from [turned, moved[0], ~moved[0]] if moved else [turned]
        yield from (~region if random.random() < 0.5 else region for region in moved[1:])


def _end(given: Any, infinity: float) -> float:
    return infinity if given is None or given == infinity else finite(given)


def _ascend(numbers: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers))


def _shape(region: Intervals) -> tuple[int, bool, bool]:
    """Only the outermost ends can be infinite."""
    pieces = region.pieces
    return (
        (len(pieces), pieces[0][0] == -math.inf, pieces[-1][1] == math.inf) if pieces else (0, False, False)
    )
