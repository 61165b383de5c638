"""Whether the marks on record are up to date, and fit to leave the course as grades or feedback."""

from autograder.authoring.bank import BANK
from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted
from autograder.grading.output.tables import program_version, totals
from autograder.record import changes, rosters, students
from autograder.record.cases import Case
from autograder.record.cases import queue as case_queue
from autograder.record.changes import Basis
from autograder.record.current import Total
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
        _own_problems(exam),
        program_version(),
    )


def can_mark_singly(exam: Exam) -> bool:
    """Whether marking the students whom a change touched gives what marking everyone would."""
    return changes.basis(exam.record, exam.key) == basis(exam)


def newer_than_marks(exam: Exam) -> list[str]:
    """What has changed since the marks on record were worked out."""
    record, then = exam.record, changes.basis(exam.record, exam.key) or Basis(0, 0, "")
    newer = {
        "submissions, decisions or sheets": changes.of_everyone(record, exam.key) != then.changes
        or changes.unmarked(record, exam.key),
        "merged students": students.merges(record) != then.merges,
        "settings": exam.path.is_file() and _settings(exam) != then.settings,
        "problems": exam.path.is_file() and then.own_problems not in (None, _own_problems(exam)),
    }
    return [name for name, changed in newer.items() if changed]


def outdated(exam: Exam) -> list[str]:
    """A sentence on that, if anything has changed."""
    newer = " and its ".join(newer_than_marks(exam))
    return (
        [f"The marks of {exam.name} are older than its {newer}. {exam.advice(Remedy.GRADE)}"] if newer else []
    )


def final_totals(exam: Exam, *, force: bool = False) -> tuple[dict[Student, Total], list[str]]:
    """The recorded totals, unless they may still change. With `force`, the reasons come back as notes."""
    return totals(exam), check_final(exam, force=force)


def check_final(exam: Exam, *, force: bool = False) -> list[str]:
    """Stop if the recorded marks may still change, unless `force` is set. It returns what their user should know."""
    doubts = outdated(exam) + awaiting_review(exam, case_queue(exam.record, exam.key))
    if doubts and not force:
        raise AutograderError("\n".join([*doubts, exam.advice(Remedy.FORCE_MARKS)]))
    return doubts + _from_other_release(exam)


def awaiting_review(exam: Exam, cases: list[Case]) -> list[str]:
    """A sentence on the cases that may still move marks, if there are any."""
    waiting = sum(case.kind.holds_back_the_grade for case in cases)
    amount = counted(waiting, "case awaits", "cases await")
    return [f"In {exam.name}, {amount} review. {exam.advice(Remedy.REVIEW)}"] if waiting else []


def _from_other_release(exam: Exam) -> list[str]:
    """An upgrade does not outdate marks, or every assessment of the term would have to be graded again."""
    if (then := changes.basis(exam.record, exam.key)) and then.release != program_version():
        return [
            f"{exam.name} was marked by another release of autograder. Grade it to see if any mark moves."
        ]
    return []


def _own_problems(exam: Exam) -> str:
    """A digest of the files of the course's own problems in it. Without any, no problem is loaded."""
    try:
        entries = exam.assessment.entries.values() if any(exam.course.folders.problems.glob("*")) else ()
    except AutograderError:  # They loaded when the marks were worked out.
        return "broken"
    problems = (entry.authored for entry in entries)
    return "".join(each.digest for each in problems if each.path and not each.path.is_relative_to(BANK))


def _settings(exam: Exam) -> str:
    settings = exam.settings.model_dump_json(exclude=_NOT_ABOUT_MARKS, exclude_defaults=True)
    extra_minutes = [(each.student, each.minutes) for each in exam.accommodations()]  # They move deadlines.
    return exam.code(settings, exam.course.settings.timezone, *extra_minutes)
