"""Tells scans from other files, without the `paper` extra."""

import re
import zipfile
from pathlib import Path

from autograder.submissions.archives import is_clutter, is_document

HEIC = re.compile(rb"....ftyp(hei[cx]|mif1)", re.DOTALL)
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|" + HEIC.pattern, re.DOTALL)
_SUFFIXES = ".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic"


def is_picture(path: Path) -> bool:
    return bool(_PICTURE.match(start_of(path)))


def is_pdf(path: Path) -> bool:
    return start_of(path).startswith(b"%PDF-")


def is_named_as_scan(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def scans_in(path: Path) -> list[zipfile.ZipInfo]:
    """The pictures and PDFs in a zip."""
    return [each for each in _members(path) if is_named_as_scan(each.filename)]


def has_other_files(path: Path) -> bool:
    """Whether it is a zip that holds more than pictures and PDFs."""
    return not all(is_named_as_scan(each.filename) for each in _members(path))


def _members(path: Path) -> list[zipfile.ZipInfo]:
    """None for a workbook, whose pictures are no scans."""
    if not start_of(path).startswith(b"PK"):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            members = [] if is_document(archive) else archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return []
    return [each for each in members if not (each.is_dir() or is_clutter(each.filename))]


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(12)
