"""A table that lacks a question does not silently cost its points."""

import pytest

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
