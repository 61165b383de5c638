"""An assessment's scans as submissions."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.exam import Exam
from autograder.paper import formats
from autograder.paper.bubbles.identity import Identities
from autograder.paper.bubbles.page import Page
from autograder.paper.extra import require_extra
from autograder.parallel import Progress, no_progress
from autograder.record import Record, printed
from autograder.rendering.page_codes import Code
from autograder.submissions import Submission

if TYPE_CHECKING:
    from autograder.paper.piles import Pile
    from autograder.paper.reading import Foreign

_KEY = "filled in with the key, not by a student. To test a scanner with it, add --dry-run."


@dataclass
class Scan:
    """What one file holds. With an `error`, nothing of it can be used."""

    submissions: list[Submission] = field(default_factory=list)
    unused_pages: int = 0
    error: str = ""


@dataclass(frozen=True)
class OnRecord:
    """Finds what an assessment printed, in any process."""

    record: Path
    assessment: str

    def __call__(self, code: Code) -> "Page | Foreign":
        from autograder.paper.reading import Foreign

        with closing(Record(self.record)) as record:
            found = printed.find(record, code.name)
        if found is None:
            return Foreign()
        return Page.from_json(found[1]) if found[0] == self.assessment else Foreign(found[0])


def is_scan(exam: Exam, path: Path) -> bool:
    """A PDF or a zip counts only where bubble sheets were printed: else it holds sheets, sent by mistake."""
    if not path.is_file():
        return False
    may_be = formats.is_pdf(path) or bool(formats.scans_in(path))
    return formats.is_picture(path) or (may_be and printed.any_pages(exam.record, exam.key))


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
    from autograder.paper.piles import read_piles

    piles = read_piles(OnRecord(exam.record.path, exam.name), files, progress)
    identities = Identities(exam.course.students())
    return [_gather(name, pile, identities, dry_run) for (_, name), pile in zip(files, piles, strict=True)]


def _gather(name: str, pile: "Pile", identities: Identities, dry_run: bool) -> Scan:
    from autograder.paper.bubbles.reading import WHOLE_PAGE, BubblePage
    from autograder.paper.pictures import data_url, even_out, from_jpeg
    from autograder.paper.reading import LoosePage

    scan, keys = Scan(unused_pages=pile.empty_sides, error=pile.error), 0
    for page in pile.pages:
        assert isinstance(page, BubblePage | LoosePage), "The record holds only bubble pages."
        if page.is_key and not dry_run:
            keys += 1
            scan.submissions.append(Submission(page.place, fault=f"This page is {_KEY}"))
        elif isinstance(page, LoosePage):
            images = {WHOLE_PAGE: data_url(even_out(from_jpeg(page.picture)), 0.6, 2)} if page.picture else {}
            scan.submissions.append(Submission(page.place, images=images, fault=page.reason))
        elif page.is_unused:
            scan.unused_pages += 1
        elif page.identity:
            id = identities.find(page.identity, page.submission.identifiers["any"])
            scan.submissions.append(replace(page.submission, identifiers={"any": id}))
        else:
            scan.submissions.append(page.submission)
    if keys and not any(submission.sheet for submission in scan.submissions):
        return Scan(error=f"{name} is {_KEY}")
    return scan
