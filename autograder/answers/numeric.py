"""What the kinds with numbers in them share: a tolerance, general slips and nearby wrong values."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import zip_longest
from random import Random
from typing import Any, Self

from autograder.answers import rounding
from autograder.answers.arguments import finite
from autograder.answers.kind import Kind, Question, Unreadable, V
from autograder.answers.reading.numerals import ordinary_spellings
from autograder.answers.reading.quantities import units_asked_for
from autograder.answers.reading.text import check_length, normalize
from autograder.answers.reading.units import without_units

TOLERANCES: dict[str, Any] = {"decimals": None, "sigfigs": None, "atol": None, "rtol": None, "exact": False}
_HALF_DIGITS = [0.5 / 10.0**decimals for decimals in range(16)]


@dataclass(frozen=True, kw_only=True)
class Numeric(Kind[V]):
    """A kind with one tolerance, which holds for each of its numbers. The default is two decimals."""

    decimals: int | None = None
    sigfigs: int | None = None
    atol: float | None = None
    rtol: float | None = None
    exact: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [name for name, unset in TOLERANCES.items() if getattr(self, name) is not unset]
        if len(given) > 1:
            raise ValueError(f"Give one tolerance, not {' and '.join(given)}.")
        if not given:
            object.__setattr__(self, "decimals", 2)
        for name, digits, least in (("decimals", self.decimals, 0), ("sigfigs", self.sigfigs, 1)):
            if digits is not None and not (type(digits) is int and least <= digits <= 15):
                raise ValueError(f"{name} must be a whole number from {least} to 15, not {digits!r}.")
        for name, size, limit in (("atol", self.atol, 1e300), ("rtol", self.rtol, 1)):
            if size is not None:
                if isinstance(size, bool) or not isinstance(size, int | float) or not 0 <= size < limit:
                    raise ValueError(f"{name} must be a number from 0 to below {limit}, not {size!r}.")
                object.__setattr__(self, name, finite(size))

    def with_tolerance(self, **tolerance: Any) -> Self:
        given = [name for name, unset in TOLERANCES.items() if tolerance.get(name, unset) is not unset]
        if len(given) != 1 or not tolerance.keys() <= TOLERANCES.keys():
            raise ValueError(f"Give exactly one of {', '.join(TOLERANCES)}.")
        return replace(self, **TOLERANCES | tolerance)

    @property
    def precision(self) -> str:
        """The tolerance in words."""
        if self.decimals is not None:
            return {0: "nearest whole number", 1: "1 decimal"}.get(self.decimals, f"{self.decimals} decimals")
        if self.sigfigs:
            return f"{self.sigfigs} significant figure{'s' * (self.sigfigs > 1)}"
        if self.atol:
            return f"within {rounding.significant(self.atol)}"
        return f"within {rounding.significant(100 * self.rtol)}%" if self.rtol else "exact"

    def tolerance(self, number: float) -> float:
        """How far an answer may be from this number."""
        if self.decimals is not None:
            return _HALF_DIGITS[self.decimals]
        if self.sigfigs and number:
            return 0.5 * 10.0 ** -self._places(number)
        return self.atol or (self.rtol or 0.0) * abs(number)

    def reach(self, number: float) -> float:
        """The tolerance with room for float noise, which never amounts to a last digit."""
        if tolerance := self.tolerance(number):
            return tolerance * (1 + 1e-9) + min(2 * math.ulp(number), tolerance / 4)
        return min(1e-12 * abs(number), 0.25 if abs(number) < 2**53 else math.inf)

    def close(self, number: float, key: float) -> bool:
        return abs(number - key) <= self.reach(key)

    def _places(self, number: float) -> int:
        return (self.sigfigs or 0) - 1 - Decimal(f"{number:.15g}").adjusted()

    def numeral(self, number: float, rounded: bool = True) -> str:
        """One number as text, rounded as asked or in full."""
        if not rounded:
            return rounding.full(number)
        if self.decimals is not None:
            text = rounding.fixed(number, self.decimals)
        elif not (tolerance := self.tolerance(number)):
            text = rounding.significant(number, 13)
        elif self.sigfigs:
            # Twice, because 9.996 to three figures has one place fewer once it is 10.0.
            text = rounding.fixed(number, self._places(number))
            text = rounding.fixed(number, self._places(float(text))) if math.isfinite(float(text)) else text
        else:
            places = math.ceil(-math.log10(2 * tolerance) - 1e-12)
            text = rounding.fixed(number, max(places, 0))
            if places > 8 and abs(number) >= 1e-6:
                text = rounding.full(float(text))
        return text if self.close(float(text), number) else rounding.full(number)

    def typeset(self, number: float, rounded: bool = True) -> str:
        """One number as LaTeX, rounded as asked or as it was read."""
        return rounding.latex(self.numeral(number) if rounded else rounding.significant(number))

    def readings(self, text: str, question: Callable[[], Question]) -> list[V]:
        check_length(text)
        if len(spellings := self._spellings(text, question)) == 1:
            return self._readings_of(spellings[0], question)
        values: list[V] = []
        refusal = None
        for spelling in spellings:
            try:
                values += self._readings_of(spelling, question)
            except Unreadable as error:
                refusal = refusal or error
        if refusal and not values:
            raise refusal
        return values

    def _spellings(self, text: str, question: Callable[[], Question]) -> list[str]:
        spellings = ordinary_spellings(text)
        if "%" in text and "%" in self._units(question()):  # Where the data are percentages, 12% may be 12.
            spellings += [spelling.replace("%", "") for spelling in spellings]
        return spellings

    def _readings_of(self, spelling: str, question: Callable[[], Question]) -> list[V]:
        return super().readings(spelling, question)

    def _units(self, question: Question) -> tuple[str, ...]:
        """The unit that the problem's text implies, unless the author named one or the answer can have none."""
        settled = any(getattr(self, option, None) for option in ("unit", "proportion", "whole"))
        return () if settled else units_asked_for(question)

    def standing_alone(self, text: str, question: Question) -> Iterator[str]:
        return (without_units(normalize(text), unit) for unit in self._units(question))

    def tolerances(self, value: V) -> tuple[float, ...]:
        return tuple(map(self.tolerance, self.numbers(value)))

    def matches(self, value: V, key: V) -> bool:
        aligned = self.align(value, key)
        return aligned is not None and all(map(self.close, self.numbers(aligned), self.numbers(key)))

    def allows(self, number: float) -> bool:
        """Whether one number is in the range that the kind stands for."""
        return True

    def admits(self, value: V) -> bool:
        return all(map(self.allows, self.numbers(value)))

    def slip(self, value: V, key: V, typed: str = "") -> str | None:
        aligned = self.align(value, key)
        return (
            None
            if aligned is None or self.matches(value, key)
            else self._slip_in_numbers(aligned, key, typed)
        )

    def _slip_in_numbers(self, aligned: V, key: V, typed: str) -> str | None:
        pairs = list(zip(self.numbers(aligned), self.numbers(key), strict=True))
        wrong = [(number, right) for number, right in pairs if not self.close(number, right)]
        if not wrong:
            return None
        if all(self.close(-number, right) for number, right in wrong):
            return "The sign is flipped." if len(pairs) == 1 else "A sign is flipped."
        if all(0 < abs(right) <= 1 and self._is_percentage(number, right) for number, right in wrong):
            return "This is a percentage without its % sign: it is 100 times too large."
        if all(self._is_coarse(number, right, typed) for number, right in wrong):
            return f"Too few digits. The precision asked for is: {self.precision}."
        return None

    def _is_percentage(self, number: float, key: float) -> bool:
        return self.close(number / 100, key) and abs(number / 100 - key) < abs(key) / 4

    def _is_coarse(self, number: float, key: float, typed: str) -> bool:
        """Whether the key rounds to the number at its last written place. In 0.30, that is the second."""
        place = rounding.last_place(rounding.significant(number, 12))
        places = [place if self.sigfigs or self.rtol else min(place, 0)]
        for whole, decimals in re.findall(r"(\d{0,20})[.,·](\d{1,20})", typed):
            places += [-len(decimals)] if float(f"{whole}.{decimals}") == abs(number) else []
        digits = Decimal(f"{key:.15g}").scaleb(-min(places))
        roundings = (
            digits.to_integral_value(way).scaleb(min(places)) for way in (ROUND_HALF_UP, ROUND_HALF_EVEN)
        )
        return abs(number - key) <= abs(key) / 2 and any(math.isclose(number, each) for each in roundings)

    def neighbours(self, key: V, random: Random) -> Iterator[V]:
        moved = self._moved(self.numbers(key), random)
        return self._wrong((self.with_numbers(key, numbers) for numbers in moved), key)

    def _wrong(self, candidates: Iterable[V], key: V) -> Iterator[V]:
        seen = set()
        for value in candidates:
            if value not in seen and self.admits(value) and not self.matches(value, key):
                seen.add(value)
                yield value

    def _moved(self, numbers: Sequence[float], random: Random) -> Iterator[list[float]]:
        """The numbers rounded, and some moved. Moving only one would leave the key as the majority."""
        rounded = [float(self.numeral(number)) if self.tolerance(number) else number for number in numbers]
        for others in zip_longest(*(self._nearby(number, random) for number in numbers)):
            surely = random.randrange(len(numbers))
            yield [
                other if other is not None and (index == surely or random.random() < 0.5) else own
                for index, (own, other) in enumerate(zip(rounded, others, strict=True))
            ]

    def _nearby(self, number: float, random: Random) -> list[float]:
        """Points of an even grid through the number, in random order. No point of a grid stands out."""
        tolerance, numeral = self.tolerance(number), self.numeral(number)
        if not tolerance and (fraction := rounding.simple_fraction(number)):
            centre, unit = fraction, Fraction(1, fraction.denominator)
        else:
            centre, place = Fraction(numeral), rounding.last_place(numeral)
            unit = Fraction(10) ** min(place, max(0, Decimal(numeral).adjusted() - 1))
        wanted = abs(centre) * Fraction(random.uniform(0.03, 0.08))
        below = random.randint(3, 17)
        found: dict[float, None] = {}
        # Where the range leaves too little room, the grid gets finer, and then closer.
        for grain, gap in ((unit, 11), (unit / 2, 11), (unit / 10, 11), (unit, 3), (unit / 10, 3)):
            if grain < unit and grain < 2 * tolerance * (1 - 1e-9):
                continue
            step = grain * max(1, round(wanted / grain), math.ceil(gap * Fraction(tolerance) / grain))
            grid = [centre + step * index for index in range(-below, 21 - below) if index]
            points = [float(point) for point in grid if abs(point) < 1.7e308]
            points = [point for point in points if self.allows(point) and not self.close(point, number)]
            random.shuffle(points)
            if self.sigfigs:
                points = [float(self.numeral(point)) for point in points]
            found |= dict.fromkeys(sorted(points, key=lambda point: point * number < 0))
            if len(found) >= 12 and min(found) < number < max(found):
                break
        return list(found)


@dataclass(frozen=True, kw_only=True)
class Bounded(Numeric[V]):
    """A kind whose numbers may be known to be proportions, or positive."""

    proportion: bool = False
    positive: bool = False

    def allows(self, number: float) -> bool:
        return (0 <= number <= 1 or not self.proportion) and (number > 0 or not self.positive)
