"""Reads piles of scanned pages on all cores. No file is ever held in memory whole, or written to."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkstemp
from typing import NamedTuple

from autograder import parallel
from autograder.errors import AutograderError
from autograder.paper.formats import scans_in
from autograder.paper.pictures import count_pages
from autograder.paper.reading import Fault, Finder, LoosePage, PictureJob, ScannedPage, read_picture
from autograder.parallel import Progress, no_progress

MAX_PAGES = 20_000
MAX_UNPACKED_BYTES = 20 * 10**9
_MAX_RATIO = 200


class Pile(NamedTuple):
    """What one file holds: its pages under its name, or a zip's under those of its files.

    With an `error`, nothing of it can be used.
    """

    files: list[tuple[str, list[ScannedPage]]]
    empty_sides: int = 0
    error: str = ""

    @property
    def pages(self) -> list[ScannedPage]:
        return [page for _, pages in self.files for page in pages]


def read_piles(
    find: Finder, files: Sequence[tuple[Path, str]], progress: Progress = no_progress
) -> Iterator[Pile]:
    """What each PDF, picture or zip holds, given its path and its name in messages."""
    with TemporaryDirectory() as folder:
        plans = [_plan(find, path, name, Path(folder)) for path, name in files]
        jobs = [job for _, parts in plans for _, part in parts for job in part]
        results = parallel.run(read_picture, jobs, "Reading scans", progress, few=8)
        for pile, parts in plans:
            empty_sides = 0
            for name, part in parts:
                sides = _with_fronts(list(islice(results, len(part))))
                pile.files.append((name, [page for side in sides for page in side]))
                empty_sides += sides.count([])
            yield pile._replace(empty_sides=empty_sides)


def _plan(
    find: Finder, path: Path, name: str, folder: Path
) -> tuple[Pile, list[tuple[str, list[PictureJob]]]]:
    """What is wrong with the file or with files inside it, and the jobs for each file that opens."""
    try:
        if not (members := scans_in(path)):
            return Pile([]), [(name, _jobs(find, path, name))]
        _refuse_vast(path, name, members)
    except AutograderError as error:
        return Pile([], error=str(error)), []
    pile, parts = Pile([]), []
    with zipfile.ZipFile(path) as archive:
        for member in members:
            place = f"{name}, {member.filename}"
            try:
                parts.append((member.filename, _jobs(find, _unpacked(archive, member, place, folder), place)))
            except AutograderError as error:
                damaged = LoosePage(place, Fault.DAMAGED, b"", str(error).replace(place, "It", 1))
                pile.files.append((member.filename, [damaged]))
    return pile, parts


def _jobs(find: Finder, path: Path, name: str) -> list[PictureJob]:
    if not 0 < (count := count_pages(path, name)) <= MAX_PAGES:
        raise AutograderError(f"{name} has {count:,} pages, but a file may have 1 to {MAX_PAGES:,}.")
    places = [f"{name}, page {index + 1}" for index in range(count)] if count > 1 else [name]
    return [PictureJob(find, path, *each) for each in enumerate(places)]


def _refuse_vast(path: Path, name: str, members: list[zipfile.ZipInfo]) -> None:
    most = min(MAX_UNPACKED_BYTES, _MAX_RATIO * path.stat().st_size)
    if len(members) > MAX_PAGES or sum(member.file_size for member in members) > most:
        raise AutograderError(
            f"{name} goes past the limit of {MAX_PAGES:,} files, {MAX_UNPACKED_BYTES // 10**9} GB or "
            f"{_MAX_RATIO} times its own size when unpacked. Unpack it, and give the folder."
        )


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, place: str, folder: Path) -> Path:
    # The library unpacks the other methods without a bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise AutograderError(
            f"{place} is compressed by an unusual method. Unpack it, and give the file itself."
        )
    descriptor, path = mkstemp(dir=folder)
    try:
        with os.fdopen(descriptor, "wb") as target, archive.open(member) as source:
            shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise AutograderError(
            f"{place} is damaged or locked by a password. Unpack it, and give the file."
        ) from error
    return Path(path)


def _with_fronts(sides: list[list[ScannedPage]]) -> list[list[ScannedPage]]:
    """A scanner of both sides gives them in pairs, so a side with no code may be the back of its partner."""
    for index, side in enumerate(sides[: len(sides) // 2 * 2]):
        match side, sides[index ^ 1]:
            case [LoosePage(fault=Fault.NO_CODE) as back], [front] if not isinstance(front, LoosePage):
                side[0] = back._replace(front=front.place)
    return sides
