"""The packages that only paper needs."""

from importlib import import_module

from autograder.errors import AutograderError

_PACKAGES = {"cv2": "opencv-python-headless", "PIL": "pillow", "zxingcpp": "zxing-cpp"}


def require_extra() -> None:
    """Printing asks for all of them too, so that nobody finds one missing after the exam."""
    missing = []
    for module, package in _PACKAGES.items():
        try:
            import_module(module)
        except ImportError:
            missing.append(package)
    if missing:
        raise AutograderError(
            f"Bubble sheets and scans need {', '.join(missing)}. Run `pip install {' '.join(missing)}`, or "
            "install autograder again with its extra `paper` or `all`."
        )
