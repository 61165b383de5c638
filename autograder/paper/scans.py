"""Reads the pages of scanned files on all cores. No file is ever held in memory whole, or written to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder import parallel
from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.paper.extra import require_extra
from autograder.paper.identity import Identities
from autograder.parallel import Progress, no_progress
from autograder.record import printed
from autograder.submissions import Submission

if TYPE_CHECKING:
    from autograder.paper.reading import ReadPage

MAX_PAGES = 20_000
_PICTURES = b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
_KEY = "filled in with the key, not by a student. To test a scanner with it, add --dry-run."


@dataclass
class Scan:
    """What one file holds. With an `error`, nothing of it can be used."""

    submissions: list[Submission] = field(default_factory=list)
    unused_pages: int = 0
    error: str = ""


def is_scan(exam: Exam, path: Path) -> bool:
    """By its content. A PDF counts only where bubble sheets were printed: else it is a sheet, sent by mistake."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(8)
    return start.startswith(_PICTURES) or (
        start.startswith(b"%PDF-") and printed.any_pages(exam.record, exam.key)
    )


def read_scans(
    exam: Exam, files: Sequence[tuple[Path, str]], *, dry_run: bool = False, progress: Progress = no_progress
) -> list[Scan]:
    """What each file holds, given its path and its name in messages. Only a dry run takes key sheets."""
    if not printed.any_pages(exam.record, exam.key):
        fix = f"Check the assessment's name, or make them with `autograder generate {exam.path.name} --format bubbles`."
        return [
            Scan(error=f"{name} is a picture, but {exam.name} has no bubble sheets. {fix}")
            for _, name in files
        ]
    require_extra()
    from autograder.paper.pictures import count_pages
    from autograder.paper.reading import PageJob, read_page

    errors, jobs = {}, []
    for path, name in files:
        try:
            if not 0 < (count := count_pages(path, name)) <= MAX_PAGES:
                raise AutograderError(f"{name} has {count:,} pages, but a file may have 1 to {MAX_PAGES:,}.")
        except AutograderError as error:
            errors[path] = str(error)
        else:
            places = [f"{name}, page {index + 1}" for index in range(count)] if count > 1 else [name]
            jobs += [PageJob(exam.record.path, exam.name, path, *each) for each in enumerate(places)]
    pages = defaultdict(list)
    for job, page in zip(jobs, parallel.run(read_page, jobs, "Reading scans", progress), strict=True):
        pages[job.path].append(page)
    identities = Identities(exam.course.students())
    return [
        Scan(error=errors[path]) if path in errors else _gather(name, pages[path], identities, dry_run)
        for path, name in files
    ]


def _gather(name: str, pages: "list[ReadPage | None]", identities: Identities, dry_run: bool) -> Scan:
    used = [page for page in pages if page]
    if not dry_run and any(p.is_key for p in used) and all(p.is_key or not p.submission.sheet for p in used):
        return Scan(error=f"{name} is {_KEY}")
    scan = Scan(unused_pages=len(pages) - len(used))
    for submission, is_key, identity in used:
        if is_key and not dry_run:
            submission = Submission(submission.place, fault=f"This page is {_KEY}")
        elif identity:
            id = identities.find(identity, submission.identifiers["any"])
            submission = replace(submission, identifiers={"any": id})
        scan.submissions.append(submission)
    return scan
