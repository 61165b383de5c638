"""The packages that only paper needs."""

from importlib.util import find_spec

from autograder.errors import AutograderError

_PACKAGES = {
    "cv2": "opencv-python-headless",
    "onnxruntime": "onnxruntime",
    "rapidocr": "rapidocr",
}


def has_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


def require_extra() -> None:
    """Printing bubble sheets asks for them too, so that nobody finds one missing after the exam."""
    if missing := [package for module, package in _PACKAGES.items() if not find_spec(module)]:
        raise AutograderError(
            f"Bubble sheets and scans need {', '.join(missing)}. Run `pip install {' '.join(missing)}`, or "
            "install autograder again with its extra `paper` or `all`."
        )
