"""Writes the gradebook of one assessment or several."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.errors import AutograderError, suggest
from autograder.files import Written
from autograder.gradebook import exports
from autograder.gradebook.layouts import LAYOUTS
from autograder.gradebook.term_grades import Term, work_out_term
from autograder.gradebook.upload import uploads
from autograder.gradebook.workbook import overview
from autograder.grading.freshness import final_totals

TARGETS = {name: layout.label for name, layout in LAYOUTS.items()} | {"xlsx": "Excel overview"}
"""What `gradebook` can write, each with its name for people."""


def gradebook(
    course: Course,
    exams: Sequence[Exam],
    to: str,
    force: bool = False,
    *,
    columns: Mapping[str, str] | None = None,
    export: Path | str | None = None,
    points: str = "",
    term: bool = False,
) -> Written:
    """Write the recorded marks to private/. Where one upload could erase grades, each assessment gets its own.

    `columns` gives the heading in the LMS by the assessment's name. `export` is a fresh export of the LMS's
    gradebook. `points` is "scale" or "keep", for a column that is out of other points than the assessment.
    `term` adds the term's grade.
    """
    exams, columns = list({exam.name: exam for exam in exams}.values()), columns or {}
    _check([exam.name for exam in exams] + [Term.name] * term, to, columns, points)
    with course.taking_turns():
        written, results = Written(), {}
        for exam in exams:
            results[exam], doubts = final_totals(exam, force=force)
            written.notes += doubts
        whole = work_out_term(course, force=force) if term else None
        written.notes += [note for note in whole.notes if note not in written.notes] if whole else []
        students = list(course.directory().students.values())
        if layout := LAYOUTS.get(to):
            own = exports.load(course, layout, export)
            contents, notes = uploads(results, students, layout, own, columns, points, whole)
            name = f"gradebook-{to}.csv"
        else:
            contents = [([*exams, *filter(None, [whole])], overview(results, students, whole))]
            notes, name = [], "gradebook.xlsx"
        if len(contents) > 1:
            (course.folders.private / name).unlink(missing_ok=True)  # It would pass for today's.
        for group, content in contents:
            folder = group[0].private if len(group) == 1 else course.folders.private
            written.paths.append(course.folders.write(folder / name, content))
        written.notes += notes
        return written


def _check(names: list[str], to: str, columns: Mapping[str, str], points: str) -> None:
    if not names:
        raise AutograderError("Name one assessment or more.")
    if to not in TARGETS:
        raise AutograderError(f"There is no gradebook layout {to!r}. {suggest(to, TARGETS)}")
    if points not in ("", "scale", "keep"):
        raise AutograderError(f"points is scale or keep, not {points!r}.")
    for name in columns.keys() - names:
        raise AutograderError(
            f"A column is named for {name!r}, which is not being written. {suggest(name, names)}"
        )
