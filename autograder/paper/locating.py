"""Finds a bubble page in a picture, by its corner marks and its code, and makes it upright."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from autograder.paper.page import CODE_SIZE, CODE_X, CODE_Y, CORNERS, HEIGHT, WIDTH, Code
from autograder.paper.pictures import Grey, reduced

BORDER = 20
"""Dots around the printed area in an upright picture."""

Points = NDArray[Any]

# A pixel's centre is half a dot from its corner.
_CORNERS = np.array(CORNERS, np.float32) + BORDER - 0.5
_CODE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * CODE_SIZE + (CODE_X, CODE_Y) + BORDER - 0.5
_QUIET = 22
_MAX_CANDIDATES = 6


class Located(NamedTuple):
    """`upright` is None where too few corner marks were found."""

    code: Code | None
    upright: Grey | None


def locate(picture: Grey) -> Located:
    marks = np.empty((0, 2), np.float32)
    # First the quick look that finds nearly every page.
    for factor, contrast in (max(1, max(picture.shape) // 750), 0.6), (1, 0.75), (1, 0.9):
        found = _marks(reduced(picture, factor), contrast) * factor + (factor - 1) / 2
        for transform in _transforms(found):
            if code := _code_in_place(picture, transform):
                return Located(code, _warp(picture, transform))
        marks = max(marks, found, key=len)
    code, corners = _read_code(picture)
    fitted = _with_three_marks(marks, corners) if code else None
    return Located(code, None if fitted is None else _warp(picture, fitted))


def _marks(picture: Grey, contrast: float) -> Points:
    """The centres of the largest round rings that have a dot in the middle."""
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
    largest = sorted(found, reverse=True)[:_MAX_CANDIDATES]
    return np.array([(x, y) for area, x, y in largest if area > largest[0][0] / 4], np.float32).reshape(-1, 2)


def _centre(contour: Points) -> Points:
    moments = cv2.moments(contour)
    return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])


def _clockwise(points: Points) -> Points:
    right, down = (points - points.mean(axis=0)).T
    return points[np.argsort(np.arctan2(down, right))]


def _transforms(marks: Points) -> Iterator[Points]:
    """From the upright page to the picture, for each way in which the marks could be its corners."""
    quadrilaterals = [_clockwise(np.array(four)) for four in combinations(marks, 4)]
    for corners in sorted(quadrilaterals, key=cv2.contourArea, reverse=True)[:3]:
        for turn in range(4):
            yield cv2.getPerspectiveTransform(_CORNERS, np.roll(corners, turn, axis=0))


def _with_three_marks(marks: Points, code: Points) -> Points | None:
    """The code's corners stand in for a mark that is torn off or hidden."""
    best, least = None, 2.0
    for three in combinations(marks, 3):
        for places in combinations(_CORNERS, 3):
            for turn in range(3):
                source = np.vstack([np.roll(_clockwise(np.array(three)), turn, axis=0), code])
                target = np.vstack([places, _CODE])
                transform, _ = cv2.findHomography(source, target)
                if transform is not None:
                    error = np.abs(cv2.perspectiveTransform(source[None], transform)[0] - target).mean()
                    if error < least:
                        best, least = np.linalg.pinv(transform), error
    return best


def _code_in_place(picture: Grey, transform: Points) -> Code | None:
    left, top = _CODE[0] - _QUIET
    patch = _warp(picture, transform @ [[1, 0, left], [0, 1, top], [0, 0, 1]], (CODE_SIZE + 2 * _QUIET,) * 2)
    code, corners = _read_code(patch)
    if code is None:
        paper = cv2.morphologyEx(patch, cv2.MORPH_CLOSE, np.ones((31, 31), np.uint8))
        even = cv2.divide(patch, paper, scale=200)
        code, corners = _read_code(cv2.addWeighted(even, 2.5, cv2.GaussianBlur(even, (0, 0), 3), -1.5, 0))
    return code if code and np.abs(corners + np.array([left, top]) - _CODE).max() < 10 else None


def _read_code(picture: Grey) -> tuple[Code | None, Points]:
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2)
    for found in zxingcpp.read_barcodes(picture, formats, try_rotate=False, try_invert=False):
        if code := Code.parse(found.text):
            place = found.position
            corners = place.top_left, place.top_right, place.bottom_right, place.bottom_left
            return code, np.array([(corner.x, corner.y) for corner in corners], np.float32) - 0.5
    return None, np.empty((0, 2))


def _warp(
    picture: Grey, transform: Points, size: tuple[int, int] = (WIDTH + 2 * BORDER, HEIGHT + 2 * BORDER)
) -> Grey:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, transform, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
