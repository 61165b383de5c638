"""Tests and intervals for regression coefficients. They are two-sided unless told otherwise."""

import math
from typing import Literal, NamedTuple, get_args

from .descriptive import at_most, z_score
from .distributions import f_tail, normal_quantile, normal_tail, t_quantile, t_tail
from .errors import Collinear, OutOfRange, Singular, in_open_unit_interval, non_negative, positive
from .regression import MultipleFit, residual_df

Alternative = Literal["two-sided", "greater", "less"]


def known_alternative(alternative: Alternative) -> Alternative:
    """The alternative, if it is "two-sided", "greater" or "less". Refuses any other.

    >>> known_alternative("less")
    'less'
    """
    if alternative not in get_args(Alternative):
        raise OutOfRange(f"the alternative must be one of {get_args(Alternative)}, not {alternative!r}")
    return alternative


def slope_standard_error(residual_variance: float, sxx: float) -> float:
    """SE(β̂₁) = √(σ̂² / Sxx), with one predictor. Refuses a negative variance, and a constant x.

    >>> slope_standard_error(residual_variance=4, sxx=16)
    0.5
    """
    return math.sqrt(non_negative(residual_variance, "a variance") / positive(sxx, "Sxx", Collinear))


def t_statistic(estimate: float, se: float, null: float = 0.0) -> float:
    """(estimate − null) / SE. Refuses a zero SE.

    >>> t_statistic(3, se=2)
    1.5
    """
    return z_score(estimate, null, se)


def p_value_from_tail(tail: float, statistic: float, alternative: Alternative = "two-sided") -> float:
    """The p-value of a statistic with a symmetric distribution, from the area above its absolute value.

    Refuses an unknown alternative.

    >>> p_value_from_tail(0.02, statistic=2.05, alternative="less")
    0.98
    """
    if known_alternative(alternative) == "two-sided":
        return float(2 * tail)
    return float(tail if (statistic > 0) == (alternative == "greater") else 1 - tail)


def z_p_value(z: float, alternative: Alternative = "two-sided") -> float:
    """The p-value of a standard normal statistic. Refuses an unknown alternative.

    >>> round(z_p_value(1.96), 4)
    0.05
    """
    return p_value_from_tail(normal_tail(abs(z)), z, alternative)


def t_p_value(t: float, df: float, alternative: Alternative = "two-sided") -> float:
    """The p-value of a t statistic. Refuses df ≤ 0, and an unknown alternative.

    >>> round(t_p_value(1, df=1), 4)
    0.5
    """
    return p_value_from_tail(t_tail(abs(t), df), t, alternative)


def z_critical(alpha: float) -> float:
    """The z with α/2 above it. Refuses α outside (0, 1).

    >>> round(z_critical(0.05), 4)
    1.96
    """
    return -normal_quantile(in_open_unit_interval(alpha, "alpha") / 2)


def t_critical(alpha: float, df: float) -> float:
    """The t with α/2 above it. Refuses α outside (0, 1), and df ≤ 0.

    >>> round(t_critical(0.05, df=10), 4)
    2.2281
    """
    return -t_quantile(in_open_unit_interval(alpha, "alpha") / 2, df)


def confidence_interval(estimate: float, se: float, critical: float) -> tuple[float, float]:
    """estimate ± critical·SE. Refuses a negative SE or critical value.

    >>> confidence_interval(10, se=1.5, critical=2)
    (7.0, 13.0)
    """
    margin = non_negative(critical, "a critical value") * non_negative(se, "a standard error")
    return float(estimate - margin), float(estimate + margin)


def rejects(p_value: float, alpha: float) -> bool:
    """Whether p ≤ α.

    >>> rejects(0.05, alpha=0.05)
    True
    """
    return at_most(p_value, alpha)


def f_statistic(rss_reduced: float, rss_full: float, extra_predictors: int, df: int) -> float:
    """((RSS₀ − RSS) / q) / (RSS / df), for nested models. Refuses a perfect fit.

    >>> f_statistic(rss_reduced=30, rss_full=20, extra_predictors=2, df=10)
    2.5
    """
    gain = float(rss_reduced - rss_full) / positive(extra_predictors, "the number of extra predictors")
    return gain / (positive(rss_full, "the RSS", Singular) / positive(df, "the degrees of freedom"))


def f_from_r_squared(r_squared: float, n: int, predictors: int) -> float:
    """The F statistic for all slopes being zero, (R² / p) / ((1 − R²) / (n − p − 1)).

    Refuses R² = 1, and n ≤ p + 1.

    >>> f_from_r_squared(0.5, n=13, predictors=2)
    5.0
    """
    return f_statistic(1, 1 - r_squared, predictors, residual_df(n, predictors))


class CoefficientTest(NamedTuple):
    """A t test of a zero coefficient, with its 1 − α confidence interval."""

    estimate: float
    se: float
    t: float
    p_value: float
    critical: float
    interval: tuple[float, float]


def coefficient_test(estimate: float, se: float, df: float, alpha: float = 0.05) -> CoefficientTest:
    """The t test of H₀: β = 0, with a confidence interval. Refuses a zero SE, df ≤ 0 and α outside (0, 1).

    >>> round(coefficient_test(3, se=1.5, df=10).p_value, 4)
    0.0734
    """
    t, critical = t_statistic(estimate, se), t_critical(alpha, df)
    interval = confidence_interval(estimate, se, critical)
    return CoefficientTest(float(estimate), float(se), t, t_p_value(t, df), critical, interval)


class Summary(NamedTuple):
    """What software prints for a regression, the intercept's row first."""

    rows: tuple[CoefficientTest, ...]
    df: int
    residual_standard_error: float
    f: float
    f_p_value: float


def summarize(fit: MultipleFit, alpha: float = 0.05) -> Summary:
    """Test each coefficient, and all the slopes together. Refuses a zero RSS.

    >>> from autograder.reference.regression import fit_multiple
    >>> round(summarize(fit_multiple([[1], [2], [3], [4]], [1, 3, 2, 4])).f_p_value, 4)
    0.2
    """
    df = residual_df(fit.n, fit.predictors)
    f = f_statistic(fit.tss, fit.rss, fit.predictors, df)
    pairs = zip(fit.coefficients, fit.standard_errors, strict=True)
    rows = tuple([coefficient_test(estimate, se, df, alpha) for estimate, se in pairs])
    return Summary(rows, df, math.sqrt(fit.residual_variance), f, f_tail(max(f, 0), fit.predictors, df))
