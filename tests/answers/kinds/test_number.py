from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy import special, stats

from autograder.answers import Matrix, Number, Vector


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        (Number(), 1.115, "1.12"),
        (Number(), -0.125, "-0.13"),
        (Number(), 0.1 + 0.245, "0.35"),
        (Number(), -0.001, "0.00"),
        (Number(), 1e300, "1e300"),
        (Number(decimals=0), 2.5, "3"),
        (Number(sigfigs=3), 9.9962, "10.0"),
        (Number(sigfigs=2), 47368, "47000"),
        (Number(sigfigs=2), 3.7241e-12, "3.7e-12"),
        (Number(atol=0.01), 2.16228, "2.16"),
        (Number(exact=True), 2.9999999999999996, "3"),
        (Number(exact=True), 2 / 3, "2/3"),
    ],
)
def test_rounds_as_a_person_would(kind, value, text):
    assert kind.write(value) == text


def test_shows_the_unit_and_states_the_precision():
    kind = Number(decimals=3, unit="kg")
    assert (kind.show(5 / 6), kind.show(5 / 6, rounded=False)) == ("$0.833$ kg", "$0.8333333333$ kg")
    assert (kind.hint, Number(atol=0.01).hint, Vector().hint) == (
        "in kg; 3 decimals",
        "within 0.01",
        "vector; 2 decimals",
    )


def test_numpy_results_become_plain_values():
    assert repr(Number().value(np.float32(0.5))) == "0.5"
    assert repr(Vector().value(np.arange(2))) == "(0.0, 1.0)"
    assert Matrix().value(np.eye(2)) == ((1, 0), (0, 1))
    for result in (np.ones(1), np.nan, 1j, None):
        with pytest.raises(ValueError, match="Expected a"):
            Number().value(result)


def test_only_possible_values_are_carried_on():
    assert [Number(proportion=True).admits(x) for x in (-0.1, 0, 1, 1.1)] == [False, True, True, False]
    assert [Number(positive=True).admits(x) for x in (0, 0.1)] == [False, True]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("pnorm(1.2)", stats.norm.cdf(1.2)),
        ("qnorm(0.9)", stats.norm.ppf(0.9)),
        ("dnorm(1.2)", stats.norm.pdf(1.2)),
        ("plogis(1.2)", special.expit(1.2)),
        ("qlogis(0.9)", special.logit(0.9)),
        ("sd(c(1,2,6))", np.std([1, 2, 6], ddof=1)),
        ("var(1, 2, 6)", 7),
    ],
)
def test_allowed_functions_are_those_of_r(call, expected):
    assert Number(allow=[call.partition("(")[0]]).read(call) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        (Number(), 2.16228),
        (Number(), -431.7),
        (Number(decimals=3, proportion=True), 0.305),
        (Number(sigfigs=3), 4.6e-19),
    ],
)
def test_neighbours_lie_well_off_on_both_sides(kind, key):
    neighbours = list(kind.neighbours(key, Random(1)))
    assert len(neighbours) >= 12
    assert min(neighbours) < key < max(neighbours)
    assert all(abs(value - key) >= 10 * kind.tolerance(key) for value in neighbours)


def test_neighbours_are_as_round_as_the_key():
    assert all(value.is_integer() for value in Number().neighbours(7.0, Random(1)))


def test_every_rank_is_common_for_the_key_among_three_neighbours():
    def rank(seed):
        return sum(value < 43.21 for value in list(Number().neighbours(43.21, Random(seed)))[:3])

    assert min(Counter(map(rank, range(200)))[place] for place in range(4)) >= 25


def test_the_tolerance_of_the_largest_keys_is_finite():
    assert not Number(sigfigs=1).matches(1.0, 1e308)
