"""Measures the ink on an upright page, and says of each bubble whether it is empty, filled or doubtful.

Darkness runs from 0 for the paper nearby to 1 for black, so shadows cancel. A mark is judged against the
page's other marks: what is a light pencil's fill on one page is an erasure on another.
"""

from enum import Enum
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autograder.paper.bubbles.page import BORDER, PITCH, RADIUS, WRITING, Column, Page, Panel
from autograder.paper.pictures import Grey, Values, disc

_DRIFT = 8  # How far curled paper may move a frame, in dots.
_TRACE = 0.05  # Less is empty.
_LIGHTEST, _CERTAIN = 0.13, 0.5  # Between these, a fill is judged against the page's others.
_SHARE_OF_USUAL = 0.6
_MOST_PRINT = 0.16  # What a bubble's own ring and symbol may add to it.

_DISTANCE = np.hypot(*(np.indices((PITCH, PITCH)) - (PITCH - 1) / 2)).ravel()
_INSIDE, _RING, _AROUND = _DISTANCE < RADIUS - 2.4, abs(_DISTANCE - RADIUS) < 0.8, _DISTANCE > RADIUS + 2
_DIGIT, _ALONG_RING = _DISTANCE < 4, abs(_DISTANCE - RADIUS) < 2.4
_ANGLE = np.arctan2(*(np.indices((PITCH, PITCH)) - (PITCH - 1) / 2)).ravel()
_FOUR_ARMS = np.exp(4j * _ANGLE) * (_DISTANCE > 3) / np.count_nonzero(_DISTANCE > 3)
_MOST_LIKE_A_CROSS = 0.013  # About one plain fill in 60 is more like one.
_THINNER_THAN_A_FILL = disc(7)


class Bubble(Enum):
    """A doubt's value says what was seen."""

    EMPTY = "empty"
    FILLED = "filled"
    MAYBE_CROSSED = "filled, perhaps with a cross that hardly leaves the fill"
    FAINT = "A mark is faint, partial, hollow or erased."
    STRUCK = "Something is crossed out, or drawn beside the bubbles."
    HIDDEN = "Part of it is hidden or out of place in the scan."

    @property
    def is_filled(self) -> bool:
        return self in (Bubble.FILLED, Bubble.MAYBE_CROSSED)


class Seen(NamedTuple):
    """A panel where it was found. `writing` tells for each box of a grid, or for a plain box, if it holds ink."""

    panel: Panel
    columns: list[list[Bubble]]
    writing: list[bool]
    in_place: bool

    @property
    def may_be_crossed(self) -> bool:
        return any(Bubble.MAYBE_CROSSED in column for column in self.columns)


def shows_pale_print(even: Grey, grids: list[Seen]) -> bool:
    """Whether the pale digits in the bubbles survived the scan. They are about as dark as a light pencil."""
    bubbles = [(x, y) for grid in grids for x, y, symbol in grid.panel.bubbles if symbol.isdigit()]
    if not bubbles:
        return True
    xs, ys = np.array(bubbles).T - PITCH // 2
    cell = np.median(sliding_window_view(even, (PITCH, PITCH))[ys, xs].reshape(len(xs), -1), axis=0)
    paper = np.median(cell[_AROUND])
    return bool((paper - cell[_DIGIT]).mean() > 0.12 * (paper - cell[_ALONG_RING]).mean())


