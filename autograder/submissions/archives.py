"""Zip archives, unpacked in memory and within limits."""

import io
import re
import zipfile
from dataclasses import dataclass

from autograder.errors import AutograderError
from autograder.files import decode
from autograder.tables import MAX_BYTES

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_UPLOAD_ENTRIES = 200
MAX_UPLOAD_BYTES = 20_000_000
MAX_RATIO = 200
MAX_DEPTH = 3

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
DIRECTORY_RECORD = b"PK\x01\x02"
_ANY_RATIO_BYTES = 100_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_CLUTTER = re.compile(r"(^|[/\\])(__MACOSX[/\\]|\.[^./\\]|~\$|Thumbs\.db$|desktop\.ini$)")
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}


@dataclass
class Allowance:
    """What a file may still unpack to, with all the archives inside it."""

    entries: int = MAX_ENTRIES
    size: int = MAX_UNPACKED_BYTES
    within: "Allowance | None" = None

    def for_upload(self) -> "Allowance":
        """A share so small that no student can use up the class's."""
        return Allowance(MAX_UPLOAD_ENTRIES, MAX_UPLOAD_BYTES, self)

    def spend(self, place: str, entries: int, size: int) -> None:
        if entries > self.entries or size > self.size:
            most = (
                (MAX_UPLOAD_ENTRIES, MAX_UPLOAD_BYTES) if self.within else (MAX_ENTRIES, MAX_UNPACKED_BYTES)
            )
            raise AutograderError(
                f"{place} goes past the limit of {most[0]:,} files or {most[1] // 10**6} MB when unpacked. "
                "Unpack it, and give the files that hold answers."
            )
        if self.within:
            self.within.spend(place, entries, size)
        self.entries -= entries
        self.size -= size


class Archive:
    def __init__(self, place: str, data: bytes, allowance: Allowance) -> None:
        allowance.spend(place, data.count(DIRECTORY_RECORD), 0)  # Before the library lists millions.
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except Exception as error:  # Damage surfaces as many kinds of error.
            raise AutograderError(
                f"{place} is a damaged zip archive or workbook. Download it again."
            ) from error
        parts = self._zip.infolist()
        self.is_document = is_document(self._zip)
        self.files = files_of(self._zip)
        allowance.spend(
            place, 0, sum(part.file_size for part in parts if self.is_document or not _refusal(part))
        )

    def read(self, place: str, part: zipfile.ZipInfo) -> bytes:
        if refusal := _refusal(part):
            raise AutograderError(f"{place} {refusal}")
        try:
            with self._zip.open(part) as file:
                return file.read(part.file_size + 1)
        except Exception as error:
            raise AutograderError(f"{place} is damaged. Download it again.") from error


def is_document(archive: zipfile.ZipFile) -> bool:
    """A workbook or a word processor's file, which is a zip archive too."""
    return not _DOCUMENT_PARTS.isdisjoint(archive.namelist())


def files_of(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Each with its path, without folders and clutter."""
    named = ((_path(part), part) for part in archive.infolist() if not part.filename.endswith("/"))
    return [(path, part) for path, part in named if not is_clutter(path)]


def is_clutter(path: str) -> bool:
    """Whether a system or an editor left the file there, given its path in an archive or a folder."""
    return bool(_CLUTTER.search(path))


def _path(part: zipfile.ZipInfo) -> str:
    # macOS writes names in UTF-8 without saying so.
    return (
        part.filename
        if part.flag_bits & _UTF8_NAME
        else decode(part.filename.encode("cp437", "replace")) or part.filename
    )


def _refusal(part: zipfile.ZipInfo) -> str:
    if part.flag_bits & _ENCRYPTED:
        return "has a password. Ask for it without one."
    # The library unpacks the other methods without a bound.
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed by an unusual method. Unpack it, and give the file itself."
    if part.file_size > MAX_BYTES:
        return f"is larger than {MAX_BYTES // 10**6} MB, which is the limit."
    if part.file_size > max(_ANY_RATIO_BYTES, MAX_RATIO * part.compress_size):
        return f"unpacks to more than {MAX_RATIO} times its size, which is the limit."
    return ""
