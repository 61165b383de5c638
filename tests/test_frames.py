import html

import pandas as pd
import pytest

from autograder import (
    Bank,
    Course,
    Exam,
    draw,
    grade,
    grades_frame,
    import_roster,
    items_frame,
    marks_frame,
    term_frame,
)


@pytest.fixture
def exam(course):
    course.write("course.toml", '[[category]]\nname = "All"\nweight = 1\nassessments = ["*"]')
    course.crabs()
    with Course(course.path) as opened:
        yield Exam(opened, "quiz.toml")


def test_frames_go_in_and_come_out_with_the_files_columns_and_proper_types(course, exam):
    answers = pd.DataFrame({"1a": [0.4, 0.1], "1c": [2, None]}, index=pd.Index([7.0, 102.0], name="student"))
    assert repr(grade(exam, answers)) == "<Graded: 2 graded, 2 missing; 0 cases>"
    for frame, name in (grades_frame(exam), "grades"), (marks_frame(exam), "marks"):
        file = pd.read_csv(course / f"private/quiz/{name}.csv", dtype={"student": str})
        assert list(frame) == list(file)
        pd.testing.assert_frame_equal(
            frame[["student", "points"]], file[["student", "points"]].astype({"points": float})
        )
    assert grades_frame(exam)["days_late"].dtype == int
    assert term_frame(exam.course)["percent"].round(2).tolist() == [16.67, 0, 0, 0]
    first = items_frame(exam).iloc[0]
    assert (first["item"], first["students"], first["difficulty"], first["correct"]) == (
        "crabs.prior_a",
        2,
        0.5,
        0.5,
    )


def test_a_frame_is_a_roster(exam):
    changes = import_roster(exam.course, pd.DataFrame({"id": ["0042"], "name": ["Łukasz Dvořák"]}), add=True)
    assert (repr(changes), repr(changes.added)) == (
        "<Roster: 1 added, 0 left; 0 notes>",
        "[<Student Łukasz Dvořák (0042)>]",
    )


def test_a_variant_displays_itself():
    variant = draw(Bank()["slope-test"], 1)
    assert variant.problem.title in html.unescape(variant._repr_html_())
