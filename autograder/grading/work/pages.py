"""Scanned pages that came twice or not at all, and sides with more writing."""

from collections.abc import Collection, Sequence

from autograder.grading.work.counting import Work
from autograder.grading.work.placing import Placed
from autograder.record.cases import CaseKind
from autograder.record.items import Item
from autograder.record.results import ItemMark


def one_of_each_page(
    submissions: list[Placed], assigned: Collection[int], work: Work
) -> tuple[list[Placed], list[str]]:
    """The student's submissions with one scan of each page, and the places of the scans that were spare.

    Copies with different answers are different pieces of paper, so none counts until a person assigns it.
    """
    if not any(each.submission.page for each in submissions):
        return submissions, []
    kept, spare = [each for each in submissions if not _is_from_a_pile(each)], []
    for copies in _by_page(list(filter(_is_from_a_pile, submissions))):
        marked = [copy for copy in copies if any(copy.answers.values())] or copies
        chosen = [copy for copy in marked if copy.key in assigned]
        best = max(reversed(chosen or marked), key=lambda copy: not copy.submission.may_be_faded)
        disputed = [copy for copy in marked if any(_differ(copy, other) for other in chosen[-1:] or marked)]
        for copy in disputed:
            number = copy.submission.page_number
            reason = (
                f"It is a duplicate of page {number} of this student's sheet, with other answers. Set aside the "
                "copy that should not count."
            )
            work.find(CaseKind.UNMATCHED, reason, copy.key, text=copy.submission.place)
        if chosen or not disputed:
            kept.append(best)
            spare += [copy.submission.place for copy in copies if copy is not best and copy not in disputed]
    _keep_answers_given_elsewhere(kept)
    return sorted(kept, key=lambda each: each.key), spare


def report_extras(work: Work) -> None:
    """Backs and extra pages, which a person must see."""
    extras = [each for each in work.placed if each.submission.extra]
    for each in extras:
        work.find(CaseKind.EXTRA, each.submission.extra, each.key, text=each.submission.place)
    if any(each.source for each in extras) and not work.answers:
        reason = "Only extra pages of this student's were scanned."
        work.find(CaseKind.MISSING, reason, None, text="every page")


def report_missing(work: Work, marks: Sequence[ItemMark]) -> None:
    """Every item on a scanned page has an answer, if only an empty one. So one without is on a lost page."""
    scans = list(filter(_is_from_a_pile, work.placed))
    if scans and (
        lost := [m.label for m in marks if m.submission is None and m.decision is None and m.max_points]
    ):
        total = int(scans[-1].submission.page.partition("/")[2])
        numbers = sorted(set(range(1, total + 1)) - {each.submission.page_number for each in scans})
        text = f"page {', '.join(map(str, numbers))} of {total}" if numbers else "a page"
        reason = f"It is missing from the scans, and with it the answers to {', '.join(lost)}."
        if any(each.kind is CaseKind.UNMATCHED for each in work.findings):
            reason += " Settle this student's unmatched pages first, since it may be one of them."
        work.find(CaseKind.MISSING, reason, None, text=text)
    elif scans and not any(mark.answer or mark.marker for mark in marks):
        reason = "No mark can be seen. The student may be absent, or the scan too pale."
        work.find(CaseKind.MISSING, reason, None, text="every page")
        return
    if any(each.submission.may_be_faded for each in work.placed):
        _report_faded(work, marks)


def _report_faded(work: Work, marks: Sequence[ItemMark]) -> None:
    """One case has all of the student's empty places, since a person looks at the paper only once."""
    if faded := [mark.label for mark in marks if _may_have_faded(work, mark)]:
        reason = (
            "That looks empty, but black and white or a high contrast can lose pencil. Look at the paper, or scan "
            "it in plain grey."
        )
        work.find(CaseKind.MISSING, reason, None, text=f"any light writing in {', '.join(faded)}")


def _may_have_faded(work: Work, mark: ItemMark) -> bool:
    answer, is_open = work.answers.get(mark.item), mark.decision is None and bool(mark.max_points)
    return bool(is_open and answer and not answer.text and answer.placed.submission.may_be_faded)


def _by_page(scans: list[Placed]) -> list[list[Placed]]:
    """Scans of one sheet that share an item. Printed again after an edit, its pages may break elsewhere."""
    pages: list[list[Placed]] = []
    for scan in scans:
        for copies in pages:
            if copies[0].sheet is scan.sheet and copies[0].answers.keys() & scan.answers.keys():
                copies.append(scan)
                break
        else:
            pages.append([scan])
    return pages


def _keep_answers_given_elsewhere(submissions: list[Placed]) -> None:
    """An empty grid does not take back what was typed, or bubbled on an earlier sheet."""
    given = {item for each in submissions for item, text in each.answers.items() if text}
    for scan in (each for each in submissions if each.submission.page):
        scan.answers = {item: text for item, text in scan.answers.items() if text or item not in given}


def _is_from_a_pile(placed: Placed) -> bool:
    """A page that the student uploaded has a time, and counts as their typed answers do."""
    return bool(placed.submission.page and placed.source)


def _differ(one: Placed, other: Placed) -> bool:
    return any(one.answers[item] != other.answers[item] for item in _certain(one) & _certain(other))


def _certain(scan: Placed) -> set[Item]:
    faded = scan.submission.may_be_faded
    return {item for item, text in scan.answers.items() if item not in scan.doubts and (text or not faded)}
