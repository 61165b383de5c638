"""Scanned pages that came twice, or not at all."""

from collections.abc import Collection, Sequence

from autograder.grading.cases import Queue
from autograder.grading.counting import Work
from autograder.grading.placing import Attempt
from autograder.record.results import CaseKind, ItemMark


def one_of_each_page(
    attempts: list[Attempt], assigned: Collection[int], student: int, queue: Queue
) -> tuple[list[Attempt], list[str]]:
    """The student's attempts with one scan of each page, and the places of the scans that were spare.

    Copies with different answers are different pieces of paper, so none counts until a person assigns it.
    """
    if not (scans := [attempt for attempt in attempts if attempt.submission.page]):
        return attempts, []
    kept = [attempt for attempt in attempts if not attempt.submission.page]
    spare = []
    for copies in _by_page(scans):
        marked = [copy for copy in copies if not _is_blank(copy)] or copies
        chosen = [copy for copy in marked if copy.key in assigned]
        best = (chosen or marked)[-1]
        disputed = [copy for copy in marked if any(_differ(copy, other) for other in chosen[-1:] or marked)]
        for copy in disputed:
            reason = f"It is a duplicate of page {_number(copy)} of this student's sheet, with other answers."
            place, key = copy.submission.place, copy.key
            queue.add(CaseKind.UNMATCHED, reason, text=place, student=student, submission=key, apart=key)
        if chosen or not disputed:
            kept.append(best)
            spare += [copy.submission.place for copy in copies if copy is not best and copy not in disputed]
    _keep_answers_given_elsewhere(kept)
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
    queue.add(CaseKind.MISSING, reason, text=text, student=work.student, apart=work.student)


def _by_page(scans: list[Attempt]) -> list[list[Attempt]]:
    """Scans of one sheet that share an item. Printed again after an edit, its pages may break elsewhere."""
    pages: list[list[Attempt]] = []
    for scan in scans:
        for copies in pages:
            if copies[0].sheet is scan.sheet and copies[0].answers.keys() & scan.answers.keys():
                copies.append(scan)
                break
        else:
            pages.append([scan])
    return pages


def _keep_answers_given_elsewhere(attempts: list[Attempt]) -> None:
    """An empty grid does not take back what was typed, or bubbled on an earlier sheet."""
    given = {item for attempt in attempts for item, text in attempt.answers.items() if text}
    for scan in (attempt for attempt in attempts if attempt.submission.page):
        scan.answers = {item: text for item, text in scan.answers.items() if text or item not in given}


def _number(scan: Attempt) -> int:
    return int(scan.submission.page.partition("/")[0])


def _is_blank(scan: Attempt) -> bool:
    return not any(scan.answers.values())


def _differ(one: Attempt, other: Attempt) -> bool:
    certain = (one.answers.keys() & other.answers.keys()) - one.doubts.keys() - other.doubts.keys()
    return any(one.answers[item] != other.answers[item] for item in certain)
