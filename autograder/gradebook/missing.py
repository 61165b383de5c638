"""When work that was not handed in counts as 0."""

from collections.abc import Iterable
from datetime import UTC, datetime

from autograder.course.exam import Exam
from autograder.record.students import Standing, Student


def overdue(exam: Exam, students: Iterable[Student], *, without_deadline: bool) -> set[int]:
    """The keys of those in the class whose deadline has passed. A release stands in for a deadline.

    `without_deadline` says whether work that has neither is due.
    """
    decided, now = exam.decisions_in_force(), datetime.now(UTC)
    own = exam.course.directory().by_person(decided)
    undated = without_deadline or exam.release is not None

    def is_due(student: Student) -> bool:
        # Recorded marks open without the assessment's file.
        deadline = exam.deadline(own[student.key]) if exam.path.is_file() else None
        return deadline <= now if deadline else undated

    return {student.key for student in students if student.standing != Standing.LEFT and is_due(student)}
