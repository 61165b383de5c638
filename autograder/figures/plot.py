"""The builder with which authors describe a plot."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from math import ceil, copysign, cos, inf, isfinite, log2, sin, sqrt, tau
from numbers import Integral
from typing import Self

from jinja2 import Environment

from autograder.errors import AutograderError
from autograder.figures import labels, marks
from autograder.figures.axes import Axis, Range, Ticks
from autograder.figures.canvas import BLACK, DASHES, WHITE, Layer, Pen, grey_tone
from autograder.figures.figure import DEFAULT_SIZE, Figure, Size, choose
from autograder.figures.framing import AREA_KEY, LINE_KEY, Framing
from autograder.figures.geometry import Box, Point
from autograder.figures.placement import SMALL_FONT

Values = Iterable[float]
Function = Callable[[float], float]

_SAMPLES = [i / 80 for i in range(81)]
_UNIT_CIRCLE = [(cos(tau * i / 60), sin(tau * i / 60)) for i in range(60)]
_SIDES = {"centre": (0, 0), "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Plot(Figure):
    """Two axes and what is drawn between them. Each method returns the plot, so calls chain.

    A `label` makes a legend entry. `grey` runs from 0, white, to 1, black.
    """

    def __init__(
        self,
        alt: str,
        x_label: str = "",
        y_label: str = "",
        x_range: Range | None = None,
        y_range: Range | None = None,
        size: Size = DEFAULT_SIZE,
        grid: bool = False,
        equal: bool = False,
        x_ticks: Ticks | None = None,
        y_ticks: Ticks | None = None,
        y_axis: bool = True,
    ) -> None:
        super().__init__(alt, size)
        self._x = Axis.of("x", x_label, x_range, x_ticks)
        self._y = Axis.of("y", y_label, y_range, y_ticks)
        self._look = grid, equal, y_axis
        self._marks: list[marks.Mark] = []
        self._legend: dict[str, dict[Pen, str]] = {}

    def svg(self, environment: Environment) -> str:
        legend = tuple([(label, tuple(keys.items())) for label, keys in self._legend.items()])
        frame = Framing(
            (self.width, self.height), self._x.scale(), self._y.scale(), *self._look, legend
        ).frame()
        for mark in self._marks:
            mark.draw(frame)
        frame.write_names()
        return frame.canvas.svg(environment, self, Box(0, 0, self.width, self.height))

    def points(
        self,
        xs: Values,
        ys: Values,
        marker: str = "circle",
        filled: bool = True,
        label: str = "",
        names: Iterable[object] | None = None,
        grey: float = 1,
    ) -> Self:
        """Markers, with `names` written beside them wherever there is room."""
        points = self._hold(xs, ys)
        texts = [] if names is None else [str(name) for name in names]
        if names is not None and len(texts) != len(points):
            raise AutograderError(f"A plot has {len(points)} points but {len(texts)} names. Give one each.")
        pen, shape = _marker(marker, filled, grey)
        return self._add(marks.Markers(points, pen, shape, texts), label, pen, shape)

    def dots(
        self, xs: Values, y: float = 0, marker: str = "circle", filled: bool = True, label: str = ""
    ) -> Self:
        """A dot plot's row at height `y`. Dots that would hide each other are stacked."""
        xs, [y] = _finite(xs), _finite([y])
        self._hold(xs, [y], paired=False)
        row = self._y.dot_rows.setdefault(y, [])
        part = slice(len(row), len(row) + len(xs))
        row += xs
        pen, shape = _marker(marker, filled, 1)
        return self._add(marks.Dots(self._y.dot_rows, y, part, pen, shape), label, pen, shape)

    def line(self, xs: Values, ys: Values, dash: str = "solid", label: str = "", grey: float = 1) -> Self:
        return self._lines([self._hold(xs, ys)], _line_pen(dash, grey), label)

    def steps(self, xs: Values, ys: Values, dash: str = "solid", label: str = "", grey: float = 1) -> Self:
        """A staircase: across to each point's x, then up or down to its y."""
        points = self._hold(xs, ys)
        corners = [corner for (_, y), end in pairwise(points) for corner in ((end[0], y), end)]
        return self._lines([points[:1] + corners], _line_pen(dash, grey), label)

    def segments(
        self,
        xs: Values,
        ys: Values,
        x_ends: Values,
        y_ends: Values,
        dash: str = "solid",
        label: str = "",
        grey: float = 1,
    ) -> Self:
        """A thin line from each (x, y) to its end."""
        starts, ends = self._hold(xs, ys), self._hold(x_ends, y_ends)
        if len(starts) != len(ends):
            raise AutograderError(f"A plot's segments have {len(starts)} starts but {len(ends)} ends.")
        lines = [list(pair) for pair in zip(starts, ends, strict=True)]
        return self._lines(lines, _line_pen(dash, grey, 0.6), label)

    def curve(
        self,
        function: Function,
        start: float = -inf,
        stop: float = inf,
        dash: str = "solid",
        label: str = "",
        grey: float = 1,
    ) -> Self:
        """The graph of a function of one number, with gaps where its value is not finite."""
        return self._lines(self._sample(function, start, stop), _line_pen(dash, grey), label)

    def abline(
        self, intercept: float, slope: float, dash: str = "solid", label: str = "", grey: float = 1
    ) -> Self:
        """The line y = intercept + slope x. It leaves the ranges as they are."""
        intercept, slope = _finite([intercept, slope])
        pen = _line_pen(dash, grey)
        return self._add(marks.Rule(intercept, slope, pen), label, pen, LINE_KEY)

    def vline(self, x: float, dash: str = "dashed", label: str = "", grey: float = 1) -> Self:
        self._hold([x], [], paired=False)
        pen = _line_pen(dash, grey, 0.6)
        return self._add(marks.Rule(float(x), None, pen), label, pen, LINE_KEY)

    def hline(self, y: float, dash: str = "dashed", label: str = "", grey: float = 1) -> Self:
        self._hold([], [y], paired=False)
        pen = _line_pen(dash, grey, 0.6)
        return self._add(marks.Rule(float(y), 0, pen), label, pen, LINE_KEY)

    def shade(
        self,
        start: float = -inf,
        stop: float = inf,
        under: Function | None = None,
        label: str = "",
        grey: float = 0.18,
    ) -> Self:
        """A band of x, or the area there between zero and the function `under`."""
        if not start <= stop:
            raise AutograderError(f"A plot's shade needs start ≤ stop, not {start} and {stop}.")
        pen = Pen(Layer.AREAS, "none", fill=grey_tone(grey))
        if under is None:
            return self._add(marks.Band(start, stop, pen), label, pen, AREA_KEY)
        top = list(chain(*self._sample(under, start, stop)))
        self._stand_on_zero()
        polygons = [[(top[0][0], 0.0), *top, (top[-1][0], 0.0)]] if top else []
        return self._add(marks.Areas(polygons, pen), label, pen, AREA_KEY)

    def bars(
        self, categories: Iterable[object], heights: Values | Mapping[str, Values], values: bool = False
    ) -> Self:
        """Bars at x = 0, 1, …, grouped if `heights` maps legend labels to series. `values` prints them."""
        names = [str(category) for category in categories]
        series = heights if isinstance(heights, Mapping) else {"": heights}
        self._x.fixed_ticks = {float(i): name for i, name in enumerate(names)}
        self._hold([-0.6, len(names) - 0.4], [], paired=False)
        self._x.stops |= {-0.6, len(names) - 0.4}
        for i, (label, column) in enumerate(series.items()):
            width = 0.7 / len(series)
            tops = self._hold([x - 0.35 + (i + 0.5) * width for x in range(len(names))], column)
            grey = 0.3 if len(series) == 1 else 0.65 * (1 - i / (len(series) - 1))
            self._bars([Box(x - width / 2, y, x + width / 2, 0) for x, y in tops], str(label), grey)
            tallest = max([abs(y) for _, y in tops], default=0)
            for x, y in tops if values else ():
                self._hold([], [y + copysign(0.08 * tallest, y)], paired=False)
                side = _SIDES["below" if y < 0 else "above"]
                self._add(marks.Text((x, y), labels.number(round(y, 3)), side, SMALL_FONT))
        return self

    def histogram(
        self, values: Values, bins: int | Values | None = None, density: bool = False, label: str = ""
    ) -> Self:
        """Counts in `bins` equal bins, or between the edges given. A bin holds its left edge."""
        data = _finite(values)
        edges = _bin_edges(data, bins)
        counts = [0] * (len(edges) - 1)
        for value in data:
            if edges[0] <= value <= edges[-1]:
                counts[min(bisect_right(edges, value), len(counts)) - 1] += 1
        total = sum(counts)
        boxes = [
            Box(left, count / total / (right - left) if density else count, right, 0)
            for (left, right), count in zip(pairwise(edges), counts, strict=True)
            if count
        ]
        self._hold(edges, [box.top for box in boxes], paired=False)
        return self._bars(boxes, label, 0.2)

    def polygon(self, xs: Values, ys: Values, dash: str = "solid", label: str = "", grey: float = 0) -> Self:
        """A closed shape, filled with `grey` if that is above 0. `dash="none"` leaves out its outline."""
        corners = self._hold(xs, ys)
        if grey:
            pen = Pen(Layer.AREAS, "none", fill=grey_tone(grey))
            self._add(marks.Areas([corners], pen), label, pen, AREA_KEY)
        if dash != "none":
            self._lines([corners + corners[:1]], _line_pen(dash, 1, 0.6), "" if grey else label)
        return self

    def circle(
        self, centre: Values, radius: float, dash: str = "solid", label: str = "", grey: float = 0
    ) -> Self:
        """The points at a distance from the centre. It looks round in a plot with `equal=True`."""
        return self.ellipse(centre, [[1, 0], [0, 1]], radius, dash, label, grey)

    def ellipse(
        self,
        centre: Values,
        covariance: Iterable[Values],
        radius: float = 1,
        dash: str = "solid",
        label: str = "",
        grey: float = 0,
    ) -> Self:
        """The points at Mahalanobis distance `radius` from the centre."""
        x, y = _point(centre)
        match [_finite(row) for row in covariance]:
            case [[xx, xy], [_, yy]] if xx > 0 and xx * yy > xy * xy:
                a, b, c = radius * sqrt(xx), radius * xy / sqrt(xx), radius * sqrt((xx * yy - xy * xy) / xx)
            case matrix:
                raise AutograderError(f"An ellipse needs a positive definite 2 × 2 covariance, not {matrix}.")
        xs, ys = [x + a * u for u, _ in _UNIT_CIRCLE], [y + b * u + c * v for u, v in _UNIT_CIRCLE]
        return self.polygon(xs, ys, dash, label, grey)

    def arrow(self, start: Values, end: Values) -> Self:
        (x, y), (x_end, y_end) = _point(start), _point(end)
        return self._add(marks.Arrow(*self._hold([x, x_end], [y, y_end])))

    def text(self, x: float, y: float, text: str, side: str = "centre") -> Self:
        """Text centred on a point, or "above", "below", "left" or "right" of it."""
        [point] = self._hold([x], [y])
        return self._add(marks.Text(point, str(text), choose("side", side, _SIDES), labels.FONT_SIZE))

    def _hold(self, xs: Values, ys: Values, paired: bool = True) -> list[Point]:
        """Make the ranges hold these values, and pair them."""
        xs, ys = _finite(xs), _finite(ys)
        if paired and len(xs) != len(ys):
            raise AutograderError(f"A plot was given {len(xs)} x values but {len(ys)} y values.")
        self._x.values += xs
        self._y.values += ys
        return list(zip(xs, ys, strict=False))

    def _sample(self, function: Function, start: float, stop: float) -> list[list[Point]]:
        """The runs of finite points. They are taken at once, since a lambda made in a loop would later change."""
        if self._x.fixed_range:
            start, stop = max(start, self._x.fixed_range[0]), min(stop, self._x.fixed_range[1])
        elif not isfinite(stop - start):
            if not self._x.values:
                raise AutograderError("A plot's curve needs x_range=, or its own start and stop.")
            low, high = self._x.range()
            start, stop = start if isfinite(start) else low, stop if isfinite(stop) else high
        if not start < stop:
            return []
        start, width = float(start), float(stop - start)
        xs = [start + width * share for share in _SAMPLES]
        ys = list(map(float, map(function, xs)))
        self._x.values += xs
        self._y.values += filter(isfinite, ys)
        self._x.stops |= {xs[0], xs[-1]}
        points = list(zip(xs, ys, strict=True))
        if isfinite(sum(ys)):
            return [points]
        return [list(run) for finite, run in groupby(points, lambda point: isfinite(point[1])) if finite]

    def _stand_on_zero(self) -> None:
        self._y.values.append(0.0)
        self._y.stops.add(0.0)

    def _bars(self, boxes: Sequence[Box], label: str, grey: float) -> Self:
        self._stand_on_zero()
        pen = Pen(Layer.BARS, width=0.5, fill=grey_tone(grey))
        return self._add(marks.Areas([box.corners for box in boxes], pen), label, pen, AREA_KEY)

    def _lines(self, lines: list[list[Point]], pen: Pen, label: str) -> Self:
        return self._add(marks.Lines(lines, pen), label, pen, LINE_KEY)

    def _add(self, mark: marks.Mark, label: str = "", pen: Pen | None = None, key: str = "") -> Self:
        self._marks.append(mark)
        if pen and label != "":
            self._legend.setdefault(str(label), {})[pen] = key
        return self


