"""Multiple testing and permutation tests.

A p-value at its threshold is rejected. Procedures return the sorted positions, from 0, that they reject.
"""

import math
from collections.abc import Callable
from itertools import combinations

from .descriptive import mean, proportion
from .errors import OutOfRange, TooFew, common_length, in_open_unit_interval, in_unit_interval, positive
from .inference import Alternative, known_alternative, rejects
from .linear import Floats, Vector, scale

_MOST_SPLITS = 200_000


def bonferroni_threshold(alpha: float, tests: int) -> float:
    """α / m."""
    return in_open_unit_interval(alpha, "alpha") / positive(tests, "the number of tests", TooFew)


def holm_thresholds(alpha: float, tests: int) -> Floats:
    """α / (m − j + 1) for the jth smallest p-value."""
    return tuple([bonferroni_threshold(alpha, left) for left in range(tests, 0, -1)])


def bh_thresholds(alpha: float, tests: int) -> Floats:
    """jα / m for the jth smallest p-value."""
    return tuple([rank * bonferroni_threshold(alpha, tests) for rank in range(1, tests + 1)])


def step_down(p_values: Vector, thresholds: Vector) -> tuple[int, ...]:
    """Reject from the smallest p-value up, stopping at the first that is above its threshold."""
    order, passes = _compare(p_values, thresholds)
    return tuple(sorted(order[: [*passes, False].index(False)]))


def step_up(p_values: Vector, thresholds: Vector) -> tuple[int, ...]:
    """Reject every p-value up to the largest that is within its threshold."""
    order, passes = _compare(p_values, thresholds)
    return tuple(sorted(order[: max((rank for rank, ok in enumerate(passes, 1) if ok), default=0)]))


def bonferroni(p_values: Vector, alpha: float) -> tuple[int, ...]:
    """Control the family-wise error rate with one threshold."""
    return step_down(p_values, [bonferroni_threshold(alpha, len(p_values))] * len(p_values))


def holm(p_values: Vector, alpha: float) -> tuple[int, ...]:
    """Control the family-wise error rate by stepping down."""
    return step_down(p_values, holm_thresholds(alpha, len(p_values)))


def benjamini_hochberg(p_values: Vector, alpha: float) -> tuple[int, ...]:
    """Control the false discovery rate by stepping up."""
    return step_up(p_values, bh_thresholds(alpha, len(p_values)))


def _compare(p_values: Vector, thresholds: Vector) -> tuple[list[int], list[bool]]:
    """The positions in order of p-value, and whether each is within the threshold of its rank."""
    common_length(p_values, thresholds)
    checked = [in_unit_interval(p, "a p-value") for p in p_values]
    order = sorted(range(len(checked)), key=checked.__getitem__)
    return order, [rejects(checked[i], threshold) for i, threshold in zip(order, thresholds, strict=True)]


def family_wise_error(alpha: float, tests: float) -> float:
    """1 − (1 − α)ᵐ for independent true nulls; also the true p-value of the smallest of m, if that is α."""
    alpha, tests = in_unit_interval(alpha, "alpha"), positive(tests, "the number of tests", TooFew)
    return 1.0 if alpha == 1 else -math.expm1(tests * math.log1p(-alpha))


def sidak_threshold(alpha: float, tests: int) -> float:
    """1 − (1 − α)^(1/m), the level at which m independent tests have family-wise error α."""
    return family_wise_error(alpha, 1 / positive(tests, "the number of tests", TooFew))


def mean_difference(a: Vector, b: Vector) -> float:
    """ā − b̄."""
    return mean(a) - mean(b)


def permutation_distribution(
    a: Vector, b: Vector, statistic: Callable[[Vector, Vector], float] = mean_difference
) -> Floats:
    """The statistic for every split of the pooled values into groups of these sizes, the observed first.

    Refuses more than 200,000 splits.
    """
    pooled = [*a, *b]
    if math.comb(len(pooled), len(a)) > _MOST_SPLITS:
        raise OutOfRange(f"there are more than {_MOST_SPLITS:,} splits; sample some instead")
    return tuple(
        float(statistic([pooled[i] for i in chosen], [v for i, v in enumerate(pooled) if i not in chosen]))
        for chosen in combinations(range(len(pooled)), len(a))
    )


def extreme_count(observed: float, statistics: Vector, alternative: Alternative = "two-sided") -> int:
    """How many statistics are at least as extreme as the observed one; two-sided compares |T|."""
    if known_alternative(alternative) == "two-sided":
        observed, statistics = abs(observed), [abs(value) for value in statistics]
    elif alternative == "less":
        observed, statistics = -observed, scale(statistics, -1)
    # Equal statistics from different splits differ by rounding error, even where they should be zero.
    slack = 1e-9 * max(map(abs, statistics), default=0)
    return len([value for value in statistics if value >= observed - slack])


def exact_p_value(extreme: int, splits: int) -> float:
    """The share of all splits, the observed one among them, that are at least as extreme."""
    return in_unit_interval(proportion(extreme, splits, "the set of splits"), "a p-value")


def monte_carlo_p_value(extreme: int, shuffles: int) -> float:
    """(extreme + 1) / (B + 1) for B random shuffles."""
    return exact_p_value(extreme + 1, shuffles + 1)
