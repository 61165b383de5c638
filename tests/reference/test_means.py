import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.power import NormalIndPower

from autograder.reference import means
from autograder.reference.errors import Singular, TooFew


def test_welch_agrees_with_scipy(rng):
    x, y = rng.normal(size=rng.integers(2, 12)), rng.normal(1, 3, rng.integers(2, 12))
    oracle = stats.ttest_ind(x, y, equal_var=False)
    assert_allclose(means.welch_test(x, y)[2:], [oracle.statistic, oracle.df, oracle.pvalue])
    assert_allclose(means.standard_error(x.std(ddof=1), len(x)), stats.sem(x))


def test_anova_agrees_with_scipy(rng):
    groups = [rng.normal(size=size) for size in (1, *rng.integers(2, 9, rng.integers(1, 5)))]
    assert_allclose(means.anova(groups)[4:], stats.f_oneway(*groups))


def test_power_and_sample_size_agree_with_statsmodels(rng):
    effect, sd, critical = rng.uniform(1, 3), rng.uniform(4, 9), stats.norm.isf(0.05)
    n = means.sample_size(sd, effect, critical + stats.norm.ppf(0.8))
    assert_allclose(NormalIndPower().power(effect / sd, n, 0.05, ratio=0, alternative="larger"), 0.8)
    assert_allclose(means.z_power(-effect, means.standard_error(sd, n), critical), 0.8)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: means.welch_test([1], [1, 2]), TooFew),
        (lambda: means.welch_test([1, 1], [2, 2]), Singular),
        (lambda: means.anova([[1, 2]]), TooFew),
        (lambda: means.anova([[1], [2]]), TooFew),
        (lambda: means.anova([[1, 1], [2, 2]]), Singular),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call()
