"""The review queue, a case at a time, beside the marked problem that it is about."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from flask import Blueprint, abort, request, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.grading import Decide
from autograder.grading.deciding import SETTLED_BY_A_MARK, SETTLED_BY_ASSIGNING, WorkedOn
from autograder.record import cases, received
from autograder.record.cases import CaseKind
from autograder.record.items import Item
from autograder.record.students import Student
from autograder.web import workers
from autograder.web.deciding import decide, exam_named, made_in, marking_state
from autograder.web.guard import caller
from autograder.web.marks import marked_job
from autograder.web.preparing import render_html

pages = Blueprint("review", __name__, url_prefix="/instructor/assessments/<name>/review")


@pages.get("")
def case(name: str) -> bytes:
    me, exam = caller(), exam_named(name)
    queue, made = cases.queue(exam.record, exam.key), request.args.get("made", "")
    about = {"name": name, "title": exam.settings.title, "made": made if made_in(made) else ""}
    if not queue:
        return me.page("review_done.html", **about, **marking_state(name))
    position = min(max(request.args.get("at", 1, int), 1), len(queue))
    shown, everyone = queue[position - 1], me.course.directory().students
    students = [everyone[key] for key in shown.students]
    uncounted = shown.kind in (*SETTLED_BY_ASSIGNING, CaseKind.LATE)
    unplaced = shown.submissions[:1] if uncounted else []
    return me.page(
        "review.html",
        **about,
        **marking_state(name),
        case=shown,
        position=position,
        total=len(queue),
        students=students,
        about_answer=shown.kind in SETTLED_BY_A_MARK,
        excerpt=_excerpt(exam, students[0], shown.item) if students and shown.item else "",
        submission=received.submission(exam.record, unplaced[0]) if unplaced else None,
    )


@pages.post("/<id>")
def settle(name: str, id: str) -> Response:
    action = _action(id, request.form.get("action", ""))
    return decide(name, lambda by: str(action(by) or "Recorded."), lambda: url_for(".case", name=name))


def _action(id: str, action: str) -> Callable[[Decide], object]:
    points, reading, reason, student, version, item = (
        request.form.get(field, "").strip()
        for field in ("points", "reading", "reason", "student", "version", "item")
    )

    def mark(by: Decide, points: str) -> None:
        for who, item in by.answers_of(id):
            by.mark(who, item, points, reason)

    def read_as(by: Decide) -> None:
        for who, item in by.answers_of(id):
            by.read_as(who, item, reading or abort(400, "Type the answer as it should be read."), reason)

    def use_late(by: Decide, days: int | None) -> None:
        for key in by.case(id).students:
            by.late(by.directory.students[key], use=True, days=days, reason=reason)

    actions: dict[str, Callable[[Decide], object]] = {
        "full": lambda by: mark(by, "100%"),
        "zero": lambda by: mark(by, "0"),
        "points": lambda by: mark(by, points),
        "read": read_as,
        "uphold": lambda by: by.settle(id, reason, upheld=True, points=points or "100%"),
        "reject": lambda by: by.settle(id, reason, upheld=False),
        "assign": lambda by: by.assign(id, student=student, version=version, item=item, reason=reason),
        **{each: partial(Decide.assign, id=id, sheet=each, reason=reason) for each in WorkedOn},
        "use": lambda by: use_late(by, None),
        "waive": lambda by: use_late(by, 0),
        "dismiss": lambda by: by.dismiss(id, reason),
    }
    return actions.get(action) or abort(400, "Choose what to do with the case.")


def _excerpt(exam: Exam, student: Student, item: Item) -> str:
    """The student's marked problem, or why it can't be shown. The case can be decided either way."""
    try:
        if (job := marked_job(exam, student)) is None:
            return ""
        problem = replace(job, slots=[each for each in job.slots if each[0].name == item.problem])
        values = {"layout": "web/questions_only.html", "in_question": item}
        return Markup(
            caller().wait_for(lambda: workers.submit(render_html, problem, "web/feedback.html", values))
        )
    except AutograderError as error:
        return str(error)
