"""What goes back to students: released marks, marked sheets and the tables of results."""

from flask import Blueprint, request
from werkzeug import Response

from autograder import grading
from autograder.course.exam import Exam
from autograder.delivery import feedback_zip
from autograder.errors import first_few_and_count
from autograder.grading.freshness import final_totals
from autograder.grading.holds import holds
from autograder.parallel import Progress
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor import tasks
from autograder.web.instructor.outcomes import Outcome, downloads
from autograder.web.sitting import sittings_of_class

PACKINGS = {"": "A file for each student", "canvas": "A zip for Canvas", "moodle": "A zip for Moodle"}

pages = Blueprint("returning", __name__, url_prefix="/instructor/assessments/<name>/return")


@pages.get("")
def show(name: str) -> bytes:
    me, exam = caller(), exam_named(name)
    sittings = sittings_of_class(exam, me.site.clock()) if exam.settings.is_online else []
    return me.page(
        "instructor/returning.html",
        exam=exam,
        name=name,
        is_graded=grading.is_graded(exam),
        answering=sum(each.would_be_cut_off for each in sittings),
        packings=PACKINGS,
        tasks=tasks.recent(name, pages.name),
    )


@pages.post("/feedback")
def feedback(name: str) -> Response:
    form = request.form
    if (to := form.get("to", "")) not in PACKINGS:
        raise forms.Refused("Choose how to pack the files.", "to")
    if "force" not in form:
        final_totals(exam_named(name))
    format = "html" if form.get("format") == "html" else "pdf"
    return tasks.start(name, "Feedback", write_feedback, to=to, format=format, force="force" in form)


@pages.post("/results")
def results(name: str) -> Response:
    return tasks.start(name, "Tables of results", write_results)


def write_feedback(exam: Exam, progress: Progress, to: str, format: str, force: bool) -> Outcome:
    if to:
        written = feedback_zip(exam, to, format, force=force, progress=progress)
    else:
        written, students = (
            grading.feedback(exam, [format], force=force, progress=progress),
            exam.course.directory().students,
        )
        if held := [students[key] for key in holds(exam)]:
            written.notes.append(
                f"Do not hand back the feedback of {first_few_and_count(held, 10)} yet: it shows the solution "
                "to a problem that can still be handed in."
            )
    return Outcome(
        "The feedback is ready.", written.notes, downloads=downloads("The feedback", written.paths)
    )


def write_results(exam: Exam, progress: Progress) -> Outcome:
    doubts = final_totals(exam, force=True)[1]
    files = {path.name: [path] for path in grading.write_recorded(exam)}
    return Outcome(
        "grades.csv has a row for each student, and marks.csv one for each answer.", doubts, downloads=files
    )
