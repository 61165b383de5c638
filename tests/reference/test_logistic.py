import math

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import special
from sklearn.linear_model import LogisticRegression

from autograder.reference import logistic
from autograder.reference.errors import Collinear, EmptyClass, OutOfRange, Separable, Undefined


def test_fit_agrees_with_statsmodels(labelled):
    rows, y, _ = labelled
    fit, oracle = logistic.fit_multiple(rows, y % 2), sm.Logit(y % 2, sm.add_constant(rows)).fit(disp=0)
    assert_allclose(fit.coefficients, oracle.params)
    assert_allclose(fit.standard_errors, oracle.bse)
    assert_allclose(fit.probabilities, oracle.predict())
    assert_allclose([fit.log_likelihood, math.log(logistic.likelihood(fit.probabilities, y % 2))], oracle.llf)


def test_units_and_offsets_do_not_matter():
    x, y = np.array([1.5, 2.5, 2, 3, 4]), [0, 0, 1, 1, 1]
    slope = logistic.fit_simple(x, y).coefficients[1]
    assert_allclose(logistic.fit_simple(x + 1e9, y).coefficients[1], slope)
    assert_allclose(logistic.fit_simple(x * 1e-9, y).coefficients[1], slope * 1e9)


@pytest.mark.parametrize("far", [50, 1e4, 1e7])
def test_a_far_point_is_not_taken_for_separation(far):
    rows, y = [[0, 0], [1, 1], [0, 1], [1, 0], [2, 2], [3, 2], [2, 3], [3, 3]], [0, 1, 0, 0, 0, 1, 1, 1]
    expected = logistic.fit_multiple(rows, y).coefficients
    assert_allclose(logistic.fit_multiple([*rows, [far, far]], [*y, 1]).coefficients, expected, rtol=1e-6)


def test_refuses_separable_classes(rng):
    rows = rng.normal(size=(30, 3))
    with pytest.raises(Separable):
        logistic.fit_multiple(rows, (rows @ [1, -2, 1] > 0.2).astype(int))
    # One level of a dummy holds a single class, while the other rows overlap.
    with pytest.raises(Separable):
        logistic.fit_multiple(np.c_[rows, np.arange(30) < 3], [1, 1, 1, *rng.integers(0, 2, 27)])


@pytest.mark.parametrize(
    ("x", "y", "error"),
    [
        ([1, 2, 3, 4], [1, 1, 0, 0], Separable),
        ([1, 2, 2, 4], [0, 0, 1, 1], Separable),
        ([2, 2, 2], [0, 1, 1], Collinear),
        ([1, 2, 3], [1, 1, 1], EmptyClass),
        ([1, 2, 3], [0, 1, 2], OutOfRange),
    ],
)
def test_refusals(x, y, error):
    with pytest.raises(error):
        logistic.fit_simple(x, y)


@pytest.mark.parametrize("z", [-1000, -40, -1, 0, 2, 40, 1000])
def test_links_hold_in_the_tails(z):
    assert_allclose(logistic.sigmoid(z), special.expit(z))
    assert_allclose(logistic.log_sigmoid(z), special.log_expit(z))


def test_boundaries_lie_at_the_threshold():
    assert_allclose(special.expit(-5 + 2 * logistic.boundary(-5, 2, 0.3)), 0.3)
    assert_allclose(special.expit(1 + 2 * 4 - 3 * logistic.boundary_line(1, [2, -3], 0.8)(4)), 0.8)
    assert [logistic.classify(p, 0.3) for p in (0.29, 0.7 - 0.4, 0.31)] == [0, 1, 1]
    with pytest.raises(Undefined):
        logistic.boundary(1, 0)


def test_an_odds_ratio_carries_one_probability_to_another():
    after = logistic.probability_from_odds(logistic.odds(special.expit(0.4)) * logistic.odds_ratio(0.7, 3))
    assert_allclose(after, special.expit(0.4 + 0.7 * 3))


def test_additive_log_odds():
    assert logistic.additive_log_odds(1, [abs, math.sqrt], [-2, 9]) == 6


@pytest.mark.parametrize("penalty", [0.1, 1, 20])
@pytest.mark.parametrize("y", [[0, 1, 0, 1, 1], [0, 0, 1, 1, 1]])
def test_penalized_fit_agrees_with_scikit_learn_even_on_separable_classes(y, penalty):
    x = [1.5, 2, 2.5, 3, 4]
    oracle = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12).fit(np.c_[x], y)
    expected = [oracle.intercept_[0], oracle.coef_[0, 0]]
    assert_allclose(logistic.fit_penalized(x, y, penalty), expected, rtol=1e-6)


@pytest.mark.parametrize("y", [[0, 0, 1, 1], [1, 1, 0, 0]])
def test_classes_that_only_touch_are_refused_for_that_reason(y):
    with pytest.raises(Separable, match="do not overlap"):
        logistic.fit_simple([1, 2, 2, 4], y)
    rows = [[1, 0], [2, 0], [2, 0], [4, 0], [2, 1], [2, 1]]
    with pytest.raises(Separable, match="hyperplane"):
        logistic.fit_multiple(rows, [*y, 0, 1])


@pytest.mark.parametrize("y", [[0, 1, 0], [1, 0, 1]])
def test_one_class_inside_the_other_has_a_fit(y):
    assert_allclose(logistic.fit_simple([1, 2, 3], y).probabilities, np.mean(y))
