"""An assessment's scans as submissions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.paper import formats, zips
from autograder.paper.packages import has_extra, require_extra
from autograder.parallel import Progress, no_progress
from autograder.record import printed
from autograder.submissions import Submission


@dataclass
class Scan:
    """What one file holds. With an `error`, nothing of it can be used."""

    submissions: list[Submission] = field(default_factory=list)
    unused_pages: int = 0
    error: str = ""


def scans_in(exam: Exam, path: Path, name: str) -> set[str]:
    """The places, as messages call them, that hold only scans: the file's own name, or files and zips inside it."""
    if not path.is_file():
        return set()
    if formats.is_picture(path):
        return {name}
    # A PDF or a zip of pictures counts only where something was printed: else it was sent by mistake.
    if not printed.any_pages(exam.record, exam.key):
        return set()
    if formats.is_pdf(path):
        return {name}
    scans: set[str] = set()
    others: set[str] = set()
    for member in zips.members(path, name):
        (scans if member.is_scan else others).update(member.places)
    # Without the extra, the typed answers in a zip must still be read.
    return set() if others and not has_extra() else scans - others


def read_scans(
    exam: Exam, files: Sequence[tuple[Path, str]], *, dry_run: bool = False, progress: Progress = no_progress
) -> list[Scan]:
    """What each file holds, given its path and its name in messages. Only a dry run takes key sheets."""
    try:
        if not printed.any_pages(exam.record, exam.key):
            raise AutograderError(
                f"{exam.name} has no PDF sheets or bubble sheets. Check the assessment's name."
            )
        require_extra()
    except AutograderError as error:
        return [Scan(error=f"{name} is a scan, and was not read. {error}") for _, name in files]
    from autograder.paper.piles import read_piles
    from autograder.paper.prints import PrintsOnRecord
    from autograder.paper.submitting import PileSubmitter

    piles = read_piles(PrintsOnRecord(exam.record.path, exam.name), files, progress)
    submitter = PileSubmitter(exam, dry_run)
    return [submitter.scan_of(name, pile) for (_, name), pile in zip(files, piles, strict=True)]
