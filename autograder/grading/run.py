"""A grading run: record the files, then work out every grade anew from all that is on record."""

from collections.abc import Iterable
from pathlib import Path

from autograder.course.exam import Exam
from autograder.grading import automatic, tables
from autograder.grading.comparing import code_difference, compare
from autograder.grading.grader import Graded, Grader
from autograder.grading.importing import import_files
from autograder.grading.pictures import write_pictures
from autograder.grading.settled import basis
from autograder.issuing.documents import CodeChanged
from autograder.issuing.sheets import refuse_other_mode
from autograder.parallel import Progress, no_progress
from autograder.record import decisions, issued, results
from autograder.record.decisions import Act


def grade(
    exam: Exam,
    files: Iterable[Path | str] = (),
    *,
    dry_run: bool = False,
    accept_changes: bool = False,
    progress: Progress = no_progress,
) -> Graded:
    """Record the files, mark all that is on record, and write grades.csv and marks.csv.

    A dry run records nothing. If changed code would move keys or marks, the files are recorded and
    `CodeChanged` says what would move, unless `accept_changes` is set.
    """
    with exam.course.taking_turns():
        sheets, variants = exam.issued_sheets(), issued.variants(exam.record, exam.key)
        refuse_other_mode(exam, sheets)
        imported = import_files(exam, map(Path, files), dry_run=dry_run, progress=progress)
        seen = basis(exam)  # Before reading, since the server may save answers meanwhile.
        news = seen != results.basis(exam.record, exam.key)
        revisions = automatic.revisions(exam, sheets, variants, progress)
        result = Grader(exam, sheets, variants, imported).result(progress)
        changed = compare(exam, result)
        difference = list(code_difference(result, revisions))
        if dry_run:
            result.notes += difference
        elif difference and not accept_changes:
            command = f"autograder grade {exam.path.name} --accept-changes"
            fix = exam.course.advice(
                f"run `{command}`", f"run `{command}` in a terminal, in the course's folder"
            )
            advice = f"What was handed in is on record, and no mark has moved. To accept this, {fix}."
            raise CodeChanged("\n".join([*imported.errors, *difference, advice]))
        elif changed or difference or news or result.cases != results.queue(exam.record, exam.key):
            with exam.record.transaction():
                key = exam.register()
                if difference:
                    issued.add_variants(exam.record, key, {id: each.stored for id, each in revisions.items()})
                    reason = " ".join(line for line in difference if not line.startswith(" ")).rstrip(":")
                    decisions.add(exam.record, key, Act.ACCEPT, decisions.user(), reason=reason)
                results.add_run(exam.record, key, changed, result.cases, seen)
        folder = exam.private / ("dry-run" if dry_run else "")
        result.paths = tables.write(exam, result.grades, result.cases, folder)
        result.paths += write_pictures(exam, result.cases, folder, imported.pending)
        return result
