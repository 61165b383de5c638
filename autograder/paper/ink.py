"""Measures the ink on an upright page, and says of each bubble whether it is empty, filled or doubtful.

Darkness runs from 0 for the paper nearby to 1 for black, so shadows cancel. A mark is judged against the
page's other marks: what is a light pencil's fill on one page is an erasure on another.
"""

from collections import defaultdict
from enum import Enum
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from autograder.paper.locating import BORDER
from autograder.paper.page import PITCH, RADIUS, WRITING, Page, Panel
from autograder.paper.pictures import Grey

Values = NDArray[Any]

_DRIFT = 8  # How far curled paper may move a frame, in dots.
_TRACE = 0.05  # Less is empty.
_LIGHTEST, _CERTAIN = 0.13, 0.5  # Between these, a fill is judged against the page's others.
_SHARE_OF_USUAL = 0.6
_MOST_PRINT = 0.16  # What a bubble's own ring and symbol may add to it.

_DISTANCE = np.hypot(*(np.indices((PITCH, PITCH)) - (PITCH - 1) / 2)).ravel()
_INSIDE, _RING, _AROUND = _DISTANCE < RADIUS - 2.4, abs(_DISTANCE - RADIUS) < 0.8, _DISTANCE > RADIUS + 2
_THINNER_THAN_A_FILL = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


class Bubble(Enum):
    """A doubt's value says what was seen."""

    EMPTY = "empty"
    FILLED = "filled"
    FAINT = "A mark is faint, partial or erased."
    STRUCK = "Something is crossed out, or drawn beside the bubbles."
    HIDDEN = "Part of it is hidden or out of place in the scan."


class Seen(NamedTuple):
    """A panel where it was found. `writing` tells for each box of a grid, or for a plain box, if it holds ink."""

    panel: Panel
    bubbles: list[Bubble]
    writing: list[bool]
    in_place: bool


def even_out(picture: Grey) -> Grey:
    """The picture with its paper white. Whatever is too broad for a mark counts as paper."""
    paper = cv2.morphologyEx(cv2.blur(picture, (3, 3)), cv2.MORPH_CLOSE, np.ones((29, 29), np.uint8))
    return cv2.divide(picture, paper, scale=255)


def examine(even: Grey, page: Page) -> list[list[Seen]]:
    """What each panel of each field shows, in an upright picture that was evened out."""
    dark = cv2.bitwise_not(even)
    smooth = cv2.GaussianBlur(dark, (3, 3), 0)
    strokes = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, _THINNER_THAN_A_FILL)
    found = [[_aligned(strokes, p.moved(BORDER, BORDER)) for p in field.panels] for field in page.fields]
    bubbles = [
        (x, y, symbol if field.is_grid and symbol != "-" else "")
        for field, own in zip(page.fields, found, strict=True)
        for panel, _ in own
        for x, y, symbol in panel.bubbles
    ]
    states = iter(_judge(dark, strokes, bubbles) if bubbles else [])
    return [
        [
            Seen(
                panel, [next(states) for _ in panel.bubbles], _writing(smooth, panel, field.is_grid), in_place
            )
            for panel, in_place in own
        ]
        for field, own in zip(page.fields, found, strict=True)
    ]


def _aligned(strokes: Grey, panel: Panel) -> tuple[Panel, bool]:
    """The panel moved onto its printed frame, and whether all four sides of that are there."""
    x, y, width, height = panel[:4]
    right, upright = _shift(strokes[y : y + height, x - _DRIFT - 1 : x + width + _DRIFT + 1].T)
    down, level = _shift(strokes[y - _DRIFT - 1 : y + height + _DRIFT + 1, x : x + width])
    return panel.moved(right, down), upright and level


def _shift(band: Grey) -> tuple[int, bool]:
    """How far two lines, which should run `_DRIFT` + 1 rows from the band's top and bottom, are off."""
    span = 2 * _DRIFT + 2
    first, last = (
        np.convolve(rows.mean(axis=1), [0.5, 0.5], "valid") for rows in (band[:span], band[-span:])
    )
    best = int(np.argmax(first + last))
    near = slice(max(0, best - 2), best + 3)
    return best - _DRIFT, all(line[near].max() > 15 + 1.5 * np.sort(line)[4] for line in (first, last))


