"""Joins scanned pages to the record: what was printed with their codes, and who handed them in."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.exam import Exam
from autograder.errors import Remedy
from autograder.paper.bubbles.identity import Identities
from autograder.paper.bubbles.page import Page
from autograder.paper.bubbles.reading import WHOLE_PAGE, BubblePage
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.paper.handwriting.readings import WrittenPage
from autograder.paper.handwriting.submitting import Submitter
from autograder.paper.pictures import data_url, even_out, from_jpeg
from autograder.paper.piles import Pile
from autograder.paper.reading import Foreign, LoosePage, ScannedPage
from autograder.paper.scans import Scan
from autograder.record import Record, printed
from autograder.rendering.page_codes import BUBBLES, Code
from autograder.submissions import Submission
from autograder.submissions.uploaders import uploader_of

_KEY = "filled in with the key, not by a student."


@dataclass(frozen=True)
class OnRecord:
    """Finds what an assessment printed, in any process."""

    record: Path
    assessment: str

    def __call__(self, code: Code) -> PrintedSheet | Page | Foreign:
        with closing(Record(self.record)) as record:
            found = (printed.find if code.frame == BUBBLES else printed.find_print)(record, code.name)
        if found is None:
            return Foreign()
        assessment, content = found
        if assessment != self.assessment:
            return Foreign(assessment)
        return (
            Page.from_json(content)
            if isinstance(content, str)
            else PrintedSheet.from_pdf(content) or Foreign()
        )


class Gatherer:
    def __init__(self, exam: Exam, dry_run: bool) -> None:
        self.record, self.dry_run = exam.record, dry_run
        self.identities, self.submitter = Identities(exam.course.students()), Submitter(exam)

    def gather(self, name: str, pile: Pile) -> Scan:
        scan = Scan(unused_pages=pile.empty_sides, error=pile.error)
        for file, pages in pile.files:
            fronts = {page.front for page in pages if isinstance(page, LoosePage)}
            used = [page for page in pages if page.place in fronts or not _is_unused(page)]
            scan.unused_pages += len(pages) - len(used)
            with self.record.transaction():
                scan.submissions += [_as_uploaded(each, file) for each in self._submissions(used)]
        if any(map(self._is_refused, pile.pages)) and not any(each.sheet for each in scan.submissions):
            return Scan(error=f"{name} is {_KEY} {Remedy.DRY_RUN.advice()}")
        return scan

    def _submissions(self, pages: list[ScannedPage]) -> list[Submission]:
        handwritten = [page for page in pages if isinstance(page, WrittenPage)]
        written = {each.place: each for each in self.submitter.submissions(handwritten)}
        return [
            written[page.place] if isinstance(page, WrittenPage) else self._other(page, written)
            for page in pages
        ]

    def _other(self, page: BubblePage | LoosePage, written: dict[str, Submission]) -> Submission:
        if self._is_refused(page):
            return Submission(page.place, fault=f"This page is {_KEY}")
        if isinstance(page, BubblePage):
            if not page.identity:
                return page.submission
            id = self.identities.find(page.identity, page.submission.identifiers["any"])
            return replace(page.submission, identifiers={"any": id})
        if page.front in written:
            return self.submitter.back_of(written[page.front], page.place, page.picture)
        if not page.picture:
            return Submission(page.place, fault=page.reason)
        images = {WHOLE_PAGE: data_url(even_out(from_jpeg(page.picture)), 0.6, 2)}
        scan = printed.add_scan(self.record, page.picture)
        return Submission(page.place, images=images, fault=page.reason, scan=scan)

    def _is_refused(self, page: ScannedPage) -> bool:
        return not isinstance(page, WrittenPage) and page.is_key and not self.dry_run


def _is_unused(page: ScannedPage) -> bool:
    """An empty copy that names nobody. A student's own empty page shows that it was not lost."""
    if isinstance(page, WrittenPage):
        return page.signature is not None and page.is_unused
    return isinstance(page, BubblePage) and page.is_unused


def _as_uploaded(submission: Submission, file: str) -> Submission:
    """An LMS names a file for its uploader, who must be the sheet's owner, and says there if it is late."""
    if (uploader := uploader_of(file)) is None:
        return submission
    identifiers = submission.identifiers or uploader.identifiers
    name = "" if submission.identifiers else uploader.name
    return replace(
        submission, identifiers=identifiers, name=name, late=uploader.late, participant=uploader.participant
    )
