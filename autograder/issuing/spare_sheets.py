"""Sheets for students who are not on the roster, and extra pages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

from autograder.course.exam import Exam
from autograder.files import Written
from autograder.issuing.documents import Job
from autograder.issuing.manifest import Manifest
from autograder.issuing.prints import keep_prints, keeping_prints
from autograder.issuing.sheets import Holder, freeze, holders, prepare
from autograder.issuing.writing import Update
from autograder.parallel import Progress, no_progress
from autograder.record.issued import spare_holder
from autograder.rendering import Mode


def spares(exam: Exam, count: int = 3, *, progress: Progress = no_progress) -> Written:
    """Write an extra page and `count` spare sheets, with lines for a name and an id, to handouts/EXAM/spare/.

    Each spare sheet has numbers of its own. With versions, it is one of those.
    """
    folder = exam.handouts / "spare"
    with exam.course.taking_turns():
        exam.issued_sheets()
        jobs = {f"spare-{number}": job for number, job in enumerate(_jobs(exam, count), 1)}
        update = Update(Manifest(exam, "spare", folder), jobs, ["pdf"])
        list(keeping_prints(update, update.run(progress)))
        extra = exam.assessment.materials.renderer.extra_page(replace(exam.cover(), code=exam.code("extra")))
        keep_prints(exam, [("", extra)])
        update.written.paths.append(exam.write(folder / "extra-page.pdf", extra))
    return update.written


def _jobs(exam: Exam, count: int) -> Iterator[Job]:
    own = (Holder(spare_holder(number), f"spare-{number}") for number in range(1, count + 1))
    for holder in islice(cycle(holders(exam)), count) if exam.settings.versions else own:
        freeze(exam, current := prepare(exam, only=holder))
        job = Job.of(exam, Mode.SHEET, current.sheets[holder], current.variants, None)
        yield replace(job, cover=replace(job.cover, file_stem=holder.file_name))
