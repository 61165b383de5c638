"""A course's whole folder as one zip file, with a consistent copy of its record."""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from autograder import files
from autograder.course.course import Course
from autograder.course.folders import Folders
from autograder.errors import AutograderError
from autograder.record import Record

_COMPRESSED = ".pdf", ".jpg", ".jpeg", ".png", ".webp", ".zip", ".xlsx"


def back_up(course: Course, folder: Path | str) -> Path:
    """Write a dated zip file into the folder. Students go on saving meanwhile, and commands wait."""
    root, folder = course.folders.root, Path(folder).resolve()
    if folder.is_relative_to(root):
        raise AutograderError(
            f"{folder} is inside the course. Choose a folder outside it, best on another disk."
        )
    with course.taking_turns():
        path = folder / f"{root.name}-{course.moment(datetime.now(UTC)):%Y-%m-%d-%H%M%S}.zip"
        # The record comes first, so that every file which it speaks of is there to be found.
        course.record.back_up(record := course.folders.staging / course.folders.record.name)
        others = {each.relative_to(root): each for each in _files(root, _left_out(course.folders) | {folder})}
        try:
            _write_zip(path, {Path(record.name): record} | others)
        finally:
            record.unlink()
    return path


def restore(backup: Path | str, folder: Path | str) -> Path:
    """Unpack a backup as a new folder, which only its owner can read. It appears whole or not at all."""
    folder = Path(folder).resolve()
    if folder.exists():
        raise AutograderError(f"{folder} exists. Name a new folder, so that nothing is overwritten.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as temporary:
        unpacked = Folders(Path(temporary, "course"))
        try:
            with ZipFile(backup) as archive:
                if unpacked.record.name not in archive.namelist():
                    raise AutograderError(f"{backup} is not a backup of a course: it holds no course.db.")
                archive.extractall(unpacked.root)
        except (BadZipFile, zlib.error, EOFError) as error:
            raise AutograderError(
                f"{backup} is damaged, or is no backup ({error}). Try an earlier one."
            ) from None
        unpacked.private.mkdir(exist_ok=True)
        for path, mode in (unpacked.root, 0o700), (unpacked.private, 0o700), (unpacked.record, 0o600):
            path.chmod(mode)
        with closing(Record(unpacked.record)):  # It refuses one from a newer release.
            pass
        unpacked.root.rename(folder)
    return folder


def _write_zip(path: Path, sources: Mapping[Path, Path]) -> None:
    with files.replacing(path) as scratch:
        scratch.touch(mode=0o600)
        with scratch.open("wb") as file:
            with ZipFile(file, "w", compresslevel=1, strict_timestamps=False) as archive:
                for name, source in sources.items():
                    method = ZIP_STORED if source.suffix.casefold() in _COMPRESSED else ZIP_DEFLATED
                    with suppress(FileNotFoundError):  # Such as an editor's scratch file.
                        archive.write(source, name, method)
            file.flush()
            os.fsync(file.fileno())


def _left_out(folders: Folders) -> set[Path]:
    record = {folders.record.with_name(folders.record.name + end) for end in ("", "-wal", "-shm", "-journal")}
    passing = {folders.staging, *folders.private.glob(".lock*")}
    return {path.resolve() for path in record | passing}


def _files(folder: Path, left_out: set[Path]) -> Iterator[Path]:
    """Links are followed, since problems or scans may be kept elsewhere. Installed programs are left out."""
    for path in sorted(folder.iterdir()):
        if path.resolve() in left_out or path.name == "__pycache__" or (path / "pyvenv.cfg").exists():
            continue
        if path.is_dir():
            yield from _files(path, left_out | {folder.resolve()})
        elif path.is_file():
            yield path
