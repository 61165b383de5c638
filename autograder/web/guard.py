"""Who is asking, whether they may, and the headers that keep a browser from giving anything away."""

import hmac
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from threading import BoundedSemaphore
from typing import Any, NoReturn, TypeVar
from urllib.parse import quote, urlencode

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from werkzeug import Response

from autograder.course import links
from autograder.course.course import Course
from autograder.record import students
from autograder.record.staff import Role, Staff
from autograder.record.students import Standing, Student
from autograder.web.limits import MAX_PHOTOS_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES, Allowance
from autograder.web.notices import Forms, Notice, Recent, Refusal
from autograder.web.site import Connection, Site

Result = TypeVar("Result")
View = TypeVar("View", bound=Callable[..., Any])

SAID = "said"
"""The part of an address that names what the page is to say about a form."""
THREADS = 128
_FOR_SAVES = 32
_PATIENCE_SECONDS = 25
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

entrance = Blueprint("entrance", __name__)


class Gate:
    """Those with a valid link are limited one by one, so that a class can share an address with anyone."""

    def __init__(self, site: Site, for_students: Collection[str]) -> None:
        self.site, self.for_students = site, for_students
        self.answers: Recent[Future[Response]] = Recent(20_000)
        self.said: Recent[Notice | Refusal] = Recent(2_000)
        self.strangers, self.pages = Allowance(1, 30), Allowance(5, 100)
        self.saves, self.slow_work = Allowance(15, 300), Allowance(1, 40)
        self.waiting = BoundedSemaphore(THREADS - _FOR_SAVES)
        self.cookies = {role: cookie_name(site.course, role) for role in ("student", "staff")}


class Caller:
    """One request's view of the site. An accepted link sets `role`, and `records` or `staff`."""

    def __init__(self) -> None:
        self.gate: Gate = current_app.extensions["gate"]
        self.site: Site = self.gate.site
        self.connection: Connection = self.site.take_connection()
        self.course: Course = self.connection.course
        self.role, self.token = "", ""
        self.records: list[Student] = []
        self.staff: Staff | None = None

    def accept(self, token: str) -> str:
        """The role that the token gives, or nothing."""
        person = links.owner(self.course, token)
        if isinstance(person, Staff):
            self.role, self.token, self.staff = "staff", token, person
        elif person and person.standing != Standing.LEFT:
            self.role, self.token, self.records = (
                "student",
                token,
                students.records_of(self.course.record, person.key),
            )
        return self.role

    @property
    def proof(self) -> str:
        """Goes with every change. Another site can't know it, and it is no use for signing in."""
        return self.course.record.keyed_hash("proof", self.token)[:16].hex()

    @property
    def is_instructor(self) -> bool:
        return self.staff is not None and self.staff.role is Role.INSTRUCTOR

    @property
    def home(self) -> str:
        return url_for(
            "instructor.home" if self.is_instructor else "desk.home" if self.staff else "student.home"
        )

    @property
    def said(self) -> Notice | Refusal | None:
        return self.gate.said.get((self.token, request.args.get(SAID)))

    def forms(self) -> Forms:
        return Forms(self.proof, address_with(), self.said)

    def spend(self, allowance: Allowance, cost: float = 1) -> None:
        if self.records and not allowance.grants(self.records[0].key, cost):
            _too_often()

    def wait_for(self, start: Callable[[], "Future[Result]"]) -> Result:
        """The result of slow work. Some threads never wait, so that saves always find one."""
        self.spend(self.gate.slow_work)
        if not self.gate.waiting.acquire(blocking=False):
            _busy()
        try:
            return start().result(_PATIENCE_SECONDS if self.records else None)
        except TimeoutError:
            _busy()
        finally:
            self.gate.waiting.release()

    def page(self, template: str, **values: Any) -> bytes:
        about = {"course": self.course.settings.title, "role": self.role, "proof": self.proof}
        people = {"student": next(iter(self.records), None), "staff": self.staff, "home": self.home}
        frame = {"is_instructor": self.is_instructor, "endpoint": request.endpoint or "", "when": self.when}
        return self.site.renderer.page(
            f"web/{template}", **about | people | frame | {"forms": self.forms()} | values
        )

    def when(self, time: Any) -> str:
        local = self.course.moment(time)
        return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def cookie_name(course: Course, role: str) -> str:
    """Cookies ignore the port, so two courses on one computer need different names."""
    return f"{role}-{course.record.keyed_hash('cookie')[:4].hex()}"


