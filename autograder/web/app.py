"""The Flask application: its pages, its style sheet and scripts, and what it says when something fails."""

import logging
from base64 import b64decode
from hashlib import sha256
from typing import Any

from flask import Flask, abort, request, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException, InternalServerError

from autograder.errors import AutograderError
from autograder.issuing.documents import CodeChanged
from autograder.rendering import show_points
from autograder.web import (
    desk,
    entrance,
    forms,
    guard,
    instructor,
    lti,
    student,
)
from autograder.web.caller import Gate, caller, close_request
from autograder.web.limits import MAX_REQUEST_BYTES
from autograder.web.site import Site

log = logging.getLogger(__name__)

_FOR_STUDENTS = student.pages, student.practice.pages
_FOR_STAFF = *instructor.BLUEPRINTS, desk.pages
_BOXES = "fields.js", "web/unsent.js", "web/readings.js"
_TITLES = {
    400: "Not done",
    403: "Not allowed",
    404: "Not found",
    409: "Not ready",
    429: "Slow down",
    503: "One moment",
}


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.extensions["gate"] = Gate(site, [pages.name for pages in _FOR_STUDENTS])
    app.before_request(guard.admit)
    app.after_request(guard.protect)
    app.teardown_request(close_request)
    app.register_error_handler(Exception, _explain)
    for pages in entrance.pages, lti.pages, *_FOR_STUDENTS, *_FOR_STAFF:
        app.register_blueprint(pages)
    app.view_functions = {endpoint: forms.once(view) for endpoint, view in app.view_functions.items()}
    _add_assets(app, site)
    return app


def _add_assets(app: Flask, site: Site) -> None:
    """The sheet's own styles and scripts, with the server's after them. A course may override each."""
    globals_: dict[str, Any] = site.renderer.environment.globals

    def joined(*names: str) -> bytes:
        return "\n".join(map(globals_["asset"], names)).encode()

    assets = {
        "site.css": (joined("math.css", "sheet.css", "web/site.css", "web/forms.css"), "text/css"),
        "staff.css": (
            joined("math.css", "sheet.css", "web/forms.css", "web/staff/staff.css", "web/desk/desk.css"),
            "text/css",
        ),
        "sheet.js": (joined(*_BOXES, "web/sheet.js", "web/checks.js"), "text/javascript"),
        "practice.js": (joined(*_BOXES, "web/practice.js"), "text/javascript"),
        "unsent.js": (joined("web/unsent.js"), "text/javascript"),
        "live.js": (joined("web/staff/live.js"), "text/javascript"),
        "instructor.css": (joined("web/instructor/instructor.css"), "text/css"),
        "instructor.js": (joined("web/instructor/instructor.js"), "text/javascript"),
        "page.js": (joined("scrolling.js", "web/forms.js"), "text/javascript"),
        "desk.js": (joined("web/desk/desk.js"), "text/javascript"),
        "registered.js": (joined("web/lti/registered.js"), "text/javascript"),
        "math.woff2": (b64decode(globals_["asset_base64"]("fonts/math.woff2")), "font/woff2"),
    }
    edition = sha256(b"".join(content for content, _ in assets.values())).hexdigest()[:8]
    globals_.update(
        points=show_points, url=url_for, asset_url=lambda name: url_for("asset", edition=edition, name=name)
    )

    @app.get("/assets/<edition>/<name>")
    def asset(edition: str, name: str) -> Response:
        content, mimetype = assets.get(name) or abort(404)
        return Response(content, mimetype=mimetype, headers={"Cache-Control": "max-age=31536000, immutable"})


def _explain(error: Exception) -> Response:
    """Only the staff and the log get the details of a fault, since they may quote a key."""
    me = caller()
    if isinstance(error, AutograderError) and me.staff:
        response, text = Response(status=400), str(error)
    elif isinstance(error, CodeChanged):
        log.warning("%s", error)
        response = Response(status=409)
        text = "Your instructor is correcting one of the problems. Your answers are safe. Look again later."
    elif isinstance(error, HTTPException):
        response, text = Response(status=error.code, headers=error.get_headers()), error.description or ""
    else:
        trace = None if isinstance(error, AutograderError) else error
        log.error("%s failed: %s", request.endpoint, error, exc_info=trace)
        response = Response(status=InternalServerError.code)
        text = "The server could not do that. All that was saved is safe. Try again, or tell your instructor."
    if response.status_code == 503 and request.method == "GET":
        response.headers["Refresh"] = "5"
    title = _TITLES.get(response.status_code, "That did not work")
    template = "staff/message.html" if me.staff else "message.html"
    response.mimetype = "text/plain" if request.is_json else "text/html"
    response.data = text if request.is_json else me.page(template, title=title, text=text)
    return response
