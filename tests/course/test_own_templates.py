"""A template that a course copied from another release works, or is named with the step that mends it."""

import pytest

from autograder import AutograderError, Course
from autograder.course.own_templates import OURS
from autograder.web import Site

TABLE = """\
# A table

## Fill it in.

| Twice 2 | Twice 3 |
|---|---|
| [[four]] | [[six]] |

```{python}
four = step(4, Number(decimals=0))
six = step(6, Number(decimals=0))
```
"""


def copy(course, name, *, outdated):
    first, rest = (OURS / name).read_text(encoding="utf-8").split("\n", 1)
    assert "Template edition" in first
    return course.write(f"templates/{name}", rest if outdated else f"{first}\n{rest}")


def test_an_outdated_copy_is_used_with_a_note(course):
    course.crabs()
    copy(course, "sheet.html", outdated=False)
    course.write("templates/sheet.css", "body { color: teal }")
    said = course.run("generate", "quiz.toml", "--format", "html").stderr
    assert "templates/sheet.css lacks" in said and str(OURS) in said and "sheet.html" not in said
    assert "color: teal" in (course / "handouts/quiz/102.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "settings", "problem", "message"),
    [
        ("base.html", "", "table", "can't show boxes in a table"),
        ("sheet.typ", "cover_page = true", "knn", "can't show a cover page"),
        ("sheet.html", 'tables = ["z"]', "knn", "can't show a formula sheet, tables"),
        ("fields.js", "", "knn", "no longer work"),
    ],
)
def test_no_sheet_is_issued_that_a_copy_would_leave_incomplete(course, name, settings, problem, message):
    course.write("problems/table.md", TABLE)
    course.write("quiz.toml", f'title = "Quiz"\n{settings}\n[[problem]]\nid = "{problem}"\n')
    copy(course, name, outdated=True)
    error = course.run("generate", "quiz.toml", "--format", "html", status=1).stderr.partition("Error:")[2]
    assert f"templates/{name}" in error and message in error and not (course / "handouts").exists()
    copy(course, name, outdated=False)
    assert "templates/" not in course.run("generate", "quiz.toml", "--format", "html").stderr


def test_an_outdated_page_stops_the_server_from_starting_and_nothing_else(course):
    copy(course, "web/page.html", outdated=True)
    course.crabs()
    with Course(course.path) as opened, pytest.raises(AutograderError, match=r"templates/web/page\.html"):
        Site(opened)
