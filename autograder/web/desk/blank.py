"""Marking a student who handed nothing in, as after an oral make-up."""

from flask import request, url_for
from werkzeug import Response

from autograder.grading import Decide
from autograder.web import forms
from autograder.web.desk.frame import DESK, decide_at_desk, pages
from autograder.web.guard import for_markers


@pages.post(f"{DESK}/students")
@for_markers
def start_blank_sheet(name: str) -> Response:
    student = forms.student_in("student")

    def record(by: Decide) -> str:
        with forms.about("student"):
            by.start_blank_sheet(student, request.form.get("version", ""))
        return f"{student} has a blank sheet. Each part counts 0 until you mark it."

    return decide_at_desk(name, record, lambda: url_for(".sheet", name=name, key=student.key))
