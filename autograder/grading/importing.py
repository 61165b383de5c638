"""Reads the files that `grade` is given, and puts them on record. One bad file does not stop the others."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import file_digest
from io import BytesIO
from pathlib import Path

from autograder import files, paper
from autograder.course.exam import Exam
from autograder.errors import AutograderError, counted
from autograder.parallel import Progress, no_progress
from autograder.record import decisions, received
from autograder.record.received import Received
from autograder.submissions import MAX_FILE_BYTES, Submission, read_submissions
from autograder.submissions.archives import is_clutter
from autograder.submissions.uploaders import uploader_of

MAX_FILES = 50_000


@dataclass
class Imported:
    """`pending` are a dry run's submissions, which are not on record."""

    files: int = 0
    submissions: int = 0
    pending: list[Received] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def import_files(
    exam: Exam, paths: Iterable[Path], *, dry_run: bool, progress: Progress = no_progress
) -> Imported:
    """All readable files are recorded together, or none if the command is killed."""
    result, record = Imported(), exam.record
    known = {each.digest: each for each in received.imports(record, exam.key)}
    voided = decisions.voided(record, exam.key)
    new: dict[str, tuple[str, bytes, list[Submission]]] = {}
    scans: dict[str, tuple[Path, str]] = {}
    repeated = 0
    for path, name in _files(paths):
        try:
            # Scans are too large for the record, which keeps the picture of each answer instead.
            is_scan = paper.is_scan(exam, path)
            content = b"" if is_scan else files.read_limited(path, MAX_FILE_BYTES)
            _refuse_key(exam, path, dry_run)
            with path.open("rb") if is_scan else BytesIO(content) as file:
                hashed = file_digest(file, "sha256")
            # Where the name says who uploaded it, two students' equal files are two submissions.
            hashed.update(name.encode() if uploader_of(name) else b"")
            digest = hashed.hexdigest()
            if digest in known and known[digest].key in voided and not is_scan:
                # Once `dates` is put right, the same bytes say something new.
                times = [each.time for each in _read(exam, name, content, dry_run)]
                if times != received.times(record, known[digest].key):
                    hashed.update(ascii(times).encode())
                    digest = hashed.hexdigest()
            if digest in known and known[digest].key in voided:
                undo = f"autograder undo {exam.path.name} {voided[known[digest].key]}"
                result.notes.append(f"{name} was imported and voided. To count it again, run `{undo}`.")
            elif digest in scans:
                result.notes.append(f"{name} is a duplicate of {scans[digest][1]}, and is left aside.")
            elif digest in known or digest in new:
                repeated += 1
            elif is_scan:
                new[digest], scans[digest] = (name, content, []), (path, name)
            else:
                new[digest] = name, content, _read(exam, name, content, dry_run)
        except AutograderError as error:
            result.errors.append(str(error))
        except OSError as error:
            result.errors.append(f"{path} can't be read: {error.strerror}.")
    read = paper.read_scans(exam, list(scans.values()), dry_run=dry_run, progress=progress) if scans else []
    for digest, scan in zip(scans, read, strict=True):
        new[digest][2].extend(scan.submissions)
        if scan.error:
            result.errors.append(scan.error)
            del new[digest]
    if unused := sum(scan.unused_pages for scan in read):
        result.notes.append(f"Skipped {counted(unused, 'empty scanned page')}.")
    result.notes += (
        [f"{counted(repeated, 'file')} had been imported before, which changes nothing."] if repeated else []
    )
    result.files, result.submissions = len(new), sum(len(found) for _, _, found in new.values())
    if dry_run:
        newest, everything = received.newest_sheet(record), (s for _, _, found in new.values() for s in found)
        result.pending = [Received(key, None, newest, each) for key, each in enumerate(everything, 10**12)]
    elif new:
        with record.transaction():
            assessment = exam.register()
            for digest, (name, content, found) in new.items():
                source = received.add_import(record, assessment, name, digest, content)
                received.add_submissions(record, assessment, source, found)
    return result


def _read(exam: Exam, name: str, content: bytes, dry_run: bool) -> list[Submission]:
    dates = exam.course.settings.dates
    day_first = None if dates is None else dates == "day-first"
    return read_submissions(name, content, day_first=day_first, times_matter=bool(exam.settings.deadline))


def _refuse_key(exam: Exam, path: Path, dry_run: bool) -> None:
    ours = path.resolve().is_relative_to(exam.course.folders.private.resolve())
    if ours and path.name in ("key.csv", "marks.csv") and not dry_run:
        what = "the answer key" if path.name == "key.csv" else "a result of grading"
        raise AutograderError(f"{path} is {what}, not what students handed in. To try it, add --dry-run.")


def _files(paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """Each file, with its name in messages."""
    for path in paths:
        if not path.is_dir():
            yield path, _printable(path.name)
            continue
        found = []
        for inner in path.rglob("*"):
            if inner.is_file() and not is_clutter(inner.relative_to(path).as_posix()):
                found.append(inner)
            if len(found) > MAX_FILES:
                raise AutograderError(f"{path} holds more than {MAX_FILES:,} files, which is the limit.")
        for inner in sorted(found, key=_download_order):
            yield inner, _printable(inner.relative_to(path).as_posix())


def _download_order(path: Path) -> list[object]:
    """A browser saves 'a.json', then 'a (2).json', then 'a (10).json'."""
    parts = re.split(r"([0-9]+)", str(path.with_suffix("")))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
