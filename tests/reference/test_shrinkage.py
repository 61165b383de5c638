import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge

from autograder.reference import regression, shrinkage
from autograder.reference.errors import OutOfRange


@pytest.mark.parametrize("penalty", [0.5, 6])
def test_closed_forms_agree_with_scikit_learn(rng, penalty):
    x, y = rng.normal(1, 1, (2, 10))
    fit = regression.fit_simple(x, y)
    assert_allclose(shrinkage.ridge_slope(fit.sxy, fit.sxx, penalty), Ridge(penalty).fit(x[:, None], y).coef_)
    # scikit-learn's lasso divides the RSS by 2n.
    assert_allclose(
        shrinkage.lasso_slope(fit.sxy, fit.sxx, penalty), Lasso(penalty / 20).fit(x[:, None], y).coef_
    )
    vanishing = shrinkage.lasso_zero_penalty(fit.sxy)
    assert (
        shrinkage.lasso_slope(fit.sxy, 1, vanishing)
        == 0
        != shrinkage.lasso_slope(fit.sxy, 1, 0.99 * vanishing)
    )


def test_ridge_fits_more_predictors_than_rows(rng):
    rows, y = rng.normal(5, 1, (4, 6)), rng.normal(size=4)
    oracle = Ridge(2).fit(rows, y)
    assert_allclose(shrinkage.fit_ridge(rows, y, 2), [oracle.intercept_, *oracle.coef_])


def test_penalties():
    assert (shrinkage.ridge_penalty([3, -4], 2), shrinkage.lasso_penalty([3, -4], 2)) == (50, 14)
    with pytest.raises(OutOfRange):
        shrinkage.ridge_slope(1, 5, -1)
