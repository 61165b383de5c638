"""The instructor's pages: who has handed in, extensions, release, the class report and the gradebook."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, redirect, request, send_from_directory, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.gradebook import TARGETS
from autograder.grading import Decide, is_graded
from autograder.record import cases, results
from autograder.record.online import Step
from autograder.rendering import show_points
from autograder.web import workers
from autograder.web.guard import caller
from autograder.web.marks import (
    class_report,
    mark_at_once,
    marked_job,
    regrade,
    release_marks,
    write_gradebook,
)
from autograder.web.preparing import render_html
from autograder.web.sitting import Phase, Sitting, opening

# The report is one file with its styles inside. In a sandbox, it has none of the instructor's rights.
_REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; "
    "frame-ancestors 'none'"
)

pages = Blueprint("instructor", __name__, url_prefix="/instructor")


@pages.get("")
def home(refusal: str = "") -> bytes:
    me = caller()
    exams = {served.name: me.connection.exam(served) for served in me.site.files.all()}
    rows = {name: _summary(name, exam) for name, exam in exams.items()}
    form = {"gradebooks": TARGETS, "chosen": request.form, "refusal": refusal}
    return me.page("instructor_home.html", rows=rows, faults=me.site.files.faults, **form)


@pages.get("/assessments/<name>")
def assessment(name: str) -> bytes:
    me, exam = caller(), exam_named(name)
    directory, now = me.course.directory(), me.site.clock()
    records = (directory.records(directory.students[student.key]) for student in me.course.students())
    sittings = [Sitting(exam, [directory.students[key] for key in own], now) for own in records]
    standings = [_standing(sitting) for sitting in sittings]
    return me.page(
        "assessment.html",
        name=name,
        exam=exam,
        rows=list(zip(sittings, standings, strict=True)),
        counts=Counter(standings),
        answering=sum(each.phase in (Phase.READY, Phase.OPEN) and not each.extensions for each in sittings),
        grades=results.latest(exam.record, exam.key),
        points=show_points,
        **_summary(name, exam),
    )


@pages.get("/assessments/<name>/students/<int:key>")
def marked_sheet(name: str, key: int) -> bytes:
    me = caller()
    student = me.course.directory().students.get(key) or abort(404)
    job = marked_job(exam_named(name), student) or abort(404, f"{student} has no result.")
    marked = me.wait_for(lambda: workers.submit(render_html, job, "web/feedback.html", {}))
    return me.page("student_sheet.html", name=name, marked=Markup(marked), who=student)


@pages.post("/assessments/<name>/mark")
def mark(name: str) -> Response:
    exam_named(name)
    _mark_now(name)
    return _back(name)


@pages.post("/assessments/<name>/release")
def release(name: str) -> Response:
    me, exam = caller(), exam_named(name)
    me.wait_for(
        lambda: me.site.jobs.ask(release_marks, name, "force" in request.form, me.staff, me.site.clock())
    )
    return _back(name, f"{exam.release.key}-{exam.release.key}" if exam.release else "")


@pages.post("/assessments/<name>/extend")
def extend(name: str) -> Response:
    form = request.form
    minutes = form.get("minutes", type=int) if form.get("minutes") else 0
    if minutes is None or not 0 <= minutes <= 10**5:
        abort(400, "Give the extra time as a whole number of minutes.")
    student = caller().course.directory().students.get(form.get("student", 0, int)) or abort(
        400, "Choose a student."
    )
    until, reason = form.get("until", ""), form.get("reason", "")
    return _back(
        name, decide(name, lambda by: by.extend(student, until=until, minutes=minutes, reason=reason))
    )


@pages.post("/assessments/<name>/undo")
def undo(name: str) -> Response:
    def take_back(by: Decide) -> None:
        for number in made_in(request.form.get("decisions", "")):
            by.undo(number)

    decide(name, take_back)
    return redirect(url_for("review.case" if "review" in request.form else ".assessment", name=name), 303)


@pages.get("/assessments/<name>/report")
def report(name: str) -> Response:
    me = caller()
    exam_named(name)
    page = me.wait_for(lambda: me.site.jobs.ask(class_report, name))
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": _REPORT_POLICY})


@pages.post("/gradebook")
def gradebook() -> bytes | tuple[bytes, int]:
    me, form = caller(), request.form
    if not (names := [name for name in form.getlist("assessment") if exam_named(name)]):
        abort(400, "Choose one assessment or more.")
    choices = form.get("to", ""), "force" in form, form.get("points", "")
    try:
        written = me.wait_for(lambda: me.site.jobs.ask(write_gradebook, names[0], tuple(names[1:]), *choices))
    except AutograderError as error:
        return home(str(error)), 400  # Beside the form, whose choices settle most refusals.
    files = [path.relative_to(me.course.folders.private).as_posix() for path in written.paths]
    return me.page("gradebook.html", files=files, notes=written.notes)


@pages.get("/gradebook/<path:file>")
def download(file: str) -> Response:
    if not re.fullmatch(r"([^/]+/)?gradebook[\w-]*\.(csv|xlsx)", file):
        abort(404)
    return send_from_directory(caller().course.folders.private, file, as_attachment=True)


def exam_named(name: str) -> Exam:
    me = caller()
    return me.connection.exam(me.site.files.get(name) or abort(404, "There is no such assessment."))


def decide(name: str, action: Callable[[Decide], object]) -> str:
    """Record the action's decisions, and mark again. Returns their numbers."""
    me, exam = caller(), exam_named(name)
    by = Decide(exam, me.staff or "")
    with exam.record.transaction():
        action(by)
        marked = mark_at_once(exam, by.touched)
    if not marked:
        _mark_now(name)
    elif is_graded(exam):
        me.site.jobs.ask(regrade, name)  # The files follow.
    return f"{by.made[0]}-{by.made[-1]}" if by.made else ""


def made_in(numbers: str) -> range:
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", numbers)
    return range(int(found[1]), int(found[2]) + 1) if found else range(0)


def marking_state(name: str) -> dict[str, Any]:
    """Whether the assessment is being marked, or why it last could not be."""
    latest = caller().site.jobs.latest(regrade, name)
    busy = bool(latest and not latest.done())
    return {"marking": busy, "fault": latest.exception() if latest and not busy else None}


def _mark_now(name: str) -> None:
    me = caller()
    me.wait_for(lambda: me.site.jobs.ask(regrade, name))


def _back(name: str, made: str = "") -> Response:
    return redirect(url_for(".assessment", name=name, made=made or None), 303)


def _summary(name: str, exam: Exam) -> dict[str, Any]:
    opens = opening(exam)
    return {
        "title": exam.settings.title,
        "online": exam.settings.is_online,
        "opens": opens if opens and opens > caller().site.clock() else None,
        "deadline": exam.settings.deadline,
        "release": exam.release,
        "cases": cases.count(exam.record, exam.key) if is_graded(exam) else None,
        "made": request.args["made"] if made_in(request.args.get("made", "")) else "",
        **marking_state(name),
    }


def _standing(sitting: Sitting) -> str:
    if sitting.handed_in:
        return "handed in"
    if not any(visit.kind == Step.START for visit in sitting.visits):
        return "not started"
    return "working" if sitting.phase is Phase.OPEN else "ended without handing in"
