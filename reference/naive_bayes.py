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
    """πₖΠⱼfₖⱼ(xⱼ), as worked by hand."""
    return math.prod([non_negative(factor, "a prior or likelihood") for factor in (prior, *likelihoods)])


def posterior(priors: Vector, likelihoods: Matrix) -> Floats:
    """Each class's posterior, where likelihoods[k][j] = fₖⱼ(xⱼ). Refuses an x that no class can produce."""
    return posterior_from_logs(priors, [tuple(map(log_or_minus_infinity, row)) for row in likelihoods])


def posterior_from_logs(priors: Vector, log_likelihoods: Matrix) -> Floats:
    """`posterior`, from each log fₖⱼ(xⱼ)."""
    common_length(priors, log_likelihoods)
    pairs = zip(priors, log_likelihoods, strict=True)
    return posterior_from_scores([math.fsum([log_or_minus_infinity(prior), *logs]) for prior, logs in pairs])


def gaussian_log_likelihoods(x: Vector, means: Vector, variances: Vector) -> Floats:
    """Each predictor's normal log density in one class. Refuses a zero variance."""
    common_length(x, means, variances)
    return tuple(map(normal_log_density, x, means, variances))


class GaussianFit(NamedTuple):
    """Gaussian naive Bayes; means and variances have a row for each class."""

    priors: Floats
    means: Rows
    variances: Rows

    def log_likelihoods(self, x: Vector) -> Rows:
        return tuple(
            [gaussian_log_likelihoods(x, m, v) for m, v in zip(self.means, self.variances, strict=True)]
        )

    def posterior(self, x: Vector) -> Floats:
        return posterior_from_logs(self.priors, self.log_likelihoods(x))


def fit_gaussian(rows: Matrix, y: Sequence[int]) -> GaussianFit:
    """Estimate each class's means and variances (divisor nₖ − 1). Refuses a zero variance."""
    samples = by_class(rows, y)
    variances = tuple([tuple(map(variance, transpose(sample))) for sample in samples])
    for k, row in enumerate(variances):
        if 0 in row:
            raise Singular(f"predictor {row.index(0) + 1} does not vary in class {k}")
    return GaussianFit(class_priors(samples), tuple(map(mean_vector, samples)), variances)


def category_probability(count: float, class_size: float, smoothing: float = 0.0, levels: int = 2) -> float:
    """(count + a) / (nₖ + a·levels); a = 1 is Laplace smoothing."""
    smoothing = non_negative(smoothing, "the smoothing")
    return proportion(count + smoothing, class_size + smoothing * levels, "the class")


def categorical_posterior(
    rows: Sequence[Sequence[Hashable]], y: Sequence[int], x: Sequence[Hashable], smoothing: float = 0.0
) -> Floats:
    """The posterior with categorical predictors, whose levels are those in the rows or in x.

    Priors are not smoothed. Refuses an x that no class can produce.
    """
    common_length(x, *rows)
    samples = by_class(rows, y)
    levels = [len(set(column)) for column in zip(x, *rows, strict=True)]

    def likelihood(sample: Sequence[Sequence[Hashable]], j: int) -> float:
        return category_probability(sum(row[j] == x[j] for row in sample), len(sample), smoothing, levels[j])

    return posterior(class_priors(samples), [[likelihood(s, j) for j in range(len(x))] for s in samples])


def log_kernel(u: float, kernel: Kernel = "gaussian") -> float:
    """log K(u). The Gaussian kernel has standard deviation 1; the others live on the closed [−1, 1]."""
    if kernel == "gaussian":
        return normal_log_density(u, 0, 1)
    # A point exactly one bandwidth away must not fall in or out by floating-point error.
    distance = 1.0 if math.isclose(abs(u), 1) else abs(u)
    heights = {"box": 0.5, "triangular": 1 - distance, "epanechnikov": 0.75 * (1 - distance * distance)}
    if kernel not in heights:
        raise OutOfRange(f"the kernel must be one of {['gaussian', *heights]}, not {kernel!r}")
    return log_or_minus_infinity(heights[kernel] if distance <= 1 else 0)


def kernel_log_density(x: float, sample: Vector, bandwidth: float, kernel: Kernel = "gaussian") -> float:
    """The log of `kernel_density`, accurate far from the sample."""
    h, n = positive(bandwidth, "the bandwidth"), positive(len(sample), "the sample's size", EmptyClass)
    return log_sum_exp([log_kernel((x - value) / h, kernel) for value in sample]) - math.log(n * h)


def kernel_density(x: float, sample: Vector, bandwidth: float, kernel: Kernel = "gaussian") -> float:
    """f̂(x) = ΣK((x − xᵢ) / h) / (nh)."""
    return math.exp(kernel_log_density(x, sample, bandwidth, kernel))


def kernel_posterior(
    rows: Matrix, y: Sequence[int], x: Vector, bandwidths: Vector, kernel: Kernel = "gaussian"
) -> Floats:
    """The posterior with a kernel density for each class and predictor, and a bandwidth a predictor."""
    common_length(x, bandwidths, *rows)
    samples = by_class(rows, y)
    logs = [tuple(map(kernel_log_density, x, transpose(s), bandwidths, [kernel] * len(x))) for s in samples]
    return posterior_from_logs(class_priors(samples), logs)
