"""The marks on record, as the pages need them."""

from autograder.course.exam import Exam
from autograder.files import Written
from autograder.gradebook import gradebook
from autograder.grading import grade
from autograder.grading.marked_sheets import feedback_jobs
from autograder.issuing.documents import Job
from autograder.record import results
from autograder.record.results import Grade
from autograder.record.students import Student
from autograder.reporting import report


def regrade(exam: Exam) -> None:
    """A chore: what `autograder grade` does with no files."""
    grade(exam)


def grade_of(exam: Exam, student: Student) -> Grade | None:
    return results.grade_of(exam.record, exam.key, student.key)


def marked_job(exam: Exam, student: Student) -> Job | None:
    """The student's marked sheet, if they have a result."""
    own = grade_of(exam, student)
    return next(feedback_jobs(exam, {student: own}))[1] if own and own.points is not None else None


def class_report(exam: Exam) -> bytes:
    with exam.course.taking_turns():
        return report(exam).paths[0].read_bytes()


def write_gradebook(first: Exam, others: tuple[str, ...], to: str, force: bool, points: str) -> Written:
    course = first.course
    exams = [first, *(Exam(course, course.folders.root / f"{name}.toml") for name in others)]
    return gradebook(course, exams, to, force, points=points)
