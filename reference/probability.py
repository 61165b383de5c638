"""Binomial counts, joint tables, and the moments of linear combinations."""

import math

from .descriptive import weighted_mean
from .errors import OutOfRange, common_length, in_unit_interval, non_negative
from .linear import Floats, Matrix, Vector, dot, transpose


def binomial_mean(trials: int, probability: float) -> float:
    """np. Refuses a negative n, and a probability outside [0, 1].

    >>> binomial_mean(8, 0.25)
    2.0
    """
    return non_negative(trials, "the number of trials") * in_unit_interval(probability, "a probability")


def binomial_variance(trials: int, probability: float) -> float:
    """np(1 − p). Refuses a negative n, and a probability outside [0, 1].

    >>> binomial_variance(8, 0.25)
    1.5
    """
    return binomial_mean(trials, probability) * (1 - probability)


def binomial_probability(successes: int, trials: int, probability: float) -> float:
    """P(X = k) = C(n, k) pᵏ (1 − p)ⁿ⁻ᵏ. Refuses fractional counts, and a probability outside [0, 1].

    >>> round(binomial_probability(1, trials=3, probability=0.5), 4)
    0.375
    """
    from scipy.special import xlog1py, xlogy

    k, n, p = _binomial(successes, trials, probability)
    if not 0 <= k <= n:
        return 0.0
    if n <= 100:  # As by hand, so that marking can allow for rounded powers.
        return math.comb(n, k) * p**k * (1 - p) ** (n - k)
    # On the log scale, since C(n, k) overflows where the powers underflow.
    log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return min(math.e ** float(log_ways + xlogy(k, p) + xlog1py(n - k, -p)), 1.0)


def binomial_at_most(successes: int, trials: int, probability: float) -> float:
    """P(X ≤ k). Refuses fractional counts, and a probability outside [0, 1].

    >>> round(binomial_at_most(1, trials=3, probability=0.5), 4)
    0.5
    """
    from scipy.special import betainc

    k, n, p = _binomial(successes, trials, probability)
    return float(betainc(n - k, k + 1, 1 - p)) if 0 <= k < n else float(k >= n)


def _binomial(successes: int, trials: int, probability: float) -> tuple[int, int, float]:
    if successes % 1 or non_negative(trials, "the number of trials") % 1:
        raise OutOfRange(f"counts must be whole numbers, not {successes} of {trials}")
    return int(successes), int(trials), in_unit_interval(probability, "a probability")


def margins(table: Matrix) -> tuple[Floats, Floats]:
    """The totals of a table's rows, and those of its columns. Refuses a negative entry.

    >>> margins([[1, 2], [3, 4]])
    ((3.0, 7.0), (4.0, 6.0))
    """
    rows = [[non_negative(cell, "a count or a probability") for cell in row] for row in table]
    return tuple(map(math.fsum, rows)), tuple(map(math.fsum, transpose(rows)))


def product_moment(xs: Vector, ys: Vector, joint: Matrix) -> float:
    """E[XY] = ΣΣ xy P(x, y), with a row for each x. Refuses a negative entry, and a total of zero.

    >>> product_moment([0, 2], [1, 3], [[0.25, 0.25], [0.25, 0.25]])
    2.0
    """
    common_length(xs, joint)
    common_length(ys, *joint)
    return weighted_mean([x * y for x in xs for y in ys], [cell for row in joint for cell in row])


def covariance_from_moments(mean_product: float, mean_x: float, mean_y: float) -> float:
    """Cov(X, Y) = E[XY] − E[X] E[Y].

    >>> covariance_from_moments(7, 2, 3)
    1.0
    """
    return float(mean_product - mean_x * mean_y)


def independent(joint: Matrix) -> bool:
    """Whether each cell's share of the table is the product of its margins' shares. Refuses a negative entry.

    >>> independent([[0.1, 0.3], [0.15, 0.45]])
    True
    """
    rows, columns = margins(joint)
    total = math.fsum(rows)
    return all(
        math.isclose(cell * total, row_total * column_total, rel_tol=1e-9)
        for row, row_total in zip(joint, rows, strict=True)
        for cell, column_total in zip(row, columns, strict=True)
    )


def covariance_from_correlation(correlation: float, sd_x: float, sd_y: float) -> float:
    """Cov(X, Y) = ρ σ_X σ_Y. Refuses |ρ| > 1, and a negative standard deviation.

    >>> covariance_from_correlation(-0.5, 2, 3)
    -3.0
    """
    if not -1 <= correlation <= 1:
        raise OutOfRange(f"a correlation must be between −1 and 1, not {correlation}")
    return math.prod([correlation, *[non_negative(sd, "a standard deviation") for sd in (sd_x, sd_y)]])


def combination_mean(weights: Vector, means: Vector, constant: float = 0.0) -> float:
    """E[c + ΣaᵢXᵢ] = c + Σaᵢμᵢ.

    >>> combination_mean([2, -1], [5, 3], constant=1)
    8.0
    """
    return constant + dot(weights, means)


def combination_variance(weights: Vector, sds: Vector, covariance: float) -> float:
    """Var(aX + bY) = a²σ_X² + b²σ_Y² + 2ab Cov(X, Y). Refuses a negative standard deviation.

    >>> combination_variance([2, -1], [1, 3], covariance=1.5)
    7.0
    """
    (a, b), (sd_x, sd_y) = weights, [non_negative(sd, "a standard deviation") for sd in sds]
    return float((a * sd_x) ** 2 + (b * sd_y) ** 2 + 2 * a * b * covariance)
