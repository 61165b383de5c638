"""Reads the files that `grade` is given, and puts them on record. One bad file does not stop the others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import file_digest
from io import BytesIO
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder import files, paper
from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted
from autograder.importing.listing import files_in
from autograder.parallel import Progress, no_progress
from autograder.record import decisions, received
from autograder.record.received import Import
from autograder.submissions import MAX_FILE_BYTES, Submission, read_submissions
from autograder.submissions.uploaders import uploader_of

Screen = Callable[[str, Sequence[Submission]], None]
"""Is given a file's name and submissions, and raises an error if it must not be recorded."""


@dataclass
class Imported:
    files: int = 0
    submissions: int = 0
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    pages: int = 0
    """Those of the submissions that are scanned pages."""

    @property
    def amount(self) -> str:
        """As in "2 submissions and 21 scanned pages from 3 files"."""
        typed = self.submissions - self.pages
        sorts = [counted(typed, "submission")] if typed or not self.pages else []
        sorts += [counted(self.pages, "scanned page")] if self.pages else []
        return f"{' and '.join(sorts)} from {counted(self.files, 'file')}"


@dataclass
class _File:
    path: Path
    name: str
    origin: str
    digest: str
    content: bytes
    scans: set[str]
    """The places in it that hold only scans."""
    found: list[Submission] = field(default_factory=list)

    @property
    def is_scan(self) -> bool:
        return bool(self.scans)


def import_files(
    exam: Exam,
    paths: Iterable[Path],
    *,
    dry_run: bool,
    screen: Screen | None = None,
    progress: Progress = no_progress,
) -> Imported:
    """All readable files are recorded together, or none if the command is killed."""
    batch = _Batch(exam, dry_run, screen)
    for path, name in files_in(paths):
        try:
            batch.take(path, name)
        except AutograderError as error:
            batch.result.errors.append(str(error))
        except OSError as error:
            batch.result.errors.append(f"{path} can't be read: {error.strerror}.")
    batch.read_scans(progress)
    batch.record()
    return batch.result


