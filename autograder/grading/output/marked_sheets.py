"""Each student's marked sheet, from the marks on record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted
from autograder.files import Written
from autograder.grading.freshness import outdated
from autograder.grading.grader import Grader
from autograder.grading.output.scripts import script_of
from autograder.grading.output.tables import recorded
from autograder.grading.work.headings import Headings, headings_of
from autograder.issuing.documents import Job
from autograder.issuing.manifest import Manifest
from autograder.issuing.writing import Update
from autograder.parallel import Progress, no_progress
from autograder.record import issued, printed, received, students
from autograder.record.decisions import Reading, Settlement, of_kind
from autograder.record.items import Item
from autograder.record.results import Grade, Status
from autograder.record.students import Student
from autograder.rendering import Marked, Mode, show_score
from autograder.submissions.submission import UNREAD


def feedback(
    exam: Exam, formats: Sequence[str] = ("pdf",), *, force: bool = False, progress: Progress = no_progress
) -> Written:
    """Write feedback for everyone who has a result, and delete it for those who no longer have one.

    It stops if something has changed since the marks were worked out, unless `force` is set.
    """
    with exam.course.taking_turns():
        grades, _ = recorded(exam)
        if (notes := outdated(exam)) and not force:
            raise AutograderError(notes[0])
        folder = exam.private / "feedback"
        jobs = {student.file_name: job for student, job in feedback_jobs(exam, grades)}
        if not jobs:
            raise AutograderError(
                f"Nobody has a result in {exam.name} yet. {exam.advice(Remedy.GRADE_FILES)}"
            )
        written = Update(Manifest(exam, "feedback", folder), jobs, formats).finish(progress)
        written.notes += notes
        without = {student.file_name for student in grades if student.file_name not in jobs}
        for path in folder.glob("*.*"):
            if path.stem in without:
                path.unlink()
        if waiting := sum(grade.status == Status.REVIEW for grade in grades.values()):
            written.notes.append(
                f"{counted(waiting, 'student has', 'students have')} answers that await review; their feedback says so."
            )
        return written


def feedback_jobs(exam: Exam, grades: Mapping[Student, Grade]) -> Iterator[tuple[Student, Job]]:
    """What to render for each of these students who has a result."""
    marked = {student: grade for student, grade in grades.items() if grade.has_result}
    codes = [grade.sheet for grade in marked.values()]
    holder = issued.holder_of(exam.record, codes[0]) if len(codes) == 1 else None
    sheets = {
        sheet.code: sheet for own in issued.sheets(exam.record, exam.key, holder).values() for sheet in own
    }
    variants = issued.variants(exam.record, exam.key, holder)
    grader = Grader(exam) if marked and printed.any_scans(exam.record) else None
    for student, grade in marked.items():
        sheet = sheets[grade.sheet].with_generations(grade.generations)
        records = students.records_of(exam.record, student.key)
        decided = exam.decisions_in_force([each.key for each in records])
        readings = {reading.key: reading.text for reading in of_kind(decided, Reading)}
        headings = headings_of(exam.slots(sheet))
        if headings.labels.keys() != {mark.item for mark in grade.marks}:
            raise AutograderError(
                f"The problems of {exam.path.name} have changed. {exam.advice(Remedy.GRADE)}"
            )
        work = grader and grader.work_of(records)
        script = script_of(exam.record, work) if work else ()
        images, on_script = _images(exam, grade, headings), {item for page in script for item in page.places}
        marks: dict[str, Marked] = {
            m.item: Marked(
                "" if m.answer == UNREAD and m.item in on_script else m.answer,
                m.verdict, m.points, m.max_points, m.reason, readings.get(m.decision or 0, ""),
                image="" if m.item in on_script else images.get(m.item, ""),
                is_scanned=m.item in on_script or m.item in images,
                of_whole=m.of_whole, bonus=m.bonus, rubric=m.rubric,
            )
            for m in grade.marks
        }  # fmt: skip
        job = Job.of(exam, Mode.FEEDBACK, sheet, variants, student)
        score = show_score(grade.points or 0 * grade.max_points, grade.max_points)
        notes = tuple(_notes(grade, of_kind(decided, Settlement)))
        cover = replace(job.cover, score=score, notes=notes, script=script)
        yield student, replace(job, cover=cover, marks=marks)


def _images(exam: Exam, grade: Grade, headings: Headings) -> dict[Item, str]:
    """The pictures of the scanned answers that count."""
    pictured = {
        (key, headings.find(heading)): image
        for key in {mark.submission for mark in grade.marks if mark.submission}
        for heading, image in received.submission(exam.record, key).images.items()
    }
    return {m.item: image for m in grade.marks if (image := pictured.get((m.submission or 0, m.item)))}


def _notes(grade: Grade, settled: list[Settlement]) -> Iterator[str]:
    if grade.status == Status.REVIEW:
        yield "Some of your work awaits review, so this total may change."
    labels = {mark.item: mark.label for mark in grade.marks}
    for decision in settled:
        outcome = "upheld" if decision.upheld else "not upheld"
        yield f"Your request about {labels.get(decision.item, decision.item)} was {outcome}. {decision.reason}"
