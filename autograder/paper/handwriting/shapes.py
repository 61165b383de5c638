"""Signs in the shape of the ink that it is not one plain answer. The recogniser reads straight through them.

The thresholds were set on the tuning part of benchmarks/handwriting.py.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from autograder.paper.handwriting.results import Doubt
from autograder.paper.pictures import Grey, disc

_HEIGHT = 40  # Pixels, to which the ink is brought before lines and loops are looked for.
_LOOPS = {"0": 1, "2": 1, "4": 1, "6": 1, "8": 2, "9": 1, "%": 2}
_WIDEST_GAP, _WIDEST_IN_A_LIST = 0.9, 1.8


class Shape:
    """`darkness` is the writing, cropped closely and without specks. Lengths are shares of its height."""

    def __init__(self, darkness: Grey) -> None:
        smooth = cv2.GaussianBlur(darkness, (3, 3), 0)
        black = float(np.quantile(smooth[smooth > smooth.max() / 4], 0.85))
        _, labels, stats, _ = cv2.connectedComponentsWithStats((smooth > 0.3 * black).view(np.uint8))
        masses = np.bincount(labels.ravel(), smooth.ravel())[1:]
        kept = _belonging(stats[1:, :4], masses)
        own = np.isin(labels, np.flatnonzero(kept) + 1).view(np.uint8)
        x, y, width, height = cv2.boundingRect(cv2.dilate(own, np.ones((3, 3), np.uint8)))
        specks = cv2.dilate((labels > 0).view(np.uint8) - own, disc(5)) > own
        self.darkness = (darkness * ~specks)[y : y + height, x : x + width]
        size = int(np.clip(width * _HEIGHT / height, 1, 40 * _HEIGHT)), _HEIGHT
        self._mask = (cv2.resize(self.darkness, size) > 0.45 * black).view(np.uint8)
        self._pieces = (stats[1:, :4] - (x, y, 0, 0))[kept] / height
        self._characters = self._pieces[
            (self._pieces[:, 3] > 0.2) & (masses[kept] > 0.1 * masses[kept].sum())
        ]

    def doubt(self, text: str, *, is_clear: bool) -> Doubt | None:
        """What speaks against the ink being this text and no more. `is_clear` says that the text is very likely."""
        is_plain_line = is_clear and len(text) > 1
        if self._is_stacked() or (not is_plain_line and (self._has_low_characters() or self._has_waist())):
            return Doubt.STACKED
        if self._is_struck(text, is_clear):
            return Doubt.STRUCK
        if not text.startswith("-") and self._starts_with_a_dash():
            return Doubt.UNCLEAR
        is_list = "," in text or ";" in text
        return Doubt.SEVERAL if self._widest_gap() > (_WIDEST_IN_A_LIST if is_list else _WIDEST_GAP) else None

    def _is_stacked(self) -> bool:
        """Whether one character lies wholly above another."""
        _, top, _, height = self._characters.T
        return bool(len(top) and (top + height).min() < top.max() + 0.1)

    def _has_low_characters(self) -> bool:
        """Whether several take only half of the height."""
        height = self._characters[:, 3]
        return bool(np.count_nonzero((height > 0.3) & (height < 0.5)) > 1)

    def _has_waist(self) -> bool:
        """Two lines that touch have next to no ink between them."""
        rows = self._mask.sum(axis=1)
        return bool(rows[14:27].min() < 0.27 * min(rows[4:14].mean(), rows[27:37].mean()))

    def _widest_gap(self) -> float:
        left, _, width, height = self._pieces[self._pieces[:, 0].argsort()].T
        return float(np.max(left[1:] - np.maximum.accumulate(left + width)[:-1], initial=0) / height.max())

    def _is_struck(self, text: str, is_clear: bool) -> bool:
        """Striking joins the characters into one piece, with a line across it or with loops that they lack."""
        widest, extra_loops = self._pieces[:, 2].max(), self._loops() - sum(_LOOPS.get(c, 0) for c in text)
        if extra_loops > 1 or widest > 2.6:
            return True
        if len(self._characters) > 1 and widest < 0.7 * self._mask.shape[1] / _HEIGHT:
            return False
        has_loops = extra_loops > 0 and widest > 1.1
        return bool(has_loops or self._longest_line() > (0.895 if is_clear else 0.75))

    def _starts_with_a_dash(self) -> bool:
        """The recogniser overlooks a short minus sign."""
        _, top, width, height = self._pieces[self._pieces[:, 0].argmin()]
        return bool(height < min(0.3, 1.2 * width) and 0.25 < top + height / 2 < 0.65)

    def _longest_line(self) -> float:
        """The share of the ink's width that one nearly straight stroke runs across."""
        width = self._mask.shape[1]
        thick = np.pad(cv2.dilate(self._mask, np.ones((3, 1), np.uint8)), ((_HEIGHT, _HEIGHT), (0, 0)))
        middles = np.arange(0.2 * _HEIGHT, 0.8 * _HEIGHT)[:, None, None] + _HEIGHT
        rises = np.linspace(-1.1, 1.1, 23)[:, None] * _HEIGHT
        rows = np.round(middles + rises * np.linspace(-0.5, 0.5, width)).astype(int)
        return float(thick[rows, np.arange(width)].mean(axis=2).max())

    def _loops(self) -> int:
        paper = np.pad(1 - self._mask, 1, constant_values=1)
        _, _, stats, _ = cv2.connectedComponentsWithStats(paper, connectivity=4)
        return int(np.count_nonzero(stats[2:, cv2.CC_STAT_AREA] >= 4))


def _belonging(pieces: NDArray[Any], masses: NDArray[Any]) -> NDArray[Any]:
    """Which pieces are characters, or small ones that stand where a point or a sign could."""
    left, top, width, height = pieces.T
    weight, tallness = masses / masses.max(), height / height[masses.argmax()]
    large = ((weight > 0.22) & (tallness > 0.3)) | ((weight > 0.14) & (tallness > 0.5))
    upper, lower = top[large].min(), (top + height)[large].max()
    first, last, size = left[large].min(), (left + width)[large].max(), lower - upper
    level = (top + height > upper - 0.1 * size) & (top < lower + 0.15 * size)
    near = (left + width > first - size) & (left < last + 0.4 * size)
    is_stroke = (
        (np.maximum(width, height) > 0.25 * size) & (top > upper - 0.1 * size) & (top + height < lower)
    )
    return np.asarray(large | (level & (near | is_stroke)))
