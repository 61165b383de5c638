"""Cases at the desk in which the mark may stand."""

import re

import pytest

from tests.web.desk_course import DESK, PROBLEM, set_up
from tests.web.test_desk import at, marker, send


@pytest.mark.parametrize(("typed", "points"), [({}, "0"), ({"points": "100%"}, "1")])
def test_enter_keeps_an_unsure_mark_and_points_replace_it(course, web, typed, points):
    set_up(course, {"007": ["10.2", "", ""], "102": ["10", "11", "It is halved."]})
    tess = marker(web, "Tess")
    assert "A mark that may be too low" in tess.text(at(1, "halving.half"))
    send(tess, at(1, "halving.half"), **typed)
    course.run("grade", "quiz.toml")
    assert (course.grades()["007"]["status"], course.points()["007"]) == ("graded", points)


def test_a_problem_that_nobody_answered_is_among_the_other_cases(course, web):
    set_up(course, {"007": ["10", "11", ""]})
    course.write("quiz.toml", (course / "quiz.toml").read_text() + '\n[[problem]]\nid = "lda-crabs"\n')
    course.run("generate", "quiz.toml", "--format", "html", "--force")
    course.grade("student,1a\n102,10\n", "more.csv")
    [case] = [case for case in course.cases() if "102" in case["students"] and case["item"] == "lda-crabs"]
    boss = web.instructor()
    assert "A question that nobody answered" in boss.text(DESK)
    assert "may never have seen it" in boss.text(f"{DESK}/cases/{case['id']}")


def test_a_request_that_led_to_a_mended_key_is_upheld(course, web):
    set_up(course, {"007": ["10", "12", ""]})
    course.run("dispute", "quiz.toml", "007", "1b", "--reason", "The key is wrong.")
    course.write("problems/halving.md", PROBLEM.replace("half + 1", "half + 2"))
    course.run("grade", "quiz.toml", "--accept-changes")
    send(marker(web, "Tess"), at(1, "halving.more"))
    assert re.findall(r"upheld: (\w+)", course.run("history", "quiz.toml").stdout) == ["True"]
