"""Naive Bayes: within a class, predictors are independent. Products are taken in log space."""

import math
from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

from .bayes import class_priors, log_or_minus_infinity, log_sum_exp, posterior_from_scores
from .descriptive import by_class, mean_vector, proportion, variance
from .distributions import normal_log_density
from .errors import EmptyClass, OutOfRange, Singular, common_length, non_negative, positive
from .linear import Floats, Matrix, Rows, Vector, transpose

Kernel = Literal["gaussian", "box", "triangular", "epanechnikov"]


def score(prior: float, likelihoods: Vector) -> float:
    """πₖΠⱼfₖⱼ(xⱼ), as worked by hand. Refuses a negative factor.

    >>> score(0.5, [0.5, 0.25])
    0.0625
    """
    return math.prod([non_negative(factor, "a prior or likelihood") for factor in (prior, *likelihoods)])


def posterior(priors: Vector, likelihoods: Matrix) -> Floats:
    """Each class's posterior, where likelihoods[k][j] = fₖⱼ(xⱼ). Refuses an x that no class can produce.

    >>> [round(value, 4) for value in posterior([0.5, 0.5], [[0.5, 0.25], [0.5, 0.75]])]
    [0.25, 0.75]
    """
    return posterior_from_logs(priors, [tuple(map(log_or_minus_infinity, row)) for row in likelihoods])


def posterior_from_logs(priors: Vector, log_likelihoods: Matrix) -> Floats:
    """`posterior`, from each log fₖⱼ(xⱼ). Refuses an x that no class can produce.

    >>> [round(value, 4) for value in posterior_from_logs([0.5, 0.5], [[-1000], [-1001]])]
    [0.7311, 0.2689]
    """
    common_length(priors, log_likelihoods)
    pairs = zip(priors, log_likelihoods, strict=True)
    return posterior_from_scores([math.fsum([log_or_minus_infinity(prior), *logs]) for prior, logs in pairs])


def gaussian_log_likelihoods(x: Vector, means: Vector, variances: Vector) -> Floats:
    """Each predictor's normal log density in one class. Refuses a zero variance.

    >>> [round(value, 4) for value in gaussian_log_likelihoods([0, 2], means=[0, 0], variances=[1, 1])]
    [-0.9189, -2.9189]
    """
    common_length(x, means, variances)
    return tuple(map(normal_log_density, x, means, variances))


class GaussianFit(NamedTuple):
    """Gaussian naive Bayes; means and variances have a row for each class."""

    priors: Floats
    means: Rows
    variances: Rows

    def log_likelihoods(self, x: Vector) -> Rows:
        """Each log fₖⱼ(xⱼ), with a row for each class.

        >>> fit = fit_gaussian([[1], [3], [4], [8]], [0, 0, 1, 1])
        >>> [round(row[0], 4) for row in fit.log_likelihoods([3])]
        [-1.5155, -2.5212]
        """
        return tuple(
            [gaussian_log_likelihoods(x, m, v) for m, v in zip(self.means, self.variances, strict=True)]
        )

    def posterior(self, x: Vector) -> Floats:
        """Each P(Y = k | X = x).

        >>> fit = fit_gaussian([[1], [3], [4], [8]], [0, 0, 1, 1])
        >>> [round(value, 4) for value in fit.posterior([3])]
        [0.7322, 0.2678]
        """
        return posterior_from_logs(self.priors, self.log_likelihoods(x))


def fit_gaussian(rows: Matrix, y: Sequence[int]) -> GaussianFit:
    """Estimate each class's means and variances (divisor nₖ − 1). Refuses a zero variance.

    >>> fit_gaussian([[0], [2], [4], [8]], [0, 0, 1, 1]).variances
    ((2.0,), (8.0,))
    """
    samples = by_class(rows, y)
    variances = tuple([tuple(map(variance, transpose(sample))) for sample in samples])
    for k, row in enumerate(variances):
        if 0 in row:
            raise Singular(f"predictor {row.index(0) + 1} does not vary in class {k}")
    return GaussianFit(class_priors(samples), tuple(map(mean_vector, samples)), variances)


