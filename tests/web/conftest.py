import html
import json
import re
import secrets
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from urllib.parse import urlsplit

import pytest

from autograder.course import links
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.issuing.sheets import issue
from autograder.record.staff import first_instructor
from autograder.web import Site, create_app, notices
from autograder.web.caller import Gate

QUIZ = """\
title = "Quiz"
{settings}
[[problem]]
id = "lda-crabs"
name = "crabs"
points = 12
given = {{ a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }}
steps = {{ prior_a.points = 1, mean_a.points = 1, mean_b.points = 1 }}
"""


class Visitor:
    """A browser without scripts. It signs in with the link, and sends what a page's forms would."""

    def __init__(self, app, link=None):
        self.client, self.proof, self.edits = app.test_client(), "", 0
        if link:
            home = self.client.get(urlsplit(link).path, follow_redirects=True)
            self.proof = re.search(r'name="proof" value="(\w+)"', home.text)[1]

    def get(self, path, status=200):
        response = self.client.get(path, follow_redirects=True, buffered=True)
        assert response.status_code == status, response.text
        return response

    def text(self, path, status=200):
        return words(self.get(path, status))

    def post(self, path, status=200, **form):
        response = self.client.post(path, data={"proof": self.proof, **form}, follow_redirects=True)
        assert response.status_code == status, response.text
        return words(response)

    def form(self, page, action=""):
        """The hidden fields of the page's first form whose address ends so, with that address as `action`."""
        found = re.findall(
            r'<form method="post" action="([^"]*)" class=(.*?)</form>', self.get(page).text, re.S
        )
        address, inside = next(each for each in found if each[0].endswith(action))
        hidden = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', inside)
        return {name: html.unescape(value) for name, value in [*hidden, ("action", address)]}

    def submit(self, page, action="", status=200, **typed):
        form = self.form(page, action)
        return self.post(form.pop("action"), status, **form | typed)

    def open(self, name="quiz"):
        self.state = json.loads(re.search(r"data-state='(.*?)'", self.get(f"/work/{name}").text)[1])
        return self

    def boxes(self):
        return {item: box["text"] for item, box in self.open().state["boxes"].items()}

    def save(self, status=200, edited=None, **answers):
        self.edits += 1
        edits = {f"crabs.{step}": [text, edited or self.edits] for step, text in answers.items()}
        body = {"sheet": self.state["sheet"], "edits": edits}
        response = self.client.post("/work/quiz/save", json=body, headers={"X-Proof": self.proof})
        assert response.status_code == status, response.text
        return response.json


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


class Web:
    """The course's site, at a time that the test sets."""

    def __init__(self, course):
        self.course, self.now = course, datetime(2020, 3, 2, 15, tzinfo=UTC)  # 10:00 in the course's zone.
        self.site = Site(course, lambda: self.now)
        self.app = create_app(self.site)

    def link(self, id):
        return links.link(
            self.course, self.course.directory().find(id) if id else first_instructor(self.course.record)
        )

    def student(self, id="007"):
        return Visitor(self.app, self.link(id))

    def instructor(self):
        return Visitor(self.app, self.link(None))

    def nobody(self):
        return Visitor(self.app)

    def restart(self):
        """Forget what the application holds in memory. Its visitors keep their cookies."""
        notices.SERVER_RUN = secrets.token_hex(4)
        gate = self.app.extensions["gate"]
        self.app.extensions["gate"] = Gate(self.site, gate.for_students)

    def wait(self, **time):
        self.now += timedelta(**time)


@pytest.fixture
def course(course):
    """Its quiz is worth 12 points, and each step that these tests answer is worth 1."""

    def crabs(settings=""):
        course.write("quiz.toml", QUIZ.format(settings=settings))
        with Course(course.path) as opened:
            issue(Exam(opened, "quiz.toml"))

    course.crabs = crabs
    return course


@pytest.fixture
def web(course):
    with Course(course.path) as opened:
        web = Web(opened)
        with web.site:
            yield web


@pytest.fixture
def serve(course):
    """Starts `autograder serve` on a free loopback port. Its messages are in `process.said`."""
    started = []

    def start(port=0):
        command = [
            sys.executable,
            "-c",
            "from autograder.cli import main; main()",
            "serve",
            "--port",
            str(port),
        ]
        process = subprocess.Popen(command, cwd=course.path, stderr=subprocess.PIPE, text=True)
        started.append(process)
        process.said = ""
        while not (found := re.search(r"Serving on (\S+)/ ", process.said)):
            line = process.stderr.readline()
            assert line, process.said
            process.said += line
        process.url = found[1]
        course.run("links")
        process.links = {row["student"]: row["url"] for row in course.rows("private/links.csv")}
        process.links[None] = (course / "private/instructor-link.txt").read_text().strip()
        return process

    yield start
    for process in started:
        process.send_signal(signal.SIGTERM)
        process.wait(60)
        process.stderr.close()


@pytest.fixture
def context(browser):
    """A fresh browser profile. A script's error, or anything that the page's policy blocks, fails the test."""
    faults = []
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        yield context
    assert not faults


@pytest.fixture(scope="session")
def audit():
    """Asserts that axe-core finds nothing, and that the page fits a small phone."""
    script = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")

    def audit(page):
        size = page.viewport_size
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        page.evaluate(script)
        found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        page.set_viewport_size(size)

    return audit
