import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict, cross_val_score

from autograder.reference import resampling
from autograder.reference.errors import Collinear, OutOfRange


@pytest.mark.parametrize("last", [0.5, 1e6])
def test_loocv_agrees_with_refitting(rng, last):
    x, y = np.r_[rng.normal(size=6), last], rng.normal(size=7)
    expected = cross_val_predict(LinearRegression(), x[:, None], y, cv=LeaveOneOut())
    result = resampling.loocv_simple(x, y)
    assert_allclose(result.predictions, expected)
    assert_allclose(result.mse, np.mean((y - expected) ** 2))


def test_k_fold_agrees_with_scikit_learn(rng):
    y, folds = rng.normal(size=14), resampling.folds(14, 4)
    errors = resampling.fold_errors(y, folds, lambda train, test: np.mean((test - np.mean(train)) ** 2))
    model = DummyRegressor(), y[:, None], y
    expected = -cross_val_score(*model, cv=KFold(4), scoring="neg_mean_squared_error")
    assert_allclose(errors, expected)
    assert_allclose(resampling.cv_error(errors), expected.mean())
    assert_allclose(resampling.cv_standard_error(errors), stats.sem(expected))
    pooled = np.mean((y - cross_val_predict(*model, cv=KFold(4))) ** 2)
    assert_allclose(resampling.cv_error(errors, [len(fold) for fold in folds]), pooled)


def test_bootstrap(rng):
    data, drawn = rng.normal(size=5), rng.integers(0, 5, (8, 5))
    estimates = resampling.bootstrap_estimates(data, drawn, np.median)
    assert_allclose(
        resampling.bootstrap_standard_error(estimates), np.median(data[drawn], axis=1).std(ddof=1)
    )
    assert resampling.left_out(4, [2, 0, 2, 0]) == (1, 3)
    assert [resampling.left_out_probability(n) for n in (1, 3)] == pytest.approx([0, 8 / 27])


def test_one_standard_error_rule():
    assert resampling.one_standard_error_choice([0.9, 0.8, 0.7, 0.75], [0.3, 0.01, 0.1, 0.01]) == 1


def test_refusals():
    with pytest.raises(Collinear):
        resampling.loocv_simple([0.1, 0.1, 0.1, 0.7], [1, 2, 3, 4])
    with pytest.raises(OutOfRange):
        resampling.folds(3, 4)
    with pytest.raises(OutOfRange):
        resampling.left_out(3, [1, 3])


def test_loocv_of_the_mean_agrees_with_refitting(rng):
    y = rng.normal(size=9)
    predicted = cross_val_predict(DummyRegressor(), np.zeros((9, 1)), y, cv=LeaveOneOut())
    assert_allclose(resampling.loocv_mean(y), np.mean((y - predicted) ** 2))


def test_the_fewest_and_the_most_folds():
    assert resampling.folds(3, 2) == ((0, 1), (2,))
    assert resampling.folds(3, 3) == ((0,), (1,), (2,))
