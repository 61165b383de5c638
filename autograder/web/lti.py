"""The pages that an LMS opens. They need no link, and only they may be framed, by that LMS alone.

Browsers block cookies in frames, so a sheet always opens in a window of its own.
"""

from typing import Any
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug import Response

from autograder.errors import AutograderError
from autograder.lti import courses, deep_links, launches, people, registration
from autograder.lti.calls import origin
from autograder.lti.deep_links import link_name
from autograder.lti.launches import LaunchRefused
from autograder.lti.messages import CHOOSE_LINK, SCOPES, Launch
from autograder.lti.tool import Tool
from autograder.record.lms import Invitation, Platform
from autograder.record.staff import Role, Staff
from autograder.web import forms
from autograder.web.caller import caller, turn_away
from autograder.web.entrance import sign_in
from autograder.web.guard import content_policy

pages = Blueprint("lti", __name__, url_prefix="/lti")


@pages.after_request
def allow_frame(response: Response) -> Response:
    allowed = {"frame-ancestors": g.get("lms_site", "'none'"), "form-action": g.get("lms_form", "'self'")}
    response.headers["Content-Security-Policy"] = content_policy(allowed)
    # An LMS may hear from a window that it opened.
    response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


@pages.errorhandler(LaunchRefused)
def refuse(error: LaunchRefused) -> tuple[bytes, int]:
    return caller().page("lti/message.html", title="Not signed in", text=str(error)), 403


@pages.get("/keys")
def keys() -> dict[str, Any]:
    return _tool().public_keys()


@pages.route("/login", methods=["GET", "POST"])
def login() -> Response | bytes:
    tool, asked = _tool(), request.values.to_dict()
    platform = launches.platform_asking(tool, asked)
    g.lms_site = platform.site
    has_window = request.headers.get("Sec-Fetch-Dest") == "document" or "own_window" in asked
    if not has_window and asked.get("target_link_uri") != tool.choosing_url:
        address = f"{url_for('.login')}?{urlencode(asked | {'own_window': 1})}"
        return caller().page("lti/window.html", address=address)
    begun, address = launches.begin(tool, platform, asked)
    response = redirect(address, 303)
    response.set_cookie(f"lti-{begun.id}", "1", max_age=launches.LOGIN_SECONDS, **_login_cookie())
    return response


@pages.route("/launch", methods=["GET", "POST"])
def launch() -> Response | bytes:
    tool = _tool()
    begun = launches.resume(tool, request.form.get("state", ""))
    g.lms_site = begun.platform.site
    if "error" in request.form:
        raise LaunchRefused(f"The LMS did not sign you in ({request.form['error'][:60]}). {launches.AGAIN}")
    cookie = f"lti-{begun.id}"
    told = launches.verify(
        tool, begun, request.form.get("id_token", ""), same_browser=cookie in request.cookies
    )
    lms_course = courses.launched_from(tool, begun.platform, told)
    if told.kind == CHOOSE_LINK:
        return _choices(tool, begun.platform, told)
    person = people.sign_in(tool, lms_course, told)
    name = next((name for name, exam in caller().exams().items() if link_name(exam) == told.assessment), None)
    page = "instructor.assessment" if isinstance(person, Staff) else "student.work"
    is_marker = isinstance(person, Staff) and person.role is Role.MARKER
    response = sign_in(person, url_for(page, name=name) if name and not is_marker else "")
    response.delete_cookie(cookie, **_login_cookie())
    return response


@pages.get("/register/<token>")
def register(token: str) -> bytes | tuple[bytes, int]:
    """Dynamic Registration if the LMS opens it, and otherwise the page for registering by hand."""
    me, tool, invitation = caller(), _tool(), _invitation(token)
    if invitation.platform is None and (asked := request.args.get("openid_configuration")):
        try:
            registration.register_dynamically(
                tool, invitation, asked, request.args.get("registration_token", "")
            )
        except AutograderError as error:
            return me.page("lti/message.html", title="Not registered", text=str(error)), 400
        return me.page("lti/registered.html", closes=True)
    if invitation.platform:
        return me.page("lti/registered.html", closes=False)
    domain = urlsplit(tool.url).netloc
    return me.page("lti/register.html", tool=tool, domain=domain, scopes=SCOPES, invitation=invitation)


@pages.post("/register/<token>")
def register_by_hand(token: str) -> Response:
    tool, invitation = _tool(), _invitation(token)
    typed = {name: request.form.get(name, "").strip() for name in Platform._fields[1:-1]}
    typed["token_audience"] = typed["token_audience"] or typed["token_url"]
    for name, value in typed.items():
        with forms.about(name):
            if not value:
                raise AutograderError("Fill this in, as the LMS shows it.")
            if name.endswith("_url"):
                tool.checked(value)
    with forms.about(""):
        registration.register(tool, invitation, Platform(invitation.site, **typed, key=0))
    return redirect(url_for(".register", token=token), 303)


def _tool() -> Tool:
    return Tool(caller().course)


def _invitation(token: str) -> Invitation:
    found = registration.find_invitation(_tool(), token)
    if found is None:
        turn_away("This invitation does not work, or has expired. Ask the instructor for a new one.")
    g.lms_site = found.site
    return found


def _choices(tool: Tool, platform: Platform, told: Launch) -> bytes:
    if told.role not in people.STAFF_ROLES:
        abort(403, "Only the course's teachers can add an assessment.")
    address = deep_links.return_url(tool, told)
    g.lms_form = f"{origin(address)} {platform.site}"
    answers = {exam: deep_links.answer(tool, platform, told, exam) for exam in caller().exams().values()}
    return caller().page("lti/choose.html", address=address, answers=answers)


def _login_cookie() -> dict[str, Any]:
    """It must come back with a form that the LMS's site posts."""
    return {"path": url_for(".launch"), "secure": True, "httponly": True, "samesite": "None"}
