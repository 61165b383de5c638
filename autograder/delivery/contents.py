"""What each student is to get. Documents are rendered from the record, never taken from a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from autograder.course import links
from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.grading.freshness import check_final
from autograder.grading.holds import holds
from autograder.grading.output.marked_sheets import feedback_jobs
from autograder.grading.output.tables import recorded
from autograder.issuing.documents import Job
from autograder.issuing.sheets import refuse_other_mode
from autograder.record import issued
from autograder.record.results import Status
from autograder.record.students import Student
from autograder.rendering import FORMATS, Mode, data_file, data_file_name

Files = list[tuple[str, bytes]]


class Content(NamedTuple):
    document: str
    """Changes when the student has something new to learn, but not with the wording or the format."""
    job: Job | None = None
    link: str = ""


@dataclass
class Contents:
    """By the student's key: what they get, or why there is nothing."""

    ready: dict[int, Content] = field(default_factory=dict)
    lacking: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def sheets(exam: Exam, students: Sequence[Student], force: bool) -> Contents:
    file, opens = exam.path.name, exam.settings.opens
    if exam.settings.versions:
        raise AutograderError(f"{exam.name} has versions, so there is no personal sheet to mail.")
    history = exam.issued_sheets()
    refuse_other_mode(exam, history)
    if opens and exam.course.moment(opens) > datetime.now(UTC) and not force:
        raise AutograderError(f"{exam.name} has not opened yet. To mail its sheets now, add --force.")
    variants, found = issued.variants(exam.record, exam.key), Contents()
    for student in students:
        own = history.get(issued.student_holder(student.key))
        names = {slot.name for slot in own[-1].slots} if own else set()
        if own and all(
            sum(e.name in names for e in pool.members) >= pool.pick for pool in exam.assessment.pools
        ):
            job = Job.of(exam, Mode.SHEET, own[-1], variants, student)
            found.ready[student.key] = Content(exam.code("mail", own[-1].holder, exam.slots(own[-1])), job)
        else:
            found.lacking[student.key] = f"no complete sheet: run `autograder generate {file}`"
    return found


def personal_links(exam: Exam, students: Sequence[Student], force: bool) -> Contents:
    if not links.remembered_url(exam.course):
        raise AutograderError(
            "The links would work on this computer only. Give the server's address first, with "
            "`autograder links --base-url https://…`."
        )
    urls = {student.key: links.link(exam.course, student) for student in students}
    return Contents({key: Content(exam.code("mail", url), link=url) for key, url in urls.items()})


def feedback(exam: Exam, students: Sequence[Student], force: bool) -> Contents:
    grades, _ = recorded(exam)
    notes = check_final(exam, force=force)
    found = Contents(lacking={student.key: "no result" for student in students}, notes=notes)
    found.lacking |= {s.key: "excused" for s, grade in grades.items() if grade.status == Status.EXCUSED}
    held = {} if force else holds(exam)
    for student, job in feedback_jobs(exam, grades):
        if student.key in held:
            found.lacking[student.key] = held[student.key].reason(exam.course)
            continue
        marks = [[i, m.answer, str(m.points), str(m.max_points), m.reason] for i, m in job.marks.items()]
        found.ready[student.key] = Content(exam.code("mail", job.cover.code, marks, job.cover.notes), job)
        found.lacking.pop(student.key, None)
    return found


KINDS = {"sheet": sheets, "link": personal_links, "feedback": feedback}


def check_formats(formats: Sequence[str]) -> None:
    if not formats or not set(formats) <= set(FORMATS):
        raise AutograderError(f"Choose one format or more from: {', '.join(FORMATS)}.")


def render(task: tuple[Job | None, Sequence[str]]) -> Files:
    """The document in each format, and a sheet's data files, each with its name."""
    job, formats = task
    if job is None:
        return []
    document, cover = job.document(), job.cover
    renderer, stem = job.assessment.materials.renderer, f"{cover.assessment}-{job.mode}-{cover.file_stem}"
    files = [(f"{stem}.{format}", renderer.render(document, format)) for format in formats]
    for question in document.questions if job.mode is Mode.SHEET else []:
        if data := data_file(question.variant):
            files.append((data_file_name(cover.file_stem, question.name), data))
    return files
