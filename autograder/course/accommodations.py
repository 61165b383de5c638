"""A student's standing factor on every time limit."""

from autograder.course.course import Course
from autograder.errors import AutograderError
from autograder.record import accommodations
from autograder.record.students import Student

MAX_FACTOR = 10


def accommodate(course: Course, who: Student | str, factor: float, *, by: str = "") -> Student:
    """Give the student `factor` times each time limit, and as many more minutes until its deadline. 1 ends that."""
    if not 1 <= factor <= MAX_FACTOR:
        raise AutograderError(f"Give a factor from 1 to {MAX_FACTOR}, such as 1.5 for time and a half.")
    student = course.directory().find(who) if isinstance(who, str) else who
    accommodations.add(course.record, student.key, factor, by)
    return student


def accommodated(course: Course) -> dict[Student, float]:
    """In the roster's order."""
    factors = accommodations.factors(course.record)
    return {student: factors[key] for key, student in course.directory().students.items() if key in factors}
