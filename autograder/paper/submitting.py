"""The pages of a pile as submissions, with their pictures put on record."""

from dataclasses import replace

from autograder.course.exam import Exam
from autograder.errors import Remedy
from autograder.paper.bubbles.identity import Identities
from autograder.paper.bubbles.reading import BubblePage
from autograder.paper.handwriting.results import WrittenPage
from autograder.paper.handwriting.submitting import WrittenSubmitter
from autograder.paper.pictures import even_out, from_jpeg, preview
from autograder.paper.piles import Pile
from autograder.paper.reading import LoosePage, ScannedPage
from autograder.paper.scans import Scan
from autograder.record import printed
from autograder.submissions import Submission
from autograder.submissions.submission import WHOLE_PAGE
from autograder.submissions.uploaders import uploader_of

_KEY = "filled in with the key, not by a student."


class PileSubmitter:
    def __init__(self, exam: Exam, dry_run: bool) -> None:
        self.record, self.dry_run = exam.record, dry_run
        self.identities, self.written = Identities(exam.course.students()), WrittenSubmitter(exam)

    def scan_of(self, name: str, pile: Pile) -> Scan:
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
        written = {each.place: each for each in self.written.submissions(handwritten)}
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
            return self.written.back_of(written[page.front], page.place, page.picture)
        if not page.picture:
            return Submission(page.place, fault=page.reason)
        images = {WHOLE_PAGE: preview(even_out(from_jpeg(page.picture)))}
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
