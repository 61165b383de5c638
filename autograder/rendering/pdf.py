"""Typst source to tagged PDF, and many PDFs to one for the printer."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from mmap import mmap
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import AutograderError
from autograder.markup import typst_string

if TYPE_CHECKING:
    from typst import Compiler

_STAMPS = re.compile(rb"/CreationDate ?\(D:[^)]*\)|/ID ?\[(?:<\w+>|\([\w+/=]+\))<\w+>\]")
_NO_GLYPH = re.compile(r'the text `"(.*)"` could not be displayed')


class TypesettingError(AutograderError):
    """Typst refuses the source."""


def compile_pdf(source: str, root: Path | None = None) -> bytes:
    """PDF/UA-1, the same bytes each time. This standard makes a missing glyph an error, not an empty box.

    The source's paths are relative to `root`.
    """
    from typst import TypstError

    try:
        try:
            return _compile(source, root, system_fonts=False)
        except TypstError as error:
            if not _NO_GLYPH.search(error.message):
                raise
            return _compile(source, root, system_fonts=True)
    except TypstError as error:
        if missing := _NO_GLYPH.search(error.message):
            message = f"No font on this computer can draw {missing[1]!r}. Install one, such as a Noto font."
            raise AutograderError(message) from error
        # The place of the error is followed by each call that led there, and a line may hold a whole figure.
        place = error.diagnostic.strip().split("\n\n")[0]
        shown = "\n".join(line[:160] for line in place.splitlines()[:8])
        raise TypesettingError(f"The PDF can't be typeset: {shown}") from error


def can_draw(text: str) -> bool:
    return (text.isascii() and text.isprintable()) or all(map(_has_glyph, text))


def drawable(text: str) -> str:
    """The text with the code point in place of each character that no font has."""
    if can_draw(text):
        return text
    return "".join(
        character if character == "\n" or _has_glyph(character) else f" U+{ord(character):04X} "
        for character in text
    )


def merge_for_printing(paths: Iterable[Path], target: Path, *, duplex: bool = True) -> None:
    """One PDF in which each document starts on a fresh sheet of paper."""
    from pypdfium2 import PdfDocument

    with PdfDocument.new() as merged:
        for path in paths:
            with PdfDocument(path.read_bytes()) as document:
                merged.import_pages(document)
                if duplex and len(document) % 2:
                    merged.new_page(*document.get_page_size(0)).close()
        merged.save(target)
    with target.open("r+b") as file, mmap(file.fileno(), 0) as content:
        remove_stamps(content)


def remove_stamps(content: mmap | bytearray) -> None:
    """PDFium stamps the time and a random id. Blanking them in place makes every run give the same bytes."""
    for start in 0, max(0, len(content) - 1000):
        for stamp in _STAMPS.finditer(content[start : start + 2000]):
            content[start + stamp.start() : start + stamp.end()] = b" " * len(stamp[0])


@cache
def _has_glyph(character: str) -> bool:
    try:
        compile_pdf(f'#set document(title: "Probe")\n#{typst_string(character)}')
    except (AutograderError, UnicodeError):
        return False
    return True


def _compile(source: str, root: Path | None, *, system_fonts: bool) -> bytes:
    pdf = _compiler(root, system_fonts).compile(
        source.encode(), format="pdf", pdf_standards="ua-1", timestamp=0
    )
    assert isinstance(pdf, bytes)
    return pdf


@lru_cache(maxsize=8)
def _compiler(root: Path | None, system_fonts: bool) -> "Compiler":
    """Listing the system's fonts is slow, so that waits for a text that needs them."""
    from typst import Compiler, Fonts

    return Compiler(root=root, font_paths=Fonts(include_system_fonts=system_fonts))
