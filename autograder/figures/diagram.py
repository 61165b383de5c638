"""What graphs, trees and networks share: nodes, the edges between them and their labels."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, hypot
from typing import NamedTuple

from jinja2 import Environment

from autograder.figures.canvas import DASHES, INK, WHITE, Canvas, Layer, Pen, grey_tone, text_size
from autograder.figures.figure import Figure, Size, checked_size
from autograder.figures.geometry import Box, Point, arrow, cut, outline, path
from autograder.figures.placement import SMALL_FONT, Crowd

NODE_RADIUS = 10.0


class Shape(NamedTuple):
    """A box with round corners, which is a circle when all three lengths are equal."""

    half_width: float
    half_height: float
    radius: float

    @staticmethod
    def box(text: str, radius: float) -> "Shape":
        width, height = text_size(text)
        half_width, half_height = round(width / 2 + 3 + radius / 3), round(height / 2 + 4)
        return Shape(max(half_width, half_height), half_height, min(radius, half_height))


def node_shapes(texts: Sequence[str]) -> tuple[Shape, ...]:
    """Equal circles if every name is short, or else round boxes."""
    radius = max(NODE_RADIUS, *(round(hypot(*text_size(text)) / 2 + 1.5) for text in texts))
    if radius <= 14:
        return (Shape(radius, radius, radius),) * len(texts)
    return tuple(Shape.box(text, 8) for text in texts)


class Node(NamedTuple):
    centre: Point
    shape: Shape

    @property
    def box(self) -> Box:
        return Box.around(*self.centre, self.shape.half_width, self.shape.half_height)

    def distance(self, point: Point) -> float:
        """How far a point is outside the outline; negative inside it."""
        half_width, half_height, radius = self.shape
        x = abs(point[0] - self.centre[0]) - half_width + radius
        y = abs(point[1] - self.centre[1]) - half_height + radius
        return (hypot(x, y) if x > 0 and y > 0 else max(x, y)) - radius

    def leave(self, line: Sequence[Point]) -> list[Point]:
        """The part of a line from the centre that lies outside the node."""
        rest = list(line)
        while len(rest) > 1 and (depth := -self.distance(rest[0])) > 0.05:
            rest = cut(rest, depth)
        return rest


def connect(tail: Node, head: Node, via: Sequence[Point] = ()) -> list[Point]:
    """A line from one outline to the other."""
    return head.leave(tail.leave([tail.centre, *via, head.centre])[::-1])[::-1]


class Sketch:
    """A diagram being drawn. Labels go last, so that they can avoid the rest."""

    def __init__(self) -> None:
        self.canvas, self.crowd = Canvas(), Crowd()

    def node(self, node: Node, text: str, shaded: bool = False, dashed: bool = False) -> None:
        pen = Pen(Layer.MARKERS, width=0.7, dash="2.5 1.8" * dashed, fill=grey_tone(0.2 * shaded))
        self.canvas.draw(pen, _outline(node))
        self.canvas.write(*node.centre, text)
        self.crowd.boxes.append(node.box)

    def edge(self, line: Sequence[Point], directed: bool, dashed: bool = False) -> None:
        self.crowd.lines.append(line)
        if directed:
            shaft, head, box = _arrow(tuple(line))
            self.canvas.draw(INK, head)
            self.crowd.boxes.append(box)
        pen = Pen(width=0.7, dash=DASHES["dashed" if dashed else "solid"])
        self.canvas.draw(pen, shaft if directed else path(line))

    def label(self, text: str, candidates: Iterable[Box]) -> None:
        self.canvas.write(*self.crowd.place(candidates).centre, text, size=SMALL_FONT)

    def label_edge(self, text: str, line: Sequence[Point], shares: Sequence[float]) -> None:
        """Write in a gap in the edge, or just above a level one, so that it is plain which is meant."""
        box = self.crowd.place(_along(line, text_size(text, SMALL_FONT), shares), on=line)
        self.canvas.draw(Pen(Layer.MARKERS, "none", fill=WHITE), outline(box.corners))
        self.canvas.write(*box.centre, text, size=SMALL_FONT)


# Many students' diagrams share a layout.
@lru_cache(maxsize=2048)
def _outline(node: Node) -> str:
    (x, y), (half_width, half_height, r) = node
    across, down, turn = 2 * (half_width - r), 2 * (half_height - r), f"a{r:g} {r:g} 0 0 1"
    return (
        f"M{x - half_width + r:.2f} {y - half_height:.2f}h{across:g}{turn} {r:g} {r:g}v{down:g}"
        f"{turn} -{r:g} {r:g}h-{across:g}{turn} -{r:g} -{r:g}v-{down:g}{turn} {r:g} -{r:g}z"
    )


@lru_cache(maxsize=2048)
def _arrow(line: tuple[Point, ...]) -> tuple[str, str, Box]:
    """The paths of the shaft and the head, and the head's box."""
    shaft, head = arrow(line)
    return path(shaft), outline(head), Box.bounding(head)


def _along(line: Sequence[Point], size: Size, shares: Sequence[float]) -> Iterator[Box]:
    length = sum(dist(*segment) for segment in pairwise(line))
    half_width, half_height = size[0] / 2 + 1.5, size[1] / 2 + 0.3
    for share in shares:
        (x, y), (x_next, y_next), *_ = cut(line, share * length)
        rise, run = abs(y_next - y), abs(x_next - x)
        if rise < 0.2 * run:
            # In a level edge, a minus sign would pass for a piece of the line.
            y -= half_height + 0.6 + half_width * rise / run
        yield Box.around(x, y, half_width, half_height)


class Diagram(Figure):
    """A finished sketch, as large as it needs to be, but scaled down to fit `size` if that is given."""

    def __init__(self, alt: str, sketch: Sketch, size: Size | None) -> None:
        corners = [corner for box in sketch.crowd.boxes for corner in (box[:2], box[2:])]
        self._view = Box.bounding(corners + [point for line in sketch.crowd.lines for point in line]).grown(2)
        self._canvas = sketch.canvas
        width, height = self._view.right - self._view.left, self._view.bottom - self._view.top
        scale = min(1, checked_size(size)[0] / width, size[1] / height) if size else 1
        super().__init__(alt, (width * scale, height * scale))

    def svg(self, environment: Environment) -> str:
        return self._canvas.svg(environment, self, self._view)