def category_probability(count: float, class_size: float, smoothing: float = 0.0, levels: int = 2) -> float:
    """(count + a) / (nₖ + a·levels); a = 1 is Laplace smoothing.

    Refuses negative smoothing, and a zero denominator.

    >>> category_probability(0, class_size=8, smoothing=1)
    0.1
    """
    smoothing = non_negative(smoothing, "the smoothing")
    return proportion(count + smoothing, class_size + smoothing * levels, "the class")


def categorical_posterior(
    rows: Sequence[Sequence[Hashable]], y: Sequence[int], x: Sequence[Hashable], smoothing: float = 0.0
) -> Floats:
    """The posterior with categorical predictors, whose levels are those in the rows or in x.

    Priors are not smoothed. Refuses an x that no class can produce.

    >>> posteriors = categorical_posterior([["a"], ["b"], ["a"], ["a"]], [0, 0, 1, 1], ["a"])
    >>> [round(value, 4) for value in posteriors]
    [0.3333, 0.6667]
    """
    common_length(x, *rows)
    samples = by_class(rows, y)
    levels = [len(set(column)) for column in zip(x, *rows, strict=True)]

    def likelihood(sample: Sequence[Sequence[Hashable]], j: int) -> float:
        return category_probability(sum(row[j] == x[j] for row in sample), len(sample), smoothing, levels[j])

    return posterior(class_priors(samples), [[likelihood(s, j) for j in range(len(x))] for s in samples])


def log_kernel(u: float, kernel: Kernel = "gaussian") -> float:
    """log K(u). The Gaussian kernel has standard deviation 1; the others live on the closed [−1, 1].

    Refuses an unknown kernel.

    >>> round(log_kernel(0.5, "box"), 4)
    -0.6931
    """
    if kernel == "gaussian":
        return normal_log_density(u, 0, 1)
    # A point exactly one bandwidth away must not fall in or out by floating-point error.
    distance = 1.0 if math.isclose(abs(u), 1) else abs(u)
    heights = {"box": 0.5, "triangular": 1 - distance, "epanechnikov": 0.75 * (1 - distance * distance)}
    if kernel not in heights:
        raise OutOfRange(f"the kernel must be one of {['gaussian', *heights]}, not {kernel!r}")
    return log_or_minus_infinity(heights[kernel] if distance <= 1 else 0)


def kernel_log_density(x: float, sample: Vector, bandwidth: float, kernel: Kernel = "gaussian") -> float:
    """The log of `kernel_density`, accurate far from the sample. Refuses an empty sample, and h ≤ 0.

    >>> round(kernel_log_density(100, [0], bandwidth=1), 4)
    -5000.9189
    """
    h, n = positive(bandwidth, "the bandwidth"), positive(len(sample), "the sample's size", EmptyClass)
    return log_sum_exp([log_kernel((x - value) / h, kernel) for value in sample]) - math.log(n * h)


def kernel_density(x: float, sample: Vector, bandwidth: float, kernel: Kernel = "gaussian") -> float:
    """f̂(x) = ΣK((x − xᵢ) / h) / (nh). Refuses an empty sample, and h ≤ 0.

    >>> round(kernel_density(0, [0.5, 3], bandwidth=1, kernel="box"), 4)
    0.25
    """
    return math.exp(kernel_log_density(x, sample, bandwidth, kernel))


def kernel_posterior(
    rows: Matrix, y: Sequence[int], x: Vector, bandwidths: Vector, kernel: Kernel = "gaussian"
) -> Floats:
    """The posterior with a kernel density for each class and predictor, and a bandwidth a predictor.

    Refuses an empty class, h ≤ 0 and an x that no class can produce.

    >>> [round(value, 4) for value in kernel_posterior([[0], [3], [1], [2]], [0, 0, 1, 1], [1], [1], "box")]
    [0.3333, 0.6667]
    """
    common_length(x, bandwidths, *rows)
    samples = by_class(rows, y)
    logs = [tuple(map(kernel_log_density, x, transpose(s), bandwidths, [kernel] * len(x))) for s in samples]
    return posterior_from_logs(class_priors(samples), logs)
