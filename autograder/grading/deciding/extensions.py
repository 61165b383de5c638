"""An extension gives a student more time, and never less."""

from datetime import UTC, datetime

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.record import online, students
from autograder.record.decisions import Extension, of_kind
from autograder.record.students import Student


def refuse_unless_later(exam: Exam, student: Student, until: datetime, after: datetime | None) -> None:
    """`after` is the present, if a deadline in the past is to be refused even where it only forgives."""
    keys = [each.key for each in students.records_of(exam.record, student.key)]
    own = exam.decisions_in_force(keys)
    if after and until <= after:
        raise AutograderError(
            f"{exam.course.show_time(until)} is in the past. Give a time that is still to come."
        )
    if (deadline := exam.deadline(own)) and until < deadline:
        fix = " To shorten an extension, take it back and grant another." * bool(of_kind(own, Extension))
        raise AutograderError(
            f"{student} has until {exam.course.show_time(deadline)} already, which is later.{fix}"
        )
    if not deadline and until <= (after or datetime.now(UTC)) and _can_answer(exam, keys):
        raise AutograderError(
            f"{exam.name} has no deadline, so one in the past would lock {student} out. Give a time to come."
        )


def _can_answer(exam: Exam, keys: list[int]) -> bool:
    is_open = exam.settings.is_online and not exam.release
    return is_open and online.handed_in(exam.record, exam.key).keys().isdisjoint(keys)
