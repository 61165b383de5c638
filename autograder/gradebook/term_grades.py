"""The term's grade: each category's mean percentage, weighted as course.toml says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from autograder.authoring import exact
from autograder.course.course import Course
from autograder.course.exam import Exam, files_of
from autograder.course.settings import CategorySettings, CourseSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError, Remedy, suggest
from autograder.files import Written
from autograder.gradebook.missing import overdue
from autograder.grading import is_graded
from autograder.grading.freshness import final_totals
from autograder.record import issued, received
from autograder.record.current import Total
from autograder.record.results import Grade, Status
from autograder.record.students import Student
from autograder.rendering import show_points
from autograder.tables import write_csv


class TermGrade(NamedTuple):
    """Percentages. Each is None as long as nothing counts towards it."""

    categories: dict[str, Fraction | None]
    percent: Fraction | None
    letter: str

    @property
    def points(self) -> Fraction | None:
        """In a gradebook, the term is out of 100."""
        return self.percent

    @property
    def max_points(self) -> Fraction:
        return Fraction(100)

    @property
    def status(self) -> Status:
        return Status.MISSING if self.percent is None else Status.GRADED


@dataclass(frozen=True, eq=False)
class Term:
    """Everyone's grade for the term. In an LMS it is one more column, named as an assessment's would be."""

    course: Course
    grades: dict[Student, TermGrade]
    notes: list[str]
    name = "term"

    @property
    def private(self) -> Path:
        return self.course.folders.private

    def advice(self, remedy: Remedy, **about: object) -> str:
        return remedy.advice(exam=self.name, **about)

    def table(self) -> tuple[list[str], list[list[str | Fraction | None]]]:
        header = [
            "student",
            *(category.name for category in self.course.settings.category),
            "percent",
            "letter",
        ]
        return header, [
            [s.id, *each.categories.values(), each.percent, each.letter] for s, each in self.grades.items()
        ]


def term(course: Course, *, force: bool = False) -> Written:
    """Write private/term.csv from the marks on record. With `force`, also if those may still change."""
    with course.taking_turns():
        found = work_out_term(course, force=force)
        header, rows = found.table()
        cells = (
            [show_points(cell) if isinstance(cell, Fraction) else cell or "" for cell in row] for row in rows
        )
        return Written(
            [course.folders.write(found.private / "term.csv", write_csv(header, cells))], found.notes
        )


def work_out_term(course: Course, *, force: bool = False) -> Term:
    students, notes = course.students(), []
    shares: dict[int, dict[str, Fraction]] = {student.key: {} for student in students}
    if not course.settings.category:
        raise AutograderError(
            f"course.toml does not say what counts for the term. {Remedy.ADD_CATEGORIES.advice()}"
        )
    check_categories(course, SettingsFile(course.folders.settings))
    for name in _known(course):
        if not any(lists(category.assessments, name) for category in course.settings.category):
            notes.append(f"{name} is in no category, so it does not count.")
        elif is_graded(exam := Exam(course, course.folders.root / f"{name}.toml")):
            grades, doubts = final_totals(exam, force=force)
            notes += doubts
            for key, share in _shares(exam, students, grades):
                shares[key][name] = share
        elif received.any_submissions(course.record, exam.key) and not force:
            raise AutograderError(f"{name} has answers but no marks yet. {exam.advice(Remedy.GRADE)}")
        else:
            notes.append(f"{name} has no marks yet, so it does not count.")
    return Term(
        course, {student: term_grade(course.settings, shares[student.key]) for student in students}, notes
    )


def term_grade(settings: CourseSettings, shares: Mapping[str, Fraction]) -> TermGrade:
    """One student's grade, from their share of the points in each assessment that counts for them."""
    means = {
        each.name: _mean(each, [s for name, s in shares.items() if lists(each.assessments, name)])
        for each in settings.category
    }
    counting = [
        (exact(each.weight), mean) for each in settings.category if (mean := means[each.name]) is not None
    ]
    if not (weights := sum(weight for weight, _ in counting)):
        return TermGrade(means, None, "")
    percent = sum((weight * mean for weight, mean in counting), Fraction(0)) / weights
    # By the percentage as it is shown, so that nobody reads 90 beside a B.
    reached = [letter for letter, least in settings.letters.items() if round(percent, 2) >= exact(least)]
    return TermGrade(means, percent, max(reached, key=settings.letters.__getitem__, default=""))


def share_of(grade: Grade | Total | None, *, is_due: bool) -> Fraction | None:
    """What an assessment adds to a student's term. None if it is left out."""
    if grade is None or grade.status == Status.MISSING:
        return Fraction(0) if is_due and (grade is None or grade.max_points) else None
    return grade.points / grade.max_points if grade.points is not None and grade.max_points else None


def _shares(
    exam: Exam, students: list[Student], grades: Mapping[Student, Total]
) -> Iterable[tuple[int, Fraction]]:
    by_key, due = (
        {s.key: grade for s, grade in grades.items()},
        overdue(exam, students, without_deadline=True),
    )
    found = ((each.key, share_of(by_key.get(each.key), is_due=each.key in due)) for each in students)
    return [(key, share) for key, share in found if share is not None]


def _mean(category: CategorySettings, shares: list[Fraction]) -> Fraction | None:
    kept = sorted(shares)[min(category.drop_lowest, len(shares) - 1) :]
    return 100 * sum(kept, Fraction(0)) / len(kept) if kept else None


def lists(patterns: Iterable[str], name: str) -> bool:
    """Whether the assessment is among those of a category."""
    return any(_fits(pattern, name) for pattern in patterns)


def _fits(pattern: str, name: str) -> bool:
    return fnmatchcase(name.casefold(), pattern.casefold().removesuffix(".toml"))


def _known(course: Course) -> list[str]:
    return list(
        dict.fromkeys([*(path.stem for path in files_of(course)), *issued.assessments(course.record)])
    )


def check_categories(course: Course, file: SettingsFile) -> None:
    """A mistyped name would silently leave an assessment out, and a repeated one count it twice."""
    categories, known = file.read(CourseSettings).category, _known(course)
    for index, category in enumerate(categories):
        place = "category", index, "assessments"
        for pattern in category.assessments:
            if "*" not in pattern and not any(_fits(pattern, name) for name in known):
                raise file.fault(place, f"There is no assessment {pattern!r}. {suggest(pattern, known)}")
        for name in known:
            if lists(category.assessments, name) and (
                other := next((c for c in categories[:index] if lists(c.assessments, name)), None)
            ):
                raise file.fault(place, f"{name} is in {other.name} too. Leave it in one category.")
