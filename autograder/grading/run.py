"""Grading runs. One marks the whole class anew; the others mark only the students whom a change touches."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.exam import Exam
from autograder.errors import Remedy, counted
from autograder.grading import code_changes
from autograder.grading.code_changes import Revision
from autograder.grading.freshness import basis, can_mark_singly
from autograder.grading.grader import Grader
from autograder.grading.notes import about_problems, about_work
from autograder.grading.output import tables
from autograder.grading.output.pictures import write_pictures
from autograder.grading.points import issued_keys
from autograder.grading.screening import Screening
from autograder.importing import Imported, identify_senders, import_files
from autograder.issuing.documents import CodeChanged
from autograder.issuing.sheets import refuse_other_mode
from autograder.parallel import Progress, no_progress
from autograder.record import cases, changes, decisions, issued, received, students
from autograder.record.cases import Case
from autograder.record.decisions import Acceptance
from autograder.record.issued import VariantId
from autograder.record.results import Grade
from autograder.record.students import Standing, Student
from autograder.tables.frames import Source, as_paths


@dataclass
class Graded:
    """`moved` are those whose recorded marks this run changed."""

    grades: dict[Student, Grade]
    cases: list[Case]
    imported: Imported = field(default_factory=Imported)
    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    statuses: Counter[str] = field(default_factory=Counter)
    """How many of the class have each status."""

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.statuses.items())
        return f"<Graded: {counts}; {counted(len(self.cases), 'case')}>"

    @property
    def moved(self) -> list[Student]:
        return [student for student, grade in self.grades.items() if grade.moves]


def grade(
    exam: Exam,
    files: "Source | Iterable[Source]" = (),
    *,
    dry_run: bool = False,
    accept_changes: bool = False,
    force: bool = False,
    progress: Progress = no_progress,
) -> Graded:
    """Record the files or DataFrames, mark all that is on record, and write grades.csv and marks.csv.

    A dry run records nothing. If changed code would move keys or marks, the files are recorded and
    `CodeChanged` says what would move, unless `accept_changes` is set. A file whose answers mostly do not fit
    their sheets is refused, unless `force` is set.
    """
    with exam.course.taking_turns(), as_paths(files) as paths:
        if not dry_run:
            return _write(exam, _grade(exam, paths, False, accept_changes, force, progress), exam.private)
        with closing(exam.record.scratch_copy()) as scratch:
            rehearsed = exam.on_record(scratch)
            return _write(
                rehearsed, _grade(rehearsed, paths, True, True, force, progress), exam.private / "dry-run"
            )


def grade_changes(exam: Exam, *, progress: Progress = no_progress) -> Graded:
    """What `grade` does without files, by marking only those whom something has touched since.

    The result may hold only their grades.
    """
    with exam.course.taking_turns():
        if not can_mark_singly(exam):
            return grade(exam, progress=progress)
        grades = mark_students(exam, changes.unmarked(exam.record, exam.key), progress)
        return _write(exam, Graded(grades, cases.queue(exam.record, exam.key)), exam.private)


def mark_students(exam: Exam, keys: Iterable[int], progress: Progress = no_progress) -> dict[Student, Grade]:
    """Mark these students anew and store their results, if `can_mark_singly`. It writes no files.

    It waits for no command, so it can share a transaction with the decision or hand-in that calls for it.
    """
    grader = Grader(exam)
    outcomes = list(grader.outcomes(keys, progress))
    grades = {each.student: each.grade for each in outcomes}
    if differences := list(code_changes.differences(grades, {})):
        raise _code_changed(exam, differences, [])
    grader.store(outcomes)
    return grades


def _grade(
    exam: Exam, paths: list[Path], dry_run: bool, accept: bool, force: bool, progress: Progress
) -> Graded:
    record, sheets = exam.record, exam.issued_sheets()
    refuse_other_mode(exam, sheets)
    screen = None if force else Screening(exam)
    imported = import_files(exam, paths, dry_run=dry_run, screen=screen, progress=progress)
    if dry_run:
        _enrol_versions(exam)
    seen = basis(exam)  # Before reading, since the server may take decisions meanwhile.
    identify_senders(exam)
    revised = code_changes.revisions(exam, sheets, progress)
    issued_keys.of_assessment(record, exam.register())  # Now, so that no single hand-in has to build it.
    grader, directory = Grader(exam), exam.course.directory()
    outcomes = {each.student.key: each for each in grader.outcomes(directory.students, progress)}
    grades = {student: outcomes[key].grade for key, student in directory.students.items()}
    grades = {
        student: grade
        for student, grade in grades.items()
        if grade.moves or tables.is_listed(student, bool(grade.marks))
    }
    differences = list(code_changes.differences(grades, revised))
    if differences and not accept:
        raise _code_changed(exam, differences, imported.errors)
    with record.transaction():
        if differences:
            _accept(exam, revised, differences)
        grader.store(outcomes.values())
        changes.set_basis(record, grader.key, seen)
    works = [each.work for each in outcomes.values() if each.work]
    notes = about_problems(exam, sheets) + about_work(works, directory, grader.spare_pages)
    notes += [line for difference in differences for line in difference if dry_run]
    return Graded(grades, cases.queue(record, exam.key), imported, notes=notes)


def _enrol_versions(exam: Exam) -> None:
    """In a dry run, each version's rows of the key stand in as a student."""
    found = (
        (each.submission for each in received.submissions(exam.record, exam.key))
        if exam.settings.versions
        else ()
    )
    letters = {each.version for each in found if each.identifiers.get("any") == each.version != ""}
    for key, letter in enumerate(sorted(letters), 10**12):
        students.save(
            exam.record, Student(key, letter, str(key), f"Version {letter}", "", "", Standing.LEFT, key)
        )


def _accept(exam: Exam, revised: dict[VariantId, Revision], differences: list[list[str]]) -> None:
    issued.add_variants(
        exam.record, key := exam.register(), {id: each.stored for id, each in revised.items()}
    )
    reason = " ".join(sentence for sentence, *_ in differences)
    decisions.add(exam.record, key, Acceptance(reason=reason, author=decisions.user()))


def _code_changed(exam: Exam, differences: list[list[str]], errors: list[str]) -> CodeChanged:
    advice = f"What was handed in is on record, and no mark has moved. {exam.advice(Remedy.ACCEPT_CHANGES)}"
    return CodeChanged("\n".join([*errors, *(line for each in differences for line in each), advice]))


def _write(exam: Exam, result: Graded, folder: Path) -> Graded:
    result.paths = tables.write(exam, result.grades, result.cases, folder) + write_pictures(
        exam, result.cases, folder
    )
    result.statuses.update(total.status for total in tables.totals(exam).values())
    return result