def caller() -> Caller:
    if "caller" not in g:
        g.caller = Caller()
    found: Caller = g.caller
    return found


def address_with(**changes: str) -> str:
    """This page's address with some of its arguments changed. An empty one is left out."""
    arguments = request.args.to_dict() | {SAID: ""} | changes
    query = urlencode({name: value for name, value in arguments.items() if value})
    return quote(request.script_root + request.path) + f"?{query}" * bool(query)


def for_markers(view: View) -> View:
    """Open a page of the staff to markers. Put it below the route."""
    vars(view)["is_for_markers"] = True
    return view


def admit() -> Response | None:
    """Runs before every request. A page is for instructors alone, unless it is declared to be for others."""
    if request.endpoint in ("asset", "entrance.enter", "entrance.left") or request.blueprint == "lti":
        return None
    me = caller()
    is_stray = request.endpoint is None and me.gate.cookies["staff"] not in request.cookies
    role = "student" if request.blueprint in me.gate.for_students or is_stray else "staff"
    if request.endpoint == "entrance.leave":
        role = (request.view_args or {})["role"]
    if me.accept(request.cookies.get(me.gate.cookies[role], "")) != role:
        me.role, me.records, me.staff = "", [], None
        if request.endpoint == "student.home" and me.gate.cookies["staff"] in request.cookies:
            return redirect(url_for("instructor.home"))
        turn_away(f"Open your {'personal' if role == 'student' else 'staff'} link to sign in.")
    view = current_app.view_functions.get(request.endpoint or "")
    if me.staff and not (me.is_instructor or getattr(view, "is_for_markers", False)):
        if request.endpoint == "instructor.home":
            return redirect(me.home)
        abort(403, "This page is for instructors. Your link is a marker's.")
    if me.is_instructor and request.mimetype == "multipart/form-data":
        request.max_content_length, request.max_form_parts = MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES + 100
    if is_photos := request.endpoint == "student.upload_photos":
        request.max_content_length = MAX_PHOTOS_BYTES
    allowance = me.gate.saves if request.is_json else me.gate.pages
    me.spend(
        allowance,
        1 + (request.content_length or 0) / (_PHOTO_BYTES_PER_TOKEN if is_photos else _BYTES_PER_TOKEN),
    )
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        proof = request.headers.get("X-Proof") or request.form.get("proof", "")
        foreign = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
        if foreign or not hmac.compare_digest(proof.encode(errors="replace"), me.proof.encode()):
            abort(403, "This page was opened under another link, or by another site. Open your link again.")
    return None


def protect(response: Response) -> Response:
    present = set(response.headers.keys())
    response.headers.extend([header for header in _HEADERS.items() if header[0] not in present])
    if request.endpoint != "asset":
        response.headers["Cache-Control"] = "no-store"
    if response.status_code == 200 and "caller" in g and isinstance(caller().said, Refusal):
        response.status_code = 400
    return response


def close_request(_: BaseException | None) -> None:
    if me := g.pop("caller", None):
        me.site.give_back(me.connection)


@entrance.get("/link/<token>")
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


@entrance.post("/sign-out/<any(student, staff):role>")
@for_markers
def leave(role: str) -> Response:
    response = redirect(url_for(".left"), 303)
    response.delete_cookie(caller().gate.cookies[role], path=_cookie_path())
    return response


@entrance.get("/signed-out")
def left() -> bytes:
    text = "Your link still works, so on a shared computer close your email and clear the history too."
    return caller().page("message.html", title="Signed out", text=text)


def _cookie_path() -> str:
    return request.script_root or "/"


def turn_away(message: str) -> NoReturn:
    if not caller().gate.strangers.grants(request.remote_addr):
        _too_often()
    abort(403, message)


def _too_often() -> NoReturn:
    abort(429, "That was too many requests. Wait a few seconds, and try again.", retry_after=5)


def _busy() -> NoReturn:
    then = "This page tries again by itself." if request.method == "GET" else "Go back, and try again."
    abort(503, f"This is still being prepared. {then}", retry_after=5)
