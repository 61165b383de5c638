import numpy as np
import pytest
from scipy.interpolate import CubicSpline, make_lsq_spline, make_smoothing_spline
from scipy.stats import binned_statistic
from statsmodels.nonparametric.smoothers_lowess import lowess

from autograder.reference import regression, smoothing
from autograder.reference.errors import EmptyClass, OutOfRange, TooFew


@pytest.fixture
def data(rng):
    x = (np.arange(30) + rng.uniform(0, 0.8, 30)) / 3
    return x, np.sin(x) + rng.normal(0, 0.3, 30)


def test_a_polynomials_slope_agrees_with_numpy(rng):
    coefficients = rng.normal(size=5)
    expected = np.polynomial.Polynomial(coefficients).deriv()(1.7)
    assert smoothing.polynomial(smoothing.derivative(coefficients), 1.7) == pytest.approx(expected)


def test_step_levels_agree_with_scipy(data):
    x, y = data
    cuts = [x[7], 6]
    assert smoothing.step_levels(x, y, cuts) == pytest.approx(binned_statistic(x, y, bins=[0, *cuts, 10])[0])


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_truncated_powers_fit_the_same_spline_as_b_splines(data, degree):
    x, y = data
    knots = [2.5, 4, 7]
    oracle = make_lsq_spline(x, y, [0] * (degree + 1) + knots + [10] * (degree + 1), degree)
    fit = regression.fit_multiple([smoothing.spline_basis(value, knots, degree) for value in x], y)
    assert [smoothing.spline(fit.coefficients, value, knots, degree) for value in x] == pytest.approx(
        oracle(x)
    )
    assert smoothing.spline_df(len(knots), degree) == len(oracle.c)


@pytest.mark.parametrize("knots", [2, 3, 6])
def test_a_natural_splines_df_is_the_rank_of_its_basis(knots):
    basis = CubicSpline(range(knots), np.eye(knots), bc_type="natural")(np.linspace(0, knots - 1, 50))
    assert smoothing.natural_spline_df(knots) == np.linalg.matrix_rank(basis)


@pytest.mark.parametrize("penalty", [0.01, 1, 50])
def test_the_smoother_agrees_with_scipy(data, penalty):
    x, y = data
    expected = make_smoothing_spline(x, y, lam=penalty)(x)
    assert np.dot(smoothing.smoother_matrix(x, penalty), y) == pytest.approx(expected)


def test_the_effective_df_run_from_n_to_two():
    found = [smoothing.effective_df(smoothing.smoother_matrix([1, 2, 4, 7], penalty)) for penalty in (0, 1e8)]
    assert found == pytest.approx([4, 2], abs=1e-5)


@pytest.mark.parametrize("neighbours", [6, 15])
def test_local_regression_agrees_with_statsmodels(data, neighbours):
    x, y = data
    targets = np.array([0.5, 3.3, 9.1])
    expected = lowess(y, x, frac=neighbours / 30, it=0, xvals=targets)
    assert [smoothing.local_linear(x, y, target, neighbours) for target in targets] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("error", "function", "arguments"),
    [
        (EmptyClass, smoothing.step_levels, [[1, 2], [1, 2], [5]]),
        (OutOfRange, smoothing.spline_basis, [1, [3, 2]]),
        (TooFew, smoothing.natural_spline_df, [1]),
        (TooFew, smoothing.smoother_matrix, [[1, 2], 1]),
        (OutOfRange, smoothing.smoother_matrix, [[1, 2, 2], 1]),
        (OutOfRange, smoothing.smoother_matrix, [[1, 2, 3], -1]),
        (OutOfRange, smoothing.local_linear, [[1, 2], [1, 2], 1, 3]),
        (TooFew, smoothing.local_linear, [[1, 2, 5], [1, 2, 3], 1.2, 2]),
    ],
)
def test_refusals(error, function, arguments):
    with pytest.raises(error):
        function(*arguments)
