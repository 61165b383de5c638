"""Reads a picture that stands beside a document."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autograder.errors import AutograderError
from autograder.files import read_limited, read_text

if TYPE_CHECKING:
    from PIL.Image import Image

SVG = "image/svg+xml"
MAX_BYTES = 50_000_000
MAX_PIXELS = 2000  # Along a side. That is 300 to the inch across a page, and every sheet holds its own copy.
_SCREEN_DPI = 96


class Picture(NamedTuple):
    type: str
    content: bytes
    size: tuple[float, float] | None = None
    """In points. An SVG states its own."""

    @property
    def url(self) -> str:
        return data_url(self.type, self.content)

    @property
    def svg(self) -> str:
        """Typst takes no data URL, but an SVG does."""
        if not self.size:
            return self.content.decode()
        size = 'width="{}" height="{}"'.format(*self.size)
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{self.url}"/></svg>'


def data_url(type: str, content: bytes) -> str:
    return f"data:{type};base64,{b64encode(content).decode()}"


def read_picture(path: Path) -> Picture:
    return _drawing(path) if path.suffix.casefold() == ".svg" else _raster(path)


def _drawing(path: Path) -> Picture:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(source := read_text(path))
    except ElementTree.ParseError as error:
        raise AutograderError(f"{path.name} is not an SVG file: {error}. Save it again.") from error
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise AutograderError(f'{path.name} must start with <svg xmlns="http://www.w3.org/2000/svg" …>.')
    return Picture(
        SVG, source[source.index("?>") + 2 :].encode() if source[:5] == "<?xml" else source.encode()
    )


def _raster(path: Path) -> Picture:
    """Upright, no larger than a page needs, and without the notes that a camera adds."""
    from PIL import Image, ImageOps

    content = read_limited(path, MAX_BYTES)
    try:
        with Image.open(BytesIO(content), formats=["PNG", "JPEG"]) as opened:
            format = "PNG" if opened.format == "PNG" else "JPEG"
            dpi = max(float(opened.info.get("dpi", [0])[0]), _SCREEN_DPI)
            image = ImageOps.exif_transpose(opened)
            if opened.getexif() or max(image.size) > MAX_PIXELS or image.mode == "CMYK":
                content = _saved_anew(image.copy(), format)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise AutograderError(
            f"{path.name} can't be read as a picture. Save it as PNG, JPEG or SVG."
        ) from error
    size = round(image.width * 72 / dpi, 2), round(image.height * 72 / dpi, 2)
    return Picture(f"image/{format.lower()}", content, size)


def _saved_anew(image: "Image", format: str) -> bytes:
    image = image.convert("RGBA" if format == "PNG" else "RGB")
    image.thumbnail((MAX_PIXELS, MAX_PIXELS))
    with BytesIO() as file:
        image.save(file, format, quality=88, icc_profile=None)
        return file.getvalue()
