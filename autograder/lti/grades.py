"""What the LMS should have for each student. It is worked out from the stored grades, so none can be missed."""

from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.gradebook.missing import overdue
from autograder.grading.freshness import basis
from autograder.grading.holds import Hold, holds
from autograder.lti.deep_links import link_name
from autograder.record import Record, changes, lms_scores, results
from autograder.record.lms_scores import Cell, Score, State
from autograder.record.results import Grade, Status


class Mark(NamedTuple):
    points: float
    max_points: float
    is_final: bool

    def is_in(self, score: Score | None) -> bool:
        """Whether the score says this, and has been sent or will be."""
        if score is None or score.state is State.WITHDRAWN:
            return False
        return (score.points, score.max_points) == (self.points, self.max_points)


class Withheld(Enum):
    """Why nothing is sent for now. What was sent before stays."""

    UNRELEASED = "The marks are not released."
    OUTDATED = "The marks are out of date. Mark the assessment again."
    NO_RESULT = "There is no result, and none is due yet."
    HELD = "The feedback is held back while this student, or one with the same numbers, is still at work."
    IN_REVIEW = "A case awaits review."
    EXCUSED = "Excused, which you must enter in the LMS by hand."
    NO_POINTS = "The assessment is worth no points."


class Due:
    """The marks of one assessment that may go out now."""

    def __init__(self, exam: Exam) -> None:
        self.exam, self.key, self.is_released = exam, exam.key, exam.release is not None

    def of(self, student: int) -> Mark | Withheld:
        if not self.is_released and not self.exam.settings.attempts:
            return Withheld.UNRELEASED
        if (grade := results.grade_of(self.exam.record, self.key, student)) is None:
            return Withheld.NO_RESULT
        if self._is_outdated:
            return Withheld.OUTDATED
        if grade.status is Status.EXCUSED:
            return Withheld.EXCUSED
        if not self.is_released or student in self._held:
            # The whole of the points would tell whether answers that were never checked are right.
            if grade.checked_points is not None:
                return _mark(grade.checked_points, grade, is_final=False)
            return Withheld.HELD if self.is_released else Withheld.UNRELEASED
        if student in self._unmarked:
            return Withheld.OUTDATED
        if grade.status is Status.REVIEW:
            return Withheld.IN_REVIEW
        if grade.points is None and student not in self._overdue:
            return Withheld.NO_RESULT
        return _mark(grade.points or Fraction(0), grade, is_final=True)

    @cached_property
    def _is_outdated(self) -> bool:
        """A longer roster, or code whose change was not accepted, moves nobody's marks."""
        then, now = changes.basis(self.exam.record, self.key), basis(self.exam)
        if then is None:
            return True
        return (then.changes, then.merges, then.settings) != (now.changes, now.merges, now.settings)

    @cached_property
    def _unmarked(self) -> set[int]:
        return set(changes.unmarked(self.exam.record, self.key))

    @cached_property
    def _held(self) -> dict[int, Hold]:
        return holds(self.exam)

    @cached_property
    def _overdue(self) -> set[int]:
        return overdue(self.exam, self.exam.course.students(), without_deadline=False)


def queue_scores(exam: Exam, since: int = 0) -> None:
    """Put each mark that the LMS lacks in the queue, in place of any that it outdates.

    If only grades have changed, `since` is the last run that was looked at.
    """
    record, due = exam.record, Due(exam)
    # The cells come first, so that a grade which is stored meanwhile is seen to be newer next time.
    cells = lms_scores.unsettled_cells(record, link_name(exam), exam.key, due.is_released, since)
    if changed := [(cell, mark) for cell in cells if _is_news(cell, mark := due.of(cell.student))]:
        with record.transaction():
            for cell, mark in changed:
                _put(record, cell, mark)


def _put(record: Record, cell: Cell, mark: Mark | Withheld) -> None:
    if cell.score and isinstance(mark, Mark) and mark.is_in(cell.score):
        lms_scores.confirm(record, cell.score, cell.run, mark.is_final)
        return
    if cell.score:
        lms_scores.withdraw(record, cell.score)
    if isinstance(mark, Mark):
        lms_scores.add(record, cell, *mark)


def _is_news(cell: Cell, mark: Mark | Withheld) -> bool:
    score = cell.score
    if isinstance(mark, Withheld):
        return score is not None and score.state not in (State.SENT, State.WITHDRAWN)
    return not (score and mark.is_in(score) and (score.run, score.is_final) == (cell.run, mark.is_final))


def _mark(points: Fraction, grade: Grade, *, is_final: bool) -> Mark | Withheld:
    """Canvas refuses a score below 0."""
    if not grade.max_points:
        return Withheld.NO_POINTS
    return Mark(max(round(float(points), 6), 0), round(float(grade.max_points), 6), is_final)
