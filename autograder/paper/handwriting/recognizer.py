"""PP-OCR's line recogniser, as the `rapidocr` package ships it, run on one thread and with no network."""

import os
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from autograder.paper.pictures import Grey, disc

Probabilities = NDArray[Any]
"""A row for each step from left to right, and a column for each character. The first column is for none."""

_FILE = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _WIDEST = 48, 1280
_MARGIN = 0.15  # A share of the writing's height.


class View(NamedTuple):
    """How a line is shown to the recogniser, which was trained mostly on print: narrow, thin and upright."""

    narrowed_to: float = 1
    straightened_by: float = 0
    is_thinned: bool = False
    padded_to: int = 256
    """More pixels take more time, and are read a little better."""


def recognize(darkness: Grey, view: View) -> Probabilities:
    """The characters in one line of writing that is cropped closely."""
    line = _sharpened(darkness, view.is_thinned)
    height, slant = len(line), view.straightened_by
    line = cv2.warpAffine(line, np.array([[1, slant, -slant * height / 2], [0, 1, 0]]), line.shape[::-1])
    width = int(np.clip(view.narrowed_to * line.shape[1] * _HEIGHT / height, 8, _WIDEST))
    how = cv2.INTER_AREA if height > _HEIGHT else cv2.INTER_LINEAR
    # It was trained on lines that run from -1 for black to 1 for white, padded with 0.
    batch = np.zeros((1, 3, _HEIGHT, max(width, view.padded_to)), np.float32)
    batch[..., :width] = 1 - 2 * cv2.resize(line, (width, _HEIGHT), interpolation=how)
    return np.asarray(_session().run(None, {"x": batch})[0][0])


def _sharpened(darkness: Grey, is_thinned: bool) -> NDArray[Any]:
    """The line with a margin, from 0 for paper to 1 for ink. Blur joins decimal points to their digits."""
    scale = 2 if is_thinned else 1
    if is_thinned:
        larger = cv2.resize(darkness, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        darkness = cv2.erode(larger, disc(3))
    line = np.pad(darkness.astype(np.float32), round(_MARGIN * len(darkness)) + 1)
    line = 2.5 * line - 1.5 * cv2.GaussianBlur(line, (0, 0), 2 * scale)
    is_ink = line >= 0.08 * line.max()
    return np.asarray(np.minimum(line / max(np.quantile(line[is_ink], 0.95), 1), 1) * is_ink, np.float32)


@cache
def characters() -> list[str]:
    """What each column of the probabilities stands for."""
    return ["", *_session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session() -> Any:
    # ONNX Runtime reports its use to its makers, unless it is told not to before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The pages are spread over the cores already.
    model = files("rapidocr").joinpath(_FILE).read_bytes()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
