"""Grades, marks and the review queue as CSV files."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy
from autograder.markup import plain_text
from autograder.record import cases, changes, current, results
from autograder.record.cases import Case
from autograder.record.current import Total
from autograder.record.results import Grade, ItemMark
from autograder.record.students import Standing, Student
from autograder.rendering import show_points
from autograder.tables import csv_lines, write_csv

GRADE_COLUMNS = (
    "student",
    "name",
    "points",
    "max_points",
    "percent",
    "status",
    "days_late",
    "version",
    "section",
)
MARK_COLUMNS = (
    "student",
    "item",
    "answer",
    "verdict",
    "points",
    "max_points",
    "label",
    "read_as",
    "feedback",
    "marked_by",
    "bonus",
)


def recorded(exam: Exam) -> tuple[dict[Student, Grade], list[Case]]:
    """The grades, in roster order, and the queue of the last run. It needs no problem's code."""
    listed, latest = totals(exam), results.latest(exam.record, exam.key)
    return {student: latest[student.key] for student in listed}, cases.queue(exam.record, exam.key)


def totals(exam: Exam) -> dict[Student, Total]:
    """Those of the students whom grades.csv lists, in its order."""
    if not is_graded(exam):
        raise AutograderError(f"{exam.name} has no marks yet. {exam.advice(Remedy.GRADE_FILES)}")
    found, students = current.totals(exam.record, exam.key), exam.course.directory().students
    return {
        student: found[key]
        for key, student in students.items()
        if key in found and is_listed(student, found[key].has_marks)
    }


def is_graded(exam: Exam) -> bool:
    return changes.basis(exam.record, exam.key) is not None


def write_recorded(exam: Exam) -> list[Path]:
    """Write the last run's files again."""
    with exam.course.taking_turns():
        return write(exam, {}, cases.queue(exam.record, exam.key), exam.private)


def write(exam: Exam, grades: Mapping[Student, Grade], cases: list[Case], folder: Path) -> list[Path]:
    """The files of the marks on record. `grades` are those of this run, whose moves are listed."""
    listed, students = totals(exam), exam.course.directory().students
    contents = {
        "grades.csv": write_csv(GRADE_COLUMNS, (grade_row(*each) for each in listed.items())),
        "marks.csv": b"".join([write_csv(MARK_COLUMNS, ()), *_mark_lines(exam, listed)]),
    }
    queue = [
        [
            c.id,
            c.kind,
            c.item,
            c.text,
            c.reason,
            " ".join(students[k].id for k in c.students if k in students),
        ]
        for c in cases
    ]
    moved = [
        [s.id, m.item, _points(m.before), _points(m.after), m.why] for s, g in grades.items() for m in g.moves
    ]
    for name, header, rows in [
        ("review.csv", ["case", "kind", "item", "text", "reason", "students"], queue),
        ("moves.csv", ["student", "item", "before", "after", "why"], moved),
    ]:
        if rows:
            contents[name] = write_csv(header, rows)
        else:
            (folder / name).unlink(missing_ok=True)
    return [exam.write(folder / name, content) for name, content in contents.items()]


def _mark_lines(exam: Exam, listed: Mapping[Student, Total]) -> list[bytes]:
    """Each student's lines are kept on record, so that a decision costs only those that it changes."""
    record, key = exam.record, exam.register()
    lines, new = current.kept_lines(record, key, program_version()), {}
    for student, total in listed.items():
        if student.key not in lines and (grade := results.grade_of(record, key, student.key)):
            lines[student.key] = csv_lines(mark_rows(student, grade))
            new[student.key] = total.run, lines[student.key]
    if new:
        current.keep_lines(record, key, program_version(), new)
    return [lines[student.key] for student in listed]


@cache
def program_version() -> str:
    return metadata.version("stat-autograder")


def is_listed(student: Student, has_marks: bool) -> bool:
    return student.standing != Standing.LEFT or has_marks


def grade_row(student: Student, grade: Total) -> list[object]:
    points, most = grade.points, grade.max_points
    percent = show_points(100 * points / most) if points is not None and most else ""
    shown = "" if points is None else _points(points)
    return [
        student.id,
        student.name,
        shown,
        _points(most),
        percent,
        grade.status,
        grade.days_late,
        grade.version,
        student.section,
    ]


def mark_rows(student: Student, grade: Grade) -> Iterator[list[object]]:
    for m in grade.marks:
        points, most, feedback = _points(m.points), _points(m.max_points), feedback_text(m)
        yield [
            student.id, m.item, m.answer, m.verdict, points, most, m.label, m.read_as, feedback, m.marker,
            "yes" if m.bonus else "",
        ]  # fmt: skip


def feedback_text(mark: ItemMark) -> str:
    """All that the student is told of a mark, without markup."""
    return _plain_feedback(mark.rubric, mark.reason)


@lru_cache(maxsize=4096)
def _plain_feedback(rubric: tuple[tuple[str, str], ...], reason: str) -> str:
    applied = [f"[{points}] {words}" for points, words in rubric]
    return plain_text(" ".join([*applied, reason]).strip())


def _points(points: Fraction) -> str:
    return show_points(points, decimals=6)
