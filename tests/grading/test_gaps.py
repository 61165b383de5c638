"""A table that lacks a question does not silently cost its points."""

import pytest

from autograder import Course, Exam
from autograder.record import issued, received
from autograder.submissions import Submission

TWO = """\
title = "Quiz"
[[problem]]
id = "lda-crabs"
name = "crabs"
given = { a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }
[[problem]]
id = "lda-crabs"
name = "again"
given = { a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }
"""


@pytest.fixture
def two(course):
    course.write("quiz.toml", TWO)
    course.run("generate", "quiz.toml", "--format", "html")
    return course


def cases(course):
    return [(case["kind"], case["item"], case["text"], case["students"]) for case in course.cases()]


@pytest.mark.parametrize(
    "table", ["student,1a\n007,0.4\n102,0.4\n", "student,item,answer\n007,1a,0.4\n102,1a,0.4\n"]
)
def test_a_problem_that_a_table_lacks_is_one_case_until_its_answers_come(two, table):
    two.grade(table)
    assert cases(two) == [("unanswered", "again", "answers.csv", ["007", "102"])]
    assert two.grades()["007"]["status"] == "review"
    two.grade("student,2a\n007,0.4\n102,0.4\n", name="rest.csv")
    assert cases(two) == []


def test_dismissing_it_does_not_stand_in_the_way_of_answers_that_come_later(two):
    two.grade("student,1a\n007,0.4\n")
    two.run("dismiss", "quiz.toml", two.cases()[0]["id"])
    assert (cases(two), two.grades()["007"]["status"]) == ([], "graded")
    two.grade("student,2a\n007,0.4\n", name="rest.csv")
    assert (cases(two), two.marks()["007", "again.prior_a"]["verdict"]) == ([], "correct")


def test_another_sections_table_does_not_vouch_for_it(two):
    two.grade("student,1a,2a\n007,0.4,0.4\n102,0.4,\n", name="monday.csv")
    two.grade("student,1a\n103,0.4\n", name="friday.csv")
    assert cases(two) == [("unanswered", "again", "friday.csv", ["103"])]


@pytest.mark.parametrize(
    "decision", [("drop", "again"), ("mark", "3", "--student", "007", "--item", "again")]
)
def test_a_problem_that_was_dropped_or_marked_by_hand_is_not_missed(two, decision):
    two.grade("student,1a\n007,0.4\n")
    two.run(decision[0], "quiz.toml", *decision[1:], "--reason", "It was on paper.")
    assert cases(two) == []


def test_a_student_may_leave_a_problem_out_of_their_own_upload(two):
    two.run("roster", "--add", two.write("more.csv", "id,Canvas ID,name\n105,41007,Bo Ek\n"))
    two.run("generate", "quiz.toml", "--format", "html")
    two.grade("1a: 0.4\n", name="ekbo_41007_880100_answers.txt")
    assert (cases(two), two.grades()["105"]["status"]) == ([], "graded")


@pytest.mark.parametrize(("students", "missed"), [(9, []), (10, ["crabs.prior_b"])])
def test_one_part_that_a_large_table_lacks_is_a_case_too(course, students, missed):
    ids = range(200, 200 + students)
    course.run("roster", course.write("r.csv", "id,name\n" + "".join(f"{id},S {id}\n" for id in ids)))
    course.crabs()
    course.run("solutions", "quiz.toml", "--format", "html")
    key = [row for row in course.rows("private/quiz/key.csv") if row["item"] != "crabs.prior_b"]
    rows = "".join(f'{row["student"]},{row["item"]},"{row["answer"]}"\n' for row in key)
    course.grade(f"student,item,answer\n{rows}")
    assert [case["item"] for case in course.cases()] == missed


def test_a_problem_with_one_part_marked_by_hand_is_not_called_unanswered(two):
    two.grade("student,1a\n007,0.4\n")
    two.run("mark", "quiz.toml", "100%", "--student", "007", "--item", "2a", "--reason", "It was on paper.")
    assert cases(two) == []


def add_problem(course):
    """A second problem, of one part, after the sheets were issued."""
    course.write("problems/sum.md", "# Sum\n\n## What is 1 + 1?\n\nAnswer: 2\n")
    course.write("quiz.toml", (course / "quiz.toml").read_text() + '[[problem]]\nid = "sum"\n')
    course.run("generate", "quiz.toml", "--format", "html", "--force")


def hand_in(course, edition):
    """Ann answers 1a on the first (0) or second (1) edition of her sheet, or does not say on which."""
    with Course(course.path) as opened:
        exam, key = Exam(opened, "quiz.toml"), opened.directory().find("007").key
        sheets = issued.sheets_of(exam.record, exam.key, issued.student_holder(key))
        code = "" if edition is None else sheets[edition].code
        found = Submission("answers", answers={"crabs.prior_a": "0.4"}, sheet=code)
        with exam.record.transaction():
            received.add_online(exam.record, exam.key, key, found)
    course.run("grade", "quiz.toml")


@pytest.mark.parametrize(("editions", "missed"), [([0], ["sum"]), ([1], []), ([0, 1], []), ([None], [])])
def test_an_added_problem_is_a_case_unless_the_student_had_a_sheet_with_it(course, editions, missed):
    course.crabs()
    add_problem(course)
    for edition in editions:
        hand_in(course, edition)
    assert [case["item"] for case in course.cases()] == missed


def test_that_case_goes_when_the_problem_is_taken_out_again(course):
    course.crabs()
    without = (course / "quiz.toml").read_text()
    add_problem(course)
    hand_in(course, 0)
    course.write("quiz.toml", without)
    course.run("grade", "quiz.toml")
    assert cases(course) == []


@pytest.mark.parametrize(
    ("is_added_first", "words"), [(True, "never have seen"), (False, "Nobody in this file")]
)
def test_a_table_that_lacks_an_added_problem_says_why(course, is_added_first, words):
    course.crabs()
    if is_added_first:
        add_problem(course)
    course.grade("student,1a\n007,0.4\n")
    if not is_added_first:
        add_problem(course)
        course.run("grade", "quiz.toml")
    [case] = course.cases()
    assert case["item"] == "sum" and words in case["reason"]
