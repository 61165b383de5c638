"""For growth.py: the pages of `autograder serve`, over HTTP on loopback, at a first and a repeated visit.

Two students go through the assessment, and the instructor marks and releases it. `desk.py` times the marking
desk's keys, and `attempts.py` the checking of answers and a start with nothing issued.
"""

import json
import re
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from commands import ONLINE, PRACTICE, student_id
from common import AUTOGRADER
from load import first, wait_for

from autograder import Course, Exam
from autograder.course import links
from autograder.record import cases
from autograder.record.staff import Staff, first_instructor
from autograder.record.students import Student

Times = dict[str, list[float]]


@dataclass
class Browser:
    port: int
    times: Times
    cookie: str = ""
    proof: str = ""
    location: str = ""

    def ask(self, name: str, path: str, form: dict[str, str] | None = None, data: object = None) -> str:
        """Time one request under this name. While the server is busy, ask again as its page does."""
        body = json.dumps(data) if data else None if form is None else urlencode(form)
        kind = "application/json" if data else "application/x-www-form-urlencoded"
        headers = {"Cookie": self.cookie, "X-Proof": self.proof, "Content-Type": kind}
        start, status = time.perf_counter(), 503
        while status == 503:
            connection = HTTPConnection("127.0.0.1", self.port)
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            status, page = response.status, response.read().decode(errors="replace")
            connection.close()
        self.times[name].append(time.perf_counter() - start)
        assert status < 400, f"{path}: {status}\n{page}"
        self.location = response.getheader("Location", "")
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        self.proof = next(iter(re.findall(r'name="proof" value="(\w+)"', page)), self.proof)
        return page

    def twice(self, name: str, path: str, form: dict[str, str] | None = None, data: object = None) -> str:
        self.ask(name, path, form, data)
        return self.ask(name, path, form, data)


def answer(student: Browser, work: str) -> None:
    student.ask("student: home", "/")
    student.ask("student: start", f"{work}/start", {})
    page = student.ask("student: sheet", work)
    for asset in "site.css", "math.woff2", "sheet.js":
        student.ask(f"asset: {asset}", first(r'"(/assets/\w+/)', page) + asset)
    sheet, item = json.loads(first("data-state='(.*?)'", page))["sheet"], first(r'<input name="(.*?)"', page)
    student.ask("student: sheet as PDF", f"{work}/sheet.pdf")
    student.ask("student: save", f"{work}/save", data={"sheet": sheet, "edits": {item: ["1.25", 1]}})
    student.ask("student: poll", f"{work}/save", data={"sheet": sheet})
    student.ask("student: hand in", f"{work}/hand-in", {})
    student.ask("student: receipt", f"{work}/receipt")


def practise(student: Browser) -> None:
    student.ask("practice: list", "/practice")
    student.ask("practice: new numbers", f"/practice/{PRACTICE}")
    item = first(r'<input name="(.*?)"', student.ask("practice: problem", attempt := student.location))
    student.ask("practice: reading", f"{attempt}/read", data={"answers": {item: "5/4"}})
    student.ask("practice: marks", f"{attempt}/mark", data={"answers": {item: "5/4"}})


def look_around(instructor: Browser, folder: Path, assessment: str) -> None:
    with Course(folder) as course:
        case = cases.queue(course.record, Exam(course, assessment).key)[-1]
    for page in (
        "",
        "/class",
        "/accommodations",
        "/staff",
        "/bank",
        "/new",
        "/settings",
        "/lms",
        "/grades",
        "/grades/categories",
        "/marking",
    ):
        instructor.twice(f"instructor: {page or 'home'}", f"/instructor{page}")
    instructor.twice("instructor: links.csv", "/instructor/class/links.csv")
    base, student = f"/instructor/assessments/{assessment}", case.students[0]
    own = (
        "problems",
        "settings",
        "sheets",
        "sheets/draft",
        "sheets/draft.pdf",
        "progress",
        "answers",
        "return",
        "report",
    )
    desk = "desk", "desk/students", "desk/decisions", "desk/audit"
    paths = {"overview": ""} | {page: f"/{page}" for page in (*own, *desk)}
    paths |= {
        "marked sheet": f"/students/{student}",
        "desk, a student": f"/desk/students/{student}",
        "desk, an answer": f"/desk/students/{student}/{case.item}",
        "desk, a question": f"/desk/questions/{case.item}",
    }
    for name, path in paths.items():
        instructor.twice(f"assessment: {name}", base + path)


def give_back(instructor: Browser, assessment: str) -> None:
    base = f"/instructor/assessments/{assessment}"
    for layout in "canvas", "xlsx":
        form = {"assessment": assessment, "to": layout, "force": "on"}
        instructor.twice(f"instructor: gradebook, {layout}", "/instructor/gradebook", form)
    page = instructor.ask("", instructor.location)
    instructor.twice("instructor: download", first(r'href="(/instructor/gradebook/.*?)"', page))
    for _ in range(2):
        instructor.ask("instructor: extend", f"{base}/extend", {"student": student_id(15), "minutes": "10"})
        made = first(r'name="decisions" value="(.*?)"', instructor.ask("", instructor.location))
        instructor.ask("instructor: undo", f"{base}/undo", {"decisions": made})
    instructor.ask("instructor: release", f"{base}/release", {"force": "on"})


def visit(server: subprocess.Popen[str], began: float, folder: Path, assessment: str) -> Times:
    times: Times = defaultdict(list)
    port, work = int(wait_for(server, r"Serving on \S+:(\d+)")), f"/work/{assessment}"
    times["from the start: listening"].append(time.perf_counter() - began)
    *students, instructor = browsers = [Browser(port, times) for _ in range(ONLINE + 1)]
    with Course(folder) as course:
        people: list[Student | Staff] = [*course.students()[:ONLINE], first_instructor(course.record)]
        for browser, who in zip(browsers, people, strict=True):
            browser.ask("link", urlsplit(links.link(course, who)).path)
    students[0].ask("", work)
    times["from the start: first sheet"].append(time.perf_counter() - began)
    wait_for(server, f"{assessment} is ready")
    times["from the start: all sheets"].append(time.perf_counter() - began)
    instructor.ask("", "/instructor")
    for name in "mark everyone", "mark, with nothing new":
        instructor.ask(f"instructor: {name}", f"/instructor/assessments/{assessment}/mark", {})
    for student in students:
        answer(student, work)
        practise(student)
    look_around(instructor, folder, assessment)
    give_back(instructor, assessment)
    for student in students:
        student.ask("student: home with marks", "/")
        page = student.ask("student: feedback", work)
        student.ask("student: feedback as PDF", f"{work}/feedback.pdf")
    for student in students:
        request = {"item": first(r'name="item" value="(.*?)"', page), "explanation": "Please look again."}
        student.ask("student: ask for a regrade", f"{work}/regrade", request)
        student.ask("sign out", "/sign-out/student", {})
        student.ask("signed out", "/signed-out")
    return times


def measure(folder: Path, assessment: str) -> Times:
    command, began = [AUTOGRADER, "serve", "--port", "0"], time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            return visit(server, began, folder, assessment)
        finally:
            server.terminate()