def _finite(values: Values) -> list[float]:
    try:
        numbers = list(map(float, values))
    except (TypeError, ValueError):
        raise AutograderError(f"A plot needs a list of numbers, not {values!r}.") from None
    if not isfinite(sum(numbers)):
        raise AutograderError("A plot was given nan or an infinite value. Leave such points out.")
    return numbers


def _point(coordinates: Values) -> Point:
    numbers = _finite(coordinates)
    if len(numbers) != 2:
        raise AutograderError(f"A point in a plot is (x, y), not {numbers}.")
    return numbers[0], numbers[1]


@lru_cache(maxsize=256)
def _line_pen(dash: str, grey: float, width: float = 0.9) -> Pen:
    return Pen(Layer.LINES, grey_tone(grey), width, choose("dash", dash, DASHES))


@lru_cache(maxsize=256)
def _marker(marker: str, filled: bool, grey: float) -> tuple[Pen, str]:
    shape = choose("marker", marker, marks.MARKERS)
    if not shape.endswith("z"):
        return Pen(Layer.MARKERS, grey_tone(grey), 1.1), shape
    return Pen(Layer.MARKERS, BLACK, 0.7, fill=grey_tone(grey) if filled else WHITE), shape


def _bin_edges(data: list[float], bins: int | Values | None) -> list[float]:
    if bins is None or isinstance(bins, int | Integral):
        count = ceil(log2(len(data) + 1)) + 1 if bins is None else int(bins)
        low, high = min(data, default=0), max(data, default=0)
        if low == high:
            low, high = low - 0.5, high + 0.5
        edges = [low + (high - low) / count * i for i in range(count)] + [high]
    else:
        edges = _finite(bins)
    if len(edges) < 2 or any(left >= right for left, right in pairwise(edges)):
        raise AutograderError(f"A histogram's bins are a positive count or rising edges, not {bins}.")
    return edges
