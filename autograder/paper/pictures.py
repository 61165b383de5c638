"""The pages of a scan's file as grey pictures, and what is done to any such picture."""

import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image

from autograder.errors import AutograderError
from autograder.paper import formats

Grey = NDArray[Any]
Values = NDArray[Any]

MAX_PIXELS = 150_000_000
ENOUGH = 1600
"""Pixels along the longer side that are enough for a page which fills its picture."""

_FORMATS = "PNG", "JPEG", "TIFF", "WEBP"


class Picture(NamedTuple):
    """A scan in black and white has no greys, and may have lost whatever was light."""

    grey: Grey
    has_greys: bool


def count_pages(path: Path, name: str) -> int:
    with _opened(path, name) as file:
        if isinstance(file, pypdfium2.PdfDocument):
            return len(file)
        # A phone's JPEG may hold further frames, which are previews or depth maps.
        return int(file.n_frames) if file.format == "TIFF" else 1


def load(path: Path, name: str, index: int, side: int = ENOUGH) -> Picture:
    """The page, reduced by as large a whole factor as leaves `side` pixels."""
    with _opened(path, name) as file:
        if isinstance(file, pypdfium2.PdfDocument):
            return _pdf_page(file[index], side)
        if file.format == "PNG" and not file.has_transparency_data and file.mode in ("L", "RGB"):
            return _png(path, file, side)
        file.seek(index)
        return _grey(file, side)


def data_url(picture: Grey, scale: float, bits: int) -> str:
    """A PNG with few shades, which is smaller and sharper than a JPEG of such thin lines."""
    if scale < 1:
        size = [max(1, round(side * scale)) for side in picture.shape[::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    steps, content = 2**bits - 1, BytesIO()
    image = Image.fromarray(cv2.convertScaleAbs(picture, alpha=steps / 255))
    image.putpalette([255 * step // steps for step in range(steps + 1) for _ in "RGB"])
    image.save(content, "PNG", bits=bits, compress_level=4)
    return f"data:image/png;base64,{b64encode(content.getvalue()).decode()}"


def preview(picture: Grey) -> str:
    """A small data URL, for what is looked at and need not be judged."""
    return data_url(picture, 0.6, 2)


def rendered(pdf_page: Any, dpi: float) -> Grey:
    bitmap = pdf_page.render(scale=dpi / 72, grayscale=True)
    return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)


def jpeg(picture: Grey) -> bytes:
    content = BytesIO()
    Image.fromarray(picture).save(content, "JPEG", quality=60, optimize=True)
    return content.getvalue()


def from_jpeg(content: bytes) -> Grey:
    return np.asarray(Image.open(BytesIO(content), formats=["JPEG"]))


def even_out(picture: Grey, broadest: int = 29) -> Grey:
    """The picture with its paper white. Whatever is too broad for a mark counts as paper."""
    paper = cv2.morphologyEx(
        cv2.blur(picture, (3, 3)), cv2.MORPH_CLOSE, np.ones((broadest, broadest), np.uint8)
    )
    # Blurring moved the edges of sharp shadows, which would leave a line that looks drawn.
    return cv2.divide(picture, cv2.erode(paper, np.ones((3, 3), np.uint8)), scale=255)


def deepened(even: Grey) -> Grey:
    """A pale picture with its darkest print made dark again. Any other stays as it is."""
    darkest, paper = np.quantile(even[::3, ::3], [0.001, 0.5])
    if paper - darkest >= 150:
        return even
    gain = 200 / max(paper - darkest, 5)
    return np.asarray(cv2.LUT(even, (255 - (paper - np.arange(256)) * gain).clip(0, 255).astype(np.uint8)))


def disc(diameter: int) -> Grey:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter))


def reduced(picture: Grey, factor: int) -> Grey:
    if factor < 2:
        return picture
    height, width = (max(1, side // factor) for side in picture.shape)
    return cv2.resize(
        picture[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA
    )


@contextmanager
def _opened(path: Path, name: str) -> Iterator[Any]:
    if formats.is_heic(path):
        raise AutograderError(f"{name} is a HEIC photo, which can't be read. Export it as JPEG.")
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            is_pdf = formats.is_pdf(path)
            with pypdfium2.PdfDocument(path) if is_pdf else Image.open(file, formats=_FORMATS) as opened:
                yield opened
    except Image.DecompressionBombError as error:
        raise AutograderError(
            f"{name} has more than {MAX_PIXELS // 10**6} megapixels, which is the limit. Scan it at 300 dpi."
        ) from error
    except (pypdfium2.PdfiumError, OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError) as error:
        raise AutograderError(f"{name} is damaged or locked by a password. Scan or copy it again.") from error


def _pdf_page(page: Any, side: int) -> Picture:
    if content := _only_jpeg(page):
        return _grey(Image.open(BytesIO(content), formats=["JPEG"]), side)
    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    depths = [image.get_metadata().bits_per_pixel for image in images]
    return Picture(rendered(page, 72 * side / max(page.get_size())), set(depths) != {1})


def _only_jpeg(page: Any) -> bytes | None:
    """A scanner's page is one JPEG, which is several times quicker to decode than to render."""
    raw = pypdfium2.raw
    if raw.FPDFPage_CountObjects(page) != 1 or raw.FPDFPage_GetAnnotCount(page):
        return None
    image = next(page.get_objects())
    if not isinstance(image, pypdfium2.PdfImage) or image.get_filters(skip_simple=True) != ["DCTDecode"]:
        return None
    a, b, c, d, _, _ = image.get_matrix().get()
    return bytes(image.get_data(decode_simple=True)) if a * d > b * c else None  # Else it is mirrored.


def _png(path: Path, image: Image.Image, side: int) -> Picture:
    """Unpacking these takes longer than reading them, and OpenCV does it sooner."""
    _refuse_vast(image)
    if (picture := cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE)) is None:
        raise ValueError
    return _picture(picture, side)


def _picture(grey: Grey, side: int) -> Picture:
    sample = grey[::5, ::5]
    has_greys = np.count_nonzero((sample > 40) & (sample < 215)) >= 0.05 * np.count_nonzero(sample <= 40)
    return Picture(reduced(grey, max(grey.shape) // side), bool(has_greys))


def _refuse_vast(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError


def _grey(image: Image.Image, side: int) -> Picture:
    _refuse_vast(image)
    factor = max(1, max(image.size) // side)
    image.draft("L", (max(1, image.width // factor), max(1, image.height // factor)))
    if image.mode.startswith("I"):
        picture = (np.asarray(image) >> 8).astype(np.uint8)
    elif image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        picture = np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L"))
    else:
        picture = np.asarray(image if image.mode == "L" else image.convert("L"))
    return _picture(picture, side)
