"""An axis's range and ticks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, floor, isfinite, log10
from typing import NamedTuple

from autograder.errors import AutograderError
from autograder.figures import labels

Range = tuple[float, float]
Ticks = Iterable[float] | Mapping[float, str]

_MARGIN = 0.07


@dataclass
class Axis:
    label: str
    fixed_range: Range | None
    fixed_ticks: dict[float, str] | None
    values: list[float] = field(default_factory=list)
    """What the range should hold."""
    stops: set[float] = field(default_factory=set)
    """Values that need no margin beyond them: the foot of a bar, the ends of a curve."""
    dot_rows: dict[float, list[float]] = field(default_factory=dict)
    """The dots of a dot plot, by the height of their row."""

    @staticmethod
    def of(name: str, label: str, limits: Range | None, ticks: Ticks | None) -> "Axis":
        if limits is not None:
            if len(limits) != 2 or not (limits[0] < limits[1] and isfinite(limits[1] - limits[0])):
                raise AutograderError(f"A plot's {name}_range is (low, high), with low < high, not {limits}.")
            limits = float(limits[0]), float(limits[1])
        if isinstance(ticks, Mapping):
            return Axis(label, limits, {float(value): str(text) for value, text in ticks.items()})
        if ticks is not None:
            return Axis(label, limits, {float(value): labels.number(value) for value in ticks})
        return Axis(label, limits, None)

    def range(self) -> Range:
        if self.fixed_range:
            return self.fixed_range
        values = [*self.values, *(self.fixed_ticks or ())] or [0.0, 1.0]
        low, high = min(values), max(values)
        if self.dot_rows and self.dot_rows.keys() >= set(self.values):
            # Rows of dots alone need room above them for their stacks.
            low, high = low - 0.25, high + 0.75
        if high - low <= 1e-12 * abs(high) + 1e-300:
            margin = max(1, abs(high) / 100)
            return low if low in self.stops else low - margin, high + margin
        margin = _MARGIN * (high - low)
        return low if low in self.stops else low - margin, high if high in self.stops else high + margin

    def scale(self) -> "Scale":
        ticks = None if self.fixed_ticks is None else tuple(self.fixed_ticks.items())
        whole = ticks is None and all(map(float.is_integer, self.values)) and len(set(self.values)) > 2
        return Scale(self.label, self.range(), bool(self.fixed_range), ticks, whole)


class Scale(NamedTuple):
    """An axis, once all is plotted. `whole` says that its values are whole numbers."""

    label: str
    range: Range
    fixed: bool
    fixed_ticks: tuple[tuple[float, str], ...] | None
    whole: bool

    def ticks(self, limits: Range, length: float, horizontal: bool) -> Sequence[tuple[float, str]]:
        if self.fixed_ticks is None:
            return nice_ticks(*limits, length, horizontal, self.whole and limits[1] - limits[0] >= 2)
        slack = 1e-9 * (limits[1] - limits[0])
        return [tick for tick in self.fixed_ticks if limits[0] - slack <= tick[0] <= limits[1] + slack]


def nice_ticks(
    low: float, high: float, length: float, horizontal: bool, whole: bool
) -> Sequence[tuple[float, str]]:
    """Multiples of 1, 2 or 5 times a power of ten, as close together as their labels allow."""
    scale = length / (high - low)
    least_gap = 17 if horizontal else 14
    power = floor(log10(least_gap / scale))
    if whole:
        power = max(power, 0)
    while True:
        for factor in (1, 2, 5):
            step = factor * 10.0**power
            if step * scale < least_gap:
                continue
            ticks, widest = _multiples(ceil(low / step - 1e-9), floor(high / step + 1e-9), step, power)
            if not horizontal or len(ticks) < 3 or step * scale >= widest + 9:
                return ticks
        power += 1


@lru_cache(maxsize=1024)
def _multiples(first: int, last: int, step: float, power: int) -> tuple[Sequence[tuple[float, str]], float]:
    """The ticks, and the width of their widest label."""
    ticks = tuple((i * step, _tick_text(i * step, power)) for i in range(first, last + 1))
    return ticks, max((labels.width(text) for _, text in ticks), default=0)


def _tick_text(value: float, power: int) -> str:
    if -6 < power < 6:
        return f"{value:.{max(0, -power)}f}".replace("-", "−")
    if not value:
        return "0"
    mantissa, exponent = f"{value:.13e}".split("e")
    return f"{float(mantissa):.14g}×10^{int(exponent)}".replace("-", "−")
