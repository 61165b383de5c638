"""Released marks, and requests for a regrade."""

import logging

from flask import request, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.errors import AutograderError
from autograder.grading import Decide
from autograder.issuing.documents import Job
from autograder.record import changes
from autograder.record.decisions import Dispute, of_kind, open_disputes
from autograder.record.results import Grade
from autograder.web import forms
from autograder.web.caller import address_with, caller
from autograder.web.course_files import Served
from autograder.web.marks import grade_of, mark_at_once, marked_job, regrade
from autograder.web.notices import Forms
from autograder.web.sitting import Sitting
from autograder.web.student.finding import download, find, missing, pages, rendered_pdf

MAX_EXPLANATION = 2000
MAX_REQUESTS_PER_ITEM = 3

log = logging.getLogger(__name__)


@pages.get("/work/<name>/feedback.pdf")
def feedback_pdf(name: str) -> Response:
    return download(rendered_pdf(_released_job(*find(name)) or missing()), f"{name}-feedback")


@pages.post("/work/<name>/regrade")
def ask_for_regrade(name: str) -> Response:
    me, sitting = caller(), find(name)[1]
    item, explanation = request.form.get("item", ""), request.form.get("explanation", "").strip()
    if not 0 < len(explanation.replace("\r\n", "\n")) <= MAX_EXPLANATION:
        raise forms.Refused(f"Explain your request, in at most {MAX_EXPLANATION} characters.")
    decide = Decide(sitting.exam, sitting.student.id)
    with me.course.record.transaction():
        current = find(name)[1]
        if item in _disputable(current):
            decide.dispute(sitting.student, item, explanation)
            mark_at_once(sitting.exam, decide.touched)
        elif _pending(current).get(item) != explanation:  # The same request may come from a second tab.
            raise forms.Refused("You can't ask for a regrade of this part now.")
    me.site.jobs.ask(regrade, name)
    return forms.done("Your request was sent.", url_for(".work", name=name, _anchor=item))


def released_grade(name: str, sitting: Sitting) -> Grade | None:
    """The student's grade, if they may see it. What they saved since it was worked out is marked first."""
    me, exam, keys = caller(), sitting.exam, [each.key for each in sitting.records]
    if not sitting.shows_marks:
        return None
    try:
        if changes.is_unmarked(exam.record, sitting.key, keys) and not mark_at_once(exam, keys):
            me.wait_for(lambda: me.site.jobs.ask(regrade, name))
    except AutograderError as error:  # No score is better than a stale one.
        log.warning("%s", error)
        return None
    return grade_of(exam, sitting.student)


def feedback_page(name: str, served: Served, sitting: Sitting) -> bytes | None:
    me, job = caller(), _released_job(served, sitting)
    if job is None:
        return None
    values = {
        "action": url_for(".ask_for_regrade", name=name),
        "forms": Forms(me.proof, address_with(), None),  # The outer page shows what was done or refused.
        "disputable": _disputable(sitting),
        "pending": _pending(sitting),
        "longest": MAX_EXPLANATION,
    }
    marked = me.in_worker(job.html, "web/feedback.html", values)
    return me.page("marked.html", name=name, sitting=sitting, marked=Markup(marked))


def _released_job(served: Served, sitting: Sitting) -> Job | None:
    """The student's marked sheet, if they may see it. From then on they can't change their answers."""
    me = caller()
    job = marked_job(sitting.exam, sitting.student) if released_grade(served.name, sitting) else None
    if job and not sitting.saw_solution:
        me.site.change(served, me.records, Sitting.see_solution)
    return job


def _pending(sitting: Sitting) -> dict[str, str]:
    """The explanation of each request for a regrade that awaits an answer, by item."""
    return {dispute.item: dispute.reason for dispute in open_disputes(sitting.decisions)}


def _disputable(sitting: Sitting) -> set[str]:
    grade, until = grade_of(sitting.exam, sitting.student), sitting.exam.settings.regrade_deadline
    if (
        not sitting.shows_marks
        or grade is None
        or (until and sitting.now > sitting.exam.course.moment(until))
    ):
        return set()
    asked: list[str] = [each.item for each in of_kind(sitting.decisions, Dispute)]
    items: set[str] = {mark.item for mark in grade.marks if mark.max_points}
    return {item for item in items if asked.count(item) < MAX_REQUESTS_PER_ITEM} - _pending(sitting).keys()
