"""Who must not see a worked solution yet, because they or a classmate can still hand in the same problem."""

import json
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.course.timing import Timing
from autograder.errors import first_few_and_count
from autograder.record import issued, online, results, students
from autograder.record.decisions import Assignment, Excusal, Extension, of_kind
from autograder.record.students import Standing, Student


class Cause(Enum):
    OWN_DEADLINE = auto()
    SHARED_PROBLEM = auto()


class Hold(NamedTuple):
    cause: Cause
    working: tuple[Student, ...]
    """Those who can still hand in what this student's solution would give away."""
    until: datetime

    def reason(self, course: Course) -> str:
        until = f"held back until {course.show_time(self.until)}"
        if self.cause is Cause.OWN_DEADLINE:
            return f"{until}, since their deadline has not passed and feedback shows the solution"
        who = first_few_and_count(self.working, 3)
        return f"{until}, since it shows the solution to a problem that {who} can still hand in"


def holds(exam: Exam, *, only: Student | None = None, now: datetime | None = None) -> dict[int, Hold]:
    """By the key of each student who is held back. With `only`, classmates may be left out."""
    if not (working := still_working(exam, now or datetime.now(UTC))):
        return {}
    found = {
        student.key: Hold(Cause.OWN_DEADLINE, (student,), deadline) for student, deadline in working.items()
    }
    problems_of, solvers = _problem_finder(exam), defaultdict(list)
    for student in working:
        for problem in problems_of(student):
            solvers[problem].append(student)
    for student in [only] if only else exam.course.directory().students.values():
        if student.key not in found and (
            others := tuple(dict.fromkeys(s for each in problems_of(student) for s in solvers[each]))
        ):
            found[student.key] = Hold(Cause.SHARED_PROBLEM, others, max(working[each] for each in others))
    return found


def still_working(exam: Exam, now: datetime) -> dict[Student, datetime]:
    """The deadlines that are still to come. A release ends them, except for an extension that is in use."""
    record, working = exam.record, {}
    if exam.release:
        handed_in = online.handed_in(record, exam.key)
        keys = [
            key or 0 for key, own in exam.extensions().items() if handed_in.get(key or 0, -1) < own[-1].key
        ]
    else:
        keys = [student.key for student in exam.course.students()]
    for records in {own[0].key: own for own in (students.records_of(record, key) for key in keys)}.values():
        own = exam.decisions_in_force([each.key for each in records])
        is_in = records[0].standing != Standing.LEFT and not of_kind(own, Excusal)
        if is_in and (until := _works_until(exam, records[0], of_kind(own, Extension))) and until > now:
            working[records[0]] = until
    return working


def _works_until(exam: Exam, student: Student, extensions: list[Extension]) -> datetime | None:
    """The deadline, or later if minutes were granted after the student's time had run out."""
    visits = online.visits(exam.record, exam.key, student.key) if extensions else []
    timing = Timing(exam, extensions, visits, released=bool(visits and exam.release))
    times = exam.deadline(extensions), timing.resume_by, timing.ends if visits and exam.release else None
    return max(filter(None, times), default=None)


def _problem_finder(exam: Exam) -> Callable[[Student], list[str]]:
    """Gives a student's problems with their numbers. One whose version is not known yet may get any."""
    record, key = exam.record, exam.key
    borrowed: dict[int | None, list[str]] = defaultdict(list)  # Whose sheets a student's work is marked on.
    for each in exam.decided(Assignment):
        if each.sheet and (holder := issued.holder_of(record, each.sheet)):
            borrowed[each.student].append(holder)

    @cache
    def on_sheet(holder: str) -> list[str]:
        variants, sheets = (
            issued.variants(record, key, holder),
            issued.sheets_of(record, key, holder),
        )
        return [_identity(variants[sheet.variant_id(slot)]) for sheet in sheets[-1:] for slot in sheet.slots]

    def problems_of(student: Student) -> list[str]:
        if not exam.settings.versions:
            holders = issued.student_holder(student.key), *borrowed[student.key]
            return [problem for holder in holders for problem in on_sheet(holder)]
        grade = results.grade_of(record, key, student.key)
        letters = (grade and grade.version) or ascii_uppercase[: exam.settings.versions]
        return [problem for letter in letters for problem in on_sheet(issued.version_holder(letter))]

    return problems_of


def _identity(variant: issued.Stored) -> str:
    """Equal for variants that have one solution, whatever the order of their options."""
    frozen = variant.frozen
    return json.dumps([frozen["problem"], frozen["given"]], sort_keys=True)
