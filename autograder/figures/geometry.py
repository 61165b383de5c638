"""Points, boxes and paths on the page, in points, with y running downwards."""

from collections.abc import Sequence
from itertools import chain, pairwise
from math import dist
from typing import NamedTuple

Point = tuple[float, float]

ARROW_LENGTH = 5.5


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(x: float, y: float, half_width: float, half_height: float) -> "Box":
        return Box(x - half_width, y - half_height, x + half_width, y + half_height)

    @staticmethod
    def bounding(points: Sequence[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> list[Point]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def encloses(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return self.left <= left and right <= self.right and self.top <= top and bottom <= self.bottom

    def holding(self, points: Sequence[Point]) -> list[Point]:
        left, top, right, bottom = self
        return [(x, y) for x, y in points if left <= x <= right and top <= y <= bottom]


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def path(points: Sequence[Point]) -> str:
    return (
        ("M%.2f %.2f" + " %.2f %.2f" * (len(points) - 1)) % tuple(chain.from_iterable(points))
        if points
        else ""
    )


def outline(points: Sequence[Point]) -> str:
    return path(points) + "z" if points else ""


def clip_segment(start: Point, end: Point, box: Box) -> tuple[float, float] | None:
    """The shares of the way at which a segment enters and leaves a box (Liang and Barsky)."""
    enter, leave = 0.0, 1.0
    for origin, step, low, high in (
        (start[0], end[0] - start[0], box.left, box.right),
        (start[1], end[1] - start[1], box.top, box.bottom),
    ):
        if step:
            near, far = (low, high) if step > 0 else (high, low)
            enter, leave = max(enter, (near - origin) / step), min(leave, (far - origin) / step)
        elif not low <= origin <= high:
            return None
    return (enter, leave) if enter <= leave else None


def clip_line(points: Sequence[Point], box: Box) -> list[list[Point]]:
    """The pieces of a polyline that lie in a box."""
    if len(box.holding(points)) == len(points):
        return [list(points)]
    pieces: list[list[Point]] = []
    joined = False
    for start, end in pairwise(points):
        if shares := clip_segment(start, end, box):
            if not joined:
                pieces.append([between(start, end, shares[0])])
            pieces[-1].append(between(start, end, shares[1]))
        joined = shares is not None and shares[1] == 1
    return pieces


def clip_area(points: Sequence[Point], box: Box) -> list[Point]:
    """The part of a polygon that lies in a box (Sutherland and Hodgman)."""
    kept = list(points)
    if len(box.holding(kept)) == len(kept):
        return kept
    for axis, limit, sign in ((0, box.left, 1), (1, box.top, 1), (0, box.right, -1), (1, box.bottom, -1)):
        corners, kept = kept, []
        for start, end in pairwise(corners + corners[:1]):
            before, after = sign * (start[axis] - limit), sign * (end[axis] - limit)
            if before >= 0:
                kept.append(start)
            if before * after < 0:
                kept.append(between(start, end, before / (before - after)))
    return kept


def cut(points: Sequence[Point], length: float) -> list[Point]:
    """What is left of a polyline after its first `length` points."""
    for i, (start, end) in enumerate(pairwise(points)):
        step = dist(start, end)
        if step > length:
            return [between(start, end, length / step), *points[i + 1 :]]
        length -= step
    return [points[-1]]


def arrow(points: Sequence[Point]) -> tuple[list[Point], list[Point]]:
    """A polyline as a shaft and the corners of a head whose tip is the last point."""
    backwards = points[::-1]
    tip, (x, y) = points[-1], cut(backwards, ARROW_LENGTH)[0]
    dx, dy = 0.38 * (tip[0] - x), 0.38 * (tip[1] - y)
    head = [tip, (x - dy, y + dx), between(tip, (x, y), 0.8), (x + dy, y - dx)]
    return cut(backwards, 0.7 * ARROW_LENGTH)[::-1], head
