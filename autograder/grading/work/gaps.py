"""Items that are blank because of the file or the sheet, and not because the student skipped them."""

from collections.abc import Sequence
from functools import cache, partial

from autograder.answers import from_spec
from autograder.course.exam import Exam
from autograder.grading.work.counting import Work
from autograder.grading.work.headings import Headings, headings_of
from autograder.grading.work.placing import Placed, Placer
from autograder.marking import Verdict
from autograder.record import received
from autograder.record.cases import CaseKind
from autograder.record.items import Item
from autograder.record.received import Import
from autograder.record.results import ItemMark
from autograder.submissions.uploaders import uploader_of

_MANY = 10
"""Fewer students than this may well all skip the same part of a problem."""
_ADDED = (
    "This problem was added after the sheets were first issued, and these students may never have seen it. "
    "If so, drop it or give them points."
)
_LACKING = (
    "Nobody in this file has an answer to it, so it earns nothing. If columns were left out, import the file "
    "again with them."
)


class Gaps:
    def __init__(self, exam: Exam, placer: Placer) -> None:
        self.exam, self.placer = exam, placer
        self._rows_in = cache(partial(received.count_in, exam.record))
        self._answered: dict[tuple[int, Headings], set[Item]] = {}
        self._written: dict[Item, bool] = {}

    def is_left_on_paper(self, work: Work, item: Item) -> bool:
        """Whether a person must mark the item, and the tables that hold this work have nobody's answer to it."""
        return self._is_written(work, item) and self._is_lacking(work, _tables(work), item)

    def report(self, work: Work, marks: Sequence[ItemMark]) -> None:
        """Add a case for each problem that the student may never have seen, and for what their tables lack."""
        if not any(mark.verdict == Verdict.BLANK for mark in marks):
            return
        for slot in work.sheet.slots:
            own = [mark for mark in marks if mark.item.problem == slot.name]
            if (
                own
                and all(mark.verdict == Verdict.BLANK for mark in own)
                and self._is_unseen(work, slot.name)
            ):
                work.find(CaseKind.UNANSWERED, _ADDED, None, Item(slot.name))
            else:
                self._report_lacking(work, [mark for mark in own if mark.max_points and not mark.bonus])

    def _report_lacking(self, work: Work, marks: Sequence[ItemMark]) -> None:
        """The marks are one problem's. What a student uploaded lacks only what they chose to leave out."""
        tables = [each for each in _tables(work) if not uploader_of(each.name)]
        blank = (mark.item for mark in marks if mark.verdict == Verdict.BLANK)
        lacking = [item for item in blank if self._is_lacking(work, tables, item)]
        if not (lacking := [item for item in lacking if not self._is_written(work, item)]):
            return
        is_whole = all(self._is_lacking(work, tables, mark.item) for mark in marks)
        if is_whole and all(mark.item in lacking or self._is_written(work, mark.item) for mark in marks):
            lacking = [Item(lacking[0].problem)]
        elif max(self._rows_in(each.key) for each in tables) < _MANY:
            return
        for item in lacking:
            work.find(CaseKind.UNANSWERED, _LACKING, None, item, tables[0].name)

    def _is_lacking(self, work: Work, tables: Sequence[Import], item: Item) -> bool:
        if not tables:
            return False
        headings = headings_of(work.sheet.slots)
        return not any(item in self._answered_in(each, headings) for each in tables)

    def _is_unseen(self, work: Work, problem: str) -> bool:
        """Sheets may have gone out before a problem was added, though no answers were on record to say so."""
        first = self.placer.sheets(work.sheet.holder)[0]
        rows = [each for each in work.placed if each.answers]
        return (
            all(slot.name != problem for slot in first.slots)
            and any(each.newest_sheet >= work.sheet.key for each in rows)
            and not any(self._shows_problem(row, problem) for row in rows)
        )

    def _shows_problem(self, row: Placed, problem: str) -> bool:
        """Whether the student had the problem: by their sheet's code, or since their table has answers to it."""
        if row.submission.sheet or not row.source:
            return any(slot.name == problem for slot in row.sheet.slots)
        answered = self._answered_in(row.source, headings_of(row.sheet.slots))
        return any(item.problem == problem for item in answered)

    def _is_written(self, work: Work, item: Item) -> bool:
        if item not in self._written:
            stored = self.exam.stored_variant(work.sheet.variant_id(work.sheet.slot(item.problem)))
            self._written[item] = from_spec(stored.frozen["specs"][item.step]).needs_person
        return self._written[item]

    def _answered_in(self, source: Import, headings: Headings) -> set[Item]:
        if (source.key, headings) not in self._answered:
            meant = (self.placer.meaning(heading, headings) for heading in source.headings)
            self._answered[source.key, headings] = {item for name in meant for item in headings.items(name)}
        return self._answered[source.key, headings]


def _tables(work: Work) -> list[Import]:
    """The files that hold the work. None count if some of it came from the sheet itself, which has every box."""
    if any(each.submission.sheet for each in work.placed):
        return []
    return [each.source for each in work.placed if each.source and each.answers]
