"""A simulated class writes its answers on its printed sheets, and the pile is scanned."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2

from autograder import parallel
from autograder.paper.handwriting.printed import Box, PrintedSheet
from autograder.paper.handwriting.simulation import Writer
from autograder.paper.pictures import jpeg
from autograder.paper.simulation import Capture
from autograder.parallel import Progress, no_progress
from autograder.rendering.page_codes import Rect

_DPI = 150


class Sitter(NamedTuple):
    """One student. `answers` are as they would be typed, and `struck` as first written, each by item."""

    sheet: Path
    answers: Mapping[str, str]
    working: Mapping[str, str]
    struck: Mapping[str, str]


def scanned_pile(sitters: Sequence[Sitter], progress: Progress = no_progress) -> bytes:
    """A PDF with a JPEG for each page, as a scanner writes it."""
    with pypdfium2.PdfDocument.new() as pile:
        for pages in parallel.run(_scanned, list(enumerate(sitters)), "Writing by hand", progress, few=2):
            for content in pages:
                picture = pypdfium2.PdfImage.new(pile)
                picture.load_jpeg(BytesIO(content), inline=True)
                size = [pixels * 72 / _DPI for pixels in picture.get_px_size()]
                picture.set_matrix(pypdfium2.PdfMatrix().scale(*size))
                page = pile.new_page(*size)
                page.insert_obj(picture)
                page.gen_content()
        pile.save(saved := BytesIO())
    return saved.getvalue()


def _scanned(job: tuple[int, Sitter]) -> list[bytes]:
    seed, sitter = job
    sheet, rng, pages = PrintedSheet.from_pdf(sitter.sheet.read_bytes()), np.random.default_rng(seed), []
    assert sheet
    for number in range(1, len(sheet.pages) + 1):
        writer = Writer(sheet, number, rng, dpi=_DPI)
        writer.answer({item: text for item, text in sitter.answers.items() if item not in sitter.struck})
        for box in writer.places.boxes:
            _add_traces_of_work(writer, box, sitter)
        capture = Capture(_DPI, 180 * rng.integers(2) + rng.uniform(-1.5, 1.5), noise=1.5)
        pages.append(jpeg(capture.take(writer, rng)))
    return pages


def _add_traces_of_work(writer: Writer, box: Box, sitter: Sitter) -> None:
    x, y, width, height = box.rect
    if box.item in sitter.working and x > 110:
        writer.write(sitter.working[box.item], Rect(30, y + height - 6, 65, 6), 4)
    if box.item in sitter.struck:
        writer.strike(writer.write(sitter.struck[box.item], Rect(x, y, width / 2, height)), "two lines")
        writer.write(sitter.answers[box.item], Rect(x + width / 2, y, width / 2, height))
