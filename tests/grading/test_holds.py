from datetime import UTC, datetime

import pytest

from autograder import Course, Exam
from autograder.grading.holds import Cause, holds

OWN, SHARED = Cause.OWN_DEADLINE, Cause.SHARED_PROBLEM


@pytest.fixture
def versions(course):
    """Ann and 103 sat version A, and José version B. 104 has not sat the exam."""
    settings = 'title = "Quiz"\nversions = 2\ndeadline = 2020-01-01\n[[problem]]\nid = "lda-crabs"'
    course.write("quiz.toml", settings)
    course.run("generate", "quiz.toml", "--format", "html")
    course.grade("student,version,item,points\n007,A,1,4\n102,B,1,4\n103,A,1,4\n")
    return course


def held(folder, **options):
    with Course(folder.path) as course:
        students = course.directory().students
        found = holds(Exam(course, "quiz.toml"), **options)
        return {students[key].id: (hold.cause, hold.until.year) for key, hold in found.items()}


def test_an_extension_holds_back_those_with_its_version_until_it_ends(versions):
    assert held(versions) == {}
    versions.run("extend", "quiz.toml", "103", "2998-06-01")
    assert held(versions) == {"007": (SHARED, 2998), "103": (OWN, 2998), "104": (SHARED, 2998)}
    assert held(versions, now=datetime(2999, 1, 1, tzinfo=UTC)) == {}


def test_a_student_without_a_version_may_get_any_unless_excused(versions):
    versions.run("extend", "quiz.toml", "104", "2998-06-01")
    assert held(versions) == dict.fromkeys(["007", "102", "103"], (SHARED, 2998)) | {"104": (OWN, 2998)}
    versions.run("excuse", "quiz.toml", "104")
    assert held(versions) == {}


def test_a_release_ends_the_deadline_of_the_class_but_no_extension(versions):
    before = datetime(2019, 1, 1, tzinfo=UTC)
    versions.run("extend", "quiz.toml", "102", "2998-06-01")
    assert {cause for cause, _ in held(versions, now=before).values()} == {OWN}
    assert "held back until 2998" in versions.run("release", "quiz.toml").stderr
    assert held(versions, now=before) == {"102": (OWN, 2998), "104": (SHARED, 2998)}
