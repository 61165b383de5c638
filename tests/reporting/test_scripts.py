import shutil
from pathlib import Path

import pytest

from autograder import Course, Exam
from autograder.grading.output.tables import totals
from autograder.record.results import by_field
from autograder.reporting import scripts

THREE = ['id = "ols-simple"', 'id = "confusion-rates"', 'id = "conditional-mean"']
PROBLEM = """
from autograder import Number, Problem

problem = Problem("scale", title="Scale", text="Take << x >>.")

@problem.draw
def number(rng):
    return {{"x": int(rng.integers(11, 99))}}

@problem.step(Number(decimals=2), ask="Scale it.", work="Divide.")
def scaled(x):
    return x / {divisor}
"""


def test_the_numbers_that_marking_keeps_are_those_of_the_sheet_and_the_answers(group):
    group.grade(group.issue(8, THREE))
    with Course(group.folder.path) as course:
        exam = Exam(course, "quiz")
        for script in scripts.load(exam, totals(exam)):
            marks = list(script.marks.values())
            assert sum(bool(mark.rounded_key) for mark in marks) > 10
            # As format 1 stored them.
            columns = by_field(mark[: mark._fields.index("of_whole")] for mark in marks)
            older = scripts.Script(script.student, "", columns, marks.copy, script._load_variants)
            assert (older.keys, older.written) == (script.keys, script.written)


def test_an_accepted_key_replaces_the_issued_one(group):
    group.folder.write("problems/scale.py", PROBLEM.format(divisor=3))
    group.issue(3, ['id = "scale"'])
    given = group.given("scale", "x")
    group.grade([[id, "1a", "1.234"] for id in given])
    group.folder.write("problems/scale.py", PROBLEM.format(divisor=7.0))
    for _ in range(2):
        group.folder.run("grade", "quiz.toml", "--accept-changes")
        with Course(group.folder.path) as course:
            exam = Exam(course, "quiz")
            found = {
                each.student.id: each.readings["scale.scaled"] for each in scripts.load(exam, totals(exam))
            }
        assert {id: (each.key, each.written) for id, each in found.items()} == {
            id: ((round(x / 7, 2),), (1.23,)) for id, x in given.items()
        }


@pytest.mark.parametrize("left_out", ["", "ols-simple"])
def test_a_source_who_handed_in_nothing_or_left_a_problem_blank_is_found(group, left_out):
    rows = group.issue(25, THREE)
    copied = [["S1", *row[1:]] for row in rows if row[0] == "S2"]
    kept = [row for row in rows if row[0] != "S1" and not (row[0] == "S2" and row[1].startswith(left_out))]
    group.grade(kept + copied)
    matches = group.report()["matches"]
    assert "the sheet of Student <b>2</b> (S2)" in matches and "ols-simple." in matches

    released = Path(__file__).parents[1] / "record/data/format-1-templates/report"
    shutil.copytree(released, group.folder / "templates/report")
    assert group.report()["matches"] == matches


@pytest.mark.parametrize("pin", ["", "given = { x = 12 }"])
def test_a_step_that_has_become_another_kind_is_still_marked(group, pin):
    group.folder.write("problems/scale.py", code := PROBLEM.format(divisor=3))
    group.issue(2, [f'id = "scale"\n{pin}'])
    group.grade([["S0", "1a", "1"], ["S1", "1a", "(1, 2)"]])
    group.folder.write("problems/scale.py", code.replace("Number", "Interval").replace("x / 3", "(1, 2)"))
    group.folder.run("grade", "quiz.toml", "--accept-changes")
    assert group.folder.marks()["S1", "scale.scaled"]["verdict"] == "correct"
    assert "scaled" in group.report()["items"]
