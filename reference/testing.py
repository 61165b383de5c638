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
    """α / m. Refuses α outside (0, 1), and m = 0.

    >>> bonferroni_threshold(0.05, tests=5)
    0.01
    """
    return in_open_unit_interval(alpha, "alpha") / positive(tests, "the number of tests", TooFew)


def holm_thresholds(alpha: float, tests: int) -> Floats:
    """α / (m − j + 1) for the jth smallest p-value. Refuses α outside (0, 1).

    >>> holm_thresholds(0.06, tests=3)
    (0.02, 0.03, 0.06)
    """
    return tuple([bonferroni_threshold(alpha, left) for left in range(tests, 0, -1)])


def bh_thresholds(alpha: float, tests: int) -> Floats:
    """jα / m for the jth smallest p-value. Refuses α outside (0, 1).

    >>> bh_thresholds(0.06, tests=3)
    (0.02, 0.04, 0.06)
    """
    return tuple([rank * bonferroni_threshold(alpha, tests) for rank in range(1, tests + 1)])


def step_down(p_values: Vector, thresholds: Vector) -> tuple[int, ...]:
    """Reject from the smallest p-value up, stopping at the first that is above its threshold.

    Refuses a p-value outside [0, 1].

    >>> step_down([0.01, 0.045, 0.05], [0.02, 0.04, 0.06])
    (0,)
    """
    order, passes = _compare(p_values, thresholds)
    return tuple(sorted(order[: [*passes, False].index(False)]))


def step_up(p_values: Vector, thresholds: Vector) -> tuple[int, ...]:
    """Reject every p-value up to the largest that is within its threshold. Refuses a p-value outside [0, 1].

    >>> step_up([0.01, 0.045, 0.05], [0.02, 0.04, 0.06])
    (0, 1, 2)
    """
    order, passes = _compare(p_values, thresholds)
    return tuple(sorted(order[: max((rank for rank, ok in enumerate(passes, 1) if ok), default=0)]))


def bonferroni(p_values: Vector, alpha: float) -> tuple[int, ...]:
    """Reject each p ≤ α / m, which controls the family-wise error rate.

    Refuses α outside (0, 1), and a p-value outside [0, 1].

    >>> bonferroni([0.01, 0.02, 0.3], alpha=0.05)
    (0,)
    """
    return step_down(p_values, [bonferroni_threshold(alpha, len(p_values))] * len(p_values))


def holm(p_values: Vector, alpha: float) -> tuple[int, ...]:
    """`step_down` through `holm_thresholds`, which controls the family-wise error rate.

    Refuses α outside (0, 1), and a p-value outside [0, 1].

    >>> holm([0.01, 0.02, 0.3], alpha=0.05)
    (0, 1)
    """
    return step_down(p_values, holm_thresholds(alpha, len(p_values)))


def benjamini_hochberg(p_values: Vector, alpha: float) -> tuple[int, ...]:
    """`step_up` through `bh_thresholds`, which controls the false discovery rate.

    Refuses α outside (0, 1), and a p-value outside [0, 1].

    >>> benjamini_hochberg([0.02, 0.03, 0.3], alpha=0.05)
    (0, 1)
    """
    return step_up(p_values, bh_thresholds(alpha, len(p_values)))


def _compare(p_values: Vector, thresholds: Vector) -> tuple[list[int], list[bool]]:
    """The positions in order of p-value, and whether each is within the threshold of its rank."""
    common_length(p_values, thresholds)
    checked = [in_unit_interval(p, "a p-value") for p in p_values]
    order = sorted(range(len(checked)), key=checked.__getitem__)
    return order, [rejects(checked[i], threshold) for i, threshold in zip(order, thresholds, strict=True)]


def family_wise_error(alpha: float, tests: float) -> float:
    """1 − (1 − α)ᵐ for independent true nulls; also the true p-value of the smallest of m, if that is α.

    Refuses α outside [0, 1], and m = 0.

    >>> round(family_wise_error(0.1, tests=2), 4)
    0.19
    """
    alpha, tests = in_unit_interval(alpha, "alpha"), positive(tests, "the number of tests", TooFew)
    return 1.0 if alpha == 1 else -math.expm1(tests * math.log1p(-alpha))


def sidak_threshold(alpha: float, tests: int) -> float:
    """1 − (1 − α)^(1/m), the level at which m independent tests have family-wise error α.

    Refuses α outside [0, 1], and m = 0.

    >>> round(sidak_threshold(0.19, tests=2), 4)
    0.1
    """
    return family_wise_error(alpha, 1 / positive(tests, "the number of tests", TooFew))


def mean_difference(a: Vector, b: Vector) -> float:
    """ā − b̄. Refuses an empty sample.

    >>> mean_difference([4, 6], [1, 3])
    3.0
    """
    return mean(a) - mean(b)


def permutation_distribution(
    a: Vector, b: Vector, statistic: Callable[[Vector, Vector], float] = mean_difference
) -> Floats:
    """The statistic for every split of the pooled values into groups of these sizes, the observed first.

    Refuses more than 200,000 splits.

    >>> permutation_distribution([5], [1, 3])
    (3.0, -3.0, 0.0)
    """
    pooled = [*a, *b]
    if math.comb(len(pooled), len(a)) > _MOST_SPLITS:
        raise OutOfRange(f"there are more than {_MOST_SPLITS:,} splits; sample some instead")
    return tuple(
        float(statistic([pooled[i] for i in chosen], [v for i, v in enumerate(pooled) if i not in chosen]))
        for chosen in combinations(range(len(pooled)), len(a))
    )


def extreme_count(observed: float, statistics: Vector, alternative: Alternative = "two-sided") -> int:
    """How many statistics are at least as extreme as the observed one; two-sided compares |T|.

    Refuses an unknown alternative.

    >>> extreme_count(3, [3, -3, 0])
    2
    """
    if known_alternative(alternative) == "two-sided":
        observed, statistics = abs(observed), [abs(value) for value in statistics]
    elif alternative == "less":
        observed, statistics = -observed, scale(statistics, -1)
    # Equal statistics from different splits differ by rounding error, even where they should be zero.
    slack = 1e-9 * max(map(abs, statistics), default=0)
    return len([value for value in statistics if value >= observed - slack])


def exact_p_value(extreme: int, splits: int) -> float:
    """The share of all splits, the observed one among them, that are at least as extreme.

    Refuses a share outside [0, 1].

    >>> exact_p_value(2, splits=20)
    0.1
    """
    return in_unit_interval(proportion(extreme, splits, "the set of splits"), "a p-value")


def monte_carlo_p_value(extreme: int, shuffles: int) -> float:
    """(extreme + 1) / (B + 1) for B random shuffles. Refuses a result outside [0, 1].

    >>> monte_carlo_p_value(4, shuffles=99)
    0.05
    """
    return exact_p_value(extreme + 1, shuffles + 1)
