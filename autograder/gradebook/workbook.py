"""The overview as a workbook: a sheet for the class, and one for each assessment's items and answers."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from statistics import mode
from typing import Any

from autograder.course.exam import Exam
from autograder.gradebook.columns import title_of
from autograder.gradebook.missing import overdue
from autograder.gradebook.term_grades import Term
from autograder.record.current import Total, points_and_answers
from autograder.record.results import Status, grade_of
from autograder.record.students import Standing, Student
from autograder.rendering import show_points

Cell = str | int | Fraction | None

_WHO = "Student", "Name", "Section"
_SHEET_NAME_LENGTH = 31


def overview(
    results: Mapping[Exam, Mapping[Student, Total]], students: Sequence[Student], term: Term | None
) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        if results:
            _add_sheet(book, "Overview", _class_rows(results, students))
        if term:
            header, rows = term.table()
            _add_sheet(book, "Term", [header, *rows])
        for number, (exam, totals) in enumerate(results.items(), 1):
            # The number keeps names apart that Excel's rules would make equal.
            name = f"{number} " + re.sub(r"[^\w .-]", "_", exam.name)
            _add_sheet(book, name[:_SHEET_NAME_LENGTH], _item_rows(exam, totals))
    return buffer.getvalue()


def _class_rows(
    results: Mapping[Exam, Mapping[Student, Total]], students: Sequence[Student]
) -> Iterator[list[Cell]]:
    yield [*_WHO, *map(title_of, results), "Total", "Out of", "Percent", "Missing", "Note"]
    by_key = [{student.key: grade for student, grade in grades.items()} for grades in results.values()]
    owed = [_owed(exam, grades, students) for exam, grades in zip(results, by_key, strict=True)]
    for student in students:
        own = [grades.get(student.key) for grades in by_key]
        if student.standing == Standing.LEFT and not any(own):
            continue
        scored = [(g.points, g.max_points) for g in own if g and g.points is not None]
        scored += [(Fraction(0), missed[student.key]) for missed in owed if student.key in missed]
        total, most = sum(points for points, _ in scored), sum(most for _, most in scored)
        cells: list[Cell] = [
            Status.MISSING if g is None else g.status if g.points is None else g.points for g in own
        ]
        sums: list[Cell] = (
            [total, most, Fraction(100 * total, most) if most else None] if scored else [None] * 3
        )
        notes = [student.standing] * (student.standing != Standing.ENROLLED)
        notes += ["awaits review"] * any(g.status == Status.REVIEW for g in own if g)
        yield [*_who(student), *cells, *sums, cells.count(Status.MISSING), ", ".join(notes)]


def _owed(exam: Exam, grades: Mapping[int, Total], students: Sequence[Student]) -> dict[int, Fraction]:
    """What each student's missing work was out of, if it is due. Those who joined since have no grade."""
    usual = mode([grade.max_points for grade in grades.values()] or [Fraction(0)])
    missing = (s for s in students if s.key not in grades or grades[s.key].status == Status.MISSING)
    return {
        key: grades[key].max_points if key in grades else usual
        for key in overdue(exam, missing, without_deadline=True)
    }


def _item_rows(exam: Exam, totals: Mapping[Student, Total]) -> Iterator[list[Cell]]:
    items, marks = _items_and_marks(exam, totals)
    answers = (f"{item} answer" for item in items)
    yield [*_WHO, "Status", "Points", "Out of", "Days late", "Version", *items, *answers]
    for student, total in totals.items():
        own = [marks[student.key].get(item, (None, None)) for item in items]
        yield [
            *_who(student), total.status, total.points, total.max_points, total.days_late, total.version,
            *[points for points, _ in own], *[answer for _, answer in own],
        ]  # fmt: skip


def _items_and_marks(
    exam: Exam, totals: Mapping[Student, Total]
) -> tuple[list[str], dict[int, dict[str, tuple[Fraction, str]]]]:
    """A grade is opened only for what the rows lack: the order of the items, and an excused student's marks."""
    marks, items = points_and_answers(exam.record, exam.key), dict[str, None]()
    for student, total in totals.items():
        own = marks.setdefault(student.key, {})
        is_known = own and own.keys() <= items.keys()
        if total.has_marks and not is_known and (grade := grade_of(exam.record, exam.key, student.key)):
            own |= {mark.item: (mark.points, mark.answer) for mark in grade.marks}
            items |= dict.fromkeys(mark.item for mark in grade.marks)
    return list(items), marks


def _who(student: Student) -> list[Cell]:
    return [student.id, student.name, student.section]


def _add_sheet(book: Any, name: str, rows: Iterable[Sequence[Cell]]) -> None:
    sheet, table = book.add_worksheet(name), list(rows)
    # In a cell formatted as text, a formula stays text even when someone edits it.
    text, bold = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})
    for row, cells in enumerate(table):
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                if cell:
                    sheet.write_string(row, column, _as_text(cell), text if row else bold)
            elif cell is not None:
                sheet.write_number(row, column, _rounded(cell.as_integer_ratio()))
    for column, own in enumerate(zip(*table, strict=True)):
        longest = max([len(cell) for cell in own if isinstance(cell, str)])
        sheet.set_column(column, column, min(longest + 4, 40))
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, len(table) - 1, len(table[0]) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


@lru_cache(maxsize=4096)
def _rounded(ratio: tuple[int, int]) -> float:
    return float(show_points(Fraction(*ratio)))


def _as_text(text: str) -> str:
    # The library copies a string of the form <r>…</r> into the file as XML.
    return text.encode(errors="backslashreplace").decode() + " " * text.endswith("</r>")
