"""Finding room for small labels."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf

from autograder.figures.figure import Size
from autograder.figures.geometry import Box, Point, clip_segment

SMALL_FONT = 8.0

_DIRECTIONS = ((1, -1), (1, 0), (0, -1), (-1, -1), (-1, 0), (1, 1), (0, 1), (-1, 1))


class Crowd:
    """What is on the page so far, and so what a label should keep clear of."""

    def __init__(self, bounds: Box | None = None) -> None:
        self.bounds = bounds
        self.boxes: list[Box] = []
        self.lines: list[Sequence[Point]] = []

    def place(self, candidates: Iterable[Box], on: Sequence[Point] | None = None) -> Box:
        """Take the first free candidate, or else the least crowded. It may cover the line `on`."""
        least = inf
        for candidate in candidates:
            cost = self._cost(candidate, on)
            if cost < least:
                least, best = cost, candidate
            if not cost:
                break
        self.boxes.append(best)
        return best

    def _cost(self, box: Box, on: Sequence[Point] | None) -> float:
        left, top, right, bottom = box
        cost = 0.0
        if self.bounds and not self.bounds.encloses(box):
            cost += 1000
        for x0, y0, x1, y1 in self.boxes:
            if x0 < right and left < x1 and y0 < bottom and top < y1:
                cost += 10 + (min(right, x1) - max(left, x0)) * (min(bottom, y1) - max(top, y0))
        for line in self.lines:
            if line is not on:
                for (x0, y0), (x1, y1) in pairwise(line):
                    is_near = (x0 < right or x1 < right) and (x0 > left or x1 > left)
                    is_near = is_near and (y0 <= bottom or y1 <= bottom) and (y0 >= top or y1 >= top)
                    if is_near and clip_segment((x0, y0), (x1, y1), box):
                        cost += 2
                        break
        return cost


def beside(point: Point, radius: float, size: Size) -> Iterator[Box]:
    """Places for a label around a marker, the best first."""
    half_width, half_height = size[0] / 2, size[1] / 2
    for gap in (radius + 1, radius + 4):
        for dx, dy in _DIRECTIONS:
            x = point[0] + dx * (gap + half_width)
            y = point[1] + dy * (gap * (0.3 if dx else 1) + half_height)
            yield Box.around(x, y, half_width, half_height)
