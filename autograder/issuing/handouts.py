"""The sheets for students, and the solutions and key for the instructor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice

from autograder import files
from autograder.course.exam import Exam
from autograder.course.extras import try_instructions
from autograder.files import Written
from autograder.issuing.documents import Job
from autograder.issuing.inputs import digest
from autograder.issuing.manifest import HANDOUTS, Made, Manifest
from autograder.issuing.prints import keeping_prints
from autograder.issuing.provenance import note_handouts
from autograder.issuing.sheets import Confirm, Issue, decline, issue
from autograder.issuing.writing import PILE, Update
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
        manifest = Manifest(exam, "draft" if draft else HANDOUTS, folder)
        if not draft:
            note_handouts(manifest, current.sheets.values())
        update = Update(manifest, _jobs(exam, Mode.SHEET, current, draft), formats)
        update.written.notes += current.notes
        if "pdf" not in update.formats:
            return update.finish(progress)
        ready = update.run(progress)
        _write_pile(update, (stem for stem, _ in ready) if draft else keeping_prints(update, ready))
    return update.written


def _write_pile(update: Update, ready: Iterator[str]) -> None:
    """Each sheet joins the pile when it is ready. Versions take turns, so neighbours get different ones."""
    manifest, course = update.manifest, update.manifest.exam.course
    copies = list(islice(cycle(update.jobs), max(0, len(course.students()) - len(update.jobs))))
    path, inputs = manifest.folder / f"{PILE}.pdf", digest(update.inputs, copies)
    if manifest.current(PILE, inputs) and not any("pdf" in task.formats for task in update.tasks.values()):
        list(ready)
        update.written.unchanged.append(path)
    else:
        with files.replacing(path, course.folders.staging) as scratch:
            merge_for_printing((manifest.folder / f"{stem}.pdf" for stem in chain(ready, copies)), scratch)
        manifest.documents[PILE] = Made(inputs, {path.name: files.state_of(path)}, {})
        manifest.save()
    update.written.paths.append(path)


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
        jobs = _jobs(exam, Mode.SOLUTION, current, draft)
        manifest = Manifest(exam, "draft-solutions" if draft else "solutions", folder / "solutions")
        update = Update(manifest, jobs, formats)
        update.written.notes += current.notes
        rows = (
            [cover.version, item, key, cover.version] if cover.version else [cover.id, item, key]
            for cover, made in ((jobs[stem].cover, made) for stem, made in update.run(progress))
            for item, key in made.keys.items()
        )
        header = ["student", "item", "answer", *(["version"] if exam.settings.versions else [])]
        path, table = folder / "key.csv", write_csv(header, rows)
        if path.is_file() and path.read_bytes() == table:
            update.written.unchanged.append(path)
        else:
            exam.write(path, table)
        update.written.paths.append(path)
    return update.written


def _issue(exam: Exam, draft: bool, confirm: Confirm, progress: Progress) -> Issue:
    try_instructions(exam.assessment)
    return issue(exam, draft=draft, confirm=confirm, progress=progress)


def _jobs(exam: Exam, mode: Mode, current: Issue, draft: bool) -> dict[str, Job]:
    jobs = {
        holder.file_name: Job.of(exam, mode, sheet, current.variants, holder.student)
        for holder, sheet in current.sheets.items()
    }
    if draft:
        return {
            stem: replace(job, cover=replace(job.cover, draft=True, code="draft"))
            for stem, job in jobs.items()
        }
    return jobs
