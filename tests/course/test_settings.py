import re
from pathlib import Path

import pytest

from autograder.course.settings import Settings

PROBLEM = '\n[[problem]]\nid = "knn"\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f'title = "Q"{PROBLEM}{PROBLEM}name = "k"\npionts = 3',
            ["line 8", "problem 2", "Did you mean 'points'"],
        ),
        (f'titel = "Q"{PROBLEM}', ["line 1", "Did you mean 'title'"]),
        (f'title = "Q"{PROBLEM}shuffle = true', ["line 4", "top of the file"]),
        ('title = "Q"\n[[problem]]\nid = "lda-crab"', ["line 3", "Did you mean 'lda-crabs'"]),
        ('title = "Q"', ["[[problem]]"]),
        ('title = "Q"\n[problem]\nid = "knn"', ["double brackets"]),
        (f"title = “Q”{PROBLEM}", ["line 1", "curly quotes"]),
        (f'title = "Q"\ninstructions = "$\\sigma$"{PROBLEM}', ["line 2", "single quotes"]),
        (f"title = 'Q'\ninstructions = '$\\nosuch$'{PROBLEM}", ["line 2", "nosuch"]),
        (f'title = "Q"{PROBLEM}points = "3"', ["line 4", "must be a number"]),
        (f'title = "Q"{PROBLEM}points = nan', ["line 4"]),
        (f'title = "Q"\nversions = 27{PROBLEM}', ["line 2", "26"]),
        (f'title = "Q"\ndeadline = "Friday"{PROBLEM}', ["line 2", "2027-03-14"]),
        (f'title = "Q"{PROBLEM}{PROBLEM}', ["line 5", "used twice"]),
        (f'title = "Q"{PROBLEM}steps.nearst.points = 1', ["line 4", "Did you mean 'nearest'"]),
        (f'title = "Q"{PROBLEM}steps.nearest.atol = 1', ["line 4", "tolerance"]),
        (f'title = "Q"{PROBLEM}points = 1\nsteps.nearest.points = 2', ["line 4", "add up to 2"]),
        (f'title = "Q"{PROBLEM}given = {{ k = 3 }}', ["line 4", "also needs"]),
        ('title = "Q"\n[[problem]]\npick = 3\npool = ["knn", "lda-crabs"]', ["only 2"]),
        ('title = "Q"\n[[problem]]\npick = 1\npool = ["knn", "lda-crabs"]', ["differ in points"]),
        ("a = " + "[" * 5000, ["too deeply"]),
    ],
)
def test_a_fault_names_the_file_the_place_and_the_fix(course, text, expected):
    course.write("quiz.toml", text)
    message = course.run("generate", "quiz.toml", "--format", "html", status=1).stderr
    assert all(part in message for part in ["quiz.toml", *expected]), message
    assert not (course / "handouts").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_are_read_as_windows_saves_them(course, encoding):
    course.write("quiz.toml", f'title = "Prüfung"{PROBLEM}'.replace("\n", "\r\n").encode(encoding))
    course.run("generate", "quiz.toml", "--format", "html")
    assert "<h1>Prüfung</h1>" in (course / "handouts/quiz/007.html").read_text(encoding="utf-8")


def test_a_mistyped_time_zone_gets_a_suggestion(course):
    course.write("course.toml", 'timezone = "Europe/Berln"')
    assert "Europe/Berlin" in course.run("roster", status=1).stderr


@pytest.mark.parametrize("model", Settings.__subclasses__())
def test_the_manual_lists_every_setting(model):
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^(?:\| (?:`[^|]*)|###.*)", page))))
    assert set(model.model_fields) <= named
