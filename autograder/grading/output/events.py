"""The record read as a story: everything that happened, in order, and what each point rests on."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.grading.work.placing import Placer
from autograder.importing import identify_senders
from autograder.markup import plain_text
from autograder.record import decisions, received, results, students
from autograder.record.decisions import Assignment, Decision, Discarding
from autograder.record.issued import student_holder
from autograder.record.results import Grade
from autograder.record.students import Student
from autograder.rendering import show_points, show_score

_NOT_SHOWN = {"key", "at", "student", "item", "author", "staff", "made_with", "through", "variant"}


class Event(NamedTuple):
    """`at` is ISO 8601 in UTC."""

    at: str
    what: str
    details: list[str]


def history(exam: Exam, who: str = "") -> list[Event]:
    """One student's sheets, submissions, decisions and marks; or the assessment's imports and decisions."""
    directory, decided = exam.course.directory(), decisions.load(exam.record, exam.key)
    if who:
        events = list(_of_student(exam, directory, directory.find(who), decided))
    else:
        imports = received.imports(exam.record, exam.key)
        events = [Event(each.at, f"Import {each.key}: {each.name}", []) for each in imports]
        events += [_decision(decision, directory) for decision in decided]
    return sorted(events, key=lambda event: event.at)


def _of_student(
    exam: Exam, directory: Directory, student: Student, decided: list[Decision]
) -> Iterator[Event]:
    identify_senders(exam)
    record, placer, own = exam.record, Placer(exam), directory.records(student)
    for sheet in (sheet for key in own for sheet in placer.sheets(student_holder(key))):
        yield Event(
            sheet.at, f"Sheet {sheet.code} issued", [", ".join(f"{s.number} {s.name}" for s in sheet.slots)]
        )
    for placed in placer.place(students.records_of(record, student.key), [], everything=True):
        submission, source = placed.submission, placed.source
        facts = [
            source and f"import {source.key}",
            submission.time,
            submission.late and "late by the LMS",
            submission.marker,
        ]
        what = ", ".join([f"Submission {placed.key}: {submission.place}", *map(str, filter(None, facts))])
        details = [f"{item}: {text!r}" for item, text in placed.answers.items()]
        details += [f"{name}: {points} points" for name, points in placed.scores.items()]
        yield Event(source.at if source else submission.time, what, details)
    for decision in decided:
        if decision.student in own or (
            decision.student is None and not isinstance(decision, Assignment | Discarding)
        ):
            yield _decision(decision, directory)
    before = None
    for at, grade in results.history(record, exam.key, student.key):
        total = "" if grade.points is None else f", {show_score(grade.points, grade.max_points)}"
        yield Event(at, f"Result: {grade.status}{total}", list(_marks(before, grade)))
        before = grade


def _decision(decision: Decision, directory: Directory) -> Event:
    student = directory.students.get(decision.student or 0)
    about = ", ".join(str(part) for part in (decision.kind, student, decision.item) if part)
    data = decision.model_dump(mode="json", exclude=_NOT_SHOWN)
    details = [f"{name}: {value}" for name, value in data.items() if value not in (None, "", [])]
    return Event(decision.at, f"Decision {decision.key} by {decision.author}: {about}", details)


def _marks(before: Grade | None, grade: Grade) -> Iterator[str]:
    whys = {move.item: move.why for move in grade.moves}
    for mark in grade.marks:
        if before is None or mark not in before.marks:
            basis = [
                mark.submission and f"submission {mark.submission}",
                mark.decision and f"decision {mark.decision}",
            ]
            facts = ", ".join(
                map(str, filter(None, [mark.verdict, *basis, mark.marker, whys.get(mark.item)]))
            )
            points = f"{show_points(mark.points)} of {show_points(mark.max_points)}"
            yield f"{mark.label} {mark.item}: {points} ({facts}). {plain_text(mark.reason)}".strip()
