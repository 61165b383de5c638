import numpy as np
import pytest
from numpy.testing import assert_allclose

from autograder.reference import causal
from autograder.reference.errors import EmptyClass, MismatchedLengths, OutOfRange
from autograder.reference.linear import Line


def test_adjusting_agrees_with_inverse_probability_weighting(rng):
    z, x, y = rng.integers(0, 4, 200), rng.integers(0, 2, 200), rng.integers(0, 2, 200)
    result = causal.stratify(*[np.bincount(z, weights) for weights in (x * y, x, (1 - x) * y, 1 - x)])
    propensity = (np.bincount(z, x) / np.bincount(z))[z]
    assert_allclose(result.adjusted_effect, np.mean(x * y / propensity - (1 - x) * y / (1 - propensity)))
    assert_allclose([result.association, causal.association(x, y)], np.polyfit(x, y, 1)[0])


def test_association_without_causation():
    x, c0, c1 = [0, 0, 1, 1], [0, 1, 1, 1], [1, 0, 1, 1]
    assert causal.observed_outcomes(x, c0, c1) == (0, 1, 1, 1)
    assert causal.association(x, causal.observed_outcomes(x, c0, c1)) == 0.5
    assert causal.causal_effect(c0, c1) == 0
    assert causal.conditional_effects("abab", c0, c1) == {"a": 0.5, "b": -0.5}


def test_reversal_needs_every_stratum():
    assert causal.is_reversal(-0.05, [0.06, 0.04])
    assert not causal.is_reversal(-0.05, [0.06, 0])


def test_curves_agree_with_an_enumerated_population():
    # Ten units at each exposure x, of whom 2 + x have Z = 1.
    x, z = np.array([(x, unit < 2 + x) for x in range(6) for unit in range(10)]).T
    lines = Line(1, 2), Line(-2, 2.5)

    def outcome(dose):
        return 1 + 2 * dose - 3 * z + 0.5 * dose * z

    assert_allclose(causal.association_curve(lines, Line(0.2, 0.1)), np.polyfit(x, outcome(x), 2)[::-1])
    assert_allclose(causal.causal_line(lines, [1 - z.mean(), z.mean()])(5), outcome(5).mean())


@pytest.mark.parametrize(
    ("successes", "totals", "error"),
    [([0, 1], [0, 2], EmptyClass), ([3, 1], [2, 9], OutOfRange), ([1], [2], MismatchedLengths)],
)
def test_refusals(successes, totals, error):
    with pytest.raises(error):
        causal.stratify(successes, totals, [1, 1], [2, 2])
