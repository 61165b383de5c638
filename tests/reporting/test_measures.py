from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from autograder.reporting import measures
from autograder.reporting.keys import _most_covered

seeds = st.integers(0, 10**6)


def scores(seed, students, parts):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(students, 1)) + rng.normal(size=(students, parts)) + 3 * np.arange(parts)


@given(seeds, st.integers(5, 60), st.integers(2, 8))
def test_alpha_agrees_with_the_covariance_formula(seed, students, parts):
    table = scores(seed, students, parts)
    covariance = np.cov(table.T)
    expected = parts / (parts - 1) * (1 - np.trace(covariance) / covariance.sum())
    assert measures.alpha(table) == pytest.approx(expected)


def test_alpha_with_pools_is_that_of_the_sheet_length():
    random = Random(0)
    rows = scores(0, 4000, 7)
    for row in rows:
        row[random.sample(range(7), 4)] = np.nan
    assert measures.alpha(rows) == pytest.approx(
        3 / 4, abs=0.02
    )  # Spearman and Brown, from a correlation of 1/2.


@given(seeds, st.integers(5, 60))
def test_correlation_and_interval_agree_with_scipy(seed, students):
    xs, ys = scores(seed, students, 2).T
    expected, r = stats.pearsonr(xs, -ys, alternative="less"), measures.correlation(xs, -ys)
    assert (r, measures.p_negative(r, students)) == pytest.approx((expected.statistic, expected.pvalue))
    mean = measures.mean(xs)
    interval = stats.ttest_1samp(xs, 0).confidence_interval()
    assert (mean.value - mean.margin, mean.value + mean.margin) == pytest.approx(tuple(interval))


@given(seeds, st.lists(st.integers(5, 40), min_size=2, max_size=6))
def test_equal_means_agrees_with_statsmodels(seed, sizes):
    rng = np.random.default_rng(seed)
    groups = [rng.normal(rng.normal(), rng.uniform(0.5, 3), size) for size in sizes]
    assert measures.p_equal_means(groups) == pytest.approx(anova_oneway(groups, use_var="unequal").pvalue)


def test_a_version_on_which_everyone_scored_alike_is_still_compared():
    groups = [[0.0] * 8, [0.7, 0.9, 0.8, 0.6, 0.75]]
    expected = stats.ttest_1samp(groups[1], 0).pvalue
    assert measures.p_equal_means(groups) == pytest.approx(expected, rel=1e-3)
    assert measures.p_equal_means([[1.0] * 5, [1.0] * 6]) == pytest.approx(1)


def test_too_little_data_gives_no_figure():
    assert measures.mean([0.5]) == (1, 0.5, None)
    assert measures.correlation([1, 2, 3], [1, 2, 4]) is None
    assert measures.correlation([0.1 + 0.2, 0.3, 0.3, 0.3, 0.3], range(5)) is None
    assert measures.alpha(np.array([[1.0, 2.0]] * 9)) is None
    assert measures.alpha(np.arange(9.0).reshape(9, 1)) is None
    assert measures.p_equal_means([[1, 2, 3, 4, 5], [1, 2]]) is None


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)).map(sorted), min_size=1))
def test_the_most_covered_stretch_agrees_with_counting(ranges):
    def depth(x):
        return sum(low <= x <= high for low, high in ranges)

    count, (low, high) = _most_covered(ranges)
    assert count == max(map(depth, range(21))) == depth(low) == depth(high)
