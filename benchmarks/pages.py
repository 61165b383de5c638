"""Every page and endpoint of `autograder serve`, over HTTP on loopback, at a first and a repeated visit.

Two students go through an online assessment from a cold start. Their classmates' answers are then put on
record as the server would, and the instructor marks and releases them. `desk.py` times the marking desk.
"""

import argparse
import json
import re
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from api import show
from common import AUTOGRADER, course_of, machine
from load import first, wait_for

from autograder import Course, Exam
from autograder.course import links
from autograder.issuing.simulation import simulate_class
from autograder.record.staff import Staff, first_instructor
from autograder.record.students import Student
from autograder.web.sitting import Sitting, clock

PRACTICE = "lda-crabs"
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


def classmates_answer(folder: Path, assessment: str) -> None:
    """One in ten leaves an answer that needs review."""
    with Course(folder) as course:
        exam, edits = Exam(course, assessment), defaultdict[str, dict[str, tuple[str, int]]](dict)
        for id, item, text in simulate_class(exam):
            edits[id][item] = text, 1
        with course.record.transaction():
            for student in course.students()[2:]:
                Sitting(exam, [student], clock()).start()
                sitting, own = Sitting(exam, [student], clock()), edits[student.id]
                unsure = {max(own): (f"{student.key} or so?", 1)} if student.key % 10 == 0 else {}
                sitting.save(sitting.sheet.code if sitting.sheet else "", own | unsure)
                sitting.hand_in()


def instruct(instructor: Browser, assessment: str) -> None:
    base = f"/instructor/assessments/{assessment}"

    instructor.ask("", "/instructor")
    instructor.twice("instructor: mark", f"{base}/mark", {})
    instructor.twice("instructor: home", "/instructor")
    instructor.twice("instructor: assessment", base)
    instructor.twice("instructor: marked sheet", f"{base}/students/3")
    instructor.twice("instructor: report", f"{base}/report")
    form = {"assessment": assessment, "to": "xlsx", "force": "on"}
    instructor.twice("instructor: gradebook", "/instructor/gradebook", form)
    page = instructor.ask("", instructor.location)
    instructor.twice("instructor: download", first(r'href="(/instructor/gradebook/.*?)"', page))
    for _ in range(2):
        instructor.ask("instructor: extend", f"{base}/extend", {"student": "20000002", "minutes": "10"})
        made = first(r'name="decisions" value="(.*?)"', instructor.ask("", instructor.location))
        instructor.ask("instructor: undo", f"{base}/undo", {"decisions": made})
    instructor.ask("instructor: release", f"{base}/release", {"force": "on"})


def visit(server: subprocess.Popen[str], began: float, folder: Path, assessment: str) -> Times:
    times: Times = defaultdict(list)
    port, work = int(wait_for(server, r"Serving on \S+:(\d+)")), f"/work/{assessment}"
    times["cold start: listening"].append(time.perf_counter() - began)
    *students, instructor = browsers = [Browser(port, times) for _ in range(3)]
    with Course(folder) as course:
        people: list[Student | Staff] = [*course.students()[:2], first_instructor(course.record)]
        for browser, who in zip(browsers, people, strict=True):
            browser.ask("link", urlsplit(links.link(course, who)).path)
    students[0].ask("", work)
    times["cold start: first sheet"].append(time.perf_counter() - began)
    wait_for(server, f"{assessment} is ready")
    times["cold start: all sheets"].append(time.perf_counter() - began)
    for student in students:
        answer(student, work)
        practise(student)
    classmates_answer(folder, assessment)
    instruct(instructor, assessment)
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


def measure(students: int, assessment: str) -> Times:
    with course_of(students, assessment) as folder:
        for name, setting in (assessment, "online = true"), ("course", f'practice = ["{PRACTICE}"]'):
            (path := folder / f"{name}.toml").write_bytes(f"{setting}\n".encode() + path.read_bytes())
        command, began = [AUTOGRADER, "serve", "--port", "0"], time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                return visit(server, began, folder, assessment)
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[30, 500, 5000], help="of 20 or more")
    parser.add_argument("--assessment", default="homework-regression")
    options = parser.parse_args()
    results = [measure(size, options.assessment) for size in options.sizes]
    print(f"{machine()}; {options.assessment}")
    show(options.sizes, results)


if __name__ == "__main__":
    main()
