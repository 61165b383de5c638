"""A course that release 0.2.0 printed, served and marked, with a problem of its own in Python, goes on today."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from autograder import Course
from tests.web.conftest import Visitor, Web

STORED = Path(__file__).parent / "data/format-1-served"


@pytest.fixture
def old(folder):
    shutil.copytree(STORED, folder.path, dirs_exist_ok=True)
    return folder


@pytest.fixture
def sign_in(old):
    """By the link that a student was sent, an hour after the timed quiz was started."""
    links = {row["student"]: row["url"] for row in old.rows("expected-links.csv")}
    with Course(old.path) as course:
        web = Web(course)
        web.now = datetime(2027, 1, 2, 9, 27, tzinfo=UTC)
        with web.site:
            yield lambda student: Visitor(web.app, links[student])


def points(folder, name):
    return [(row["student"], row["points"], row["max_points"]) for row in folder.rows(name)]


@pytest.mark.parametrize("exam", ["quiz", "paper"])
def test_marking_again_moves_no_mark(old, exam):
    def columns(name):
        return [
            [row[c] for c in ("student", "item", "answer", "verdict", "points")] for row in old.rows(name)
        ]

    old.run("grade", exam)
    assert points(old, f"private/{exam}/grades.csv") == points(old, f"expected-{exam}-grades.csv")
    assert columns(f"private/{exam}/marks.csv") == columns(f"expected-{exam}-marks.csv")


def test_its_bubble_pages_and_answer_files_are_read_as_that_release_read_them(old):
    old.run("grade", "paper", "scan102.pdf", "saved104.json")
    assert points(old, "private/paper/grades.csv") == points(old, "expected-later-grades.csv")


def test_a_draft_goes_on_and_a_clock_keeps_running(old, sign_in):
    ann = sign_in("101")
    boxes = ann.open("open").state["boxes"]
    assert {item: box["text"] for item, box in boxes.items()} == {
        "crabs.prior_a": "0.4",
        "crabs.mean_a": "a draft",
    }
    assert "Time limit: 610 minutes" in ann.text("/")
    clock = ann.open("timed").state
    assert round((clock["ends"] - clock["now"]) / 60_000) == 550
    ann.post("/work/open/hand-in")
    old.run("grade", "open")
    assert old.marks("open")["101", "crabs.prior_a"]["verdict"] == "correct"


def test_receipts_released_marks_and_disputes_are_as_students_saw_them(old, sign_in):
    assert "2757-6472-BDA4" in sign_in("102").text("/work/open/receipt")
    feedback = sign_in("101").text("/work/quiz")
    assert "3 of 17 points" in feedback and "was not upheld. It is not the mean." in feedback
    assert {(case["kind"], case["text"]) for case in old.cases()} == {
        ("dispute", "I used n."),
        ("unreadable", "5-Jun"),
    }
