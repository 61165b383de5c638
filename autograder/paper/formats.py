"""Tells scans from other files, without the `paper` extra."""

import re
import zipfile
from pathlib import Path

from autograder.submissions.archives import is_clutter

HEIC = re.compile(rb"....ftyp(hei[cx]|mif1)", re.DOTALL)
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|" + HEIC.pattern, re.DOTALL)
_SUFFIXES = ".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic"


def is_picture(path: Path) -> bool:
    return bool(_PICTURE.match(start_of(path)))


def is_pdf(path: Path) -> bool:
    return start_of(path).startswith(b"%PDF-")


def scans_in(path: Path) -> list[zipfile.ZipInfo]:
    """The files in a zip, if all are pictures or PDFs. Any other zip holds answer files."""
    if not start_of(path).startswith(b"PK"):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                each for each in archive.infolist() if not (each.is_dir() or is_clutter(each.filename))
            ]
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return []
    return members if all(each.filename.lower().endswith(_SUFFIXES) for each in members) else []


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(12)
