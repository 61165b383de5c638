"""The list of assessments, and each one's overview: where it stands, its scores, extensions and the release."""

from collections import Counter
from statistics import fmean, median
from typing import NamedTuple

from flask import Blueprint, abort, request
from markupsafe import Markup
from werkzeug import Response

from autograder.course.own_templates import notes_on_outdated
from autograder.errors import counted
from autograder.grading import Decide
from autograder.record import cases, current
from autograder.record.current import Total
from autograder.record.online import Step
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import decide, exam_named, made_in, mark_now, marking_state, undo_form
from autograder.web.guard import for_markers
from autograder.web.instructor import tasks
from autograder.web.instructor.histogram import histogram
from autograder.web.instructor.stages import next_step_of
from autograder.web.listing import Listing
from autograder.web.marks import marked_job, release_marks
from autograder.web.sitting import Phase, Sitting, sittings_of_class

_MAX_MINUTES = 10**5

pages = Blueprint("instructor", __name__, url_prefix="/instructor")


class StudentRow(NamedTuple):
    sitting: Sitting
    standing: str
    total: Total | None

    @property
    def points(self) -> float | None:
        return None if self.total is None or self.total.points is None else float(self.total.points)

    @property
    def tags(self) -> set[str]:
        """What the table can be filtered by."""
        status = self.total.status if self.total else ""
        return {"", self.standing, status, "extension" if self.sitting.extensions else ""}


@pages.get("")
def home() -> bytes:
    me = caller()
    exams = me.exams()
    rows = [(name, exam, next_step_of(exam)) for name, exam in exams.items()]
    return me.page(
        "instructor/home.html",
        rows=rows,
        faults=me.site.files.faults,
        notes=notes_on_outdated(me.course.folders),
        size=len(me.course.students()),
    )


@pages.get("/assessments/<name>")
def assessment(name: str) -> bytes:
    me, exam, shown = caller(), exam_named(name), request.args.get("show", "")
    totals, sittings = current.totals(exam.record, exam.key), sittings_of_class(exam, me.site.clock())
    rows = [StudentRow(each, _standing(each), totals.get(each.student.key)) for each in sittings]
    shares = [
        points / float(row.total.max_points)
        for row in rows
        if row.total and row.total.max_points and (points := row.points) is not None
    ]
    orders = {
        "student": lambda row: row.sitting.student.sort_name.casefold(),
        "standing": lambda row: row.standing,
        "points": lambda row: -1 if row.points is None else row.points,
    }
    listed = (row for row in rows if not shown or shown in row.tags)
    return me.page(
        "instructor/overview.html",
        name=name,
        exam=exam,
        listing=Listing(listed, lambda row: f"{row.sitting.student} {row.sitting.student.section}", orders),
        shown=shown,
        students=[each.student for each in sittings],
        extended=[each for each in sittings if each.extensions],
        counts=Counter(row.standing for row in rows),
        answering=sum(each.would_be_cut_off for each in sittings),
        results=len(shares),
        mean=fmean(shares) if shares else None,
        median=median(shares) if shares else None,
        bars=histogram(shares),
        standing=next_step_of(exam),
        tasks=tasks.recent(name),
        file_fault=me.site.files.faults.get(exam.path.name),
        **marking_state(name),
    )


@pages.get("/assessments/<name>/students/<int:key>")
def marked_sheet(name: str, key: int) -> bytes:
    me, exam = caller(), exam_named(name)
    student = me.course.directory().students.get(key) or abort(404)
    job = marked_job(exam, student) or abort(404, f"{student} has no result.")
    values = {"layout": "web/questions_only.html"}
    marked = me.in_worker(job.html, "web/feedback.html", values)
    return me.page("staff/feedback.html", exam=exam, marked=Markup(marked), who=student, cover=job.cover)


@pages.post("/assessments/<name>/mark")
@for_markers
def mark(name: str) -> Response:
    """For the desk, whose page it returns to."""
    exam = exam_named(name)
    mark_now(name)
    waiting = cases.count(exam.record, exam.key)
    return forms.done(f"The marks are up to date. {counted(waiting, 'case needs', 'cases need')} a person.")


@pages.post("/assessments/<name>/release")
def release(name: str) -> Response:
    me, exam, force = caller(), exam_named(name), "force" in request.form
    notes = me.wait_for(lambda: me.site.jobs.ask(release_marks, name, force, me.staff, me.site.clock()))
    undo = undo_form(name, made.key) if (made := exam.release) else None
    return forms.done("The marks are released.", undo=undo, notes=notes)


@pages.post("/assessments/<name>/extend")
def extend(name: str) -> Response:
    form, student = request.form, forms.student_in("student")
    minutes = form.get("minutes", type=int) if form.get("minutes") else 0
    if minutes is None or not 0 <= minutes <= _MAX_MINUTES:
        raise forms.Refused("Give the extra time as a whole number of minutes.", "minutes")

    def grant(by: Decide) -> str:
        until, reason = form.get("until", ""), form.get("reason", "")
        seen = form.get("seen", type=int)
        if seen is not None and any(each.key > seen for each in by.exam.extensions().get(student.key, ())):
            raise forms.Refused(
                f"{student} got an extension meanwhile. Grant yours again if it is to be on top."
            )
        with forms.about("until"):
            by.extend(student, until=until, minutes=minutes, reason=reason, after=caller().site.clock())
        return f"{student} has an extension."

    return decide(name, grant)


@pages.post("/assessments/<name>/undo")
@for_markers
def undo(name: str) -> Response:
    def take_back(by: Decide) -> str:
        if not (numbers := made_in(request.form.get("decisions", ""))):
            raise forms.Refused("Choose a decision to undo.")
        for number in reversed(numbers):
            by.undo(number)
        by.made.clear()  # An undoing can't be undone.
        return "That was undone."

    return decide(name, take_back, lambda: forms.form_page("to") or forms.form_page())


def _standing(sitting: Sitting) -> str:
    if sitting.handed_in:
        return "handed in"
    if not any(visit.kind == Step.START for visit in sitting.visits):
        return "not started"
    return "working" if sitting.phase is Phase.OPEN else "ended without handing in"
