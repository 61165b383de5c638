"""PP-OCR's line recogniser, as the `rapidocr` package ships it, run on one thread and with no network."""

import os
from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from autograder.paper.pictures import Grey

Probabilities = NDArray[Any]
"""A row for each step from left to right, and a column for each character. The first column is for none."""

_FILE = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _NARROWEST, _WIDEST = 48, 256, 1280


def recognize(darkness: Grey, margin: float = 0.15) -> Probabilities:
    """The characters in one line of writing that is cropped closely. The margin is a share of its height."""
    line = np.pad(darkness.astype(np.float32), round(margin * len(darkness)) + 1)
    line = 2.5 * line - 1.5 * cv2.GaussianBlur(line, (0, 0), 2)  # Blur hides decimal points.
    is_ink = line > 0.08 * line.max()
    line = np.minimum(line / np.quantile(line[is_ink], 0.95), 1) * is_ink
    width = int(np.clip(line.shape[1] * _HEIGHT / len(line), 8, _WIDEST))
    how = cv2.INTER_AREA if len(line) > _HEIGHT else cv2.INTER_LINEAR
    # It was trained on lines that run from -1 for black to 1 for white, padded with 0.
    batch = np.zeros((1, 3, _HEIGHT, max(width, _NARROWEST)), np.float32)
    batch[..., :width] = 1 - 2 * cv2.resize(line, (width, _HEIGHT), interpolation=how)
    return np.asarray(_session().run(None, {"x": batch})[0][0])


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
