"""What waits once a machine's reading has been given points without being confirmed."""

import pytest

from tests.web.desk_course import scan


@pytest.mark.parametrize(
    ("mean_b", "variance", "waits"),
    [("3", "0.833", False), ("3", "7", True), ("5", "5", True)],
    ids=["right", "wrong", "following it and a clear slip"],
)
def test_a_later_answer_waits_unless_it_is_right_by_the_key(course, mean_b, variance, waits):
    course.crabs()
    readings = {"crabs.mean_a": "2.5", "crabs.mean_b": mean_b, "crabs.variance": variance}
    scan(course, "007", readings, to_confirm=["crabs.mean_a"])
    course.run("mark", "quiz.toml", "0", "--case", course.cases()[0]["id"], "--reason", "Wrong")
    assert [case["item"] for case in course.cases()] == ["crabs.variance"] * waits
