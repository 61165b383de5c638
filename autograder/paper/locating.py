"""Finds our pages in a picture, by their corner marks and their codes, and makes them upright."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from autograder.paper.pictures import Grey, even_out, reduced
from autograder.rendering.page_codes import FRAMES, MODULES, Code, Frame, Rect

Points = NDArray[Any]

_MAX_MARKS = 18  # Four pages in one picture, and two things that look like marks.
_MAX_TRIES = 12
_QUIET = 4  # Modules of white around a code.
_PIXELS_A_MODULE = 5


class Located(NamedTuple):
    """`transform` takes millimetres on the page to the picture. It is None where corner marks are missing."""

    code: Code
    transform: Points | None

    def outline(self, margin: float = 0) -> Points:
        return _mapped(self.code.frame.page.grown(margin).corners, self.transform)


def locate(picture: Grey, *, thoroughly: bool) -> list[Located]:
    """The quick look finds nearly every page that fills its picture."""
    quick = max(1, max(picture.shape) // 800), 0.65
    pages: list[Located] = []
    most = np.empty((0, 2), np.float32)
    for factor, contrast in [(1, 0.6), (1, 0.75), (1, 0.9)] if thoroughly else [quick]:
        marks = _marks(reduced(picture, factor), contrast) * factor + (factor - 1) / 2
        most = max(most, marks, key=len)
        while page := _with_four_marks(picture, _outside(marks, pages)):
            pages.append(page)
    for code, corners in _read_codes(picture) if thoroughly else []:
        if len(_outside(corners, pages)):
            pages.append(Located(code, _with_three_marks(_outside(most, pages), code.frame, corners)))
    return pages


def warp(picture: Grey, transform: Points, part: Rect, scale: float) -> Grey:
    """A part of the page, upright, with `scale` pixels to the millimetre."""
    # A pixel's centre is half a pixel from its corner.
    to_page = [[1 / scale, 0, part.x + 0.5 / scale], [0, 1 / scale, part.y + 0.5 / scale], [0, 0, 1]]
    size, flags = (
        (round(part.width * scale), round(part.height * scale)),
        cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )
    return cv2.warpPerspective(
        picture, transform @ to_page, size, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def _marks(picture: Grey, contrast: float) -> Points:
    """The centres of the largest round rings that have a dot in the middle, the largest first."""
    reach = max(picture.shape) // 20 + 1
    dark = cv2.compare(
        picture, cv2.convertScaleAbs(cv2.blur(picture, (reach, reach)), alpha=contrast), cv2.CMP_LT
    )
    contours, tree = cv2.findContours(dark, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return np.empty((0, 2), np.float32)
    parent = tree[0, :, 3]
    holes = np.unique(parent[parent >= 0])
    rings = [(cv2.contourArea(contours[parent[hole]]), hole) for hole in holes if parent[hole] >= 0]
    found = []
    for area, hole in rings:
        if area > 60 and 0.25 < cv2.contourArea(contours[hole]) / area < 0.7:
            dot = max(
                (contours[inner] for inner in np.flatnonzero(parent == hole).tolist()), key=cv2.contourArea
            )
            if 0.02 < cv2.contourArea(dot) / area < 0.22:
                outline = contours[parent[hole]]
                centre = _centre(outline)
                # An ellipse fills 79% of its rectangle. That tells a mark from the squares of the code.
                is_round = 0.7 < area / np.prod(cv2.minAreaRect(outline)[1]) < 0.87
                if is_round and np.hypot(*(_centre(dot) - centre)) < 0.08 * area**0.5:
                    found.append((area, *centre))
    largest = sorted(found, reverse=True)[:_MAX_MARKS]
    return np.array([(x, y) for area, x, y in largest if area > largest[0][0] / 6], np.float32).reshape(-1, 2)


def _centre(contour: Points) -> Points:
    moments = cv2.moments(contour)
    return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])


def _outside(points: Points, pages: list[Located]) -> Points:
    outlines = [page.outline() for page in pages if page.transform is not None]
    free = [all(cv2.pointPolygonTest(o, point.tolist(), False) < 0 for o in outlines) for point in points]
    return np.compress(free, points, axis=0)


def _with_four_marks(picture: Grey, marks: Points) -> Located | None:
    """Four marks are a page's corners if its code then lies where it was printed."""
    for corners, frame in product(_likely_corners(marks), FRAMES.values()):
        transform = cv2.getPerspectiveTransform(np.array(frame.marks.corners, np.float32), corners)
        if code := _code_in_place(picture, transform, frame):
            return Located(code, transform)
    return None


