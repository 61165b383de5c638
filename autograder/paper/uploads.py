"""Reads the pictures that a student sends of their own pages."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.paper import formats
from autograder.paper.handwriting.results import WrittenPage
from autograder.paper.handwriting.submitting import extra_side, submission_of
from autograder.paper.piles import picture_jobs
from autograder.paper.prints import Finder, PrintsOnRecord
from autograder.paper.reading import Fault, LoosePage, PictureJob, ScannedPage, read_picture
from autograder.record import printed
from autograder.submissions import Submission

MAX_PICTURES = 20
_NO_PAGE = "The student uploaded it, and it was not recognised as a page of their sheet."


class Upload(NamedTuple):
    """`notes` tell the student of each picture that was not taken as a page of their sheet."""

    pages: list[WrittenPage | LoosePage]
    notes: list[str]


def read_upload(exam: Exam, sheet: str, files: Sequence[tuple[str, bytes]]) -> Upload:
    """`sheet` is the code of the student's own. Each file comes with its name."""
    upload, find = Upload([], []), PrintsOnRecord(exam.record.path, exam.name)
    jobs: list[PictureJob] = []
    with TemporaryDirectory() as folder:
        for number, (name, content) in enumerate(files):
            (path := Path(folder, str(number))).write_bytes(content)
            try:
                jobs += _jobs(find, path, name)
            except AutograderError as error:
                upload.notes.append(str(error))
            if len(jobs) > MAX_PICTURES:
                raise AutograderError(f"Nothing was kept. Upload at most {MAX_PICTURES} pages at a time.")
        for job in jobs:
            if not (pages := read_picture(job)):
                upload.notes.append(f"{job.place} looks empty, so it was not kept.")
            for page in pages:
                _sort(exam, sheet, page, upload)
    return upload


def as_submission(exam: Exam, page: WrittenPage | LoosePage) -> Submission:
    """It puts the page's picture on record."""
    if isinstance(page, WrittenPage):
        return submission_of(exam.record, page)
    return extra_side(exam.record, page.place, page.picture, _NO_PAGE)


def _jobs(find: Finder, path: Path, name: str) -> list[PictureJob]:
    if not (formats.is_picture(path) or formats.is_pdf(path)):
        raise AutograderError(f"{name} is neither a photo nor a PDF, so it was not kept.")
    return picture_jobs(find, path, name)


def _sort(exam: Exam, sheet: str, page: ScannedPage, upload: Upload) -> None:
    if isinstance(page, WrittenPage) and printed.sheet_of(exam.record, page.sheet) in (sheet, ""):
        upload.pages.append(page)
    elif isinstance(page, LoosePage) and page.fault is Fault.DAMAGED:
        upload.notes.append(f"{page.place} was not kept. {page.reason}")
    elif isinstance(page, LoosePage) and page.fault is not Fault.FOREIGN:
        upload.pages.append(page)
        upload.notes.append(
            f"{page.place} was kept as extra working, which a person will look at. If it shows a page of your "
            "sheet, take it again: flat, sharp and with all four corners."
        )
    else:
        upload.notes.append(
            f"{page.place} is no page of your own sheet as it now stands, so it was not kept."
        )