def examine(even: Grey, page: Page) -> list[list[Seen]]:
    """What each panel of each field shows, in an upright picture that was evened out."""
    dark = cv2.bitwise_not(even)
    smooth = cv2.GaussianBlur(dark, (3, 3), 0)
    strokes = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, _THINNER_THAN_A_FILL)
    found = [[_aligned(strokes, p.moved(BORDER, BORDER)) for p in field.panels] for field in page.fields]
    grids = [field.is_grid for field in page.fields]
    columns = [
        Column(x, y, symbols if is_grid and symbols != "-" else [""] * len(symbols))
        for is_grid, own in zip(grids, found, strict=True)
        for panel, _ in own
        for x, y, symbols in panel.columns
    ]
    states = iter(_judge(dark, strokes, columns) if columns else [])
    return [
        [
            Seen(
                panel,
                [list(islice(states, len(column.symbols))) for column in panel.columns],
                _writing(smooth, panel, is_grid),
                in_place,
            )
            for panel, in_place in own
        ]
        for is_grid, own in zip(grids, found, strict=True)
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


def _judge(dark: Grey, strokes: Grey, columns: list[Column]) -> list[Bubble]:
    """The columns come with the symbol that is printed in each bubble."""
    bubbles = [bubble for column in columns for bubble in column.bubbles]
    xs, ys, symbols = map(np.array, zip(*bubbles, strict=True))
    corners = ys - PITCH // 2, xs - PITCH // 2
    cells, lines = (
        sliding_window_view(each, (PITCH, PITCH))[corners].reshape(len(bubbles), -1)
        for each in (dark, strokes)
    )
    inside = np.sort(cells[:, _INSIDE], axis=1, kind="stable") / np.float32(255)
    pale, mean, deep = inside[:, inside.shape[1] // 5], inside.mean(axis=1), inside[:, -inside.shape[1] // 8]
    ring, around = (cells[:, part].mean(axis=1, dtype=np.float32) / 255 for part in (_RING, _AROUND))
    # An eraser may take the printed symbol with it, so the paper beside that counts on its own.
    level = np.maximum(*(each - _print_in(each, symbols) for each in (mean, pale)))
    along = cells[:, _ALONG_RING].mean(axis=1, dtype=np.float32) / 255
    traced = along > 1.15 * np.quantile(along, 0.4) + _TRACE
    marked, fills = (level > _TRACE) | traced, level[level > _LIGHTEST]
    # A page with hardly a mark has nothing to compare with.
    usual = float(np.quantile(fills, 0.6)) if len(fills) > 3 else _CERTAIN
    filled = (pale > 0.4 * mean) & (level > np.clip(_SHARE_OF_USUAL * usual, _LIGHTEST, _CERTAIN))
    hidden = ~filled & (ring < 0.45 * np.median(ring))
    blotted, overwritten = around > 0.6 * mean, (deep > usual + 0.35) & (deep > pale + 0.3)
    struck = (_beside(lines, usual) > np.where(marked, 4, 14)) | (filled & (blotted | overwritten))
    # However short its arms are, a cross makes the darkness rise and fall four times around the bubble.
    crossed = np.abs(cells @ _FOUR_ARMS) / 255 > _MOST_LIKE_A_CROSS * mean
    states = {
        Bubble.HIDDEN: hidden,
        Bubble.STRUCK: struck,
        Bubble.MAYBE_CROSSED: filled & crossed,
        Bubble.FILLED: filled,
        Bubble.FAINT: marked,
        Bubble.EMPTY: ~marked,
    }
    order = list(states)
    return [order[first] for first in np.argmax(list(states.values()), axis=0).tolist()]


def _print_in(darkness: Values, symbols: Values) -> Values:
    """How dark each bubble would be if it were empty, going by the others with the same symbol."""
    empty = np.empty_like(darkness)
    for symbol in np.unique(symbols):
        ranked = np.sort(darkness[symbols == symbol])
        unmarked = ranked[ranked < ranked[len(ranked) // 8] + _TRACE]
        empty[symbols == symbol] = unmarked[len(unmarked) // 2]
    # Few bubbles have no symbol, and all of those might be filled. They hold no more print than the others.
    empty[symbols == ""] = min(empty.min(), _MOST_PRINT / 2)
    return np.minimum(empty, _MOST_PRINT)


def _beside(lines: Values, usual: float) -> Values:
    """For each bubble, the dots of thin strokes outside it. A fill that merely overflows is not thin."""
    sample = np.sort(lines[:: len(lines) // 60 + 1], axis=0)
    printed = cv2.dilate(sample[(len(sample) - 1) // 2].reshape(PITCH, PITCH), np.ones((2, 2), np.uint8))
    threshold = printed.ravel()[_AROUND] * 1.2 + 255 * (0.035 + 0.14 * usual)
    return np.asarray(np.count_nonzero(lines[:, _AROUND] > threshold, axis=1))
