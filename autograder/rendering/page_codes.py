"""The corner marks and the code by which a scanned page is recognised.

Lengths are in millimetres. Printed pages rely on the frames here, so other values need another letter.
"""

import json
import re
from hashlib import sha256
from typing import Any, NamedTuple, Self
from zlib import crc32

from autograder.markup import typst_string

MODULES = 21
"""The squares along each side of the QR code."""

DOTS_PER_MM = 6
"""Pixels to the millimetre in the upright picture of a sheet's page."""


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        """Clockwise, from the top left."""
        right, bottom = self.x + self.width, self.y + self.height
        return [(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)]

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Frame(NamedTuple):
    """One design of page. The centres of its corner marks are the corners of `marks`."""

    letter: str
    page: Rect
    marks: Rect
    code: Rect

    @property
    def counter(self) -> Rect:
        """On a sheet, the page's number in binary: ten pairs of bars, with the second black for a 1."""
        return Rect(self.code.x + self.code.width + 4, self.code.y + self.code.height - 2, 30, 2)


def _sheet(letter: str, width: float, height: float) -> Frame:
    page = Rect(0, 0, width, height)
    return Frame(letter, page, page.grown(-11), Rect(21, height - 22.7, 14.7, 14.7))


BUBBLES = Frame("A", Rect(-4, -4, 198, 266), Rect(5, 5, 180, 248), Rect(153, 2, 21, 21))
SHEETS = {"letter": _sheet("B", 215.9, 279.4), "a4": _sheet("C", 210, 297)}
FRAMES = {frame.letter: frame for frame in (*SHEETS.values(), BUBBLES)}

_CODE = re.compile(rf"([{''.join(FRAMES)}])([0-9A-F]{{12}})([SK])[0-9A-F]{{2}}")


class Code(NamedTuple):
    """What a QR code says. `name` is a hash of what was printed: one bubble page, or a whole sheet."""

    frame: Frame
    name: str
    is_key: bool = False

    def __str__(self) -> str:
        body = f"{self.frame.letter}{self.name.upper()}{'K' if self.is_key else 'S'}"
        return f"{body}{crc32(body.encode()) % 256:02X}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = _CODE.fullmatch(text)
        code = cls(FRAMES[found[1]], found[2].lower(), found[3] == "K") if found else None
        return code if str(code) == text else None

    def rows(self) -> list[bytes]:
        """The squares of the QR code, with 0 for a black one."""
        import zxingcpp

        symbol = zxingcpp.create_barcode(str(self), zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
        squares = bytes(memoryview(symbol.to_image(add_quiet_zones=False)))  # type: ignore[arg-type]
        return [squares[start : start + MODULES] for start in range(0, len(squares), MODULES)]

    def svg(self) -> str:
        runs = (
            f"M{run.start()} {y}.5H{run.end()}"
            for y, row in enumerate(self.rows())
            for run in re.finditer(b"\0+", row)
        )
        size = f"viewBox='0 0 {MODULES} {MODULES}'"
        return (
            f"<svg xmlns='http://www.w3.org/2000/svg' {size}><path stroke='#000' d='{''.join(runs)}'/></svg>"
        )


def with_code(source: str, paper: str, sheet_code: str) -> str:
    """The Typst source with a code that any change to it changes. templates/paper/marks.typ prints it."""
    code = Code(SHEETS[paper], sha256(f"{sheet_code}{source}".encode()).hexdigest()[:12])
    return (
        f"{source}\n#metadata((text: {typst_string(str(code))}, svg: {typst_string(code.svg())})) <page-code>"
    )


class Exported(NamedTuple):
    """What templates/paper/marks.typ puts in a PDF's keywords."""

    code: Code
    pages: int
    places: list[Any]


def exported(pdf: bytes) -> Exported | None:
    """None if the course's own template leaves that out."""
    from pypdfium2 import PdfDocument

    with PdfDocument(pdf) as document:
        keywords, pages = document.get_metadata_value("Keywords"), len(document)
    if not keywords.startswith('[["'):
        return None
    [text], places = json.loads(keywords)
    code = Code.parse(text)
    return code and Exported(code, pages, places)
