"""An assessment's column in an LMS: its heading, what it is out of, and each student's cell."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted, first_few_and_count, suggest
from autograder.gradebook.exports import Column, Export, column_of
from autograder.gradebook.layouts import Layout
from autograder.gradebook.term_grades import Term, TermGrade
from autograder.record.current import Total
from autograder.record.results import Status
from autograder.record.students import Student
from autograder.rendering import show_points
from autograder.tables.headings import words


@dataclass(frozen=True)
class Filled:
    exam: Exam | Term
    column: Column
    out_of: Fraction
    cells: dict[int, str]
    """By the student's key, for those who have something to upload."""
    notes: list[str]


def title_of(exam: Exam | Term) -> str:
    """Recorded marks open without the assessment's file."""
    if isinstance(exam, Term):
        return "Term"
    return " ".join(exam.settings.title.split()) if exam.path.is_file() else exam.name


def choose(exam: Exam | Term, layout: Layout, export: Export | None, named: str) -> Column:
    """The column that was named, else the one with the assessment's title or name, else a new one."""
    known = export.columns if export else []
    wanted = {_spelling(text) for text in ([named] if named else [title_of(exam), exam.name])} - {()}
    fits = [column for column in known if column.heading == named] or [
        column for column in known if wanted & set(map(_spelling, column.titles))
    ]
    if len(fits) > 1:
        fix = exam.advice(Remedy.NAME_COLUMN, heading=fits[0].heading, lms=layout.label)
        raise AutograderError(
            f"{exam.name} could be the column {' or '.join(repr(column.heading) for column in fits)}. {fix}"
        )
    if fits:
        return fits[0]
    if named and export and known:
        raise AutograderError(
            f"{export.name} has no grade column {named!r}. {suggest(named, [c.heading for c in known])} "
            + exam.advice(Remedy.FRESH_EXPORT)
        )
    return column_of(layout, named) or Column(layout.new_column.format(title=named or title_of(exam)))


def fill(
    exam: Exam | Term,
    grades: Mapping[Student, Total | TermGrade],
    layout: Layout,
    column: Column,
    points: str,
    zeros: set[int],
) -> Filled:
    """`points` says what to do if the column is out of other points than ours: scale or keep.

    `zeros` are the keys of those whose missing work counts 0.
    """
    if layout.unfit and re.search(layout.unfit[0], column.heading):
        why = layout.unfit[1].format(renew=exam.advice(Remedy.NEW_EXPORT))
        raise AutograderError(f"The column {column.heading!r} can't take points. {why}")
    results = {s.key: (g.points, g.max_points) for s, g in grades.items() if g.points is not None}
    totals = Counter(most for _, most in results.values()) or Counter(g.max_points for g in grades.values())
    ours = max(totals, key=lambda most: (totals[most], most), default=Fraction(0))
    out_of = ours if column.points is None else column.points
    scale, notes = ours, []
    if show_points(out_of) != show_points(ours):
        notes.append(_on_other_points(exam, layout, column, ours, out_of, points))
        scale = out_of if points == "scale" else ours
    notes += _about_results(exam, layout, list(results.values()), ours)
    sign = ""
    if layout.percent_sign is not None and not column.titles and points != "keep" and ours:
        scale, sign = Fraction(100), layout.percent_sign
        out_of = ours if sign else scale
        notes.append(
            f"The marks of {exam.name} are percentages, since the column's points are not known. "
            f"Is it out of {show_points(ours)}? {exam.advice(Remedy.KEEP_POINTS)}"
        )
    cells = {
        # An LMS turns a percentage back into points, which must come out right to two decimals.
        key: show_points(got * scale / (most or 1), 6 if sign else 2) + sign
        for key, (got, most) in results.items()
        if most or not ours
    }
    if missing := [student for student in grades if student.key in zeros and cells]:
        cells |= {student.key: f"0{sign}" for student in missing}
        notes.append(
            f"{exam.name} was due and is missing, so it counts 0: {first_few_and_count(missing, 10)}."
        )
    if layout.excused:
        cells |= {s.key: layout.excused for s, g in grades.items() if g.status == Status.EXCUSED}
    return Filled(exam, column, out_of, cells, notes)


def _on_other_points(
    exam: Exam | Term, layout: Layout, column: Column, ours: Fraction, out_of: Fraction, points: str
) -> str:
    """The note for a column that is out of other points, or a refusal unless `points` says what to do."""
    clash = (
        f"{exam.name} is out of {show_points(ours)}, but {column.heading!r} is out of {show_points(out_of)}."
    )
    can_scale, advice = bool(out_of and ours), exam.advice
    if not points or (points == "scale" and not can_scale):
        fixes = [advice(Remedy.SCALE_POINTS)] * can_scale + [advice(Remedy.KEEP_POINTS)]
        raise AutograderError(
            f"{clash} {' '.join(fixes)} Or change the column in {layout.label}. {advice(Remedy.NEW_EXPORT)}"
        )
    return f"{clash} The marks are {'scaled' if points == 'scale' else 'kept as they are'}."


def _about_results(
    exam: Exam | Term, layout: Layout, results: list[tuple[Fraction, Fraction]], ours: Fraction
) -> Iterator[str]:
    """Each result is its points and what they are out of."""
    if others := sum(most != ours for _, most in results):
        yield (
            f"In {exam.name}, {counted(others, 'sheet is', 'sheets are')} not out of {show_points(ours)}. "
            "Those marks are scaled to it."
        )
    if above := sum(got > most for got, most in results):
        yield (
            f"In {exam.name}, a bonus takes {counted(above, 'result')} past 100%. Make sure that the column in "
            f"{layout.label} allows more than its maximum."
        )


def _spelling(title: str) -> tuple[str, ...]:
    """HW1 is hw-1, but HW 1.1 is not HW 11."""
    return tuple(re.findall(r"\d+|[^\d ]+", " ".join(words(title))))
