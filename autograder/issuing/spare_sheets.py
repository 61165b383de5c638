"""Sheets for students who are not on the roster, and extra pages."""

from dataclasses import replace
from itertools import cycle, islice

from autograder.course.exam import Exam
from autograder.files import Written
from autograder.issuing.documents import Job, write_all
from autograder.issuing.prints import keep_prints
from autograder.issuing.sheets import issue
from autograder.parallel import Progress, no_progress
from autograder.rendering import Mode


def spares(exam: Exam, count: int = 3, *, progress: Progress = no_progress) -> Written:
    """Write an extra page and `count` spare sheets to handouts/EXAM/spare/. All may be photocopied.

    A spare sheet has the numbers of a sheet that was issued, with empty lines for the name and the id.
    """
    folder = exam.handouts / "spare"
    with exam.course.taking_turns():
        exam.issued_sheets()
        current, jobs, written = issue(exam, progress=progress), {}, Written()
        # By their codes, so that nobody can tell whose numbers they have.
        sheets = sorted(current.sheets.values(), key=lambda sheet: sheet.code)
        for number, sheet in enumerate(islice(cycle(sheets), count), 1):
            job, stem = Job.of(exam, Mode.SHEET, sheet, current.variants, None), f"spare-{number}"
            jobs[folder / stem] = replace(job, cover=replace(job.cover, file_stem=sheet.version or stem))
        list(write_all(exam, jobs, ["pdf"], written, progress))
        extra = exam.assessment.materials.renderer.extra_page(replace(exam.cover(), code=exam.code("extra")))
        sheet_pdfs = ((job.cover.code, stem.with_suffix(".pdf").read_bytes()) for stem, job in jobs.items())
        keep_prints(exam, [*sheet_pdfs, ("", extra)])
        written.paths.append(exam.write(folder / "extra-page.pdf", extra))
    return written
