import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

from autograder.reference import selection
from autograder.reference.errors import OutOfRange, Tie

TABLE = {(): 100, ("a",): 50, ("b",): 60, ("c",): 70, ("a", "b"): 45, ("a", "c"): 40, ("b", "c"): 20}
TABLE["a", "b", "c"] = 19


def test_forward_selection_can_miss_the_best_subset():
    assert selection.best_subsets(TABLE) == ((), ("a",), ("b", "c"), ("a", "b", "c"))
    assert selection.forward_selection(TABLE) == ((), ("a",), ("a", "c"), ("a", "b", "c"))
    assert selection.backward_selection(TABLE) == ((), ("b",), ("b", "c"), ("a", "b", "c"))
    assert (selection.best_subset_count(3), selection.stepwise_count(3)) == (8, 7)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_stepwise_agrees_with_scikit_learn(rng, direction):
    rows, y = rng.normal(size=(12, 4)) @ rng.normal(size=(4, 4)), rng.normal(size=12)
    table = selection.subset_rss(dict(zip("abcd", rows.T, strict=True)), y)
    in_sample = [(np.arange(12), np.arange(12))]
    oracle = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=2, direction=direction, cv=in_sample
    )
    expected = tuple(oracle.fit(rows, y).get_feature_names_out(list("abcd")))
    assert getattr(selection, f"{direction}_selection")(table)[2] == expected


def test_criteria_agree_with_statsmodels(rng):
    oracle = sm.OLS(rng.normal(size=20), sm.add_constant(rng.normal(size=(20, 3)))).fit()
    fit = selection.gaussian_log_likelihood(oracle.ssr, 20)
    assert_allclose(
        [fit, selection.aic(fit, 4), selection.bic(fit, 4, 20)], [oracle.llf, oracle.aic, oracle.bic]
    )
    assert_allclose(selection.mallows_cp(oracle.ssr, 20, 3, oracle.scale), 4)


def test_criteria_on_the_scale_of_the_mse():
    assert selection.cp(80, 20, 3, 2) == pytest.approx(4.6)
    assert selection.bic_from_rss(80, 20, 3, 2) == pytest.approx(4.89872)


def test_refusals():
    with pytest.raises(Tie):
        selection.forward_selection({**TABLE, ("b",): 50})
    with pytest.raises(OutOfRange):
        selection.best_subsets({("a",): 1, ("b",): 2})


def test_relative_log_likelihood_differs_from_statsmodels_by_a_constant():
    x, y = np.arange(6.0), [1, 3, 2, 5, 4, 7]
    for design in np.ones(6), sm.add_constant(x):
        fit = sm.OLS(y, design).fit()
        assert_allclose(selection.relative_log_likelihood(fit.ssr, 6) - fit.llf, 3 * np.log(2 * np.pi * np.e))
