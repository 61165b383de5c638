"""Bends a scanned page until it lies on the page as it was printed."""

import cv2
import numpy as np
import pypdfium2

from autograder.paper.pictures import Grey, Values, rendered
from autograder.rendering.page_codes import DOTS_PER_MM

_PATCH, _DRIFT = 20, 9  # At half the scale: half the side of what is matched, and how far it may have moved.
_BEND = 50 * DOTS_PER_MM / 2  # Paper bends over about this length.


def blank_page(pdf: bytes, number: int, shape: tuple[int, ...]) -> Grey:
    with pypdfium2.PdfDocument(pdf) as document:
        page = rendered(document[number - 1], DOTS_PER_MM * 25.4)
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
