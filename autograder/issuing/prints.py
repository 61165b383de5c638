"""Keeps each PDF that may be printed and written on, since its scans are read against it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from autograder.course.exam import Exam
from autograder.issuing.manifest import Made
from autograder.issuing.writing import Update
from autograder.record import printed
from autograder.rendering.page_codes import exported

_BATCH = 20  # Short transactions leave room for the server's saves.


def keep_prints(exam: Exam, pdfs: Iterable[tuple[str, bytes]]) -> None:
    """Each PDF comes with the code of its issued sheet, or with none for an extra page."""
    coded = ((found.code.name, sheet, pdf) for sheet, pdf in pdfs if (found := exported(pdf)))
    while batch := list(islice(coded, _BATCH)):
        _add(exam, batch)


def keeping_prints(update: Update, ready: Iterator[tuple[str, Made]]) -> Iterator[str]:
    """Passes on each sheet's stem once the record has its PDF. A restored record may lack even an unchanged one."""
    exam, folder = update.manifest.exam, update.manifest.folder
    while batch := list(islice(ready, _BATCH)):
        new = [
            (stem, made.code) for stem, made in batch if made.code and not printed.has(exam.record, made.code)
        ]
        _add(
            exam,
            [
                (code, update.jobs[stem].cover.code, (folder / f"{stem}.pdf").read_bytes())
                for stem, code in new
            ],
        )
        yield from (stem for stem, _ in batch)


def _add(exam: Exam, prints: list[tuple[str, str, bytes]]) -> None:
    if prints:
        with exam.record.transaction():
            printed.add_prints(exam.record, exam.register(), prints)
