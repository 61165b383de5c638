"""Whether a request is let in, and the headers that keep a browser from giving anything away."""

import hmac
from collections.abc import Mapping

from flask import abort, current_app, g, redirect, request, url_for
from werkzeug import Response

from autograder.web.caller import Caller, caller, turn_away
from autograder.web.forms import View
from autograder.web.limits import MAX_PHOTOS_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES
from autograder.web.notices import Refusal

_BYTES_PER_TOKEN, _PHOTO_BYTES_PER_TOKEN = 2000, 10**6
_POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self' 'unsafe-inline'",
    "font-src": "'self'",
    "img-src": "'self' data:",
    "connect-src": "'self'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
    "base-uri": "'none'",
}


def content_policy(changes: Mapping[str, str]) -> str:
    return "; ".join(f"{name} {sources}" for name, sources in {**_POLICY, **changes}.items())


_HEADERS = {
    "Content-Security-Policy": content_policy({}),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def for_markers(view: View) -> View:
    """Open a page of the staff to markers. Put it below the route."""
    vars(view)["is_for_markers"] = True
    return view


def admit() -> Response | None:
    """Runs before every request. A page is for instructors alone, unless it is declared to be for others."""
    if request.endpoint in ("asset", "entrance.enter", "entrance.left") or request.blueprint == "lti":
        return None
    me = caller()
    role = _role_needed(me)
    if me.accept(request.cookies.get(me.gate.cookies[role], "")) != role:
        me.role, me.records, me.staff = "", [], None
        if request.endpoint == "student.home" and me.gate.cookies["staff"] in request.cookies:
            return redirect(url_for("instructor.home"))
        if request.endpoint == "entrance.leave":
            return redirect(url_for("entrance.left"), 303)
        turn_away(f"Open your {'personal' if role == 'student' else 'staff'} link to sign in.")
    view = current_app.view_functions.get(request.endpoint or "")
    if me.staff and not (me.is_instructor or getattr(view, "is_for_markers", False)):
        if request.endpoint == "instructor.home":
            return redirect(me.home)
        abort(403, "This page is for instructors. Your link is a marker's.")
    _apply_limits(me)
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _require_proof(me)
    return None


def _role_needed(me: Caller) -> str:
    if request.endpoint == "entrance.leave":
        return str((request.view_args or {})["role"])
    is_stray = request.endpoint is None and me.gate.cookies["staff"] not in request.cookies
    return "student" if request.blueprint in me.gate.for_students or is_stray else "staff"


def _apply_limits(me: Caller) -> None:
    if me.is_instructor and request.mimetype == "multipart/form-data":
        request.max_content_length, request.max_form_parts = MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES + 100
    if is_photos := request.endpoint == "student.upload_photos":
        request.max_content_length = MAX_PHOTOS_BYTES
    cost = 1 + (request.content_length or 0) / (_PHOTO_BYTES_PER_TOKEN if is_photos else _BYTES_PER_TOKEN)
    me.spend(me.gate.saves if request.is_json else me.gate.pages, cost)


def _require_proof(me: Caller) -> None:
    proof = request.headers.get("X-Proof") or request.form.get("proof", "")
    foreign = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    if foreign or not hmac.compare_digest(proof.encode(errors="replace"), me.proof.encode()):
        abort(403, "This page was opened under another link, or by another site. Open your link again.")


def protect(response: Response) -> Response:
    present = set(response.headers.keys())
    response.headers.extend([header for header in _HEADERS.items() if header[0] not in present])
    if request.endpoint != "asset":
        response.headers["Cache-Control"] = "no-store"
    if response.status_code == 200 and "caller" in g and isinstance(caller().said, Refusal):
        response.status_code = 400
    return response
