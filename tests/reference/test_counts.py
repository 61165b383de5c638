import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats import proportion

from autograder.reference import counts
from autograder.reference.errors import EmptyClass, OutOfRange, TooFew


def test_proportions_agree_with_statsmodels(rng):
    x, n = rng.integers(10, 40, 2), rng.integers(50, 90, 2)
    p, pooled, z = x / n, counts.pooled_proportion(x, n), stats.norm.isf(0.025)
    upper = proportion.proportion_confint(x[0], n[0])[1]
    assert_allclose(p[0] + z * counts.proportion_standard_error(p[0], n[0]), upper)
    statistic = (p[0] - p[1]) / counts.difference_standard_error([pooled, pooled], n)
    assert_allclose(statistic, proportion.proportions_ztest(x, n)[0])
    upper = proportion.confint_proportions_2indep(x[0], n[0], x[1], n[1], method="wald")[1]
    assert_allclose(p[0] - p[1] + z * counts.difference_standard_error(p, n), upper)


def test_independence_agrees_with_scipy(rng):
    table = rng.integers(0, 40, rng.integers(2, 6, 2))
    oracle = stats.chi2_contingency(table, correction=False)
    assert_allclose(counts.independence_test(table), [oracle.statistic, oracle.dof, oracle.pvalue])
    assert_allclose(counts.expected_table(table), oracle.expected_freq)


def test_goodness_of_fit_agrees_with_scipy(rng):
    observed, weights = rng.integers(0, 40, 4), np.array([9, 3, 3, 1])
    statistic = sum(counts.contributions(observed, counts.expected_counts(observed, weights)))
    assert_allclose(statistic, stats.chisquare(observed, weights / 16 * observed.sum()).statistic)


@pytest.mark.parametrize(
    ("table", "error"), [([[1, 2]], TooFew), ([[0, 1], [0, 2]], EmptyClass), ([[1, -1], [2, 2]], OutOfRange)]
)
def test_refusals(table, error):
    with pytest.raises(error):
        counts.independence_test(table)
