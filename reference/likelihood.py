"""Maximum likelihood for the rate of a Poisson or an exponential distribution."""

import math

from .descriptive import mean
from .errors import OutOfRange, non_negative, positive
from .linear import Vector


def poisson_probability(count: int, rate: float) -> float:
    """P(X = k) = λᵏ exp(−λ) / k!. Refuses a negative or fractional count, and λ ≤ 0.

    >>> round(poisson_probability(0, rate=1), 4)
    0.3679
    """
    return math.exp(poisson_log_kernel([count], rate) - math.lgamma(count + 1))


def poisson_log_kernel(counts: Vector, rate: float) -> float:
    """Σx log λ − nλ: the log-likelihood without −Σ log x!. Refuses a negative or fractional count, and λ ≤ 0.

    >>> poisson_log_kernel([2, 0, 4], rate=1)
    -3.0
    """
    return math.fsum(_counts(counts)) * math.log(positive(rate, "a rate")) - len(counts) * rate


def poisson_rate(counts: Vector) -> float:
    """λ̂ = x̄. Refuses an empty sample, and a negative or fractional count.

    >>> poisson_rate([2, 0, 4])
    2.0
    """
    return mean(_counts(counts))


def poisson_standard_error(rate: float, n: int) -> float:
    """√(λ̂ / n), from the information n / λ. Refuses a negative rate, and n ≤ 0.

    >>> poisson_standard_error(rate=2, n=8)
    0.5
    """
    return math.sqrt(non_negative(rate, "a rate") / positive(n, "the sample size"))


def _counts(counts: Vector) -> Vector:
    if any(non_negative(count, "a count") % 1 for count in counts):
        raise OutOfRange("each count must be a whole number")
    return counts


def exponential_log_likelihood(times: Vector, rate: float) -> float:
    """n log λ − λΣx. Refuses a negative time, and λ ≤ 0.

    >>> exponential_log_likelihood([1, 2], rate=1)
    -3.0
    """
    return len(times) * math.log(positive(rate, "a rate")) - rate * _total(times)


def exponential_rate(times: Vector) -> float:
    """λ̂ = n / Σx. Refuses a negative time, and a total of zero.

    >>> exponential_rate([1, 3])
    0.5
    """
    return len(times) / positive(_total(times), "the total time")


def exponential_tail(time: float, rate: float) -> float:
    """P(X > t) = exp(−λt). Refuses a negative time, and λ ≤ 0.

    >>> round(exponential_tail(2, rate=0.5), 4)
    0.3679
    """
    return math.exp(-positive(rate, "a rate") * non_negative(time, "a time"))


def exponential_median(rate: float) -> float:
    """log 2 / λ. Refuses λ ≤ 0.

    >>> round(exponential_median(1), 4)
    0.6931
    """
    return math.log(2) / positive(rate, "a rate")


def _total(times: Vector) -> float:
    return math.fsum([non_negative(time, "a time") for time in times])
