"""Starting a sheet, saving its answers and handing it in."""

import zlib
from typing import Any

from flask import redirect, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.issuing.prints import keep_prints
from autograder.record.online import Step
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.course_files import Served
from autograder.web.marks import mark_if_possible
from autograder.web.preparing import issue_at_once, sheet_job, sheet_page
from autograder.web.sitting import Phase, Sitting
from autograder.web.student.feedback import feedback_page
from autograder.web.student.finding import (
    Edits,
    download,
    find,
    missing,
    pages,
    rendered_pdf,
    sent,
    sitting_of,
)
from autograder.web.student.hints import hints_on
from autograder.web.student.receipts import receipt
from autograder.web.student.state import Known, late_cost, state_of


class Save(Known):
    edits: Edits = {}  # noqa: RUF012


@pages.get("/work/<name>")
def work(name: str) -> bytes:
    me, (served, sitting) = caller(), find(name)
    if sitting.needs_start:
        _questions(served, sitting)  # Any waiting happens here, where a page can try again by itself.
        return me.page("start.html", name=name, sitting=sitting, late=late_cost(sitting))
    if sitting.phase is Phase.READY:
        sitting = _start(served, sitting)
    if sitting.phase is not Phase.OPEN:
        return feedback_page(name, served, sitting) or receipt(name)
    sitting, questions = _questions(served, sitting)
    about = {"state": state_of(served, sitting, Known(sheet="")), "hints": hints_on(sitting)}
    return me.page("answering.html", name=name, sitting=sitting, questions=questions, **about)


@pages.post("/work/<name>/start")
@forms.repeatable
def start(name: str) -> Response:
    served, sitting = find(name)
    if sitting.phase is Phase.READY:
        _start(served, sitting)
    return redirect(url_for(".work", name=name), 303)


@pages.post("/work/<name>/save")
def save(name: str) -> tuple[dict[str, Any], int]:
    """Store the edits, if there are any, and say how the sheet now stands. 409 means that none was stored."""
    me, asked = caller(), sent(Save)
    served = me.site.files.get(name) or missing()

    def store(sitting: Sitting) -> Sitting:
        sitting.save(asked.sheet, asked.edits)
        return sitting

    sitting = me.site.change(served, me.records, store) if asked.edits else sitting_of(served)
    sitting.move_to(me.connection.exam(served))
    if sitting.phase is Phase.HIDDEN:
        missing()
    return state_of(served, sitting, asked, asked.edits), 200 if sitting.takes(asked.sheet) else 409


@pages.post("/work/<name>/hand-in")
@forms.repeatable
def hand_in(name: str) -> Response:
    me, (served, sitting) = caller(), find(name)
    if sitting.phase is Phase.OPEN and any(visit.kind == Step.HAND_IN for visit in sitting.visits):
        forms.refuse_after_restart()  # This may be the hand-in that an extension has undone.
    me.site.change(served, me.records, Sitting.hand_in)
    mark_if_possible(sitting.exam, sitting.student)
    return redirect(url_for(".receipt", name=name), 303)


@pages.get("/work/<name>/sheet.pdf")
def sheet_pdf(name: str) -> Response:
    served, sitting = find(name)
    if sitting.phase is Phase.READY and not sitting.needs_start:
        sitting = _start(served, sitting)
    if sitting.phase is not Phase.OPEN or sitting.sheet is None:
        missing()
    pdf = rendered_pdf(job := sheet_job(sitting))
    keep_prints(sitting.exam, [(job.cover.code, pdf)])  # So that a scan of it can be read.
    return download(pdf, name)


def _start(served: Served, sitting: Sitting) -> Sitting:
    """The clock starts only once the questions are there to be shown."""
    me = caller()
    _questions(served, sitting)
    me.site.change(served, me.records, Sitting.start)
    return sitting_of(served)


def _questions(served: Served, sitting: Sitting) -> tuple[Sitting, Markup]:
    me = caller()
    if sitting.sheet is None:
        me.wait_for(lambda: issue_at_once(me.site, served, me.records))
        sitting = sitting_of(served)
    page = sheet_page(served, sitting, at_once=True) if sitting.sheet else missing()
    compressed = page.result() if page.done() else me.wait_for(lambda: page)
    return sitting, Markup(zlib.decompress(compressed).decode())
