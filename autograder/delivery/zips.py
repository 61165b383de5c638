"""Feedback as the zip that Canvas or Moodle takes back."""

from collections import defaultdict
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder import files, parallel
from autograder.course.exam import Exam
from autograder.delivery import contents
from autograder.delivery.uploads import ACCOUNTS, owners
from autograder.errors import AutograderError, counted, first_few_and_count, suggest
from autograder.files import Written
from autograder.parallel import Progress, no_progress
from autograder.record.students import Standing

_NO_UPLOAD = {
    "canvas": "no file of theirs is in a download from Canvas, which takes feedback only for named uploads",
    "moodle": "they are in no download from Moodle",
}
_ADVICE = {
    "canvas": "In Canvas, open the assignment and choose Re-Upload Submissions. Canvas shows each file under the "
    "name of the student's upload, so tell students to save it with the ending .{format}.",
    "moodle": "In Moodle, turn on Feedback files in the assignment's settings, and choose Upload multiple "
    "feedback files in a zip.",
}


def feedback_zip(
    exam: Exam, to: str, format: str = "pdf", *, force: bool = False, progress: Progress = no_progress
) -> Written:
    """Write each student's feedback under the numbers that the LMS gave their upload."""
    if to not in ACCOUNTS:
        raise AutograderError(f"There is no feedback zip for {to!r}. {suggest(to, ACCOUNTS)}")
    contents.check_formats([format])
    with exam.course.taking_turns():
        directory = exam.course.directory()
        students = list(directory.students.values())
        found = contents.feedback(exam, students, force)
        stems, doubts = owners(exam, to, directory)
        jobs = {
            stem: found.ready[student.key].job
            for stem, student in stems.items()
            if student.key in found.ready
        }
        named, left_out = set(stems.values()), defaultdict(list)
        for student in students:
            if student.key in found.ready and student not in named:
                left_out[doubts.get(student, _NO_UPLOAD[to])].append(str(student))
            elif student.key not in found.ready and student.standing != Standing.LEFT:
                left_out[found.lacking[student.key]].append(str(student))
        notes = [
            f"Left out ({reason}): {first_few_and_count(names, 30)}." for reason, names in left_out.items()
        ]
        if not jobs:
            need = f" The zip is named after {to.title()}'s download of the submissions, which must have been graded."
            raise AutograderError(
                "\n".join([f"There is no feedback to put in it.{'' if stems else need}", *notes])
            )
        path, tasks = exam.private / f"feedback-{to}.zip", [(job, [format]) for job in jobs.values()]
        with files.replacing(path, exam.course.folders.staging) as scratch, ZipFile(scratch, "w") as archive:
            rendered = parallel.run(contents.render, tasks, "Rendering", progress)
            for stem, [(_, document)] in zip(jobs, rendered, strict=True):
                archive.writestr(ZipInfo(f"{stem}_feedback.{format}"), document, ZIP_DEFLATED)
    count = f"It holds {counted(len(jobs), 'file')}. {_ADVICE[to].format(format=format)}"
    return Written([path], [*found.notes, count, *notes])
