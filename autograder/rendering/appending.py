"""Puts another PDF's pages on a sheet's last ones, inside the head, the corner marks and the code."""

from collections.abc import Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autograder.errors import AutograderError
from autograder.files import read_limited
from autograder.rendering.pdf import remove_stamps
from autograder.rendering.pictures import data_url

if TYPE_CHECKING:
    from pypdfium2 import PdfMatrix

MAX_BYTES = 10_000_000  # Every sheet holds its own copy.
MAX_PAGES = 40
_MM = 72 / 25.4
_SIDES, _ABOVE, _BELOW = 15 * _MM, 20 * _MM, 26 * _MM


class Appended(NamedTuple):
    name: str
    content: bytes
    pages: int
    digest: str

    @property
    def url(self) -> str:
        return data_url("application/pdf", self.content)


def read_appended(path: Path) -> Appended:
    from pypdfium2 import PdfDocument, PdfiumError

    content = read_limited(path, MAX_BYTES)
    try:
        with PdfDocument(content) as document:
            pages = len(document)
    except PdfiumError as error:
        raise AutograderError(
            f"{path.name} can't be read as a PDF. Save it as one, without a password."
        ) from error
    if pages > MAX_PAGES:
        raise AutograderError(f"{path.name} has {pages} pages, and the limit is {MAX_PAGES}.")
    return Appended(path.name, content, pages, sha256(content).hexdigest())


def fill_last_pages(pdf: bytes, appended: Sequence[Appended]) -> bytes:
    """The sheet must end in one empty page for each appended one. Typst can't embed a PDF in a tagged one."""
    from pypdfium2 import PdfDocument, raw

    with PdfDocument(pdf) as sheet, BytesIO() as file:
        place = len(sheet) - sum(each.pages for each in appended)
        for each in appended:
            with PdfDocument(each.content) as source:
                for number in range(each.pages):
                    # Notes and filled-in forms become part of their page, as they would in print.
                    raw.FPDFPage_Flatten(source[number], raw.FLAT_PRINT)
                    page, drawing = sheet[place], source.page_as_xobject(number, sheet).as_pageobject()
                    drawing.transform(_fitting(source[number].get_size(), page.get_size()))
                    page.insert_obj(drawing)
                    page.gen_content()
                    place += 1
        sheet.save(file)
        remove_stamps(content := bytearray(file.getvalue()))
    return bytes(content)


def _fitting(size: tuple[float, float], paper: tuple[float, float]) -> "PdfMatrix":
    """Centred at the top, never enlarged, and on its side if it is then larger."""
    from pypdfium2 import PdfMatrix

    room = paper[0] - 2 * _SIDES, paper[1] - _ABOVE - _BELOW
    upright, turned = (min(1, room[0] / across, room[1] / down) for across, down in (size, size[::-1]))
    matrix, (width, height), scale = PdfMatrix(), size, max(upright, turned)
    if turned > upright:
        matrix, width, height = matrix.rotate(90, ccw=True).translate(height, 0), height, width
    left, bottom = (paper[0] - scale * width) / 2, paper[1] - _ABOVE - scale * height
    return matrix.scale(scale, scale).translate(left, bottom)
