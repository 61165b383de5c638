"""Backups, next year's course, and copies of an assessment or a problem."""

import pytest

from autograder import Course, Exam
from tests.conftest import Folder


@pytest.fixture
def folder(folder):
    """Next year's course goes beside this one."""
    (folder / "stats").mkdir()
    return Folder(folder / "stats")


def test_a_downloaded_backup_is_restored_whole(course, visit):
    course.crabs()
    course.grade("student,1a\n007,0.4\n")
    backup = visit("/settings").client.get("/instructor/backup", buffered=True)
    course.run("restore", course.write("../backup.zip", backup.data), "../restored")
    restored = Folder(course / "../restored")
    restored.run("grade", "quiz.toml")
    assert restored.points() == course.points() and restored.points()["007"] == "1"


def test_next_years_course_has_no_class_and_nothing_online(course, visit):
    course.crabs("attempts = 3  # Be kind.\ndeadline = 2020-03-09")
    page = visit("/settings").send("/next-year")
    assert (
        "Set the new dates in quiz.toml" in page and "not online until you put them there: quiz.toml" in page
    )
    with Course(course / "../stats-2021") as new:
        settings = Exam(new, "quiz").settings
        assert (new.students(), settings.is_online, settings.attempts) == ([], False, 3)
    assert "# Be kind." in (course / "../stats-2021/quiz.toml").read_text()
    assert "exists. Choose another name." in page.send("/next-year", 400)


@pytest.mark.parametrize("name", ["", "..", "../elsewhere", "a/b", "/stats", "nul"])
def test_next_years_folder_stands_beside_this_one(course, visit, name):
    assert "Use letters, digits and hyphens" in visit("/settings").send("/next-year", 400, folder=name)
    assert list(course.path.parent.iterdir()) == [course.path]


def test_a_copy_of_last_weeks_homework_does_not_open_by_itself(course, web, visit):
    course.crabs("attempts = 3")
    assert "tick “Students answer online”" in visit("/new").send("/new", own="quiz")
    assert "Put it online" in visit("/assessments/quiz-2")
    web.student().get("/work/quiz")
    web.student().get("/work/quiz-2", 404)


def test_a_copy_takes_the_next_free_number(course, visit):
    for name in "hw08", "hw09":
        course.write(f"{name}.toml", 'title = "Week 8: 8 crabs"\n[[problem]]\nid = "knn"\n')
    assert "now has hw10.toml" in visit("/new").send("/new", own="hw08")
    assert 'title = "Week 10: 8 crabs"' in (course / "hw10.toml").read_text()


def test_a_problem_is_started_from_the_bank(course, visit):
    page = visit("/bank?problem=knn")
    assert "small letters, digits and hyphens" in page.send("/own", 400, id="../mine")
    assert "my_knn.md in any text editor" in page.send("/own")
    assert "my-knn" in course.run("list", "--topic", "course").stdout