def _likely_corners(marks: Points) -> list[Points]:
    """Sets of four marks, from each possible top left. Those shaped most like an upright page come first."""
    fours = [_clockwise(np.array(four)) for four in combinations(marks, 4)]
    turns = np.array([[four[[0, 1, 2, 3]], four[[1, 2, 3, 0]]] for four in fours]).reshape(-1, 4, 2)
    top, right, bottom, left = np.log(np.linalg.norm(turns - np.roll(turns, 1, axis=1), axis=2) + 1).T[
        [1, 2, 3, 0]
    ]
    diagonals = np.log(np.linalg.norm(turns[:, :2] - turns[:, 2:], axis=2) + 1)
    oddness = abs(left + right - top - bottom - 0.66) + abs(top - bottom) + abs(left - right)
    best = turns[np.argsort(oddness + abs(diagonals[:, 0] - diagonals[:, 1]))[:_MAX_TRIES]]
    return [np.roll(corners, turn, axis=0) for corners in best for turn in (0, 2)]


def _clockwise(points: Points) -> Points:
    right, down = (points - points.mean(axis=0)).T
    return points[np.argsort(np.arctan2(down, right))]


def _with_three_marks(marks: Points, frame: Frame, code: Points) -> Points | None:
    """The code's corners stand in for a mark that is torn off or hidden."""
    best, least = None, 0.4
    for three, places in product(_threes(marks[:8]), combinations(frame.marks.corners, 3)):
        source, target = np.vstack([three, code]), np.vstack([places, frame.code.corners])
        transform, _ = cv2.findHomography(source, target)
        if transform is not None and (error := np.abs(_mapped(source, transform) - target).mean()) < least:
            best, least = np.linalg.pinv(transform), error
    return best


def _threes(marks: Points) -> Iterator[Points]:
    for three, turn in product(combinations(marks, 3), range(3)):
        yield np.roll(_clockwise(np.array(three)), turn, axis=0)


def _code_in_place(picture: Grey, transform: Points, frame: Frame) -> Code | None:
    module = frame.code.width / MODULES
    patch = warp(picture, transform, frame.code.grown(_QUIET * module), _PIXELS_A_MODULE / module)
    expected = np.array(Rect(_QUIET, _QUIET, MODULES, MODULES).corners) * _PIXELS_A_MODULE
    for version in _sharper(patch):
        for code, corners in _read_codes(version):
            in_place = np.abs(corners - expected).max() < 2 * _PIXELS_A_MODULE
            return code if code.frame == frame and in_place else None
    return None


def _sharper(patch: Grey) -> Iterator[Grey]:
    yield patch
    even = cv2.convertScaleAbs(even_out(patch), alpha=0.8)
    for amount in 1.5, 3:
        yield cv2.addWeighted(even, 1 + amount, cv2.GaussianBlur(even, (0, 0), 3), -amount, 0)


def _read_codes(picture: Grey) -> Iterator[tuple[Code, Points]]:
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2)
    for found in zxingcpp.read_barcodes(picture, formats, try_rotate=False, try_invert=False):
        if code := Code.parse(found.text):
            place = found.position
            corners = place.top_left, place.top_right, place.bottom_right, place.bottom_left
            yield code, np.array([(corner.x, corner.y) for corner in corners], np.float32) - 0.5


def _mapped(points: Any, transform: Any) -> Points:
    return np.asarray(cv2.perspectiveTransform(np.array([points], np.float32), transform)[0])
