"""The files in a zip, and in the zips inside it. None is ever held in memory whole."""

import mmap
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.errors import AutograderError
from autograder.paper.formats import is_zip
from autograder.submissions import archives
from autograder.submissions.archives import MAX_DEPTH, MAX_RATIO

MAX_FILES = 20_000
MAX_UNPACKED_BYTES = 20 * 10**9
_SCANS = ".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic"
_DAMAGE = BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError


class Member(NamedTuple):
    """`names` are those of the zips around it, from the outermost, and then its own."""

    names: tuple[str, ...]
    archive: ZipFile
    part: ZipInfo

    @property
    def places(self) -> list[str]:
        """What messages call the zips around it, and then the file itself."""
        return list(accumulate(self.names, "{}, {}".format))

    @property
    def is_scan(self) -> bool:
        return self.names[-1].lower().endswith(_SCANS)

    def unpack(self, target: IO[bytes]) -> None:
        # The library unpacks the other methods without a bound.
        if self.part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise AutograderError(
                "It is compressed by an unusual method. Unpack it, and give the file itself."
            )
        try:
            with self.archive.open(self.part) as source:
                shutil.copyfileobj(source, target)
            target.flush()
        except _DAMAGE as error:
            raise AutograderError(
                "It is damaged or locked by a password. Unpack it, and give the file."
            ) from error


def members(path: Path, name: str) -> Iterator[Member]:
    """Each can be unpacked until the next is asked for. A file that is no zip has none."""
    if not is_zip(path):
        return
    try:
        archive = ZipFile(path)
    except _DAMAGE:
        return
    with archive:
        own = _files(archive, (name,))
        most = min(MAX_UNPACKED_BYTES, MAX_RATIO * path.stat().st_size)
        scans = [each for each in own if each.is_scan]
        if len(scans) > MAX_FILES or _size(scans) > most:
            raise AutograderError(
                f"{name} goes past the limit of {MAX_FILES:,} files, {MAX_UNPACKED_BYTES // 10**9} GB or "
                f"{MAX_RATIO} times its own size when unpacked. Unpack it, and give the folder."
            )
        yield from _with_inner_files(own, most - _size(scans))


def _with_inner_files(own: list[Member], room: int) -> Iterator[Member]:
    """The zips among them share the bytes of `room` by their size, so that none can use up another's.

    One that is damaged or past a limit stays a file, which the reader of typed answers reports.
    """
    zips = [each for each in own if each.names[-1].lower().endswith(".zip") and len(each.names) <= MAX_DEPTH]
    packed = sum(each.part.compress_size for each in zips) + 1
    shares = {each.part: room * each.part.compress_size // packed - each.part.file_size for each in zips}
    for member in own:
        if (share := shares.get(member.part, 0)) <= 0:
            yield member
            continue
        with _opened(member) as inner:
            left = share - _size([each for each in inner if each.is_scan])
            yield from _with_inner_files(inner, left) if inner and left >= 0 else [member]


@contextmanager
def _opened(member: Member) -> Iterator[list[Member]]:
    with TemporaryFile() as file:
        inner = []
        with suppress(AutograderError, *_DAMAGE):
            member.unpack(file)
            inner = [] if _lists_too_many(file) else _files(ZipFile(file), member.names)
        yield inner


def _lists_too_many(file: IO[bytes]) -> bool:
    """Its files are counted before the library lists millions."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(islice(re.finditer(archives.DIRECTORY_RECORD, content), MAX_FILES, None))


def _files(archive: ZipFile, around: tuple[str, ...]) -> list[Member]:
    """None for a workbook, whose pictures are no scans."""
    files = [] if archives.is_document(archive) else archives.files_of(archive)
    return [Member((*around, name), archive, part) for name, part in files]


def _size(scans: list[Member]) -> int:
    return sum(each.part.file_size for each in scans)
