"""Which scanned pages a student gets back."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autograder.grading.work.counting import Work
from autograder.grading.work.placing import Placed
from autograder.record import Record, printed
from autograder.rendering.page_codes import Rect
from autograder.rendering.scripts import ScriptPage


def script_of(record: Record, work: Work) -> tuple[ScriptPage, ...]:
    """The handwritten pages whose answers count, in their order, and then any backs and extra pages."""
    counting = {answer.placed for answer in work.answers.values()}
    scans = [each for each in work.placed if each.submission.scan]
    pages = sorted(counting.intersection(scans), key=lambda each: (each.submission.page_number, each.key))
    extras = [each for each in scans if each.submission.extra and each not in counting]
    return tuple(_page(record, work, each) for each in [*pages, *extras])


def _page(record: Record, work: Work, placed: Placed) -> ScriptPage:
    scan = placed.submission
    counted = [item for item, answer in work.answers.items() if answer.placed is placed]
    return ScriptPage(
        f"Your page {scan.page_number}" if scan.page else "More of your work",
        _Scan(record.path, scan.scan),
        {item: Rect(*scan.places[item]) for item in counted if item in scan.places},
    )


@dataclass(frozen=True)
class _Scan:
    """Loads a picture in a worker, which has no connection to the record. Its repr tells which picture."""

    path: Path
    digest: str

    def __call__(self) -> bytes:
        with closing(Record(self.path)) as record:
            return printed.scan(record, self.digest)
