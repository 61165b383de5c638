import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

from autograder.reference import descriptive, diagnostics, regression
from autograder.reference.errors import Collinear, OutOfRange, Singular


@pytest.fixture
def data(rng):
    rows = rng.normal(size=(25, 3)) @ rng.normal(size=(3, 3))
    y = rows.sum(axis=1) + rng.normal(size=25)
    return rows, y, sm.OLS(y, sm.add_constant(rows)).fit()


def test_unusual_cases_agree_with_statsmodels(data):
    rows, y, oracle = data
    fit, influence = regression.fit_multiple(rows, y), oracle.get_influence()
    for i, (residual, leverage) in enumerate(zip(fit.residuals, fit.leverages, strict=True)):
        r = diagnostics.standardized_residual(residual, fit.residual_variance**0.5, leverage)
        assert r == pytest.approx(influence.resid_studentized_internal[i])
        assert diagnostics.cooks_distance(r, leverage, 3) == pytest.approx(influence.cooks_distance[0][i])
    assert diagnostics.average_leverage(25, 3) == pytest.approx(np.mean(influence.hat_matrix_diag))


def test_inflation_agrees_with_statsmodels(data):
    rows, _, oracle = data
    vif = diagnostics.variance_inflation(regression.fit_multiple(rows[:, 1:], rows[:, 0]).r_squared)
    sxx = descriptive.sum_of_squares(rows[:, 0], rows[:, 0].mean())
    assert vif == pytest.approx(variance_inflation_factor(sm.add_constant(rows), 1))
    assert diagnostics.slope_standard_error(oracle.scale**0.5, sxx, vif) == pytest.approx(oracle.bse[1])


@pytest.mark.parametrize(
    ("error", "function", "arguments"),
    [
        (Collinear, diagnostics.variance_inflation, [1]),
        (OutOfRange, diagnostics.variance_inflation, [-0.1]),
        (Singular, diagnostics.standardized_residual, [1, 1, 1]),
        (Singular, diagnostics.standardized_residual, [1, 0, 0.5]),
        (OutOfRange, diagnostics.cooks_distance, [1, 1.2, 1]),
        (Collinear, diagnostics.slope_standard_error, [1, 0]),
    ],
)
def test_refusals(error, function, arguments):
    with pytest.raises(error):
        function(*arguments)
