import json

import pytest

NEXT = "id,name,email\n007,Ann Lee,ann@example.edu\n201,Bo Ek,bo@example.edu\n202,Cy Fox,cy@example.edu\n"


def names(course):
    return [student["name"] for student in json.loads(course.run("roster", "--json").stdout)]


@pytest.fixture
def graded(course):
    course.crabs()
    course.grade("student,1a\n007,0.4\n102,0.4\n")
    return course


def test_next_years_class_is_not_imported_over_this_years_marks(graded):
    before = names(graded)
    assert "--from" in graded.run("roster", graded.write("next.csv", NEXT), status=1).stderr
    assert names(graded) == before
    graded.run("roster", "next.csv", "--force")
    assert names(graded) == ["Ann Lee", "Bo Ek", "Cy Fox"]


def test_a_wrong_class_can_be_replaced_before_any_work_and_a_section_added_after(course):
    course.run("roster", course.write("next.csv", NEXT))
    course.crabs()
    course.grade("student,1a\n007,0.4\n")
    course.run("roster", "--add", course.write("more.csv", "id,name\n301,Di Go\n302,Ed Ho\n"))
    assert len(names(course)) == 5


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("102,Mia Berg,mia@example.edu", 1),
        ("102,José Berg,berg@example.edu", 1),
        ("102,Mia Berg,", 1),
        ("102,Mia Berg,JOSE@example.edu", 0),
        ("102,Nunez Jose,new@example.edu", 0),
        ("102,José Berg,", 0),
    ],
)
def test_an_id_does_not_pass_to_a_stranger(graded, row, status):
    result = graded.run("roster", "--add", graded.write("r.csv", f"id,name,email\n{row}\n"), status=status)
    assert ("but José Núñez in this course" in result.stderr) == bool(status)
    assert ("José Núñez" in names(graded)) == bool(status)


def test_a_course_starts_from_last_years_files_with_new_numbers_and_no_students(course, tmp_path_factory):
    course.write("quiz.toml", 'title = "Q"\ndeadline = 2026-03-01\n[[problem]]\nid = "logistic-predict"\n')
    course.write("templates/rules.txt", "No phones.")
    course.write("problems/data/heights.csv", "1,2")
    new = type(course)(tmp_path_factory.mktemp("next"))
    assert "dates in quiz.toml" in new.run("init", "--from", course.path).stderr
    copied = {path.relative_to(new.path).as_posix() for path in new.path.rglob("*.*")}
    kept = {"course.toml", "quiz.toml", "templates/rules.txt", "problems/data/heights.csv"}
    assert copied == {*kept, ".gitignore", "course.db"}
    assert all((new / name).read_bytes() == (course / name).read_bytes() for name in kept)
    assert names(new) == []
    new.run("roster", course / "roster.csv")
    for each in course, new:
        each.run("solutions", "quiz.toml", "--format", "html")
    assert new.rows("private/quiz/key.csv") != course.rows("private/quiz/key.csv")
    assert "already has a course.db" in new.run("init", "--from", course.path, status=1).stderr
    assert "no course.toml" in new.run("init", "other", "--from", "nowhere", status=1).stderr


def test_the_files_that_settings_name_come_along(course, tmp_path_factory):
    course.write("course.toml", 'logo = "art/logo.svg"')
    settings = 'formula_sheet = "extra/formulas.md"\nappend = ["extra/tables.pdf"]'
    course.write("quiz.toml", f'title = "Q"\n{settings}\n[[problem]]\nid = "knn"')
    named = {"art/logo.svg", "extra/formulas.md", "extra/bell.png", "extra/tables.pdf"}
    for name in {*named, "extra/scans.pdf"}:
        course.write(name, "![A bell curve](bell.png)")
    new = type(course)(tmp_path_factory.mktemp("next"))
    new.run("init", "--from", course.path)
    assert {path.relative_to(new.path).as_posix() for path in new.path.glob("*/*.*")} == named
