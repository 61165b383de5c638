"""Whether the marks on record are fit to leave the course, for a gradebook or as feedback."""

from autograder.course.exam import Exam
from autograder.errors import AutograderError, counted
from autograder.grading.tables import how_to_mark, recorded
from autograder.record import results
from autograder.record.results import CaseKind, Grade
from autograder.record.students import Student

# Each figure grows with every change that could move a mark. A first sheet moves none, but a second can.
_FIGURES = {
    "submissions": "SELECT count(*) FROM submissions WHERE assessment = ?",
    "decisions": "SELECT count(*) FROM decisions WHERE assessment = ? AND kind NOT IN ('accept', 'release')",
    "sheets": "SELECT count(*) - count(DISTINCT holder) FROM sheets WHERE assessment = ?",
    "merged students": "SELECT count(merged_into) FROM students WHERE ? IS NOT NULL",
}
_SETTINGS = {"problem", "deadline", "late_penalty", "follow_through"}


def basis(exam: Exam) -> dict[str, object]:
    """A summary of what a run would rest on now, apart from the problems' code."""
    found = {name: exam.record.rows(sql, exam.key)[0][0] for name, sql in _FIGURES.items()}
    if exam.path.is_file():
        settings = exam.settings.model_dump_json(include=_SETTINGS, exclude_defaults=True)
        found["settings"] = exam.code(settings, exam.course.settings.timezone)
    return found


def newer_than_marks(exam: Exam) -> list[str]:
    """The parts of the basis that have changed since the last run."""
    then = results.basis(exam.record, exam.key)
    return [name for name, figure in basis(exam).items() if then.get(name) != figure]


def settled(exam: Exam, *, force: bool = False) -> tuple[dict[Student, Grade], list[str]]:
    """The recorded grades, unless they may still change. With `force`, the reasons come back as notes."""
    grades, cases = recorded(exam)
    advice, doubts = exam.course.advice, []
    if newer := newer_than_marks(exam):
        doubts.append(
            f"The marks of {exam.name} are older than its {' and '.join(newer)}. {how_to_mark(exam)}"
        )
    if waiting := sum(case.kind != CaseKind.DISPUTE for case in cases):
        amount = counted(waiting, "case awaits", "cases await")
        see = advice(f"See `autograder review {exam.path.name}`.", "Press “Review” on the assessment's page.")
        doubts.append(f"In {exam.name}, {amount} review. {see}")
    if doubts and not force:
        fix = advice("add --force", "tick “Go on although the marks may still change”")
        raise AutograderError("\n".join([*doubts, f"To go on with the marks as they stand, {fix}."]))
    return grades, doubts
