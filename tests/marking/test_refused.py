"""Answers to the bank's problems that a teaching assistant would credit (model-written and model-labelled)."""

import pytest

from autograder import Bank, mark, pin

BANK = Bank()


@pytest.mark.parametrize(
    ("means", "prior", "key", "typed"),
    [([3, 17], 0.35, "8.574", "8.576"), ([5, 19], 0.3, "14.808", "14.809")],
)
def test_a_boundary_from_a_rounded_numerator_and_denominator(means, prior, key, typed):
    given = {"story": "calls", "means": means, "prior": prior, "x_new": 6, "claim": 0.2}
    variant = pin(BANK["bayes-risk"], given)
    assert variant.printed_key("boundary") == key
    assert mark(variant, {"boundary": typed})["boundary"].verdict == "correct"


def test_scores_from_an_inverse_to_four_digits():
    x = [[7, 5], [8, 4], [9, 6], [8, 4], [12, 5], [8, 3], [12, 8]]
    variant = pin(BANK["lda-multivariate"], {"x": x, "y": [0, 0, 0, 1, 1, 1, 1], "x_new": [11, 7]})
    assert variant.key["scores"] == pytest.approx((15.035055, 15.83), abs=0.005)
    answers = {name: variant.printed_key(name) for name in variant.key}
    assert mark(variant, answers | {"scores": "δ0 = 15.03, δ1 = 15.83"})["scores"].verdict == "correct"


def test_one_misconception_in_both_discriminants_costs_half_of_the_first():
    given = {
        "story": "parts",
        "priors": [0.65, 0.35],
        "means": [-0.5, 0.5],
        "variances": [2, 5],
        "x_new": 0.9,
    }
    variant = pin(BANK["qda-region"], given)
    assert variant.printed_key("posterior") == "0.354"
    answers = {
        "delta_0": "-0.25x^2 - 0.25x - 0.4933",
        "delta_1": "-0.1x^2 + 0.1x - 1.0748",
        "region": "x < -3.46 or x > 1.12",
        "predicted": "0",
        "posterior": "0.464",
    }
    assert [result.credit for result in mark(variant, answers).values()] == [0.5, 1, 1, 1, 1]


def test_a_decision_from_a_tail_that_was_not_doubled():
    variant = pin(BANK["z-p-value"], {"z": -1.43, "alpha": 0.1})
    marks = mark(variant, {"tail": "0.0764", "p_value": "0.0764", "decision": "reject"})
    assert (marks["p_value"].verdict, marks["decision"].verdict) == ("mistake", "follow-through")


def test_scores_from_densities_to_the_three_figures_that_an_earlier_part_asks_for():
    x = [[43, 18], [41, 21], [43, 16], [40, 17], [43, 18], [41, 18], [36, 22], [40, 20]]
    given = {"story": "penguins", "x": x, "y": [0, 0, 0, 0, 0, 1, 1, 1], "x_new": [41, 20]}
    variant = pin(BANK["naive-bayes-gaussian"], given)
    assert variant.printed_key("scores") == "(0.0165, 0.00848)"
    assert mark(variant, {"scores": "class 0: 0.0165, class 1: 0.00843"})["scores"].verdict == "correct"
