"""Data that have no answer, and data on which the plain method loses it."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from autograder.reference import (
    bayes,
    descriptive,
    discriminant,
    distributions,
    ensembles,
    graphs,
    linear,
    logistic,
    naive_bayes,
    neighbours,
    resampling,
    selection,
    trees,
)
from autograder.reference.errors import MismatchedLengths, OutOfRange, Separable, TooFew, Undefined

STUMP = (0, 1.5, "low", "high")


@pytest.mark.parametrize(
    ("function", "arguments", "error"),
    [
        (bayes.class_priors, ([[1, 2]],), TooFew),
        (bayes.joint, ([0.5, 0.5], [math.inf, 1]), OutOfRange),
        (bayes.parameter_count, ("lda", 0), OutOfRange),
        (bayes.parameter_count, ("lda", 2, 1), OutOfRange),
        (bayes.parameter_count, ("LDA", 2), OutOfRange),
        (descriptive.by_class, ([1, 2, 3], [0, 1, -1]), OutOfRange),
        (descriptive.proportion, (1, math.inf), OutOfRange),
        (descriptive.proportions, ([],), TooFew),
        (discriminant.lda_boundary, ([0.1 + 0.2, 0.3], 1, [0.4, 0.6]), Undefined),
        (distributions.normal_quantile, (0,), OutOfRange),
        (distributions.normal_quantile, (1,), OutOfRange),
        (ensembles.out_of_bag_predictions, ([], []), TooFew),
        (graphs.topological_order, ("ABC", [("A", "B", "C")]), OutOfRange),
        (graphs.d_separated, ([("A", "B")], "A", "A"), OutOfRange),
        (graphs.d_separated, ([("A", "B")], "A", "B", ["B"]), OutOfRange),
        (graphs.probability, ([("A", "B")], {"A": {(): 0.5}, "B": {(0,): 0.5}}, {"B": 1}), OutOfRange),
        (linear.Plane(0, (1, 2, 3)).contour, (), Undefined),
        (linear.transpose, ([],), TooFew),
        (logistic.fit_multiple, ([[1, 0], [2, 0], [3, 0], [4, 0], [2, 1]], [0, 1, 0, 1, 1]), Separable),
        (logistic.fit_penalized, ([1, 2], [0, 1], 1e-300), Separable),
        (logistic.odds, (1,), Undefined),
        (naive_bayes.log_kernel, (0, "cosine"), OutOfRange),
        (neighbours.nearest, ([1, 1], 1, "last"), OutOfRange),
        (selection.best_subsets, ({(): 1.0},), TooFew),
        (trees.best_size, ([], []), TooFew),
        (trees.predict, (STUMP, []), MismatchedLengths),
        (trees.predict, ((-1, *STUMP[1:]), [1]), MismatchedLengths),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_data_without_an_answer_are_refused(function, arguments, error):
    with pytest.raises(error):
        function(*arguments)


def test_an_empty_sum_has_a_log_of_minus_infinity():
    assert bayes.log_sum_exp([]) == -math.inf


def test_one_row_is_transposed():
    assert linear.transpose([[1, 2]]) == ((1,), (2,))


def test_a_row_of_leverage_near_one_is_still_predicted_from_the_others():
    # The other three rows lie on y = 2x.
    assert_allclose(resampling.loocv_simple([1, 2, 3, 1e8], [2, 4, 6, 0]).predictions[-1], 2e8)


def test_a_logistic_fit_is_found_where_full_newton_steps_overshoot():
    counts = [50, 1, 50, 1, 5, 10]
    x, y = np.repeat([0, 0, 0.001, 100, -1, -1], counts), np.repeat([0, 1, 0, 0, 0, 1], counts)
    expected = sm.Logit(y, sm.add_constant(x)).fit(start_params=[-4, -5], disp=False).params
    assert_allclose(logistic.fit_multiple(x[:, None], y).coefficients, expected, rtol=1e-6)


def test_a_penalized_fit_has_no_gradient_left_where_full_steps_overshoot():
    counts = [50, 1, 50, 1, 5, 10]
    x, y = np.repeat([0, 0, 0.001, 100, -1, -1], counts), np.repeat([0, 1, 0, 0, 0, 1], counts)
    for penalty in 0.01, 1, 100:
        line = logistic.fit_penalized(x, y, penalty)
        residuals = y - [logistic.sigmoid(line.intercept + line.slope * value) for value in x]
        assert_allclose([residuals.sum(), residuals @ x], [0, penalty * line.slope], atol=1e-8)
