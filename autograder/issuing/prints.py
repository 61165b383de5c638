"""Keeps each PDF that may be printed and written on, since its scans are read against it."""

from collections.abc import Iterable
from itertools import islice

from autograder.course.exam import Exam
from autograder.record import printed
from autograder.rendering.page_codes import exported

_BATCH = 100  # Short transactions leave room for the server's saves.


def keep_prints(exam: Exam, pdfs: Iterable[tuple[str, bytes]]) -> None:
    """Each PDF comes with the code of its issued sheet, or with none for an extra page."""
    coded = ((found.code.name, sheet, pdf) for sheet, pdf in pdfs if (found := exported(pdf)))
    while batch := list(islice(coded, _BATCH)):
        with exam.record.transaction():
            printed.add_prints(exam.record, exam.register(), batch)
