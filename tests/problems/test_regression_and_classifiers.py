"""What these problems promise beyond `check`: draws that test something, and slips that are named."""

import pytest

from autograder import Bank, draw, mark
from autograder.authoring import fill
from autograder.drawing import pin

BANK = Bank()
KERNEL = {
    "story": "welds", "kernel": "polynomial", "setting": 1, "x": [[1, 2], [2, 0], [-1, 1]], "y": [1, -1, 1],
    "alphas": [0.1, 0.3, 0.2], "intercept": 0.5, "x_new": [2, 1], "y_new": 1,
}  # fmt: skip
# The support vectors are (2, 2) and (4, 6), so f = −2.2 + 0.2 x₁ + 0.4 x₂.
MARGIN = {
    "story": "wines", "x": [[2, 2], [1, 1], [4, 6], [6, 7]], "y": [-1, -1, 1, 1],
    "x_test": [[3, 3], [5, 5], [8, 8]], "y_test": [1, 1, -1],
}  # fmt: skip


def variants(id):
    return [draw(BANK[id], seed) for seed in range(30)]


def test_the_tree_is_always_pruned():
    assert all(each.key["pruned_error"] > each.key["training_error"] for each in variants("tree-pruning"))


def test_the_target_error_rate_does_not_give_the_bayes_risk_away():
    gaps = [abs(each.given["claim"] - each.key["risk"]) for each in variants("bayes-risk")]
    assert sum(gap > 0.06 for gap in gaps) >= 8


def test_the_three_studies_are_not_all_alike():
    keys = [each.key for each in variants("learning-task")]
    assert all(len({key["first"], key["second"], key["third"]}) > 1 for key in keys)


@pytest.mark.parametrize(
    ("id", "given", "step", "answer", "slip"),
    [
        ("svm-kernel", KERNEL, "kernels", "16, 16, 1", "omits_constant"),
        ("svm-margin", MARGIN, "rule", "-1.1 + 0.1 x1 + 0.2 x2", "halved"),
        ("svm-margin", MARGIN, "rule", "-0.6 + 0.1 x1 + 0.2 x2", "halved_from_above"),
        ("svm-margin", MARGIN, "rule", "-1.6 + 0.1 x1 + 0.2 x2", "halved_from_below"),
    ],
)
def test_the_slip_is_named(id, given, step, answer, slip):
    assert mark(pin(BANK[id], given), {step: answer})[step].mistake == slip


def test_the_solution_keeps_to_the_tables_digits_and_both_p_values_are_right():
    variant = pin(BANK["z-p-value"], {"z": 3})
    solution = fill(variant.problem.steps["p_value"].work, variant.scope)
    assert "{0.0013}" in solution
    assert "0.001349" not in solution
    for p_value in "0.0026", "0.0027":
        assert p_value in solution
        assert mark(variant, {"tail": "0.0013", "p_value": p_value})["p_value"].credit == 1
