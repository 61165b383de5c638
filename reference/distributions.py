"""Densities, tail areas and quantiles. Tails are computed directly, never as 1 − cdf."""

import math
from statistics import NormalDist

from .descriptive import z_score
from .errors import Singular, in_open_unit_interval, in_unit_interval, non_negative, positive
from .linear import Matrix, Vector, dot, log_determinant, solve, subtract

LOG_TWO_PI = math.log(2 * math.pi)


def normal_log_density(x: float, mean: float, variance: float) -> float:
    """The log of the N(mean, variance) density at x. Refuses a variance that is not positive.

    >>> round(normal_log_density(0, mean=0, variance=1), 4)
    -0.9189
    """
    variance = positive(variance, "a variance", Singular)
    return -float(LOG_TWO_PI + math.log(variance) + (x - mean) * (x - mean) / variance) / 2


def normal_density(x: float, mean: float, variance: float) -> float:
    """The N(mean, variance) density at x. Refuses a variance that is not positive.

    >>> round(normal_density(0, mean=0, variance=1), 4)
    0.3989
    """
    return math.exp(normal_log_density(x, mean, variance))


def normal_cdf(x: float, mean: float = 0.0, sd: float = 1.0) -> float:
    """P(X ≤ x) for a normal X. Refuses a standard deviation that is not positive.

    >>> round(normal_cdf(1.96), 4)
    0.975
    """
    return standard_normal_cdf(z_score(x, mean, sd))


def standard_normal_cdf(z: float) -> float:
    """Φ(z), which a normal table gives.

    >>> round(standard_normal_cdf(-1), 4)
    0.1587
    """
    return math.erfc(-z / math.sqrt(2)) / 2


def normal_tail(x: float, mean: float = 0.0, sd: float = 1.0) -> float:
    """P(X > x) for a normal X. Refuses a standard deviation that is not positive.

    >>> round(normal_tail(1.96), 4)
    0.025
    """
    return normal_cdf(-x, -mean, sd)


def normal_quantile(probability: float) -> float:
    """The z with P(Z ≤ z) = probability. Refuses a probability outside (0, 1).

    >>> round(normal_quantile(0.975), 4)
    1.96
    """
    return NormalDist().inv_cdf(in_open_unit_interval(probability, "a probability"))


def t_tail(t: float, df: float) -> float:
    """P(T > t) for Student's t. Refuses df ≤ 0.

    >>> round(t_tail(1, df=1), 4)
    0.25
    """
    from scipy.special import stdtr

    return float(stdtr(positive(df, "the degrees of freedom"), -t))


def t_quantile(probability: float, df: float) -> float:
    """The t with P(T ≤ t) = probability. Refuses a probability outside (0, 1), and df ≤ 0.

    >>> round(t_quantile(0.975, df=10), 4)
    2.2281
    """
    from scipy.special import stdtrit

    probability = in_open_unit_interval(probability, "a probability")
    return float(stdtrit(positive(df, "the degrees of freedom"), probability))


def f_tail(f: float, numerator_df: float, denominator_df: float) -> float:
    """P(F > f) for the F distribution. Refuses a negative f, and df ≤ 0.

    >>> round(f_tail(3, 2, 2), 4)
    0.25
    """
    from scipy.special import fdtrc

    dfs = [positive(df, "the degrees of freedom") for df in (numerator_df, denominator_df)]
    return float(fdtrc(*dfs, non_negative(f, "an F statistic")))


def binomial_tail(successes: int, trials: int, probability: float) -> float:
    """P(X ≥ successes) for a binomial count. Refuses a probability outside [0, 1].

    >>> round(binomial_tail(2, trials=3, probability=0.5), 4)
    0.5
    """
    from scipy.special import bdtrc

    probability = in_unit_interval(probability, "a probability")
    return 0.0 if successes > trials else float(bdtrc(successes - 1, trials, probability))


def squared_mahalanobis(x: Vector, mean: Vector, covariance: Matrix) -> float:
    """(x − μ)ᵀΣ⁻¹(x − μ). Refuses a singular Σ.

    >>> squared_mahalanobis([2, 3], [0, 0], [[4, 0], [0, 1]])
    10.0
    """
    offset = subtract(x, mean)
    return dot(offset, solve(covariance, offset))


def multivariate_normal_log_density(x: Vector, mean: Vector, covariance: Matrix) -> float:
    """The log of the N(μ, Σ) density at x. Refuses a singular Σ.

    >>> round(multivariate_normal_log_density([0, 0], [0, 0], [[1, 0], [0, 1]]), 4)
    -1.8379
    """
    return -(len(x) * LOG_TWO_PI + log_determinant(covariance) + squared_mahalanobis(x, mean, covariance)) / 2


def t_density(t: float, df: float) -> float:
    """The density of Student's t. Refuses df ≤ 0.

    >>> round(t_density(0, df=1), 4)
    0.3183
    """
    df = positive(df, "the degrees of freedom")
    log_height = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2
    return math.exp(log_height - (df + 1) / 2 * math.log1p(t * t / df))


def f_critical(alpha: float, numerator_df: float, denominator_df: float) -> float:
    """The f with P(F > f) = α. Refuses α outside (0, 1), and df ≤ 0.

    >>> round(f_critical(0.25, 2, 2), 4)
    3.0
    """
    from scipy.special import fdtri

    dfs = [positive(df, "the degrees of freedom") for df in (numerator_df, denominator_df)]
    return float(fdtri(*dfs, 1 - in_open_unit_interval(alpha, "alpha")))


def chi_square_tail(statistic: float, df: float) -> float:
    """P(χ² > statistic). Refuses a negative statistic, and df ≤ 0.

    >>> round(chi_square_tail(3.841, df=1), 4)
    0.05
    """
    from scipy.special import chdtrc

    return float(chdtrc(positive(df, "the degrees of freedom"), non_negative(statistic, "a χ² statistic")))


def chi_square_critical(alpha: float, df: float) -> float:
    """The c with P(χ² > c) = α. Refuses α outside (0, 1), and df ≤ 0.

    >>> round(chi_square_critical(0.05, df=1), 3)
    3.841
    """
    from scipy.special import chdtri

    return float(chdtri(positive(df, "the degrees of freedom"), in_open_unit_interval(alpha, "alpha")))
