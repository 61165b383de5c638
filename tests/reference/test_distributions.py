import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from autograder.reference import distributions


@pytest.mark.parametrize("x", [-30, -1.5, 0, 0.3, 9, 35])
def test_densities_and_tails_agree_with_scipy(x):
    assert_allclose(distributions.normal_density(x, 1, 4), stats.norm.pdf(x, 1, 2))
    assert_allclose(distributions.normal_cdf(x, 1, 2), stats.norm.cdf(x, 1, 2))
    assert_allclose(distributions.normal_tail(x, 1, 2), stats.norm.sf(x, 1, 2))
    assert_allclose(distributions.t_tail(x, 40), stats.t.sf(x, 40))
    assert_allclose(distributions.f_tail(abs(x), 3, 50), stats.f.sf(abs(x), 3, 50))


@pytest.mark.parametrize("p", [1e-15, 0.025, 0.9])
def test_quantiles_agree_with_scipy(p):
    assert_allclose(distributions.normal_quantile(p), stats.norm.ppf(p))
    assert_allclose(distributions.t_quantile(p, 6), stats.t.ppf(p, 6))


@pytest.mark.parametrize("successes", [0, 1, 4, 7, 8, 9])
def test_binomial_tail_agrees_with_scipy(successes):
    assert_allclose(distributions.binomial_tail(successes, 7, 0.3), stats.binom.sf(successes - 1, 7, 0.3))


def test_multivariate_density_agrees_with_scipy(rng):
    covariance, mean, x = np.cov(rng.normal(size=(3, 8))), rng.normal(size=3), rng.normal(size=3)
    expected = stats.multivariate_normal(mean, covariance).logpdf(x)
    assert_allclose(distributions.multivariate_normal_log_density(x, mean, covariance), expected)


@pytest.mark.parametrize("df", [1, 6, 2500])
def test_t_density_agrees_with_scipy(df):
    points = [-12, -0.7, 0, 3]
    assert_allclose([distributions.t_density(t, df) for t in points], stats.t.pdf(points, df))
