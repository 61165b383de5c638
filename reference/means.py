"""Inference about means: standard errors, Welch's test, one-way analysis of variance, and power."""

import math
from typing import NamedTuple

from .descriptive import degrees_of_freedom, mean, sum_of_squares, variance, weighted_mean
from .distributions import f_tail, standard_normal_cdf
from .errors import Singular, TooFew, common_length, non_negative, positive
from .inference import t_p_value, t_statistic
from .linear import Matrix, Vector


def standard_error(sd: float, n: float) -> float:
    """σ / √n, for the mean of n independent values. Refuses a negative σ, and n ≤ 0.

    >>> standard_error(sd=6, n=9)
    2.0
    """
    return non_negative(sd, "a standard deviation") / math.sqrt(positive(n, "the sample size", TooFew))


def welch_standard_error(variances: Vector, sizes: Vector) -> float:
    """√(s₁²/n₁ + s₂²/n₂), for a difference of independent means. Refuses a negative variance, and n ≤ 0.

    >>> welch_standard_error([12, 5], [4, 5])
    2.0
    """
    return math.sqrt(sum(_variances_of_means(variances, sizes)))


def welch_df(variances: Vector, sizes: Vector) -> float:
    """(Σvᵢ)² / Σ(vᵢ² / (nᵢ − 1)), with vᵢ = sᵢ²/nᵢ. Refuses n < 2, and variances that are all zero.

    >>> welch_df([4, 4], [5, 5])
    8.0
    """
    parts = _variances_of_means(variances, sizes)
    total = positive(sum(parts), "the variance of the difference", Singular)
    dfs = [degrees_of_freedom(int(n), 1) for n in sizes]
    return 1 / sum([(part / total) ** 2 / df for part, df in zip(parts, dfs, strict=True)])


def _variances_of_means(variances: Vector, sizes: Vector) -> list[float]:
    common_length(variances, sizes)
    pairs = zip(variances, sizes, strict=True)
    return [non_negative(each, "a variance") / positive(n, "the sample size", TooFew) for each, n in pairs]


class WelchTest(NamedTuple):
    """A two-sided test of equal means that does not assume equal variances."""

    difference: float
    se: float
    t: float
    df: float
    p_value: float


def welch_test(x: Vector, y: Vector) -> WelchTest:
    """Welch's test of x minus y. Refuses fewer than two values in a sample, and two constant samples.

    >>> round(welch_test([1, 2, 6], [0, 1, 2]).t, 4)
    1.2247
    """
    variances, sizes = [variance(x), variance(y)], [len(x), len(y)]
    difference, se = mean(x) - mean(y), welch_standard_error(variances, sizes)
    t, df = t_statistic(difference, se), welch_df(variances, sizes)
    return WelchTest(difference, se, t, df, t_p_value(t, df))


def ss_between(means: Vector, sizes: Vector, grand_mean: float) -> float:
    """Σnᵢ(ȳᵢ − ȳ)².

    >>> ss_between([1, 4], [2, 1], grand_mean=2)
    6.0
    """
    common_length(means, sizes)
    return math.fsum([n * (centre - grand_mean) ** 2 for centre, n in zip(means, sizes, strict=True)])


def ss_within(groups: Matrix, means: Vector) -> float:
    """ΣΣ(yᵢⱼ − ȳᵢ)².

    >>> ss_within([[0, 2], [4]], [1, 4])
    2.0
    """
    common_length(groups, means)
    return math.fsum(map(sum_of_squares, groups, means))


def f_ratio(ms_between: float, ms_within: float) -> float:
    """The mean square between groups over that within them. Refuses groups that are all constant.

    >>> f_ratio(6, 2)
    3.0
    """
    return non_negative(ms_between, "a mean square") / positive(ms_within, "the mean square within", Singular)


class Anova(NamedTuple):
    """The table of a one-way analysis of variance."""

    ss_between: float
    ss_within: float
    df_between: int
    df_within: int
    f: float
    p_value: float


def anova(groups: Matrix) -> Anova:
    """The F test of equal means. Refuses a single group, an empty one, and groups that are all constant.

    >>> anova([[0, 2], [4]]).f
    3.0
    """
    means, sizes = [mean(group) for group in groups], [len(group) for group in groups]
    between, within = ss_between(means, sizes, weighted_mean(means, sizes)), ss_within(groups, means)
    if len(groups) < 2:
        raise TooFew("at least two groups are needed")
    dfs = len(groups) - 1, degrees_of_freedom(sum(sizes), len(groups))
    f = f_ratio(between / dfs[0], within / dfs[1])
    return Anova(between, within, *dfs, f, f_tail(f, *dfs))


def z_power(effect: float, se: float, critical: float) -> float:
    """Φ(|δ|/SE − z*): the power of a one-sided z test in the effect's direction. Refuses a zero SE.

    >>> z_power(effect=4, se=2, critical=2)
    0.5
    """
    return standard_normal_cdf(abs(t_statistic(effect, se)) - critical)


def sample_size(sd: float, distance: float, z: float) -> float:
    """(zσ / d)², not yet rounded up: the n at which a distance d is z standard errors. Refuses d ≤ 0 and σ ≤ 0.

    For a margin of error, z is the critical value. For a test's power, it is that plus Φ⁻¹(power).

    >>> sample_size(sd=10, distance=4, z=2)
    25.0
    """
    return float(z * positive(sd, "a standard deviation") / positive(distance, "the distance")) ** 2
