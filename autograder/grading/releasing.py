"""Shows students their marks and solutions, unless that would cut someone off or give a solution away."""

from collections.abc import Iterator
from datetime import UTC, datetime

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted
from autograder.grading.deciding.decide import Decide
from autograder.grading.freshness import awaiting_review, newer_than_marks
from autograder.grading.holds import Cause, holds
from autograder.grading.run import Graded, grade_changes
from autograder.parallel import Progress, no_progress
from autograder.record import online
from autograder.record.decisions import Excusal, Extension
from autograder.record.staff import Staff


def release(
    exam: Exam,
    *,
    force: bool = False,
    by: Staff | str = "",
    now: datetime | None = None,
    progress: Progress = no_progress,
) -> Graded:
    """Bring the marks up to date, and release them. `force` goes on although there are objections."""
    now = now or datetime.now(UTC)
    with exam.course.taking_turns():
        graded = grade_changes(exam, progress=progress)  # What can't be marked is not released.
        objections = [*_cut_off(exam, now), *awaiting_review(exam, graded.cases)]
        if objections and not force:
            raise AutograderError("\n".join([*objections, exam.advice(Remedy.FORCE_RELEASE)]))
        Decide(exam, by).release()
        if newer_than_marks(exam):
            graded = grade_changes(exam, progress=progress)  # With what was saved in the meantime.
    if held := [hold for hold in holds(exam, now=now).values() if hold.cause is Cause.SHARED_PROBLEM]:
        graded.notes.append(
            f"The feedback of {counted(len(held), 'student')} is {held[0].reason(exam.course)}."
        )
    return graded


def _cut_off(exam: Exam, now: datetime) -> Iterator[str]:
    ends = "Releasing ends answering and shows the solutions."
    if (deadline := exam.deadline([])) and deadline > now:
        yield f"{exam.name} is not due until {exam.course.show_time(deadline)}. {ends}"
    elif not deadline and exam.settings.is_online:
        unaffected = {*online.handed_in(exam.record, exam.key)} | {
            each.student for each in exam.decided(Excusal)
        }
        unaffected |= {each.student for each in exam.decided(Extension) if each.until}
        if working := sum(student.key not in unaffected for student in exam.course.students()):
            some = counted(working, "student has", "students have")
            yield f"{exam.name} has no deadline, and {some} not handed in. {ends}"
