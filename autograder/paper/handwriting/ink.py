"""What was added to a printed page by hand."""

from functools import cached_property

import cv2
import numpy as np

from autograder.paper.pictures import Grey, Values, disc
from autograder.rendering.page_codes import DOTS_PER_MM, Rect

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
