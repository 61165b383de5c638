"""What stands around a plot's marks: the axes and the legend."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise
from math import inf
from textwrap import fill
from typing import NamedTuple

from autograder.errors import AutograderError
from autograder.figures import labels
from autograder.figures.axes import Range, Scale
from autograder.figures.canvas import LINE_HEIGHT, Canvas, Layer, Pen, grey_tone, text_size
from autograder.figures.figure import Size
from autograder.figures.geometry import Box
from autograder.figures.labels import FONT_SIZE
from autograder.figures.marks import MARKER_RADIUS, Frame
from autograder.figures.placement import SMALL_FONT

# Legend keys, as paths relative to their centre, and their widths.
LINE_KEY, AREA_KEY = "m-8 0h16", "m-4-3h8v6h-8z"
_KEY_WIDTHS = {LINE_KEY: 16, AREA_KEY: 8}

_AXIS_PEN = Pen(width=0.5)
_GRID_PEN = Pen(Layer.GRID, grey_tone(0.2), 0.35)
_ROW = FONT_SIZE * LINE_HEIGHT
_TICK = 2.5
_ENTRY_GAP = 9
_LEAST_SIDE = 8

TickList = Sequence[tuple[float, str]]


Entry = tuple[str, tuple[tuple[Pen, str], ...]]
"""A legend's label, with the pen and the path of each of its keys."""


class Framing(NamedTuple):
    size: Size
    x: Scale
    y: Scale
    grid: bool
    equal: bool
    y_axis: bool
    legend: tuple[Entry, ...]

    def frame(self) -> Frame:
        """With the axes and the legend on its canvas. Many students' plots share those."""
        empty = _empty_frame(self)
        return Frame(empty.canvas.copy(), empty.box, empty.x_range, empty.y_range)

    def draw(self) -> Frame:
        rows = _legend_rows(self.legend, self.size[0])
        top = 5 + (len(rows) * _ROW + 2 if rows else 0)
        x_range, y_range = self.x.range, self.y.range
        box, x_ticks, y_ticks = self._fit(top, x_range, y_range)
        if self.equal:
            x_range, y_range = self._widen(box, x_range, y_range)
            box, x_ticks, y_ticks = self._fit(top, x_range, y_range, shrink=True)
        frame = Frame(Canvas(), box, x_range, y_range)
        self._draw_x_axis(frame, x_ticks)
        if self.y_axis:
            self._draw_y_axis(frame, y_ticks)
        for i, row in enumerate(rows):
            self._draw_legend_row(frame, row, box.top - top + 1 + (i + 0.5) * _ROW)
        return frame

    def _fit(
        self, top: float, x_range: Range, y_range: Range, shrink: bool = False
    ) -> tuple[Box, TickList, TickList]:
        """The largest frame with room for ticks and titles, and those ticks. `shrink` evens the scales."""
        width, height = self.size
        bottom = height - 3 - _ROW * (self.x.fixed_ticks != ()) - _title_depth(self.x.label, width)
        self._need_room(bottom - top)
        y_ticks = self.y.ticks(y_range, bottom - top, horizontal=False) if self.y_axis else ()
        left = _tick_width(y_ticks) + _title_depth(self.y.label, height) + 2 if self.y_axis else 6
        right = width - 5
        self._need_room(right - left)
        x_ticks = self.x.ticks(x_range, right - left, horizontal=True)
        scale = (right - left) / (x_range[1] - x_range[0])
        if self.x.fixed_ticks:
            x_ticks = _part_ticks(x_ticks, scale)
            bottom -= _tick_depth(x_ticks) - _ROW if x_ticks else 0
        if x_ticks:
            (low, first), (high, last) = min(x_ticks), max(x_ticks)
            left = max(left, labels.width(first) / 2 + 1 - (low - x_range[0]) * scale * 0.8)
            right = min(right, width - labels.width(last) / 2 - 1 + (x_range[1] - high) * scale * 0.8)
        self._need_room(min(right - left, bottom - top))
        box = Box(left, top, right, bottom)
        if shrink:
            box = _with_equal_scales(box, x_range, y_range)
            x_ticks = self.x.ticks(x_range, box.right - box.left, horizontal=True)
            y_ticks = self.y.ticks(y_range, box.bottom - box.top, horizontal=False)
        return box, x_ticks, y_ticks

    def _need_room(self, length: float) -> None:
        if length < _LEAST_SIDE:
            raise AutograderError(
                f"A plot of size {self.size} has no room between its labels. Shorten them or raise size=."
            )

    def _widen(self, box: Box, x_range: Range, y_range: Range) -> tuple[Range, Range]:
        """Widen a free axis until a unit is about as long on it as on the other."""
        x_unit, y_unit = _units(box, x_range, y_range)
        if x_unit > y_unit and not self.x.fixed:
            return _stretched(x_range, x_unit / y_unit), y_range
        if y_unit > x_unit and not self.y.fixed:
            return x_range, _stretched(y_range, y_unit / x_unit)
        return x_range, y_range

    def _draw_x_axis(self, frame: Frame, ticks: TickList) -> None:
        canvas, (left, top, right, bottom) = frame.canvas, frame.box
        xs = [x for x, _ in frame.locate([(value, 0) for value, _ in ticks])]
        marks = "".join([f"M{x:.2f} {bottom:.2f}v{_TICK}" for x in xs])
        canvas.draw(_AXIS_PEN, f"M{left:.2f} {bottom:.2f}H{right:.2f}{marks}")
        if self.grid:
            canvas.draw(_GRID_PEN, "".join([f"M{x:.2f} {bottom:.2f}V{top:.2f}" for x in xs]))
        for x, (_, text) in zip(xs, ticks, strict=True):
            canvas.write(x, bottom + 8.5 + text.count("\n") * _ROW / 2, text)
        if self.x.label:
            title = _wrap(self.x.label, self.size[0])
            y = bottom + 2 + _tick_depth(ticks) + _title_depth(title, self.size[0]) / 2
            canvas.write(_centred(left, right, labels.width(title), self.size[0]), y, title)

    def _draw_y_axis(self, frame: Frame, ticks: TickList) -> None:
        canvas, (left, top, right, bottom) = frame.canvas, frame.box
        ys = [y for _, y in frame.locate([(0, value) for value, _ in ticks])]
        marks = "".join([f"M{left:.2f} {y:.2f}h-{_TICK}" for y in ys])
        canvas.draw(_AXIS_PEN, f"M{left:.2f} {bottom + 0.25:.2f}V{top:.2f}{marks}")
        if self.grid:
            canvas.draw(_GRID_PEN, "".join([f"M{left:.2f} {y:.2f}H{right:.2f}" for y in ys]))
        for y, (_, text) in zip(ys, ticks, strict=True):
            canvas.write(left - _TICK - 2, y, text, "end")
        if self.y.label:
            title = _wrap(self.y.label, self.size[1])
            x = left - _tick_width(ticks) - _title_depth(title, self.size[1]) / 2 - 1.5
            y = _centred(top, bottom, labels.width(title), self.size[1])
            # A lone symbol reads better upright.
            canvas.write(x, y, title, upward=labels.width(title) > _ROW)

    def _draw_legend_row(self, frame: Frame, row: list[Entry], y: float) -> None:
        width = sum(map(_entry_width, row)) - _ENTRY_GAP
        x = _centred(frame.box.left, frame.box.right, width, self.size[0]) - width / 2
        for entry in row:
            (label, keys), key_width = entry, _key_width(entry)
            for pen, key in keys:
                frame.canvas.draw(pen, f"M{x + key_width / 2:.2f} {y:.2f}{key}")
            frame.canvas.write(x + key_width + 3, y, label, "start", SMALL_FONT)
            x += _entry_width(entry)


