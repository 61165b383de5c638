"""The CSV files that an LMS takes."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, first_few_and_count
from autograder.gradebook.columns import Filled, choose, fill
from autograder.gradebook.exports import Column, Export
from autograder.gradebook.layouts import Layout
from autograder.gradebook.missing import overdue
from autograder.gradebook.people import People, identify, listing
from autograder.gradebook.term_grades import Term, TermGrade
from autograder.record.current import Total
from autograder.record.results import Status
from autograder.record.students import Standing, Student
from autograder.rendering import show_points
from autograder.tables import write_csv

_SHOWN = 10


def uploads(
    results: Mapping[Exam, Mapping[Student, Total]],
    students: Sequence[Student],
    layout: Layout,
    export: Export | None,
    columns: Mapping[str, str],
    points: str,
    term: Term | None,
) -> tuple[list[tuple[list[Exam | Term], bytes]], list[str]]:
    """Each file with the assessments in it, and notes for the instructor."""
    filled = []
    for exam, grades in results.items():
        column = choose(exam, layout, export, columns.get(exam.name, ""))
        filled.append(fill(exam, grades, layout, column, points, _zeros(exam, grades, column, export)))
    grades_of: dict[Exam | Term, Mapping[Student, Total | TermGrade]] = dict(results.items())
    if term:
        grades_of[term] = term.grades
        column = choose(term, layout, export, columns.get(term.name, ""))
        filled.append(fill(term, term.grades, layout, column, points, set()))
    course = filled[0].exam.course
    _refuse_empty_or_shared(filled)
    people = identify(course, students, {key for each in filled for key in each.cells}, layout, export)
    notes = [
        note for each in filled for note in _notes(each, grades_of[each.exam], layout, export)
    ] + people.notes
    has_gaps = any(not people.rows.keys() <= each.cells.keys() for each in filled)
    groups = [filled]
    if has_gaps and not (export and export.fresh):
        groups = [[each] for each in filled]
        fix = Remedy.ONE_UPLOAD.advice()
        notes.append(
            f"Each assessment has its own file, since an empty cell could erase a grade in {layout.label}. {fix}"
        )
    return [([each.exam for each in group], _table(group, people, layout, export)) for group in groups], notes


def _refuse_empty_or_shared(filled: list[Filled]) -> None:
    taken: dict[str, Exam | Term] = {}
    for each in filled:
        if not each.cells:
            raise AutograderError(
                f"Nobody has a result in {each.exam.name} yet, so there is nothing to upload."
            )
        if (first := taken.setdefault(each.column.heading, each.exam)) is not each.exam:
            fix = each.exam.advice(Remedy.SEPARATE_COLUMNS)
            raise AutograderError(
                f"{first.name} and {each.exam.name} would both be written to {each.column.heading!r}. {fix}"
            )


def _zeros(exam: Exam, grades: Mapping[Student, Total], column: Column, export: Export | None) -> set[int]:
    """An LMS leaves an empty cell out of its totals. A grade that was entered there by hand stays."""
    missing = (student for student, grade in grades.items() if grade.status == Status.MISSING)
    return {
        key
        for key in overdue(exam, missing, without_deadline=False)
        if not (export and export.has_grade(key, column))
    }


def _table(group: list[Filled], people: People, layout: Layout, export: Export | None) -> bytes:
    def cell(each: Filled, student: int) -> str:
        if student in each.cells or export is None or each.column.place is None:
            return each.cells.get(student, "")
        return export.rows[student][0][1].cells[each.column.place]

    header = [*people.header, *(each.column.heading for each in group)]
    rows = [
        [*identity, *(cell(each, student) for each in group)]
        for student, identity in people.rows.items()
        if any(student in each.cells for each in group)
    ]
    if layout.points_row:
        label = [layout.points_row, *[""] * (len(people.header) - 1)]
        rows.insert(0, [*label, *(show_points(each.out_of) for each in group)])
    if layout.closing:
        header, rows = [*header, layout.closing[0]], [[*row, layout.closing[1]] for row in rows]
    content = write_csv(header, rows)
    if not layout.quote_all:
        return content
    cells, quoted = csv.reader(io.StringIO(content.decode(), newline="")), io.StringIO()
    csv.writer(quoted, quoting=csv.QUOTE_ALL).writerows(cells)
    return quoted.getvalue().encode()


def _notes(
    each: Filled, grades: Mapping[Student, Total | TermGrade], layout: Layout, export: Export | None
) -> Iterator[str]:
    name, heading = each.exam.name, each.column.heading
    yield f"{name} is in the column {heading!r}."
    values = {"heading": heading, "points": show_points(each.out_of)}
    if not each.column.titles:
        source = (
            f"{export.name} has no such column" if export else f"No export of {layout.label} is on record"
        )
        other = each.exam.advice(Remedy.OTHER_COLUMN, lms=layout.label)
        yield f"{source}. {layout.new_advice.format(**values)} {other}"
    if layout.advice:
        yield layout.advice.format(**values)
    yield from each.notes
    without = [s for s in grades if s.key not in each.cells and s.standing != Standing.LEFT]
    if excused := [student for student in without if grades[student].status == Status.EXCUSED]:
        yield f"Excused from {name}, which you must enter in {layout.label} by hand: {listing(excused)}."
    if missing := [student for student in without if grades[student].status != Status.EXCUSED]:
        yield f"No result in {name}, so no grade is written: {first_few_and_count(missing, _SHOWN)}."
