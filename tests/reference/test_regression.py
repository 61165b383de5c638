import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from autograder.reference import linear, regression
from autograder.reference.errors import Collinear, MismatchedLengths, Singular, TooFew


def test_simple_fit_and_its_shortcuts_agree_with_statsmodels(rng):
    x, y = rng.normal(3, 2, (2, 12))
    fit, oracle = regression.fit_simple(x, y), sm.OLS(y, sm.add_constant(x)).fit()
    assert_allclose(
        [fit.intercept, fit.slope, fit.rss, fit.r_squared], [*oracle.params, oracle.ssr, oracle.rsquared]
    )
    assert_allclose(fit.predict(5), oracle.predict([1, 5]))
    assert_allclose(regression.rss_from_sums(fit.syy, fit.sxy, fit.slope), oracle.ssr)
    assert_allclose(regression.centred_sum(x @ y, x.sum(), y.sum(), 12), fit.sxy)


@pytest.mark.parametrize("predictors", [0, 1, 4])
def test_multiple_fit_agrees_with_statsmodels(rng, predictors):
    rows, y = rng.normal(3, 2, (20, predictors)), rng.normal(size=20)
    design = regression.design_matrix(rows)
    fit, oracle = regression.fit_multiple(rows, y), sm.OLS(y, np.array(design)).fit()
    assert_allclose(fit.coefficients, oracle.params)
    assert_allclose(fit.standard_errors, oracle.bse)
    assert_allclose(fit.residuals, oracle.resid)
    assert_allclose(regression.residuals_multiple(rows, y, fit.coefficients), oracle.resid)
    assert_allclose(fit.leverages, oracle.get_influence().hat_matrix_diag)
    assert_allclose(fit.adjusted_r_squared, oracle.rsquared_adj, atol=1e-12)
    by_hand = linear.apply(linear.inverse(linear.gram(design)), regression.cross_products(design, y))
    assert_allclose(by_hand, oracle.params)


def test_a_huge_offset_changes_only_the_intercept(rng):
    rows, y = rng.integers(0, 50, (15, 2)), rng.integers(0, 50, 15)
    near, far = regression.fit_multiple(rows, y), regression.fit_multiple(rows + 1e10, y + 1e10)
    assert_allclose([*far.coefficients[1:], far.rss], [*near.coefficients[1:], near.rss])
    near, far = regression.fit_simple(rows[:, 0], y), regression.fit_simple(rows[:, 0] + 1e10, y + 1e10)
    assert_allclose([far.slope, far.rss], [near.slope, near.rss])


def test_leaving_out_a_predictor(rng):
    x1, x2, y = rng.normal(size=(3, 10))
    _, direct, other = regression.fit_multiple(np.c_[x1, x2], y).coefficients
    found = regression.simple_slope_from_multiple(direct, other, np.polyfit(x1, x2, 1)[0])
    assert_allclose(found, np.polyfit(x1, y, 1)[0])


def test_conditional_means():
    assert regression.conditional_means([0, 10], [[0.1, 0.3], [0.4, 0.2]]) == pytest.approx((7.5, 10 / 3))


@pytest.mark.parametrize("offset", [0, 1e11])
def test_refuses_collinear_predictors(rng, offset):
    a, b, y = rng.normal(size=(3, 10))
    for third in (0.1 * a - 3 * b, np.full(10, 0.1)):
        with pytest.raises(Collinear, match="predictor 3"):
            regression.fit_multiple(np.c_[a, b, third + offset], y)
        with pytest.raises(Collinear):
            regression.fit_multiple(np.c_[third + offset, a, b], y)


def test_other_refusals():
    with pytest.raises(Collinear):
        regression.fit_simple([0.1] * 3, [1, 2, 3])
    with pytest.raises(MismatchedLengths):
        regression.fit_simple([1, 2], [1, 2, 3])
    with pytest.raises(TooFew):
        regression.fit_multiple([[1, 2], [3, 5]], [1, 2])
    with pytest.raises(Singular):
        _ = regression.fit_simple([1, 2, 3], [0.1] * 3).r_squared


def test_rss_from_products_and_from_adjusted_r_squared(rng):
    rows, y = rng.normal(size=(14, 3)), rng.normal(size=14)
    oracle = sm.OLS(y, sm.add_constant(rows)).fit()
    tss, products = oracle.centered_tss, rows.T @ (y - y.mean())
    assert_allclose(regression.rss_from_products(tss, products, oracle.params[1:]), oracle.ssr)
    assert_allclose(regression.rss_at_adjusted_r_squared(oracle.rsquared_adj, tss, 14, 3), oracle.ssr)


@pytest.mark.parametrize("group", [0, 1])
def test_an_interaction_fits_each_group_its_own_line(rng, group):
    (x, y), d = rng.normal(size=(2, 12)), np.arange(12) % 2
    coefficients = regression.fit_multiple(np.c_[x, d, x * d], y).coefficients
    own = np.polyfit(x[d == group], y[d == group], 1)
    assert_allclose(regression.group_line(coefficients, group), own[::-1])


def test_expected_squared_error_is_the_average_over_a_population():
    population = np.repeat([0, 1, 5], [2, 5, 3])
    found = regression.expected_squared_error([0, 1, 5], [0.2, 0.5, 0.3], 1.5)
    assert_allclose(found, np.mean((population - 1.5) ** 2))


def test_leverage_and_r_squared_from_sums():
    assert_allclose(regression.leverage(5, 3, 10, 5), 0.6)
    assert_allclose(regression.r_squared(0.1, 0.5), 0.8)
