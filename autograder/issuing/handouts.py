"""The sheets for students, and the solutions and key for the instructor."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path

from autograder import files
from autograder.course.exam import Exam
from autograder.files import Written
from autograder.issuing.documents import Job, write_all
from autograder.issuing.prints import keep_prints
from autograder.issuing.provenance import note_handouts
from autograder.issuing.sheets import Confirm, Issue, decline, issue
from autograder.markup import MarkupError, to_html
from autograder.parallel import Progress, no_progress
from autograder.rendering import Mode, merge_for_printing


def generate(
    exam: Exam,
    formats: Sequence[str] = ("pdf",),
    *,
    draft: bool = False,
    confirm: Confirm = decline,
    progress: Progress = no_progress,
) -> Written:
    """Issue the sheets and write them to handouts/. A draft issues nothing, and goes to private/."""
    folder = exam.private / "draft" if draft else exam.handouts
    with exam.course.taking_turns():
        current = _issue(exam, draft, confirm, progress)
        if not draft:
            note_handouts(exam, current.sheets.values())
        jobs = _jobs(exam, Mode.SHEET, current, folder, draft)
        written = Written(notes=current.notes)
        ready = (
            stem for stem, _ in zip(jobs, write_all(exam, jobs, formats, written, progress), strict=True)
        )
        if "pdf" in formats:
            # Each sheet joins the pile when it is ready. Versions take turns, so neighbours get different ones.
            pile = chain(ready, islice(cycle(jobs), max(0, len(exam.course.students()) - len(jobs))))
            with files.replacing(folder / "print.pdf", exam.course.folders.staging) as scratch:
                merge_for_printing((Path(f"{stem}.pdf") for stem in pile), scratch)
                pdfs = ((job.cover.code, Path(f"{stem}.pdf").read_bytes()) for stem, job in jobs.items())
                keep_prints(exam, () if draft else pdfs)
            written.paths.append(folder / "print.pdf")
        else:
            list(ready)
    return written


def solutions(
    exam: Exam,
    formats: Sequence[str] = ("pdf",),
    *,
    draft: bool = False,
    confirm: Confirm = decline,
    progress: Progress = no_progress,
) -> Written:
    """Write each sheet's worked solution, and key.csv in the layout that `grade` reads."""
    from autograder.tables import write_csv

    folder = exam.private / "draft" if draft else exam.private
    with exam.course.taking_turns():
        current = _issue(exam, draft, confirm, progress)
        jobs = _jobs(exam, Mode.SOLUTION, current, folder / "solutions", draft)
        written = Written(notes=current.notes)
        rows = (
            [job.cover.version, item, key, job.cover.version]
            if job.cover.version
            else [job.cover.id, item, key]
            for job, keys in zip(
                jobs.values(), write_all(exam, jobs, formats, written, progress), strict=True
            )
            for item, key in keys
        )
        header = ["student", "item", "answer", *(["version"] if exam.settings.versions else [])]
        table = write_csv(header, rows)
        written.paths.append(exam.write(folder / "key.csv", table))
    return written


def _issue(exam: Exam, draft: bool, confirm: Confirm, progress: Progress) -> Issue:
    """The instructions are tried first, so that a fault in them names their file and issues nothing."""
    try:
        to_html(exam.settings.instructions)
    except MarkupError as error:
        raise exam.assessment.file.fault(["instructions"], str(error)) from error
    return issue(exam, draft=draft, confirm=confirm, progress=progress)


def _jobs(exam: Exam, mode: Mode, current: Issue, folder: Path, draft: bool) -> dict[Path, Job]:
    jobs = {
        folder / holder.file_name: Job.of(exam, mode, sheet, current.variants, holder.student)
        for holder, sheet in current.sheets.items()
    }
    if draft:
        return {
            stem: replace(job, cover=replace(job.cover, draft=True, code="draft"))
            for stem, job in jobs.items()
        }
    return jobs
