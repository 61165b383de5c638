"""Lays a scanned page over the page as it was printed, and keeps what was added by hand."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray

from autograder.paper.pictures import Grey, disc
from autograder.rendering.page_codes import DOTS_PER_MM, Rect

Values = NDArray[Any]

_PATCH, _DRIFT = 20, 9  # At half the scale: half the side of what is matched, and how far it may have moved.
_BEND = 50 * DOTS_PER_MM / 2  # Paper bends over about this length.
_EDGE = 5 * DOTS_PER_MM  # The paper's own edge may show here.
_FAINTEST = 20
_BETWEEN_STROKES = np.ones((17, 41), np.uint8)


class Ink:
    """`labels` is 0 where nothing was written, and elsewhere the number of the stroke. Those that touch are one."""

    def __init__(self, scan: Grey, blank: Grey) -> None:
        self._dark, self._printed = cv2.bitwise_not(scan), cv2.bitwise_not(blank)
        smooth = cv2.GaussianBlur(self._dark, (3, 3), 0)
        paper, grain = np.quantile(smooth[::7, ::7], [0.4, 0.7])
        self._threshold = _FAINTEST + paper + 2 * (grain - paper)
        covered: Values = cv2.dilate((self._printed > 30).view(np.uint8), disc(7))
        # Pale print, such as a plot's grid, hides only what is as pale.
        covered |= cv2.dilate((self._printed > 8).view(np.uint8), disc(5)) & (smooth < 70).view(np.uint8)
        dark = (smooth > self._threshold).view(np.uint8)
        written = dark & (1 - covered)
        # A stroke that crosses a printed line goes on beneath it.
        written |= cv2.morphologyEx(written, cv2.MORPH_CLOSE, disc(13)) & dark
        written |= cv2.morphologyEx(written, cv2.MORPH_CLOSE, np.ones((11, 1), np.uint8)) & dark
        written |= cv2.morphologyEx(written, cv2.MORPH_CLOSE, np.ones((1, 11), np.uint8)) & dark
        written[:_EDGE], written[-_EDGE:], written[:, :_EDGE], written[:, -_EDGE:] = 0, 0, 0, 0
        _, self.labels, stats, _ = cv2.connectedComponentsWithStats(written)
        self._bounds = stats[:, :4]
        self._darkness = (np.maximum(self._dark, int(paper)) - int(paper)) * (written | (1 - covered))

    @cached_property
    def is_writing(self) -> Values:
        """For each stroke, whether it is too long to be dust. A decimal point is not."""
        long = self._bounds[:, 2:].max(axis=1) >= 1.6 * DOTS_PER_MM
        long[0] = False
        return np.asarray(long)

    def strokes_in(self, rect: Rect) -> set[int]:
        part = self.labels[pixels(rect)]
        return set(np.unique(part[part > 0]).tolist())

    def writing_in(self, rect: Rect) -> set[int]:
        return {stroke for stroke in self.strokes_in(rect) if self.is_writing[stroke]}

    def bounds(self, strokes: set[int]) -> Rect:
        own = self._bounds[sorted(strokes)] / DOTS_PER_MM
        (left, top), (right, bottom) = own[:, :2].min(axis=0), (own[:, :2] + own[:, 2:]).max(axis=0)
        return Rect(left, top, right - left, bottom - top)

    def only(self, strokes: set[int], rect: Rect) -> Grey:
        """1 where these strokes are."""
        return np.isin(self.labels[pixels(rect)], list(strokes)).view(np.uint8)

    def crop(self, strokes: set[int]) -> Grey:
        """The darkness of these strokes and of the paper between them, where a point may be too pale for a stroke."""
        rect = self.bounds(strokes).grown(4)
        own = self.only(strokes, rect)
        others = cv2.dilate((self.labels[pixels(rect)] > 0).view(np.uint8) - own, disc(7)) > own
        return np.asarray(self._darkness[pixels(rect)] * cv2.dilate(own, _BETWEEN_STROKES) * ~others)

    def depth(self, strokes: set[int]) -> int:
        """How dark the strokes are at their darkest."""
        return int(self.crop(strokes).max())

    def has_traces(self, rect: Rect) -> bool:
        """Whether there is something like writing here that is too faint to count as strokes."""
        smooth = cv2.GaussianBlur(self._darkness[pixels(rect)].astype(np.float32), (0, 0), 1.5)
        paper, grain = np.quantile(smooth, [0.4, 0.7])
        _, _, stats, _ = cv2.connectedComponentsWithStats(
            (smooth > paper + 4 + 4 * (grain - paper)).view(np.uint8)
        )
        is_long = (stats[1:, 2:4].max(axis=1) >= 2 * DOTS_PER_MM).any()
        return bool(is_long or stats[1:, cv2.CC_STAT_AREA].sum() >= 1.6 * DOTS_PER_MM**2)

    def shows_print(self, rect: Rect) -> bool:
        """Whether what was printed here can be seen. Under a finger, a fold or glare, neither can writing."""
        part = pixels(rect.grown(1))
        seen = cv2.dilate(self._dark[part], disc(7))[self._printed[part] > 100] > self._threshold
        return bool(seen.size == 0 or seen.mean() > 0.9)


def pixels(rect: Rect) -> tuple[slice, slice]:
    (left, top), _, (right, bottom), _ = np.maximum(0, np.multiply(rect.corners, DOTS_PER_MM).round()).astype(
        int
    )
    return slice(top, bottom), slice(left, right)


def blank_page(pdf: bytes, number: int, shape: tuple[int, ...]) -> Grey:
    with pypdfium2.PdfDocument(pdf) as document:
        bitmap = document[number - 1].render(scale=DOTS_PER_MM * 25.4 / 72, grayscale=True)
        page = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
    return page if page.shape == shape else cv2.resize(page, shape[::-1], interpolation=cv2.INTER_LINEAR)


def flattened(scan: Grey, blank: Grey) -> Grey | None:
    """The scan with the paper's bends taken out. None if it does not show this page."""
    small_scan, small_blank = (cv2.pyrDown(each) for each in (scan, blank))
    spots = (
        cv2.goodFeaturesToTrack(small_blank, 120, 0.02, 1.5 * _PATCH, blockSize=7).reshape(-1, 2).astype(int)
    )
    reach = _PATCH + _DRIFT
    padded = [np.pad(each, reach, constant_values=255) for each in (small_scan, small_blank)]
    matches = np.array(
        [_match(*(each[y : y + 2 * reach, x : x + 2 * reach] for each in padded)) for x, y in spots]
    )
    found = matches[:, 2] > 0.6
    if found.mean() < 0.6:
        return None
    height, width = scan.shape
    # Each point of the grid stands in the middle of the pixels that it is enlarged to.
    grid = (np.indices((32, 32))[::-1].reshape(2, -1).T + 0.5) / 32 * (width / 2, height / 2)
    shifts = 2 * _smoothed(spots[found], matches[found, :2], grid).reshape(32, 32, 2).astype(np.float32)
    source: Values = cv2.resize(shifts, (width, height))
    source[..., 0] += np.arange(width, dtype=np.float32)
    source[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(scan, source, None, cv2.INTER_LINEAR, borderValue=255)


def _match(scan: Grey, blank: Grey) -> tuple[float, float, float]:
    """How far right and down the middle of the blank has moved in the scan, and how alike they then are."""
    likeness = cv2.matchTemplate(scan, blank[_DRIFT:-_DRIFT, _DRIFT:-_DRIFT], cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(likeness)
    return x - _DRIFT, y - _DRIFT, best


def _smoothed(spots: Values, shifts: Values, wanted: Values) -> Values:
    """The shifts at the wanted points, by kernel ridge regression. Spots that disagree with it are dropped."""

    def kernel(points: Values, others: Values) -> Values:
        return np.asarray(np.exp(-np.square(points[:, None] - others).sum(axis=2) / (2 * _BEND**2)))

    def predicted(points: Values) -> Values:
        own = spots[kept]
        if not len(own):
            return np.zeros(points.shape)
        # NumPy's solver would start threads, which cost more than so small a system.
        _, weights = cv2.solve(
            kernel(own, own) + 0.03 * np.eye(len(own)), shifts[kept], flags=cv2.DECOMP_CHOLESKY
        )
        return np.asarray(kernel(points, own) @ weights)

    kept = np.ones(len(spots), bool)
    for tolerance in 3, 1.5:
        kept = np.abs(predicted(spots) - shifts).max(axis=1) < tolerance
    return predicted(wanted)
