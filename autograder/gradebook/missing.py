"""When work that was not handed in counts as 0."""

from collections.abc import Iterable
from datetime import UTC, datetime

from autograder.course.exam import Exam
from autograder.grading.holds import still_working
from autograder.record.students import Standing, Student


def overdue(exam: Exam, students: Iterable[Student], *, without_deadline: bool) -> set[int]:
    """The keys of those in the class who can hand in no more, since their deadline or a release has ended that.

    `without_deadline` says whether work that has neither is due.
    """
    now, in_class = datetime.now(UTC), {each.key for each in students if each.standing != Standing.LEFT}
    if not exam.path.is_file():  # Recorded marks open without the assessment's file.
        return in_class if without_deadline or exam.release else set()
    if exam.release:
        return in_class - {student.key for student in still_working(exam, now)}
    own = exam.course.directory().by_person(exam.decisions_in_force())
    deadlines = {key: exam.deadline(own[key]) for key in in_class}
    return {key for key, deadline in deadlines.items() if (deadline <= now if deadline else without_deadline)}