_empty_frame = lru_cache(maxsize=256)(Framing.draw)


@lru_cache(maxsize=256)
def _entry_width(entry: Entry) -> float:
    return _key_width(entry) + 3 + labels.width(entry[0], SMALL_FONT) + _ENTRY_GAP


def _key_width(entry: Entry) -> float:
    return max(_KEY_WIDTHS.get(key, 2 * MARKER_RADIUS) for _, key in entry[1])


def _legend_rows(legend: Sequence[Entry], plot_width: float) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    room = 0.0
    for entry in legend:
        width = _entry_width(entry)
        if width > room:
            rows.append([])
            room = plot_width + _ENTRY_GAP - 2
            if width > room:
                raise AutograderError(
                    f"The legend entry {entry[0]!r} is wider than its plot. Shorten it or raise size=."
                )
        rows[-1].append(entry)
        room -= width
    return rows


def _centred(start: float, stop: float, length: float, limit: float) -> float:
    """The middle of a stretch, moved if what is centred there would leave the figure."""
    return max(min((start + stop) / 2, limit - length / 2 - 1), length / 2 + 1)


def _wrap(text: str, room: float) -> str:
    width = labels.width(text)
    if width <= room or "$" in text:
        return text
    return fill(text, max(1, int(len(text) * room / width)), break_long_words=False)


def _part_ticks(ticks: TickList, scale: float) -> TickList:
    """Keep the author's tick labels apart: by wrapping them, or else by dropping some to lower rows."""
    ticks = sorted(ticks)
    room = min([(high - low) * scale for (low, _), (high, _) in pairwise(ticks)], default=inf) - 3
    wrapped = [(value, _wrap(text, max(room, 0))) for value, text in ticks]
    if all(labels.width(text) <= room for _, text in wrapped):
        return wrapped
    row_ends: dict[int, float] = {}
    staggered = []
    for value, text in ticks:
        half = labels.width(text) / 2 + 1.5
        row = next(row for row in count() if row_ends.get(row, -inf) <= value * scale - half)
        row_ends[row] = value * scale + half
        staggered.append((value, "\n" * row + text))
    return staggered


def _title_depth(title: str, room: float) -> float:
    return text_size(_wrap(title, room))[1] + 4 if title else 0


def _tick_depth(ticks: TickList) -> float:
    return _ROW * max([text.count("\n") + 1 for _, text in ticks], default=0)


def _tick_width(ticks: TickList) -> float:
    return max([labels.width(text) + _TICK + 2 for _, text in ticks], default=0)


def _units(box: Box, x_range: Range, y_range: Range) -> tuple[float, float]:
    return (
        (box.right - box.left) / (x_range[1] - x_range[0]),
        (box.bottom - box.top) / (y_range[1] - y_range[0]),
    )


def _stretched(limits: Range, factor: float) -> Range:
    extra = (limits[1] - limits[0]) * (factor - 1) / 2
    return limits[0] - extra, limits[1] + extra


def _with_equal_scales(box: Box, x_range: Range, y_range: Range) -> Box:
    unit = min(_units(box, x_range, y_range))
    return Box.around(*box.centre, unit * (x_range[1] - x_range[0]) / 2, unit * (y_range[1] - y_range[0]) / 2)
