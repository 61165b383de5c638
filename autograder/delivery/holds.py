"""Who must not see a worked solution yet, because they or a classmate can still hand in the same problem."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from enum import Enum, auto
from typing import NamedTuple

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.errors import first_few_and_count
from autograder.record import issued, results
from autograder.record.decisions import Act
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
        until = f"held back until {course.moment(self.until):%Y-%m-%d %H:%M}"
        if self.cause is Cause.OWN_DEADLINE:
            return f"{until}, since their deadline has not passed and feedback shows the solution"
        who = first_few_and_count(self.working, 3)
        return f"{until}, since it shows the solution to a problem that {who} can still hand in"


def holds(exam: Exam, *, released: bool = False, now: datetime | None = None) -> dict[int, Hold]:
    """By the key of each student who is held back. `released` asks what would hold after a release."""
    working = _still_working(exam, released, now or datetime.now(UTC))
    found = {
        student.key: Hold(Cause.OWN_DEADLINE, (student,), deadline) for student, deadline in working.items()
    }
    if not working:
        return found
    problems = _problems(exam)
    solvers = defaultdict(list)
    for student in working:
        for problem in problems[student.key]:
            solvers[problem].append(student)
    for key in problems.keys() - found.keys():
        if others := tuple(dict.fromkeys(s for problem in problems[key] for s in solvers[problem])):
            found[key] = Hold(Cause.SHARED_PROBLEM, others, max(working[student] for student in others))
    return found


def _still_working(exam: Exam, released: bool, now: datetime) -> dict[Student, datetime]:
    """The deadlines that are still to come. A release ends them, except for an extension."""
    decided, directory = exam.decisions_in_force(), exam.course.directory()
    released = released or any(decision.act is Act.RELEASE for decision in decided)
    own, working = directory.by_person(decided), {}
    for key, student in directory.students.items():
        acts = {decision.act for decision in own[key]}
        if student.standing == Standing.LEFT or Act.EXCUSE in acts or (released and Act.EXTEND not in acts):
            continue
        if (deadline := exam.deadline(own[key])) and deadline > now:
            working[student] = deadline
    return working


def _problems(exam: Exam) -> dict[int, list[str]]:
    """Each student's problems with their numbers. One whose version is not known yet may get any."""
    sheets = [own[-1] for own in issued.sheets(exam.record, exam.key).values()]
    variants, grades = issued.variants(exam.record, exam.key), results.latest(exam.record, exam.key)
    by_holder = {
        sheet.holder: [_identity(variants[sheet.variant_id(slot)]) for slot in sheet.slots]
        for sheet in sheets
    }
    any_version = [problem for sheet in sheets if sheet.version for problem in by_holder[sheet.holder]]
    problems = {}
    for key in exam.course.directory().students:
        version = grades[key].version if key in grades else ""
        holder = issued.version_holder(version) if version else issued.student_holder(key)
        problems[key] = by_holder.get(holder, any_version)
    return problems


def _identity(variant: issued.Stored) -> str:
    """Equal for variants that have one solution, whatever the order of their options."""
    frozen = variant.frozen
    return json.dumps([frozen["problem"], frozen["given"]], sort_keys=True)
