"""A template that a course copied from another release works, or is named with the step that mends it."""

import pytest

from autograder import AutograderError, Course
from autograder.course.own_templates import OURS
from autograder.web import Site


def copy(course, name, *, outdated):
    first, rest = (OURS / name).read_text(encoding="utf-8").split("\n", 1)
    assert "Template edition" in first
    return course.write(f"templates/{name}", rest if outdated else f"{first}\n{rest}")


def test_all_outdated_templates_are_named_before_any_sheet_is_written(course):
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "knn"\n')
    for name in "sheet.html", "fields.js":
        copy(course, name, outdated=True)
    said = course.run("generate", "quiz.toml", "--format", "html", status=1).stderr
    assert "  templates/fields.js\n  templates/sheet.html\n" in said and str(OURS) in said
    assert not list((course / "handouts").rglob("*.html"))
    for name in "sheet.html", "fields.js":
        copy(course, name, outdated=False)
    assert "templates/" not in course.run("generate", "quiz.toml", "--format", "html").stderr


def test_an_outdated_page_stops_the_server_from_starting_and_nothing_else(course):
    copy(course, "web/page.html", outdated=True)
    course.crabs()
    with Course(course.path) as opened, pytest.raises(AutograderError, match=r"templates/web/page\.html"):
        Site(opened)


def test_an_outdated_look_is_used_with_a_note(course):
    course.write("templates/sheet.css", "body { color: teal }")
    course.crabs()
    assert "templates/sheet.css was made" in course.run("generate", "quiz.toml", "--format", "html").stderr
    assert "color: teal" in (course / "handouts/quiz/102.html").read_text(encoding="utf-8")
