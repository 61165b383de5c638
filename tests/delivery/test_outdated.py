"""Nothing that goes to students or to an LMS is written from marks that a mended key would move."""

import pytest

from autograder import Course, Decide, Exam
from autograder.authoring.bank import Bank
from autograder.grading import run
from autograder.record import changes

PROBLEM = """
from autograder import Number, Problem

problem = Problem("{id}", title="Triple", text="Take << x >>.")

@problem.draw
def number(rng):
    return {{"x": 2}}

@problem.step(Number(decimals=2), ask="Triple it.", work="Multiply.")
def triple(x):
    return {solver}
"""
TERM = """
[[category]]
name = "All"
weight = 1
assessments = ["*"]

[mail]
host = "127.0.0.1"
sender = "t@example.edu"
"""
COMMANDS = [
    ["gradebook", "quiz.toml", "--to", "xlsx"],
    ["term"],
    ["feedback", "quiz.toml", "--format", "html"],
    ["mail", "quiz.toml", "--what", "feedback", "--format", "html"],
]


@pytest.fixture
def wrong_key(course):
    course.write("course.toml", (course / "course.toml").read_text("utf-8") + TERM)
    course.write("problems/triple.py", PROBLEM.format(id="triple", solver="2 * x"))
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "triple"\npoints = 1\n')
    course.run("generate", "quiz.toml", "--format", "html")
    course.grade("student,1a\n007,6\n")
    return course


@pytest.mark.parametrize("mended", ["3 * x", "3 *"], ids=["mended", "broken"])
def test_a_changed_problem_stops_all_that_hands_out_marks(wrong_key, mended):
    wrong_key.write("problems/triple.py", PROBLEM.format(id="triple", solver=mended))
    for command in [*COMMANDS, ["feedback-zip", "quiz.toml", "--to", "canvas"]]:
        assert "older than its problems" in wrong_key.run(*command, status=1).stderr
    assert "older than its problems" in wrong_key.run("report", "quiz.toml").stderr
    assert "older than its problems" in (wrong_key / "private/quiz/report.html").read_text("utf-8")


def test_a_key_that_is_mended_while_files_are_read_is_noticed(wrong_key, monkeypatch):
    import_files = run.import_files

    def mending(exam, *arguments, **options):
        assert exam.assessment.entries
        wrong_key.write("problems/triple.py", PROBLEM.format(id="triple", solver="3 * x"))
        return import_files(exam, *arguments, **options)

    monkeypatch.setattr(run, "import_files", mending)
    wrong_key.grade("student,1a\n102,6\n", "more.csv")
    assert "older than its problems" in wrong_key.run(*COMMANDS[0], status=1).stderr


def test_grading_lifts_that(wrong_key):
    wrong_key.write("problems/triple.py", PROBLEM.format(id="triple", solver="3 * x"))
    wrong_key.run("grade", "quiz.toml", "--accept-changes")
    for command in COMMANDS:
        assert "older" not in wrong_key.run(*command).stderr
    assert wrong_key.rows("private/term.csv")[0]["percent"] == "100"


def test_a_problem_that_it_does_not_use_changes_nothing(wrong_key):
    wrong_key.write("problems/other.py", PROBLEM.format(id="other", solver="x"))
    assert "older" not in wrong_key.run(*COMMANDS[0]).stderr


def test_a_mended_copy_of_a_bank_problem_is_noticed(course):
    course.crabs()
    course.grade("student,1a\n007,0.4\n")
    course.write("problems/crabs.py", PROBLEM.format(id="lda-crabs", solver="x"))
    assert "older than its problems" in course.run(*COMMANDS[0], status=1).stderr


def test_an_upgrade_that_changes_a_bank_problem_outdates_nothing(wrong_key, monkeypatch):
    wrong_key.write("quiz.toml", (wrong_key / "quiz.toml").read_text() + '[[problem]]\nid = "lda-crabs"\n')
    wrong_key.run("generate", "quiz.toml", "--format", "html", "--force")
    wrong_key.grade("student,1a,2a\n007,6,0.4\n", "more.csv")
    monkeypatch.setattr(Bank()["lda-crabs"], "digest", "another")
    assert "older" not in wrong_key.run(*COMMANDS[0], "--force").stderr


def test_the_marks_of_an_assessment_whose_file_is_gone_still_count(wrong_key):
    (wrong_key / "quiz.toml").unlink()
    assert "older" not in wrong_key.run("term").stderr
    assert wrong_key.rows("private/term.csv")[0]["percent"] == "0"


def test_a_decision_about_everyone_outdates_the_marks(wrong_key):
    with Course(wrong_key.path) as course:
        Decide(Exam(course, "quiz.toml")).drop("triple", "The key is wrong.")
    assert "older than its submissions, decisions" in wrong_key.run(*COMMANDS[0], status=1).stderr


def test_marks_from_before_problems_had_a_digest_are_not_outdated(wrong_key):
    with Course(wrong_key.path) as course, course.record.transaction():
        key = Exam(course, "quiz.toml").key
        changes.set_basis(course.record, key, changes.basis(course.record, key)._replace(own_problems=None))
    assert "older" not in wrong_key.run(*COMMANDS[0]).stderr