def _writing(smooth: Grey, panel: Panel, is_grid: bool) -> list[bool]:
    x, y, width, height = panel[:4]
    if is_grid:
        boxes = [smooth[y + 6 : y + WRITING - 5, middle - 6 : middle + 6] for middle, _, _ in panel.columns]
    else:
        boxes = [] if panel.columns else [smooth[y + 6 : y + height - 6, x + 6 : x + width - 6]]
    paper = np.sort(smooth[y + 6 : y + height - 6 : 4, x + 6 : x + width - 6 : 4], axis=None)
    threshold = 18 + 1.5 * float(paper[len(paper) // 3])
    return [int(np.count_nonzero(box > threshold)) >= 12 for box in boxes]


def _judge(dark: Grey, strokes: Grey, bubbles: list[tuple[int, int, str]]) -> list[Bubble]:
    """The bubbles come with the symbol that is printed in each."""
    xs, ys, symbols = zip(*bubbles, strict=True)
    corners = np.array(ys) - PITCH // 2, np.array(xs) - PITCH // 2
    cells, lines = (
        sliding_window_view(each, (PITCH, PITCH))[corners].reshape(len(bubbles), -1)
        for each in (dark, strokes)
    )
    inside, ring = cells[:, _INSIDE], cells[:, _RING].mean(axis=1, dtype=np.float32) / 255
    mean = inside.mean(axis=1, dtype=np.float32) / 255
    level = mean - _print_in(mean, symbols)
    marked = level > _TRACE
    fills = level[level > _LIGHTEST]
    # A page with hardly a mark has nothing to compare with.
    usual = float(np.quantile(fills, 0.6)) if len(fills) > 3 else _CERTAIN
    whole = np.zeros(len(bubbles), bool)
    whole[marked] = (
        np.quantile(inside[marked], 0.2, axis=1) / 255 > 0.4 * mean[marked] if marked.any() else []
    )
    filled = whole & (level > np.clip(_SHARE_OF_USUAL * usual, _LIGHTEST, _CERTAIN))
    hidden = ~filled & (ring < 0.45 * np.median(ring))
    struck = _beside(lines, usual) > np.where(marked, 4, 14)
    order = [Bubble.HIDDEN, Bubble.STRUCK, Bubble.FILLED, Bubble.FAINT, Bubble.EMPTY]
    return [order[index] for index in np.select([hidden, struck, filled, marked], range(4), 4).tolist()]


def _print_in(mean: Values, symbols: tuple[str, ...]) -> Values:
    """How dark each bubble would be if it were empty, going by the others with the same symbol."""
    groups = defaultdict(list)
    for index, symbol in enumerate(symbols):
        groups[symbol].append(index)
    empty = np.empty_like(mean)
    for members in groups.values():
        ranked = np.sort(mean[members])
        unmarked = ranked[ranked < ranked[len(ranked) // 8] + _TRACE]
        empty[members] = unmarked[len(unmarked) // 2]
    # Few bubbles have no symbol, and all of those might be filled. They hold no more print than the others.
    empty[groups[""]] = min(empty.min(), _MOST_PRINT / 2)
    return np.minimum(empty, _MOST_PRINT)


def _beside(lines: Values, usual: float) -> Values:
    """For each bubble, the dots of thin strokes outside it. A fill that merely overflows is not thin."""
    sample = np.sort(lines[:: len(lines) // 60 + 1], axis=0)
    printed = cv2.dilate(sample[(len(sample) - 1) // 2].reshape(PITCH, PITCH), np.ones((2, 2), np.uint8))
    threshold = printed.ravel()[_AROUND] * 1.2 + 255 * (0.035 + 0.14 * usual)
    return np.asarray(np.count_nonzero(lines[:, _AROUND] > threshold, axis=1))
