"""The page on which an instructor gives students a standing factor on time limits."""

from flask import Blueprint, request
from werkzeug import Response

from autograder.course.accommodations import accommodate, accommodated
from autograder.web import forms
from autograder.web.caller import caller

pages = Blueprint("accommodations", __name__, url_prefix="/instructor/accommodations")


@pages.get("")
def listed() -> bytes:
    return caller().page("instructor/accommodations.html", factors=accommodated(caller().course))


@pages.post("")
def grant() -> Response:
    me, student, factor = caller(), forms.student_in("student"), request.form.get("factor", 0.0, float)
    with forms.about("factor"):
        accommodate(me.course, student, factor, by=me.staff.name if me.staff else "")
    return forms.done(
        f"{student} has {f'{factor:g} times every time limit' if factor > 1 else 'the usual time'}."
    )