class _Batch:
    def __init__(self, exam: Exam, dry_run: bool, screen: Screen | None) -> None:
        self.exam, self.dry_run, self.screen, self.result = exam, dry_run, screen, Imported()
        self.known = received.imports(exam.record, exam.key)
        self.by_origin = {each.origin: each for each in self.known}
        self.by_digest = {each.digest: each for each in self.known}
        self.voided = decisions.voided(exam.record, exam.key)
        self.new: dict[str, _File] = {}
        self.repeated = 0

    def take(self, path: Path, name: str) -> None:
        file = self._open(path, name)
        earlier = self.by_digest.get(file.digest)
        if earlier and earlier.key in self.voided and not self._reads_otherwise(file, earlier):
            undo = self.exam.advice(Remedy.UNDO, number=self.voided[earlier.key])
            self.result.notes.append(f"{name} was imported and voided, so it does not count. {undo}")
        elif file.is_scan and file.digest in self.new:
            self.result.notes.append(
                f"{name} is a duplicate of {self.new[file.digest].name}, and is left aside."
            )
        elif file.digest in self.new or (
            earlier and earlier.key not in self.voided and self._is_repeat(file, earlier)
        ):
            self.repeated += 1
        else:
            file.found = self._read(file, self.result.notes)
            if self.screen:
                self.screen(name, file.found)
            self.new[file.digest] = file

    def read_scans(self, progress: Progress) -> None:
        if not (scans := [file for file in self.new.values() if file.is_scan]):
            return
        read = paper.read_scans(
            self.exam, [(file.path, file.name) for file in scans], dry_run=self.dry_run, progress=progress
        )
        for file, scan in zip(scans, read, strict=True):
            file.found += scan.submissions
            if scan.error:
                self.result.errors.append(scan.error)
                del self.new[file.digest]
        if unused := sum(scan.unused_pages for scan in read):
            self.result.notes.append(f"Skipped {counted(unused, 'empty scanned page')}.")

    def record(self) -> None:
        record, result = self.exam.record, self.result
        if self.repeated:
            result.notes.append(
                f"{counted(self.repeated, 'file')} had been imported before, which changes nothing."
            )
        result.files, result.submissions = len(self.new), sum(len(file.found) for file in self.new.values())
        result.pages = sum(bool(each.page or each.extra) for file in self.new.values() for each in file.found)
        revised = {digest: self._revised_by(file) for digest, file in self.new.items()}
        with record.transaction():
            assessment = self.exam.register()
            for digest, file in self.new.items():
                about = {"name": file.name, "origin": file.origin, "digest": digest}
                found = [*self._deleted_from(file, revised[digest]), *file.found]
                received.add_import(
                    record, assessment, found, content=file.content, revises=revised[digest], **about
                )

    def _open(self, path: Path, name: str) -> _File:
        # Scans are too large for the record, which keeps a picture of each page instead.
        scans = paper.scans_in(self.exam, path, name)
        content = b"" if name in scans else files.read_limited(path, MAX_FILE_BYTES)
        place, folders = path.resolve(), self.exam.course.folders
        if (
            place.is_relative_to(folders.private.resolve())
            and path.name in ("key.csv", "marks.csv")
            and not self.dry_run
        ):
            what = "the answer key" if path.name == "key.csv" else "a result of grading"
            raise AutograderError(
                f"{path} is {what}, not what students handed in. {self.exam.advice(Remedy.DRY_RUN)}"
            )
        with path.open("rb") if scans else BytesIO(content) as file:
            hashed = file_digest(file, "sha256")
        # Where the name says who uploaded it, two students' equal files are two submissions.
        hashed.update(name.encode() if uploader_of(name) else b"")
        origin = place.relative_to(folders.root) if place.is_relative_to(folders.root) else place
        return _File(
            path,
            name,
            origin.as_posix().encode(errors="replace").decode(),
            hashed.hexdigest(),
            content,
            scans,
        )

    def _is_repeat(self, file: _File, earlier: Import) -> bool:
        """A file that was edited and then edited back is news, and so are old points in a new file."""
        if last := self.by_origin.get(file.origin):
            return last.digest == file.digest or file.is_scan
        return file.is_scan or earlier is self.known[-1] or not _scores(self._read(file, []))

    def _reads_otherwise(self, file: _File, earlier: Import) -> bool:
        """Once `dates` is put right, the same bytes say something new."""
        then = [each.time for each in received.of_import(self.exam.record, earlier.key) if not each.cleared]
        now = [each.time for each in self._read(file, []) if not each.cleared]
        return now != (then[: len(now)] if file.is_scan else then)

    def _read(self, file: _File, notes: list[str]) -> list[Submission]:
        """All but the scanned pages."""
        if file.is_scan and not file.content:
            return []
        settings = self.exam.course.settings
        return read_submissions(
            file.name,
            file.content,
            day_first=None if settings.dates is None else settings.dates == "day-first",
            times_matter=bool(self.exam.settings.deadline),
            zone=ZoneInfo(settings.timezone),
            note=notes.append,
            skip=file.scans,
        )

    def _revised_by(self, file: _File) -> list[int]:
        """Markers' own copies of a score sheet share no points, but a later copy repeats some."""
        scores = _scores(file.found)
        return [key for key, earlier in self._earlier_scores.items() if earlier & scores] if scores else []

    def _deleted_from(self, file: _File, revised: list[int]) -> list[Submission]:
        """A row that is gone from an edited score sheet, or that now names another student, counts as cleared."""
        last = self.by_origin.get(file.origin)
        if last is None or last.key not in revised or last.key in self.voided:
            return []
        kept = {(*_who(each), heading) for each in file.found for heading in (*each.scores, *each.cleared)}
        return [
            Submission(file.name, each.identifiers, each.name, version=each.version, cleared=gone)
            for each in received.of_import(self.exam.record, last.key)
            if (gone := [heading for heading in each.scores if (*_who(each), heading) not in kept])
        ]

    @cached_property
    def _earlier_scores(self) -> dict[int, set[tuple[str, ...]]]:
        return {each.key: _scores(received.of_import(self.exam.record, each.key)) for each in self.known}


def _scores(found: Sequence[Submission]) -> set[tuple[str, ...]]:
    return {(*_who(each), *cell) for each in found for cell in each.scores.items()}


def _who(row: Submission) -> tuple[str, ...]:
    return *row.identifiers.values(), row.name
