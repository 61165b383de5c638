"""The value of a region: a union of intervals of the real line."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from autograder.answers import rounding
from autograder.answers.arguments import finite
from autograder.answers.formulas.printing import symbol


@dataclass(frozen=True)
class Intervals:
    """Disjoint pieces `(low, high)` in order. Ends count as inside. `Intervals()` is empty."""

    pieces: tuple[tuple[float, float], ...] = ()

    @classmethod
    def below(cls, boundary: float) -> "Intervals":
        return cls(((-math.inf, finite(boundary)),))

    @classmethod
    def above(cls, boundary: float) -> "Intervals":
        return cls(((finite(boundary), math.inf),))

    @classmethod
    def between(cls, low: float, high: float) -> "Intervals":
        if low > high:
            raise ValueError(f"The lower end {low} is above the upper end {high}.")
        return cls.union([(finite(low), finite(high))])

    @classmethod
    def outside(cls, low: float, high: float) -> "Intervals":
        return ~cls.between(low, high)

    @classmethod
    def everything(cls) -> "Intervals":
        return ~cls()

    @classmethod
    def union(cls, pieces: Iterable[tuple[float, float]]) -> "Intervals":
        """The region that any pieces cover. A piece without length adds nothing."""
        merged: list[tuple[float, float]] = []
        for low, high in sorted(piece for piece in pieces if piece[0] < piece[1]):
            if merged and low <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(high, merged[-1][1])
            else:
                merged.append((low, high))
        return cls(tuple(merged))

    def __contains__(self, number: float) -> bool:
        return any(low <= number <= high for low, high in self.pieces)

    def __invert__(self) -> "Intervals":
        ends = [-math.inf, *(end for piece in self.pieces for end in piece), math.inf]
        return Intervals.union(zip(ends[::2], ends[1::2], strict=True))

    def __or__(self, other: "Intervals") -> "Intervals":
        return Intervals.union(self.pieces + other.pieces)

    def __and__(self, other: "Intervals") -> "Intervals":
        return ~(~self | ~other)

    @property
    def boundaries(self) -> tuple[float, ...]:
        """The finite ends, in order."""
        return tuple(filter(math.isfinite, sum(self.pieces, ())))

    def with_boundaries(self, boundaries: Sequence[float]) -> "Intervals":
        remaining = iter(boundaries)
        ends = [next(remaining) if math.isfinite(end) else end for piece in self.pieces for end in piece]
        return Intervals(tuple(zip(ends[::2], ends[1::2], strict=True)))

    def inequalities(self, variable: str, numeral: Callable[[float], str]) -> list[str]:
        """One for each piece."""

        def inequality(low: float, high: float) -> str:
            if low == -math.inf:
                return f"{variable} < {numeral(high)}"
            if high == math.inf:
                return f"{variable} > {numeral(low)}"
            return f"{numeral(low)} < {variable} < {numeral(high)}"

        return [inequality(*piece) for piece in self.pieces]

    def latex(self, variable: str = "x", digits: int = 6) -> str:
        """As LaTeX without dollar signs, to so many significant digits."""
        return self.typeset(variable, lambda end: rounding.significant(end, digits))

    def typeset(self, variable: str, numeral: Callable[[float], str]) -> str:
        if not self.boundaries:
            return r"\mathbb{R}" if self.pieces else r"\emptyset"
        return r" \text{ or } ".join(
            self.inequalities(symbol(variable), lambda e: rounding.latex(numeral(e)))
        )
