"""Who is asking, and what their request may use: a connection, the workers, and an allowance."""

from collections.abc import Callable, Collection
from concurrent.futures import Future
from functools import partial
from threading import BoundedSemaphore
from typing import Any, NoReturn, TypeVar
from urllib.parse import quote, urlencode

from flask import abort, current_app, g, request, url_for
from werkzeug import Response

from autograder.course import links
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.record.staff import Role, Staff
from autograder.record.students import Standing, Student
from autograder.web import workers
from autograder.web.limits import Allowance
from autograder.web.notices import Forms, Notice, Recent, Refusal
from autograder.web.site import Connection, Site

Result = TypeVar("Result")

SAID = "said"
"""The part of an address that names what the page is to say about a form."""
THREADS = 128
_FOR_SAVES = 32
_PATIENCE_SECONDS = 25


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
        records = links.student_records(self.course, token)
        if records and records[0].standing != Standing.LEFT:
            self.role, self.token, self.records = "student", token, records
        elif person := links.staff_member(self.course, token):
            self.role, self.token, self.staff = "staff", token, person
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

    def in_worker(self, function: Callable[..., Result], *arguments: object) -> Result:
        """The result of a call in another process. All of it must be picklable."""
        return self.wait_for(lambda: workers.submit(function, *arguments))

    def on_course(self, job: Callable[..., Result], *arguments: object) -> Result:
        """The result of `job(course, *arguments)` in another process."""
        return self.in_worker(partial(workers.on_course, job, self.course.folders.root, *arguments))

    def exams(self) -> dict[str, Exam]:
        """The course's assessments, by the names that they have in addresses."""
        return {served.name: self.connection.exam(served) for served in self.site.files.all()}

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


def close_request(_: BaseException | None) -> None:
    if me := g.pop("caller", None):
        me.site.give_back(me.connection)


def address_with(**changes: str) -> str:
    """This page's address with some of its arguments changed. An empty one is left out."""
    arguments = request.args.to_dict() | {SAID: ""} | changes
    query = urlencode({name: value for name, value in arguments.items() if value})
    return quote(request.script_root + request.path) + f"?{query}" * bool(query)


def turn_away(message: str) -> NoReturn:
    if not caller().gate.strangers.grants(request.remote_addr):
        _too_often()
    abort(403, message)


def _too_often() -> NoReturn:
    abort(429, "That was too many requests. Wait a few seconds, and try again.", retry_after=5)


def _busy() -> NoReturn:
    then = "This page tries again by itself." if request.method == "GET" else "Go back, and try again."
    abort(503, f"This is still being prepared. {then}", retry_after=5)
