import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.multitest import multipletests

from autograder.reference import testing
from autograder.reference.errors import OutOfRange

PROCEDURES = {"bonferroni": testing.bonferroni, "holm": testing.holm, "fdr_bh": testing.benjamini_hochberg}


@pytest.mark.parametrize("method", PROCEDURES)
def test_procedures_agree_with_statsmodels(method):
    p_values = np.random.default_rng(0).random((8, 8)) ** 2 / 8
    for row in p_values:
        assert (
            list(PROCEDURES[method](row, 0.05))
            == np.flatnonzero(multipletests(row, 0.05, method)[0]).tolist()
        )


def test_a_p_value_at_its_threshold_is_rejected():
    assert testing.bonferroni([0.1, 0.5, 0.6], 0.3) == (0,)
    assert testing.benjamini_hochberg([0.3, 0.3, 0.3], 0.3) == (0, 1, 2)


def test_family_wise_error():
    assert_allclose(testing.family_wise_error(0.05, 20), stats.binom.sf(0, 20, 0.05))
    assert_allclose(testing.family_wise_error(1e-20, 3), 3e-20)
    assert_allclose(testing.family_wise_error(testing.sidak_threshold(0.05, 7), 7), 0.05)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_permutation_test_agrees_with_integer_arithmetic(rng, alternative):
    a, b = rng.integers(0, 6, 3), rng.integers(0, 6, 5)
    transform = {"two-sided": abs, "greater": np.positive, "less": np.negative}[alternative]
    oracle = stats.permutation_test(
        (a, b), lambda a, b: transform(5 * a.sum() - 3 * b.sum()), alternative="greater"
    )
    splits = testing.permutation_distribution(a / 10 + 70, b / 10 + 70)
    extreme = testing.extreme_count(splits[0], splits, alternative)
    assert_allclose(testing.exact_p_value(extreme, len(splits)), oracle.pvalue)


def test_a_monte_carlo_p_value_is_never_zero():
    assert testing.monte_carlo_p_value(0, 99) == 0.01


def test_refusals():
    with pytest.raises(OutOfRange):
        testing.holm([0.01, 1.2], 0.05)
    with pytest.raises(OutOfRange, match="splits"):
        testing.permutation_distribution(range(20), range(20))


def test_the_permutation_distribution_compares_each_group_with_the_rest():
    assert testing.permutation_distribution([1], [2, 6]) == (-3, -1.5, 4.5)


def test_float_noise_around_zero_is_a_tie_and_small_units_are_not():
    assert testing.extreme_count(1e-16, [0, 1, -1]) == 3
    assert testing.extreme_count(2e-6, [1e-6, 2e-6, 3e-6]) == 2
    assert testing.extreme_count(0, [0, 0]) == 2


def test_every_hypothesis_can_be_rejected():
    assert testing.step_down([0.02, 0.01], [0.025, 0.05]) == (0, 1)
    assert testing.family_wise_error(1, 3) == 1
