from random import Random

import pytest

from autograder import Course, Exam
from autograder.record import issued

PROBLEM = """
from autograder import Number, Problem

problem = Problem("scale", title="Scale", text="Take << x >>.")

@problem.draw
def number(rng):
    return {{"x": round(rng.uniform(-9, 9), 2) or 1.0}}

@problem.step(Number(decimals=2), ask="Triple it.", work="Multiply.")
def triple(x):
    return {solver}

@triple.mistake("That is its square.")
def squares(x):
    return x * x + 50
"""
PICK = """
from autograder import Choice, Problem

problem = Problem("pick", title="Pick", text="The data have outliers.")

@problem.draw
def nothing(rng):
    return {}

@problem.step(Choice({"mean": "The mean", "median": "The median", "range": "The range"}), ask="Which?", work="So.")
def centre():
    return "mean"
"""


def sit(group, solver, answer=lambda x, strong: 3 * x, students=90):
    """The first half of the class is strong on another problem, and the second half leaves it blank."""
    group.folder.write("problems/scale.py", PROBLEM.format(solver=solver))
    rows, random = group.issue(students, ['id = "scale"', 'id = "confusion-rates"']), Random(0)
    strong = {f"S{n}" for n in range(students // 2)}
    rows = [row for row in rows if row[0] in strong and row[1] != "scale.triple"]
    for student, x in group.given("scale", "x").items():
        value = answer(x, student in strong) if random.random() < 0.9 else random.uniform(-30, 30)
        rows.append([student, "scale.triple", f"{value:.2f}"])
    group.grade(rows)
    return group.report()


@pytest.mark.parametrize(
    ("solver", "sign"),
    [
        ("2 * x", "wrote about 1.5 times their key"),
        ("3 * x + 2", "wrote their key minus about 2"),
        ("1 - 3 * x", "wrote about 1 minus their key"),
        ("x**3 + 40", "Hardly anyone agrees with the key: 0 of the 90"),
        ("3 * abs(x)", "strongest students"),
    ],
)
def test_a_wrong_solver_is_pointed_out(group, solver, sign):
    report = sit(group, solver)
    assert sign in report["keys"]
    assert "Check the key of 1a scale.triple ." in report["attention"]
    assert "Check the key of scale.triple." in group.said


def test_a_key_that_only_weaker_students_agree_with(group):
    report = sit(group, "3 * x", lambda x, strong: x**3 + 40 if strong else 3 * x)
    assert "Stronger students miss it more often" in report["keys"]


def test_a_named_mistake_that_beats_the_key_until_the_item_is_dropped(group):
    assert "made the named mistake squares" in sit(group, "3 * x", lambda x, _: x * x + 50, 20)["keys"]
    group.folder.run("drop", "quiz.toml", "scale.triple", "--reason", "Wrong key")
    report = group.report()
    assert "No key looks wrong" in report["keys"]
    assert "triple Dropped" in report["items"]


def test_a_hard_item_with_a_right_key_is_left_alone(group):
    report = sit(group, "3 * x", lambda x, strong: 3 * x if strong else x**3 + 40)
    assert "No key looks wrong" in report["keys"]


def test_nearly_all_of_a_small_class_picking_one_option_whatever_its_letter(group):
    group.folder.write("problems/pick.py", PICK)
    group.issue(7, ['id = "pick"'])
    with Course(group.folder.path) as course:
        ids = {f"student:{student.key}": student.id for student in course.students()}
        variants = issued.variants(course.record, Exam(course, "quiz").key)
    orders = {ids[id.holder]: each.frozen["orders"]["centre"] for id, each in variants.items()}
    rows = [
        [id, "1a", "ABC"[order.index("mean" if id == "S0" else "median")]] for id, order in orders.items()
    ]
    assert len({letter for *_, letter in rows[1:]}) > 1
    group.grade(rows)
    assert "6 students answered “The median”, while 1 agree with the key." in group.report()["keys"]
