"""Starts the file of a problem of the course's own. It is code, so it is edited on the computer and never here."""

from flask import Blueprint, request, url_for
from werkzeug import Response

from autograder.course.materials import Materials
from autograder.web import forms
from autograder.web.caller import caller

pages = Blueprint("own_problems", __name__, url_prefix="/instructor/bank/own")


@pages.post("")
def start() -> Response:
    id, source = request.form.get("id", "").strip(), request.form.get("source", "")
    with forms.about("id"):
        paths = Materials(caller().course.folders).start_problem(id, source)
    kept = {name: value for name in ("to", "title") if (value := request.form.get(name))}
    return forms.done(
        f"Open {paths[0]} in any text editor. Reload this page to see what you have saved.",
        url_for("bank.show", problem=id, topic="course", **kept),  # type: ignore[arg-type]
    )
