import shutil

import pytest

from autograder import Course, Exam
from autograder.issuing.sheets import issue
from autograder.rendering.renderer import TEMPLATES

ONE = 'title = "Quiz"\n[[problem]]\nid = "confusion-rates"\n'
MORE = '[[problem]]\nid = "logistic-predict"\n'


def generate(course, *more, exam="quiz", status=0):
    return course.run("generate", f"{exam}.toml", "--format", "html", *more, status=status).stderr


def handouts(course, exam="quiz"):
    return {path.name: path.read_bytes() for path in (course / "handouts" / exam).iterdir()}


@pytest.fixture
def issued(course):
    course.write("quiz.toml", ONE)
    shutil.copy(course / "course.db", course / "unissued.db")
    generate(course)
    return course


@pytest.fixture
def answered(issued):
    issued.run("solutions", "quiz.toml", "--format", "html")
    issued.grade((issued / "private/quiz/key.csv").read_text(encoding="utf-8"))
    issued.write("quiz.toml", ONE + MORE)
    return issued


@pytest.mark.parametrize("folder_too", [False, True])
def test_a_file_renamed_by_hand_keeps_its_numbers_through_the_suggested_command(issued, folder_too):
    before = handouts(issued).keys()
    (issued / "quiz.toml").rename(issued / "first.toml")
    if folder_too:
        (issued / "handouts/quiz").rename(issued / "handouts/first")
    assert "`autograder rename quiz.toml first`" in generate(issued, exam="first", status=1)
    issued.run("rename", "quiz.toml", "first")
    generate(issued, exam="first")
    assert handouts(issued, "first").keys() == before


def test_a_new_assessment_may_follow_a_deleted_one(issued):
    (issued / "quiz.toml").rename(issued / "again.toml")
    issued.write("other.toml", 'title = "Other"\n' + MORE)
    generate(issued, exam="other")
    generate(issued, "--force", exam="again")
    assert handouts(issued, "again").keys() == handouts(issued).keys()


@pytest.mark.parametrize("private_too", [False, True])
def test_a_new_record_leaves_the_lost_ones_handouts(issued, private_too):
    before = handouts(issued)
    (issued / "course.db").unlink()
    if private_too:
        shutil.rmtree(issued / "private")
    issued.run("init")
    issued.run("roster", "roster.csv")
    for command in ["solutions"], ["reissue", "--all"], ["generate", "--force"]:
        assert "did not issue" in issued.run(*command, "quiz.toml", status=1).stderr
    assert handouts(issued) == before
    shutil.rmtree(issued / "handouts/quiz")
    generate(issued)
    assert handouts(issued) != before


def test_a_record_from_before_a_reissue_leaves_the_newer_handouts(issued):
    shutil.copy(issued / "course.db", issued / "backup.db")
    issued.run("reissue", "quiz.toml", "--student", "007")
    generate(issued)
    before = handouts(issued)
    shutil.copy(issued / "backup.db", issued / "course.db")
    assert "older copy" in generate(issued, status=1)
    assert handouts(issued) == before


def test_a_restored_record_goes_on_if_it_draws_the_same_sheets(issued):
    before = handouts(issued)
    shutil.copy(issued / "unissued.db", issued / "course.db")
    generate(issued)
    assert handouts(issued) == before


def test_handouts_without_a_list_are_accepted_if_their_holders_have_sheets(issued):
    shutil.rmtree(issued / "private")
    issued.run("roster", "--add", issued.write("late.csv", "id,name\n105,Bo Ek\n"))
    generate(issued)
    assert "105.html" in handouts(issued)


def test_adding_a_problem_after_answers_asks_first(answered):
    for command in "generate", "solutions":
        assert "0 on logistic-predict" in answered.run(command, "quiz.toml", status=1).stderr
    generate(answered, "--draft")
    answered.run("grade", "quiz.toml")
    assert {row["max_points"] for row in answered.grades().values()} == {"5"}
    generate(answered, "--force")
    answered.run("grade", "quiz.toml")
    assert {row["max_points"] for row in answered.grades().values()} == {"10"}


def test_with_nobody_to_ask_sheets_stay_as_they_are_and_newcomers_get_theirs(answered):
    answered.run("roster", "--add", answered.write("late.csv", "id,name\n105,Bo Ek\n"))
    with Course(answered.path) as course:
        current = issue(Exam(course, "quiz"))
    assert [len(sheet.slots) for sheet in current.sheets.values()] == [1, 1, 1, 1, 2]
    assert "stay without logistic-predict" in current.notes[0]


def test_a_new_name_keeps_a_problems_numbers_answers_and_marks(answered):
    answered.write("quiz.toml", ONE)
    answered.run("mark", "quiz.toml", "0", "--student", "102", "--item", "1a", "--reason", "x")
    before = handouts(answered), answered.marks()
    for name in "rates", "errors":
        answered.write("quiz.toml", f'{ONE}name = "{name}"\n')
        assert f"{name} was issued as confusion-rates" in answered.run("grade", "quiz.toml").stderr
        generate(answered)
        assert (handouts(answered), answered.marks()) == before
    answered.grade("student,errors.error_rate\n007,0.99\n", "new.csv")
    answered.run("mark", "quiz.toml", "0", "--student", "103", "--item", "errors.error_rate", "--reason", "x")
    verdicts = [
        answered.marks()[who, "confusion-rates.error_rate"]["verdict"] for who in ("007", "103", "104")
    ]
    assert verdicts == ["incorrect", "by-hand", "correct"]
    answered.run("reissue", "quiz.toml", "--problem", "errors", "--force")


def test_naming_a_problem_to_use_it_twice_adds_only_the_second(answered):
    twice = ONE + 'name = "first"\n[[problem]]\nid = "confusion-rates"\nname = "second"\n'
    answered.write("quiz.toml", twice)
    assert "score 0 on second." in generate(answered, status=1)
    generate(answered, "--force")
    answered.write("quiz.toml", twice.replace("second", "third"))
    assert "could be the issued confusion-rates or second" in generate(answered, status=1)


def test_a_typst_error_is_short_and_names_the_courses_own_templates(course):
    course.crabs()
    ours = (TEMPLATES / "markup.typ").read_text(encoding="utf-8")
    course.write("templates/markup.typ", ours.replace("#let evaluated", "#let other"))
    said = course.run("generate", "quiz.toml", status=1).stderr
    assert "unknown variable: evaluated" in said and "markup.typ. Mend it" in said and len(said) < 1000
