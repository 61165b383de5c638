"""The table in which markers enter points by hand."""

from collections.abc import Iterator
from pathlib import Path

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.grading.points.scoring import worth
from autograder.record import issued
from autograder.record.issued import student_holder, version_holder
from autograder.record.items import Item
from autograder.record.results import total
from autograder.record.students import Student
from autograder.rendering import show_points
from autograder.submissions import ScoreRow, write_score_sheet


def score_sheet(exam: Exam, *, by_problem: bool = False) -> Path:
    """Write a table for entering points by hand. `grade` reads it back."""
    sheets = {holder: own[-1] for holder, own in exam.issued_sheets().items()}
    rows: list[ScoreRow] = []
    for student in exam.course.students():
        holder = version_holder("A") if exam.settings.versions else student_holder(student.key)
        if sheet := sheets.get(holder):
            versions = list(sheets.values()) if sheet.version else []
            rows += _score_rows(exam, student, sheet, versions, by_problem)
    path = exam.private / f"scores-by-{'problem' if by_problem else 'item'}.csv"
    content = write_score_sheet(rows)
    if path.exists() and path.read_bytes() != content:
        raise AutograderError(f"{path} exists and may hold entered points. Move it away first.")
    return exam.write(path, content)


def _score_rows(
    exam: Exam, student: Student, sheet: issued.Sheet, versions: list[issued.Sheet], by_problem: bool
) -> Iterator[ScoreRow]:
    """Who sat which version is not known yet, so the marker enters it, and labels are left out where they differ."""
    seen, stated = set(), "?" if versions else ""
    for each in versions or [sheet]:
        most = worth(exam, each)
        for slot in exam.slots(each):
            shared = all(slot[:2] in [other[:2] for other in version.slots] for version in versions)
            labels = {Item.named(slot.name): str(slot.number)} if by_problem else slot.labels
            for name, label in labels.items():
                if name not in seen:
                    seen.add(name)
                    points = show_points(total(most[item] for item in slot.labels if name.covers(item)))
                    yield ScoreRow(student.id, student.name, stated, label if shared else "", name, points)
