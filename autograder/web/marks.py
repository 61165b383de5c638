"""The marks on record, as the pages need them."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.grading import grade_changes, is_graded, mark_students, release
from autograder.grading.freshness import can_mark_singly
from autograder.grading.output.marked_sheets import feedback_jobs
from autograder.issuing.documents import Job
from autograder.record import results
from autograder.record.results import Grade
from autograder.record.staff import Staff
from autograder.record.students import Student


def regrade(exam: Exam) -> None:
    """A job: bring the marks up to date, and their files with them."""
    grade_changes(exam)


def mark_at_once(exam: Exam, students: Iterable[int]) -> bool:
    """Mark these students in this thread. False if that must be left to `regrade`, which marks everyone."""
    if possible := can_mark_singly(exam):
        mark_students(exam, students)
    return possible or not is_graded(exam)


def mark_if_possible(exam: Exam, student: Student) -> None:
    """For work that is in, whatever happens here. The instructor hears of a fault when marking next."""
    with suppress(AutograderError):
        mark_at_once(exam, [student.key])


def release_marks(exam: Exam, force: bool, by: Staff, now: datetime) -> list[str]:
    return release(exam, force=force, by=by, now=now).notes


def grade_of(exam: Exam, student: Student) -> Grade | None:
    return results.grade_of(exam.record, exam.key, student.key)


def marked_job(exam: Exam, student: Student) -> Job | None:
    """The student's marked sheet, if they have a result."""
    own = grade_of(exam, student)
    return next(feedback_jobs(exam, {student: own}))[1] if own and own.points is not None else None
