"""Which of several answers counts, and how late it is."""

from datetime import UTC, datetime

import pytest

from autograder.grading.work.counting import Answer, latest

LATE = "deadline = 2027-03-01 12:00:00\nlate_penalty = 0.1"


def given(text, source, hour=None, days_late=0):
    time = None if hour is None else datetime(2027, 3, 1, hour, tzinfo=UTC)
    return Answer(text, source, time, bool(days_late), days_late)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([given("1", "first", 9), given("2", "second", 9)], "second"),
        ([given("1", "first", 10), given("2", "second", 9)], "first"),
        ([given("1", "first", 9), given("2", "second", 9), given("1", "repeat", 9)], "second"),
        ([given("1", "first", 10), given("1", "second", 9)], "first"),
        ([given("1", "first", 9), given("1", "second", 10)], "second"),
        ([given("1", "first", 9, 1), given("1", "second", 10, 1), given("1", "third", 11, 2)], "second"),
    ],
)
def test_the_latest_answer_counts_in_its_least_late_copy(answers, expected):
    assert latest(answers).placed == expected


def outcome(course, student="007"):
    return course.marks()[student, "crabs.prior_a"]["points"], [case["kind"] for case in course.cases()]


@pytest.mark.parametrize("answer", ["0.4", "2/5"])
def test_a_row_with_a_time_shows_that_an_answer_was_on_time_after_all(course, answer):
    course.crabs(LATE)
    course.grade("student,time,1a\n007,2027-03-01 11:00,0.4\n102,2027-03-04 11:00,0.4\n")
    full = outcome(course)[0]
    assert outcome(course, "102")[0] != full
    course.grade(f"student,time,1a\n102,2027-03-01 11:00,{answer}\n", "mended.csv")
    points, kinds = outcome(course, "102")
    assert points == full and "replaced" not in kinds


def test_an_upload_that_the_lms_calls_late_has_its_own_lateness(course):
    course.run("roster", "--add", course.write("more.csv", "id,Canvas ID,name\n105,41007,Bo Ek\n"))
    course.crabs(LATE)
    course.grade("student,time,1a\n007,2027-03-02 11:00,0.4\n105,2027-03-04 11:00,0.4\n")
    course.grade("1a: 0.4\n", "ekbo_LATE_41007_880100_answers.txt")
    assert outcome(course, "105") == (outcome(course)[0], ["late"])
