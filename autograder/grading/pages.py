"""Scanned pages that came twice, or not at all."""

from collections.abc import Collection, Sequence

from autograder.grading.cases import Queue
from autograder.grading.counting import Work
from autograder.grading.placing import Attempt
from autograder.record.results import ItemMark


def one_of_each_page(
    attempts: list[Attempt], assigned: Collection[int], student: int, queue: Queue
) -> tuple[list[Attempt], list[str]]:
    """The student's attempts with one scan of each page, and the places of the scans that were spare.

    Copies with different answers are different pieces of paper, so none counts until a person assigns it.
    """
    kept = [attempt for attempt in attempts if not attempt.submission.page]
    spare = []
    for copies in _by_page([attempt for attempt in attempts if attempt.submission.page]):
        marked = [copy for copy in copies if not _is_blank(copy)] or copies
        chosen = [copy for copy in marked if copy.key in assigned]
        best = (chosen or marked)[-1]
        disputed = [copy for copy in marked if any(_differ(copy, other) for other in chosen[-1:] or marked)]
        for copy in disputed:
            reason = f"It is a duplicate of page {_number(copy)} of this student's sheet, with other answers."
            place, key = copy.submission.place, copy.key
            queue.add("unmatched", reason, text=place, student=student, submission=key, apart=key)
        if chosen or not disputed:
            kept.append(best)
            spare += [copy.submission.place for copy in copies if copy is not best and copy not in disputed]
    return sorted(kept, key=lambda attempt: attempt.key), spare


def report_missing(work: Work, marks: Sequence[ItemMark], queue: Queue) -> None:
    """Every item on a scanned page has an answer, if only an empty one. So one without is on a lost page."""
    if not (scans := [attempt for attempt in work.attempts if attempt.submission.page]):
        return
    if lost := [m.label for m in marks if m.submission is None and m.decision is None and m.max_points]:
        total = int(scans[-1].submission.page.partition("/")[2])
        numbers = sorted(set(range(1, total + 1)) - set(map(_number, scans)))
        text = f"page {', '.join(map(str, numbers))} of {total}" if numbers else "a page"
        reason = f"It is missing from the scans, and with it the answers to {', '.join(lost)}."
    elif not any(mark.answer or mark.marker for mark in marks):
        text, reason = "every page", "No mark can be seen. The student may be absent, or the scan too pale."
    else:
        return
    queue.add("missing", reason, text=text, student=work.student, apart=work.student)


def _by_page(scans: list[Attempt]) -> list[list[Attempt]]:
    """By their items, since pages that are printed again after an edit may have other numbers."""
    pages: dict[object, list[Attempt]] = {}
    for scan in scans:
        pages.setdefault((scan.sheet.code, *scan.answers), []).append(scan)
    return list(pages.values())


def _number(scan: Attempt) -> int:
    return int(scan.submission.page.partition("/")[0])


def _is_blank(scan: Attempt) -> bool:
    return not any(scan.answers.values())


def _differ(one: Attempt, other: Attempt) -> bool:
    certain = one.answers.keys() - one.doubts.keys() - other.doubts.keys()
    return any(one.answers[item] != other.answers[item] for item in certain)
