"""Reads piles of scanned pages on all cores. No file is ever held in memory whole, or written to."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple

from autograder import parallel
from autograder.errors import AutograderError
from autograder.paper import formats, zips
from autograder.paper.pictures import count_pages
from autograder.paper.prints import Finder
from autograder.paper.reading import Fault, LoosePage, PictureJob, ScannedPage, damaged, read_picture
from autograder.parallel import Progress, no_progress
from autograder.submissions.uploaders import uploader_of

MAX_PAGES = 20_000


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
    pile, parts = Pile([]), []
    try:
        if not formats.is_zip(path):
            return pile, [(name, picture_jobs(find, path, name))]
        for member in (each for each in zips.members(path, name) if each.is_scan):
            # Inside an upload, the student chose the names.
            file, place = next(filter(uploader_of, member.names), member.names[-1]), member.places[-1]
            try:
                with NamedTemporaryFile(dir=folder, delete=False) as unpacked:
                    member.unpack(unpacked)
                parts.append((file, picture_jobs(find, Path(unpacked.name), place)))
            except AutograderError as error:
                pile.files.append((file, [damaged(place, error)]))
    except AutograderError as error:
        return Pile([], error=str(error)), []
    return pile, parts


def picture_jobs(find: Finder, path: Path, name: str) -> list[PictureJob]:
    """One for each page of a PDF or a picture."""
    if not 0 < (count := count_pages(path, name)) <= MAX_PAGES:
        raise AutograderError(f"{name} has {count:,} pages, but a file may have 1 to {MAX_PAGES:,}.")
    places = [f"{name}, page {index + 1}" for index in range(count)] if count > 1 else [name]
    return [PictureJob(find, path, *each) for each in enumerate(places)]


def _with_fronts(sides: list[list[ScannedPage]]) -> list[list[ScannedPage]]:
    """A scanner of both sides gives them in pairs, so a side with no code may be the back of its partner."""
    for index, side in enumerate(sides[: len(sides) // 2 * 2]):
        match side, sides[index ^ 1]:
            case [LoosePage(fault=Fault.NO_CODE) as back], [front] if not isinstance(front, LoosePage):
                side[0] = back._replace(front=front.place)
    return sides
