"""The record read as a story: everything that happened, in order, and what each point rests on."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.grading.cases import Queue
from autograder.grading.placing import Placer
from autograder.markup import plain_text
from autograder.record import decisions, issued, received, results
from autograder.record.decisions import Act, Decision
from autograder.record.issued import student_holder
from autograder.record.results import Grade
from autograder.record.students import Student
from autograder.rendering import show_points, show_score

_ABOUT_EVERYONE = Act.DROP, Act.GIVE, Act.VOID, Act.HEADING, Act.ACCEPT, Act.UNDO, Act.RELEASE
_INTERNAL = "through", "variant"


class Event(NamedTuple):
    """`at` is ISO 8601 in UTC."""

    at: str
    what: str
    details: list[str]


def history(exam: Exam, who: str = "") -> list[Event]:
    """One student's sheets, attempts, decisions and marks; or the assessment's imports and decisions."""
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
    record, sheets = exam.record, issued.sheets(exam.record, exam.key)
    own = directory.records(student)
    for sheet in (sheet for key in own for sheet in sheets.get(student_holder(key), [])):
        yield Event(
            sheet.at, f"Sheet {sheet.code} issued", [", ".join(f"{s.number} {s.name}" for s in sheet.slots)]
        )
    everything = received.submissions(record, exam.key)
    imports = {each.key: each for each in received.imports(record, exam.key)}
    sources = {each.key: imports.get(each.source or 0) for each in everything}
    # Voided attempts are part of the story too.
    placing = [d for d in decisions.in_force(decided) if d.act is not Act.VOID]
    for attempt in Placer(exam, directory, sheets, placing, Queue()).place(everything).get(student.key, []):
        submission, source = attempt.submission, sources[attempt.key]
        facts = [
            source and f"import {source.key}",
            submission.time,
            submission.late and "late by the LMS",
            submission.marker,
        ]
        what = ", ".join([f"Submission {attempt.key}: {submission.place}", *map(str, filter(None, facts))])
        details = [f"{item}: {text!r}" for item, text in attempt.answers.items()]
        details += [f"{name}: {points} points" for name, points in attempt.scores.items()]
        yield Event(source.at if source else submission.time, what, details)
    for decision in decided:
        if decision.student in own or (decision.student is None and decision.act in _ABOUT_EVERYONE):
            yield _decision(decision, directory)
    before = None
    for at, grade in results.history(record, exam.key, student.key):
        total = "" if grade.points is None else f", {show_score(grade.points, grade.max_points)}"
        yield Event(at, f"Result: {grade.status}{total}", list(_marks(before, grade)))
        before = grade


def _decision(decision: Decision, directory: Directory) -> Event:
    student = directory.students.get(decision.student or 0)
    about = ", ".join(str(part) for part in (decision.act, student, decision.item) if part)
    data = {
        name: value
        for name, value in decision.data.items()
        if name not in _INTERNAL and value not in (None, "", [])
    }
    details = [
        f"{name}: {value}" for name, value in (data | {"reason": decision.reason}).items() if value != ""
    ]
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
