"""Tells pictures and PDFs from other files, without the `paper` extra."""

import re
from pathlib import Path

_HEIC = re.compile(rb"....ftyp(hei[cx]|mif1)", re.DOTALL)
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP", re.DOTALL)


def is_picture(path: Path) -> bool:
    return bool(_PICTURE.match(_start_of(path))) or is_heic(path)


def is_heic(path: Path) -> bool:
    return bool(_HEIC.match(_start_of(path)))


def is_pdf(path: Path) -> bool:
    return _start_of(path).startswith(b"%PDF-")


def is_zip(path: Path) -> bool:
    return _start_of(path).startswith(b"PK")


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(12)
