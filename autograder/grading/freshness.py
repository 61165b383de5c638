"""Whether the marks on record are up to date, and fit to leave the course as grades or feedback."""

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted
from autograder.grading.output.tables import program_version, recorded, totals
from autograder.record import changes, rosters, students
from autograder.record.cases import Case, CaseKind
from autograder.record.cases import queue as case_queue
from autograder.record.changes import Basis
from autograder.record.current import Total
from autograder.record.results import Grade
from autograder.record.students import Student

# Any other setting may move a mark.
_NOT_ABOUT_MARKS = {
    "logo", "cover_page", "formula_sheet", "tables", "append",
    "title", "instructions", "paper", "versions", "shuffle", "online", "opens", "time_limit", "regrade_deadline",
    "attempts", "new_numbers", "photos",
}  # fmt: skip


def basis(exam: Exam) -> Basis:
    """What everyone's marks would rest on now."""
    code = exam.code(program_version(), [entry.fingerprint for entry in exam.assessment.entries.values()])
    record = exam.record
    return Basis(
        changes.of_everyone(record, exam.key),
        students.merges(record),
        _settings(exam),
        rosters.count(record),
        code,
    )


def can_mark_singly(exam: Exam) -> bool:
    """Whether marking the students whom a change touched gives what marking everyone would."""
    return changes.basis(exam.record, exam.key) == basis(exam)


def newer_than_marks(exam: Exam) -> list[str]:
    """What has changed since the marks on record were worked out. It needs no problem's code."""
    record, then = exam.record, changes.basis(exam.record, exam.key) or Basis(0, 0, "")
    newer = {
        "submissions, decisions or sheets": changes.of_everyone(record, exam.key) != then.changes
        or changes.unmarked(record, exam.key),
        "merged students": students.merges(record) != then.merges,
        "settings": exam.path.is_file() and _settings(exam) != then.settings,
    }
    return [name for name, changed in newer.items() if changed]


def final_grades(exam: Exam, *, force: bool = False) -> tuple[dict[Student, Grade], list[str]]:
    """The recorded grades, unless they may still change. With `force`, the reasons come back as notes."""
    grades, queue = recorded(exam)
    return grades, _doubts(exam, queue, force)


def final_totals(exam: Exam, *, force: bool = False) -> tuple[dict[Student, Total], list[str]]:
    """The same without each item's mark, which takes most of the time to load."""
    return totals(exam), _doubts(exam, case_queue(exam.record, exam.key), force)


def _doubts(exam: Exam, cases: list[Case], force: bool) -> list[str]:
    doubts = awaiting_review(exam, cases)
    if newer := newer_than_marks(exam):
        doubts.insert(
            0,
            f"The marks of {exam.name} are older than its {' and '.join(newer)}. {exam.advice(Remedy.GRADE)}",
        )
    if doubts and not force:
        raise AutograderError("\n".join([*doubts, exam.advice(Remedy.FORCE_MARKS)]))
    return doubts


def awaiting_review(exam: Exam, cases: list[Case]) -> list[str]:
    """A sentence on the cases that may still move marks, if there are any."""
    waiting = sum(case.kind is not CaseKind.DISPUTE for case in cases)
    amount = counted(waiting, "case awaits", "cases await")
    return [f"In {exam.name}, {amount} review. {exam.advice(Remedy.REVIEW)}"] if waiting else []


def _settings(exam: Exam) -> str:
    settings = exam.settings.model_dump_json(exclude=_NOT_ABOUT_MARKS, exclude_defaults=True)
    extra_minutes = [(each.student, each.minutes) for each in exam.accommodations()]  # They move deadlines.
    return exam.code(settings, exam.course.settings.timezone, *extra_minutes)
