import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.api import Poisson

from autograder.reference import likelihood, printed_tables, probability
from autograder.reference.errors import OutOfRange


@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (8, 0.35), (5, 0), (5, 1), (5000, 0.4), (60, 1e-9)])
def test_binomial_agrees_with_scipy(n, p):
    oracle, ks = stats.binom(n, p), [-1, 0, 1, int(n * p), n - 1, n, n + 1]
    assert_allclose([probability.binomial_probability(k, n, p) for k in ks], oracle.pmf(ks), rtol=1e-9)
    assert_allclose([probability.binomial_at_most(k, n, p) for k in ks], oracle.cdf(ks), rtol=1e-9)
    assert_allclose([probability.binomial_mean(n, p), probability.binomial_variance(n, p)], oracle.stats())


def test_a_joint_tables_covariance_agrees_with_numpy(rng):
    xs, ys, joint = rng.normal(size=3), rng.normal(size=4), rng.dirichlet(np.ones(12)).reshape(3, 4)
    rows, columns = probability.margins(joint)
    found = probability.covariance_from_moments(
        probability.product_moment(xs, ys, joint), xs @ rows, ys @ columns
    )
    assert_allclose(found, np.cov(np.repeat(xs, 4), np.tile(ys, 3), aweights=joint.ravel(), ddof=0)[0, 1])
    assert probability.independent(7 * np.outer(rows, columns)) and not probability.independent(joint)


def test_a_combinations_moments_are_those_of_the_combined_sample(rng):
    sample, weights = rng.normal(size=(2, 20)), rng.normal(size=2)
    combined, sds = 3 + weights @ sample, sample.std(axis=1)
    covariance = probability.covariance_from_correlation(np.corrcoef(sample)[0, 1], *sds)
    assert_allclose(probability.combination_mean(weights, sample.mean(axis=1), 3), combined.mean())
    assert_allclose(probability.combination_variance(weights, sds, covariance), combined.var())


def test_poisson_agrees_with_statsmodels_and_scipy(rng):
    counts = rng.poisson(3, 12)
    oracle, rate = Poisson(counts, np.ones(12)).fit(disp=False), likelihood.poisson_rate(counts)
    assert_allclose(rate, np.exp(oracle.params[0]))
    assert_allclose(likelihood.poisson_standard_error(rate, 12), rate * oracle.bse[0])
    assert_allclose(
        [likelihood.poisson_probability(k, rate) for k in counts], stats.poisson.pmf(counts, rate)
    )
    gain = likelihood.poisson_log_kernel(counts, rate) - likelihood.poisson_log_kernel(counts, 2)
    assert_allclose(gain, oracle.llf - stats.poisson.logpmf(counts, 2).sum())


def test_exponential_agrees_with_scipy(rng):
    times = rng.exponential(4, 9)
    oracle, rate = stats.expon(*stats.expon.fit(times, floc=0)), likelihood.exponential_rate(times)
    assert_allclose(likelihood.exponential_log_likelihood(times, rate), oracle.logpdf(times).sum())
    assert_allclose(likelihood.exponential_tail(3, rate), oracle.sf(3))
    assert_allclose(likelihood.exponential_median(rate), oracle.median())


def test_the_printed_tables_agree_with_scipy():
    for table, oracle in [
        (printed_tables.t_table([7]), stats.t(7)),
        (printed_tables.chi_square_table([7]), stats.chi2(7)),
        (printed_tables.f_table([(3, 7)]), stats.f(3, 7)),
    ]:
        assert table.rows[0][1:] == [f"{oracle.isf(float(tail)):.3f}" for tail in table.header[1:]]


def test_the_normal_table_holds_the_entry_that_its_reader_needs(rng):
    for z in [0.296, 0.294, *rng.uniform(0, 3, 20)]:
        rows, digits = {row[0]: row[1:] for row in printed_tables.normal_table([-z]).rows}, f"{z:.2f}"
        entry = float(rows[digits[:-1]][int(digits[-1])])
        assert entry == printed_tables.tabled_cdf(z) == round(stats.norm.cdf(float(digits)), 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda: probability.binomial_probability(1.5, 4, 0.5),
        lambda: probability.binomial_at_most(1, 4, 1.2),
        lambda: probability.margins([[1, -1]]),
        lambda: probability.covariance_from_correlation(1.1, 1, 1),
        lambda: likelihood.poisson_rate([1, 2.5]),
        lambda: likelihood.exponential_rate([0, 0]),
    ],
)
def test_refusals(call):
    with pytest.raises(OutOfRange):
        call()
