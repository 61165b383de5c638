"""The statistics of the report, on plain numbers. Each is None where the data can't support it."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.reference.distributions import binomial_tail, f_tail, t_tail
from autograder.reference.inference import t_critical

FEWEST = 5
"""Students, below which no correlation or reliability is given."""
NOISE = 1e-9

Floats = NDArray[np.float64]


class Mean(NamedTuple):
    """`margin` is half the width of the 95% confidence interval."""

    students: int
    value: float
    margin: float | None


def mean(values: Sequence[float]) -> Mean:
    n = len(values)
    margin = t_critical(0.05, n - 1) * float(np.std(values, ddof=1)) / sqrt(n) if n > 1 else None
    return Mean(n, fmean(values), margin)


def correlation(xs: Floats, ys: Floats) -> float | None:
    if len(xs) < FEWEST or min(np.ptp(xs), np.ptp(ys)) < NOISE:
        return None
    return float(np.corrcoef(xs, ys)[0, 1])


def p_negative(r: float, n: int) -> float:
    """The one-sided p-value of a correlation this low, by the t test."""
    return t_tail(-r * sqrt((n - 2) / max(1 - r * r, NOISE)), n - 2)


def p_at_most(successes: int, trials: int, chance: float) -> float:
    return binomial_tail(trials - successes, trials, 1 - chance)


def alpha(points: Floats) -> float | None:
    """Cronbach's alpha, from a row for each student and a column for each part, with NaN for a part not sat.

    Parts are centred on the mean of those who sat them, so students may have drawn different ones.
    """
    sat = ~np.isnan(points)
    means = np.nansum(points, axis=0) / np.maximum(sat.sum(axis=0), 1)
    compared = sat.sum(axis=1) > 1
    deviations = np.nan_to_num(points - means)[compared]
    totals = np.sum(deviations.sum(axis=1) ** 2)
    if len(deviations) < FEWEST or totals < NOISE:
        return None
    k = sat[compared].sum(axis=1).mean()
    return float(k / (k - 1) * (1 - np.sum(deviations**2) / totals))


def p_equal_means(groups: Sequence[Sequence[float]]) -> float | None:
    """Welch's analysis of variance, over the groups that are large enough."""
    groups = [group for group in groups if len(group) >= FEWEST]
    if (k := len(groups)) < 2:
        return None
    sizes, means = np.array([len(group) for group in groups]), np.array([fmean(group) for group in groups])
    weights = sizes / np.array([max(np.var(group, ddof=1), NOISE) for group in groups])
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
    imbalance = np.sum((1 - weights / weights.sum()) ** 2 / (sizes - 1)) / (k * k - 1)
    return f_tail(between / (1 + 2 * (k - 2) * imbalance), k - 1, 1 / (3 * imbalance))
