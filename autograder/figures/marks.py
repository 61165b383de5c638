"""What a plot holds, in the data's units, and how each thing is drawn in the frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from autograder.figures.axes import Range
from autograder.figures.canvas import INK, Canvas, Pen, text_size
from autograder.figures.geometry import Box, Point, arrow, clip_area, clip_line, outline, path
from autograder.figures.placement import SMALL_FONT, Crowd, beside

MARKER_RADIUS = 3.0
# Paths relative to the marker's centre, of about equal weight to the eye.
MARKERS = {
    "circle": "m-2.3 0a2.3 2.3 0 1 0 4.6 0a2.3 2.3 0 1 0-4.6 0z",
    "triangle": "m0-3.2 2.8 4.9h-5.6z",
    "square": "m-2.1-2.1h4.2v4.2h-4.2z",
    "diamond": "m0-3.1 2.6 3.1-2.6 3.1-2.6-3.1z",
    "cross": "m-2.4-2.4 4.8 4.8m0-4.8-4.8 4.8",
    "plus": "m-3 0h6m-3-3v6",
}


class Frame:
    """The rectangle between the axes, where data turns into places on the page."""

    def __init__(self, canvas: Canvas, box: Box, x_range: Range, y_range: Range) -> None:
        self.canvas, self.box, self.x_range, self.y_range = canvas, box, x_range, y_range
        # Rounding must not drop what lies exactly on an axis.
        self.window = box.grown(0.001)
        self.crowd = Crowd(Box(box.left, box.top - 4, box.right + 4, box.bottom))
        self.names: list[tuple[Point, str]] = []

    def locate(self, points: Sequence[Point]) -> list[Point]:
        left, top, right, bottom = self.box
        (x0, x1), (y0, y1) = self.x_range, self.y_range
        x_scale, y_scale = (right - left) / (x1 - x0), (top - bottom) / (y1 - y0)
        return [(left + (x - x0) * x_scale, bottom + (y - y0) * y_scale) for x, y in points]

    def stroke(self, pen: Pen, points: Sequence[Point]) -> None:
        pieces = clip_line(self.locate(points), self.window)
        self.crowd.lines += pieces
        self.canvas.draw(pen, "".join(map(path, pieces)))

    def stamp(self, pen: Pen, shape: str, places: Sequence[Point]) -> None:
        shown = self.window.holding(places)
        self.canvas.draw(pen, "".join([f"M{x:.2f} {y:.2f}{shape}" for x, y in shown]))
        self.crowd.boxes += [Box.around(x, y, MARKER_RADIUS, MARKER_RADIUS) for x, y in shown]

    def write_names(self) -> None:
        """Last, so that they can keep clear of all marks."""
        for point, name in self.names:
            place = self.crowd.place(beside(point, MARKER_RADIUS, text_size(name, SMALL_FONT)))
            self.canvas.write(*place.centre, name, size=SMALL_FONT)


class Mark(Protocol):
    def draw(self, frame: Frame) -> None: ...


@dataclass
class Markers:
    points: list[Point]
    pen: Pen
    shape: str
    names: Sequence[str]

    def draw(self, frame: Frame) -> None:
        places = frame.locate(self.points)
        frame.stamp(self.pen, self.shape, places)
        for place, name in zip(places, self.names, strict=False):
            if name and frame.window.holding([place]):
                frame.names.append((place, name))


@dataclass
class Dots:
    """One series of a dot plot: a part of the row at height y, which all series there share."""

    rows: dict[float, list[float]]
    y: float
    part: slice
    pen: Pen
    shape: str

    def draw(self, frame: Frame) -> None:
        places = frame.locate([(x, self.y) for x in self.rows[self.y]])
        levels: list[int] = []
        for x, _ in places:
            taken = {level for (other, _), level in zip(places, levels, strict=False) if abs(x - other) < 4}
            levels.append(min(set(range(len(taken) + 1)) - taken))
        above = min([y for y in self.rows if y > self.y] + [frame.y_range[1]])
        (_, floor), (_, ceiling) = frame.locate([(0, self.y), (0, above)])
        # A tall stack is squeezed, so that no dot is lost beyond the frame or in the next row.
        step = min(2 * MARKER_RADIUS, max(0, floor - ceiling - MARKER_RADIUS) / max([1, *levels]))
        lifted = [(x, y - level * step) for (x, y), level in zip(places, levels, strict=True)]
        frame.stamp(self.pen, self.shape, lifted[self.part])


@dataclass
class Lines:
    lines: list[list[Point]]
    pen: Pen

    def draw(self, frame: Frame) -> None:
        for line in self.lines:
            frame.stroke(self.pen, line)


@dataclass
class Rule:
    """A line right across the frame: x = intercept if it has no slope."""

    intercept: float
    slope: float | None
    pen: Pen

    def draw(self, frame: Frame) -> None:
        if self.slope is None:
            frame.stroke(self.pen, [(self.intercept, y) for y in frame.y_range])
        else:
            frame.stroke(self.pen, [(x, self.intercept + self.slope * x) for x in frame.x_range])


@dataclass
class Areas:
    polygons: list[list[Point]]
    pen: Pen

    def draw(self, frame: Frame) -> None:
        for polygon in self.polygons:
            frame.canvas.draw(self.pen, outline(clip_area(frame.locate(polygon), frame.window)))


@dataclass
class Band:
    start: float
    stop: float
    pen: Pen

    def draw(self, frame: Frame) -> None:
        left, right = max(self.start, frame.x_range[0]), min(self.stop, frame.x_range[1])
        if left < right:
            Areas([Box(left, frame.y_range[1], right, frame.y_range[0]).corners], self.pen).draw(frame)


@dataclass
class Arrow:
    start: Point
    end: Point

    def draw(self, frame: Frame) -> None:
        for piece in clip_line(frame.locate([self.start, self.end]), frame.window):
            shaft, head = arrow(piece)
            frame.canvas.draw(Pen(width=0.8), path(shaft))
            frame.canvas.draw(INK, outline(head))
            frame.crowd.lines.append(piece)


@dataclass
class Text:
    point: Point
    text: str
    direction: Point
    size: float

    def draw(self, frame: Frame) -> None:
        width, height = text_size(self.text, self.size)
        left, top, right, bottom = frame.box
        for x, y in frame.window.holding(frame.locate([self.point])):
            x += self.direction[0] * (width / 2 + 4)
            y += self.direction[1] * (height / 2 + 2)
            x = max(min(x, right - width / 2), left + width / 2 + 1)
            y = max(min(y, bottom - height / 2), top + height / 2 - 4)
            frame.canvas.write(x, y, self.text, size=self.size)
            frame.crowd.boxes.append(Box.around(x, y, width / 2, height / 2))
