"""Reads which options are ticked, crossed, filled or circled."""

import cv2
import numpy as np

from autograder.paper.handwriting.ink import Ink, pixels
from autograder.paper.handwriting.printed import Options
from autograder.paper.handwriting.results import Doubt, Reading
from autograder.rendering.page_codes import DOTS_PER_MM, Rect

_MARGIN = 21  # Of the page, in millimetres. A label may run up to it.
_MOST_OVERFLOW = 8  # Millimetres of strokes beside a mark. More is a scribble.


def rows(options: Options) -> dict[str, Rect]:
    """Each option's mark with the first line of its label, up to the next mark or the margin."""
    found = {}
    for value, mark in options.marks.items():
        beside = (m.x - 2 for m in options.marks.values() if abs(m.y - mark.y) < 2 and m.x > mark.x)
        found[value] = mark._replace(width=min(beside, default=options.area.width - _MARGIN) - mark.x)
    return found


def strokes_at(ink: Ink, options: Options) -> set[int]:
    return set().union(*(ink.writing_in(row.grown(2)) for row in rows(options).values()))


def read_options(ink: Ink, options: Options) -> Reading:
    """Sure only if each stroke near the options plainly picks one of them."""
    lines, unexplained, picked = rows(options), strokes_at(ink, options), []
    for value, mark in options.marks.items():
        if own := _tick(ink, mark) or _ring(ink, lines[value], unexplained):
            others = (other for other in options.marks.values() if other != mark)
            if not any(_encloses(ink, own, other) for other in others):
                picked.append(value)
                unexplained -= own
    doubt = Doubt.UNCLEAR if unexplained else None
    if any(_is_scribbled(ink, mark) for mark in options.marks.values()):
        doubt = Doubt.STRUCK
    elif len(picked) > 1 and not options.multiple:
        doubt = Doubt.SEVERAL
    return Reading(", ".join(picked), doubt)


def _tick(ink: Ink, mark: Rect) -> set[int]:
    """The strokes in and around a mark that has ink inside. A line through the whole option is none."""
    if not _has_ink_inside(ink, mark):
        return set()
    own = ink.strokes_in(mark.grown(0.8))
    _, _, width, height = ink.bounds(own)
    return own if width < min(3 * mark.width, 2.2 * height) else set()


def _ring(ink: Ink, row: Rect, strokes: set[int]) -> set[int]:
    """The strokes of a ring around an option's mark or label: ink on every side, and none in the middle."""
    own = strokes & ink.writing_in(row.grown(2))
    if not own:
        return set()
    bounds = ink.bounds(own)
    ys, xs = np.nonzero(ink.only(own, bounds))
    across, down = 2 * xs / (bounds.width * DOTS_PER_MM) - 1, 2 * ys / (bounds.height * DOTS_PER_MM) - 1
    sides = np.unique(np.floor(np.arctan2(down, across) * 8 / np.pi))
    is_ring = len(sides) >= 12 and np.hypot(across, down).min() > 0.5 and bounds.height > row.height
    x, y = bounds.x + bounds.width / 2 - row.x, bounds.y + bounds.height / 2 - row.y
    return own if is_ring and 0 < x < row.width and 0 < y < row.height else set()


def _encloses(ink: Ink, strokes: set[int], mark: Rect) -> bool:
    bounds = ink.bounds(strokes)
    hull = cv2.convexHull(cv2.findNonZero(ink.only(strokes, bounds.grown(0.5))))
    x, y = mark.x + mark.width / 2 - bounds.x + 0.5, mark.y + mark.height / 2 - bounds.y + 0.5
    return cv2.pointPolygonTest(hull, (float(x * DOTS_PER_MM), float(y * DOTS_PER_MM)), False) >= 0


def _is_scribbled(ink: Ink, mark: Rect) -> bool:
    """Whether a mark has ink inside, and more strokes around it than a tick or a cross leaves."""
    around, margin = (ink.labels[pixels(mark.grown(2.5))] > 0).view(np.uint8), round(2.2 * DOTS_PER_MM)
    around[margin:-margin, margin:-margin] = 0
    outlines, _ = cv2.findContours(around, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, True) for outline in outlines) / 2 / DOTS_PER_MM
    return _has_ink_inside(ink, mark) and length > _MOST_OVERFLOW


def _has_ink_inside(ink: Ink, mark: Rect) -> bool:
    return bool(np.count_nonzero(ink.labels[pixels(mark.grown(-0.8))]) >= 0.3 * DOTS_PER_MM**2)
