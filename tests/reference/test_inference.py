import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from autograder.reference import inference, regression
from autograder.reference.errors import OutOfRange, Singular


def test_summary_agrees_with_statsmodels(rng):
    rows, y = rng.normal(size=(15, 3)), rng.normal(size=15)
    summary = inference.summarize(regression.fit_multiple(rows, y), alpha=0.1)
    oracle = sm.OLS(y, sm.add_constant(rows)).fit()
    assert_allclose([row.t for row in summary.rows], oracle.tvalues)
    assert_allclose([row.p_value for row in summary.rows], oracle.pvalues)
    assert_allclose([row.interval for row in summary.rows], oracle.conf_int(0.1))
    assert_allclose(summary[1:], [oracle.df_resid, oracle.scale**0.5, oracle.fvalue, oracle.f_pvalue])
    assert_allclose(inference.f_from_r_squared(oracle.rsquared, 15, 3), oracle.fvalue)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_slope_test_agrees_with_scipy(rng, alternative):
    x, y = rng.normal(size=(2, 9))
    fit, oracle = regression.fit_simple(x, y), stats.linregress(x, y, alternative=alternative)
    se = inference.slope_standard_error(regression.residual_variance(fit.rss, 9, 1), fit.sxx)
    assert_allclose(inference.t_p_value(inference.t_statistic(fit.slope, se), 7, alternative), oracle.pvalue)


def test_far_tails_keep_their_digits():
    assert_allclose(inference.z_p_value(-30), 2 * stats.norm.sf(30))
    assert_allclose(inference.z_critical(1e-20), stats.norm.isf(5e-21))


def test_refusals():
    with pytest.raises(Singular):
        inference.t_statistic(1, 0)
    with pytest.raises(OutOfRange):
        inference.z_p_value(1, "upper")
    with pytest.raises(OutOfRange):
        inference.t_critical(5, 10)


@pytest.mark.parametrize("z", [-9, -1.2, 0, 0.4, 9])
def test_p_values_from_one_tail(z):
    tail = stats.norm.sf(abs(z))
    found = [inference.p_value_from_tail(tail, z, side) for side in ("two-sided", "greater", "less")]
    assert_allclose(found, [stats.chi2.sf(z * z, 1), stats.norm.sf(z), stats.norm.cdf(z)])
