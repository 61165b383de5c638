"""A mark that may be too low stands, and waits for a person."""

import pytest


@pytest.fixture
def near(course):
    """The variance of the five crabs is 0.833."""
    course.crabs()
    course.grade("student,1e\n007,0.838\n102,0.838\n103,0.9\n104,0.833\n")
    return course


def test_equal_near_answers_are_one_case(near):
    [case] = near.cases()
    assert (case["kind"], case["item"], case["students"]) == ("unsure", "crabs.variance", ["007", "102"])
    assert [row["status"] for row in near.grades().values()] == ["graded"] * 4


@pytest.mark.parametrize(
    ("decision", "points"),
    [(["dismiss", "quiz.toml"], "0"), (["mark", "quiz.toml", "2", "--reason", "Fine.", "--case"], "2")],
)
def test_one_decision_settles_it(near, decision, points):
    near.run(*decision, near.cases()[0]["id"])
    assert near.cases() == []
    assert [near.points()[student] for student in ("007", "102")] == [points, points]


def test_an_answer_whose_regrade_was_turned_down_is_not_asked_about_again(near):
    near.run("dispute", "quiz.toml", "007", "1e", "--reason", "It is close.")
    [dispute] = [case for case in near.cases() if case["kind"] == "dispute"]
    assert near.grades()["007"]["status"] == "graded"
    near.run("settle", "quiz.toml", dispute["id"], "--reject", "--reason", "Not close enough.")
    assert [case["students"] for case in near.cases()] == [["102"]]


def test_it_stops_neither_the_gradebook_nor_the_release(near):
    assert "review" not in near.run("gradebook", "quiz.toml", "--to", "xlsx").stderr
    assert "Released." in near.run("release", "quiz.toml").stderr
    assert [case["kind"] for case in near.cases()] == ["unsure"]
