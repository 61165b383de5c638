"""Results as pandas DataFrames, with the columns of the CSV files and proper types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.gradebook.term_grades import work_out_term
from autograder.grading import recorded
from autograder.grading.output import tables
from autograder.marking import Verdict
from autograder.reporting import scripts
from autograder.reporting.items import Analysis

if TYPE_CHECKING:
    from pandas import DataFrame

_POINTS = {"points": float, "max_points": float}


def grades_frame(exam: Exam) -> "DataFrame":
    """A row for each student, as in grades.csv. Someone without a result has NaN points."""
    rows = (tables.grade_row(*each) for each in tables.totals(exam).items())
    return _frame(tables.GRADE_COLUMNS, rows, _POINTS | {"percent": float, "days_late": int})


def marks_frame(exam: Exam) -> "DataFrame":
    """A row for each student and item, as in marks.csv."""
    rows = (row for each in recorded(exam)[0].items() for row in tables.mark_rows(*each))
    return _frame(tables.MARK_COLUMNS, rows, _POINTS | {"bonus": bool})


def term_frame(course: Course, *, force: bool = False) -> "DataFrame":
    """A row for each student, as in term.csv. With `force`, also if marks may still change."""
    header, rows = work_out_term(course, force=force).table()
    return _frame(header, rows, dict.fromkeys(header[1:-1], float))


def items_frame(exam: Exam) -> "DataFrame":
    """The class report's item analysis: each item's mean share of its points, and its shares of verdicts."""
    verdicts = Verdict.CORRECT, Verdict.FOLLOW_THROUGH, Verdict.MISTAKE, Verdict.INCORRECT, Verdict.BLANK
    measures = ["difficulty", "discrimination", *(verdict.replace("-", "_") for verdict in verdicts)]
    rows = (
        [
            item.name,
            item.label,
            len(item.marks),
            item.difficulty,
            item.discrimination,
            *map(item.share, verdicts),
        ]
        for item in Analysis(scripts.load(exam, tables.totals(exam))).items
    )
    return _frame(
        ["item", "label", "students", *measures], rows, {"students": int} | dict.fromkeys(measures, float)
    )


def _frame(columns: Sequence[str], rows: Iterable[Sequence[Any]], numbers: Mapping[str, type]) -> "DataFrame":
    """Every column that is not among `numbers` is text, so that the id 007 stays as it is."""
    import pandas as pd

    table, series = list(rows), {}
    for place, name in enumerate(columns):
        sort, cells = numbers.get(name, str), [row[place] for row in table]
        typed = {cell: None if sort is float and cell in (None, "") else sort(cell) for cell in set(cells)}
        series[name] = pd.Series(list(map(typed.get, cells)), dtype=sort)
    return pd.DataFrame(series)
