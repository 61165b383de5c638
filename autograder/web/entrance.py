"""Signing in, by a link or through an LMS, and signing out."""

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from autograder.course import links
from autograder.record.staff import Staff
from autograder.record.students import Student
from autograder.web.caller import caller, turn_away
from autograder.web.guard import for_markers

pages = Blueprint("entrance", __name__)


@pages.get("/link/<token>")
def enter(token: str) -> Response:
    """Move the token into a cookie, so that no page ever has it in its address."""
    me = caller()
    token = me.site.tickets.pop(token, token)
    if request.headers.get("Sec-Fetch-Dest", "document") != "document" or not me.accept(token):
        turn_away(
            "This link does not work. Check that you have all of it, or ask your instructor for a new one."
        )
    return _with_cookie(me.home)


def sign_in(person: Student | Staff, page: str = "") -> Response:
    """Sign in someone for whom the LMS vouches, and send them to the page or else to their first."""
    me = caller()
    me.accept(links.token(me.course, person))
    return _with_cookie(page or me.home)


def _with_cookie(page: str) -> Response:
    me, response = caller(), redirect(page, 303)
    secure = links.remembered_url(me.course).startswith("https:")
    response.set_cookie(
        me.gate.cookies[me.role], me.token, path=_cookie_path(), secure=secure, httponly=True, samesite="Lax"
    )
    return response


@pages.post("/sign-out/<any(student, staff):role>")
@for_markers
def leave(role: str) -> Response:
    response = redirect(url_for(".left"), 303)
    response.delete_cookie(caller().gate.cookies[role], path=_cookie_path())
    return response


@pages.get("/signed-out")
def left() -> bytes:
    text = "Your link still works, so on a shared computer close your email and clear the history too."
    return caller().page("message.html", title="Signed out", text=text)


def _cookie_path() -> str:
    return request.script_root or "/"
