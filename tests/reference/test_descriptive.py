import math
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from autograder.reference import descriptive
from autograder.reference.errors import EmptyClass, OutOfRange, Tie, TooFew


@given(st.lists(st.integers(-1000, 1000), min_size=2), st.sampled_from([0, 1e9]))
def test_moments_agree_with_exact_arithmetic(tenths, offset):
    values = [offset + value / 10 for value in tenths]
    assert descriptive.mean(values) == pytest.approx(statistics.mean(values), rel=1e-15, abs=0)
    assert descriptive.variance(values) == pytest.approx(statistics.variance(values), rel=1e-9, abs=0)


@given(st.floats(-1e12, 1e12), st.integers(2, 50))
def test_equal_values_have_exactly_no_variance(value, n):
    assert descriptive.variance([value] * n) == 0


def test_covariance_and_correlation_agree_with_numpy(rng):
    rows = rng.normal(size=(9, 3))
    assert_allclose(descriptive.covariance(rows), np.cov(rows.T))
    (sxx, sxy, _), (_, syy, _), _ = descriptive.scatter(rows, descriptive.mean_vector(rows))
    assert_allclose(descriptive.correlation(sxy, sxx, syy), np.corrcoef(rows.T)[0, 1])


@pytest.mark.parametrize(
    ("function", "arguments", "error"),
    [
        (descriptive.mean, [[]], TooFew),
        (descriptive.mean, [[1, math.nan]], OutOfRange),
        (descriptive.variance, [[1]], TooFew),
        (descriptive.proportions, [[0, 0]], EmptyClass),
        (descriptive.proportions, [[-1, 2]], OutOfRange),
        (descriptive.by_class, ["ab", [0, 2]], EmptyClass),
        (descriptive.by_class, ["ab", [0, 0]], EmptyClass),
        (descriptive.by_class, ["ab", [0, 0.5]], OutOfRange),
        (descriptive.argmax, [[0.1 + 0.2, 0.3]], Tie),
        (descriptive.argmax, [[1, math.nan]], OutOfRange),
        (descriptive.majority, ["abab"], Tie),
        (descriptive.binary, [[1, 2]], OutOfRange),
        (descriptive.signs, [[0, 1]], OutOfRange),
    ],
)
def test_refusals(function, arguments, error):
    with pytest.raises(error):
        function(*arguments)
