"""Gives markers different answers. That only saves work: `settle` is what keeps a mark from being lost."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from threading import Lock
from time import monotonic
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.desk.answers import equal_answers
from autograder.record.items import Item
from autograder.record.staff import Staff

HOLD_SECONDS = 300


class _Hold(NamedTuple):
    marker: Staff
    assessment: str
    item: Item
    students: frozenset[int]
    until: float


class Dealer:
    """Each marker holds what they were last shown, for a few minutes."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._holds: dict[int, _Hold] = {}

    def deal(
        self, exam: Exam, marker: Staff, item: Item, among: Sequence[int], after: int = 0, count: int = 1
    ) -> list[int]:
        """The next of these sorted students whose answer nobody else holds. One stands for all equal answers."""
        with self._lock:
            dealt: list[int] = []
            taken, mine = set(self.holders(exam, marker, item)), set[int]()
            start = bisect_right(among, after)
            for student in [*among[start:], *among[:start]]:
                if student not in taken and student not in mine:
                    dealt.append(student)
                    mine |= {student, *equal_answers(exam, student, item)}
                    if len(dealt) == count:
                        break
            self.hold(exam, marker, item, mine)
            return dealt

    def hold(self, exam: Exam, marker: Staff, item: Item, students: Iterable[int]) -> None:
        until = self._clock() + HOLD_SECONDS
        self._holds[marker.key] = _Hold(marker, exam.name, item, frozenset(students), until)

    def holders(self, exam: Exam, but: Staff, item: Item) -> dict[int, Staff]:
        """Who else holds each student's answer to the item."""
        now = self._clock()
        return {
            student: hold.marker
            for hold in list(self._holds.values())
            if (hold.assessment, hold.item) == (exam.name, item)
            and hold.marker.key != but.key
            and hold.until > now
            for student in hold.students
        }
