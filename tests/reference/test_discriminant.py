import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, special, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from autograder.reference import descriptive, discriminant
from autograder.reference.errors import EmptyClass, Singular, Tie, TooFew, Undefined


def normal_posterior(rows, y, x, covariances):
    classes = [stats.multivariate_normal(rows[y == k].mean(axis=0), c) for k, c in enumerate(covariances)]
    return special.softmax(np.log(np.bincount(y)) + [density.logpdf(x) for density in classes])


def test_lda_agrees_with_scikit_learn_and_scipy(labelled):
    rows, y, x = labelled
    fit, classes = discriminant.fit_lda(rows, y), y.max() + 1
    # scikit-learn's stored covariance divides by n.
    pooled = LinearDiscriminantAnalysis(solver="lsqr").fit(rows, y).covariance_ * len(y) / (len(y) - classes)
    expected = normal_posterior(rows, y, x, [pooled] * classes)
    assert_allclose(fit.covariance, pooled)
    assert_allclose(fit.posterior(x), expected)
    assert_allclose(special.softmax([delta(x) for delta in fit.discriminants]), expected)
    equal = discriminant.multivariate_lda_posterior(x, fit.means, pooled, [0.33] * classes)
    assert discriminant.nearest_mean(x, fit.means, pooled) == np.argmax(equal)


def test_simple_lda_is_lda_with_one_predictor(labelled):
    rows, y, x = labelled
    simple = discriminant.fit_simple_lda(descriptive.by_class(rows[:, 0], y))
    general = discriminant.fit_lda(rows[:, :1], y)
    assert_allclose(simple.posterior(x[0]), general.posterior(x[:1]))
    assert_allclose(simple.discriminants, [(d.intercept, *d.weights) for d in general.discriminants])


def test_qda_along_a_line_agrees_with_scipy(labelled):
    rows, y, x = labelled
    own = [np.cov(rows[y == k].T) for k in range(y.max() + 1)]
    parabolas = discriminant.fit_qda(rows, y).along(x, rows[0] - x)
    expected = normal_posterior(rows, y, x + 0.3 * (rows[0] - x), own)
    assert_allclose(special.softmax([parabola(0.3) for parabola in parabolas]), expected)


def test_qda_agrees_with_scipy(labelled):
    rows, y, x = labelled
    expected = normal_posterior(rows, y, x, [np.cov(rows[y == k].T) for k in range(y.max() + 1)])
    assert_allclose(discriminant.fit_qda(rows, y).posterior(x), expected)


@pytest.mark.parametrize("fit", [discriminant.fit_lda, discriminant.fit_qda])
def test_huge_offsets_and_far_points(labelled, fit):
    rows, y, x = labelled
    assert_allclose(fit(rows + 1e8, y).posterior(x + 1e8), fit(rows, y).posterior(x), rtol=1e-5)
    assert max(fit(rows, y).posterior(x * 1e7)) == 1


def test_the_boundary_survives_a_huge_offset():
    fit = discriminant.fit_simple_lda([[1e9 + 1.5, 1e9 + 2.5], [1e9 + 2, 1e9 + 3, 1e9 + 4]])
    assert fit.boundary - 1e9 == pytest.approx(2.5 - 5 / 6 * math.log(1.5))
    assert fit.posterior(1e9 + 2.5) == pytest.approx((0.4, 0.6))


def test_fishers_direction_attains_the_largest_ratio(labelled):
    rows, y, x = labelled
    fit = discriminant.fit_lda(rows, y % 2)
    w, gap = discriminant.fisher_direction(*fit.means, fit.covariance), np.subtract(*fit.means)
    largest = linalg.eigvalsh(np.outer(gap, gap), fit.covariance).max()
    assert_allclose(discriminant.fisher_ratio(w, *fit.means, fit.covariance), largest)
    even = discriminant.multivariate_lda_posterior(x, fit.means, fit.covariance, [0.5, 0.5])
    assert_allclose(special.expit(x @ w - discriminant.fisher_cutoff(w, *fit.means)), even[1])


@pytest.mark.parametrize("variances", [(1, 4), (4, 1), (2, 2)])
@pytest.mark.parametrize("priors", [(0.5, 0.5), (0.99, 0.01), (0.01, 0.99)])
@pytest.mark.parametrize("means", [(0.1, 1), (3, -1)])
def test_qda_region_is_where_class_one_is_likelier(means, variances, priors):
    region, grid = discriminant.qda_region(means, variances, priors), np.linspace(-30, 30, 601)
    logs = np.log(priors) + stats.norm.logpdf(grid[:, None], means, np.sqrt(variances))
    for x, (zero, one) in zip(grid, logs, strict=True):
        assert math.isclose(zero, one) or any(low < x < high for low, high in region) == (one > zero)
    delta = discriminant.parabola_discriminant(means[0], variances[0], priors[0])
    assert_allclose(delta(grid[0]), logs[0, 0] + math.log(2 * math.pi) / 2)


@pytest.mark.parametrize(
    ("function", "arguments", "error"),
    [
        (discriminant.fit_simple_lda, [[[1, 2], []]], EmptyClass),
        (discriminant.fit_simple_lda, [[[1], [2]]], TooFew),
        (discriminant.fit_simple_lda, [[[0.1] * 3, [0.7] * 3]], Singular),
        (discriminant.fit_lda, [[[1, 0.1], [2, 0.2], [4, 0.4], [7, 0.7]], [0, 0, 1, 1]], Singular),
        (discriminant.fit_qda, [[[1, 2], [2, 1], [4, 4], [7, 1], [5, 9]], [0, 0, 1, 1, 1]], Singular),
        (discriminant.lda_boundary, [[2, 2], 1, [0.4, 0.6]], Undefined),
        (discriminant.qda_region, [[2, 2], [1, 1], [0.5, 0.5]], Tie),
    ],
)
def test_refusals(function, arguments, error):
    with pytest.raises(error):
        function(*arguments)


@pytest.mark.parametrize(
    ("coefficients", "region"),
    [
        ((1, -0.5, 0), [(-math.inf, 0), (0.5, math.inf)]),
        ((-1, 1e9, -1), [(1e-9, 1e9)]),
        ((-1, 2, -1), []),
        ((0, 0, 3), [(-math.inf, math.inf)]),
        ((0, 0, -3), []),
    ],
)
def test_parabolas_with_close_distant_double_or_no_roots(coefficients, region):
    assert_allclose(discriminant.Parabola(*coefficients).positive_region(), region)
