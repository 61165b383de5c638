"""Bayes' theorem and the Bayes classifier. Priors need not sum to exactly 1."""

import math
from collections.abc import Sequence, Sized
from typing import Literal

from .descriptive import argmax, proportions, tied
from .distributions import normal_cdf, normal_tail
from .errors import EmptyClass, OutOfRange, TooFew, Undefined, common_length, non_negative, positive
from .linear import Floats, Matrix, Vector, dot, transpose

Model = Literal["logistic", "lda", "qda", "naive-bayes"]


def class_priors(samples: Sequence[Sized]) -> Floats:
    """π̂ₖ = nₖ / n. Refuses an empty class, and fewer than two classes.

    >>> class_priors([[1.5], [2, 3, 4]])
    (0.25, 0.75)
    """
    if len(samples) < 2:
        raise TooFew("at least two classes are needed")
    sizes = [len(sample) for sample in samples]
    if 0 in sizes:
        raise EmptyClass(f"class {sizes.index(0)} has no observations")
    return proportions(sizes)


def joint(priors: Vector, likelihoods: Vector) -> Floats:
    """Each πₖfₖ(x). Refuses a negative prior or likelihood.

    >>> joint([0.25, 0.75], [0.5, 0.25])
    (0.125, 0.1875)
    """
    common_length(priors, likelihoods)
    pairs = zip(priors, likelihoods, strict=True)
    return tuple([non_negative(prior, "a prior") * non_negative(f, "a likelihood") for prior, f in pairs])


def evidence(priors: Vector, likelihoods: Vector) -> float:
    """Σπₖfₖ(x), the marginal probability or density of x. Refuses a negative prior or likelihood.

    >>> evidence([0.25, 0.75], [0.5, 0.25])
    0.3125
    """
    return math.fsum(joint(priors, likelihoods))


def posterior(priors: Vector, likelihoods: Vector) -> Floats:
    """Each πₖfₖ(x) / Σπᵣfᵣ(x). Refuses an x that no class can produce.

    >>> [round(value, 4) for value in posterior([0.25, 0.75], [0.5, 0.25])]
    [0.4, 0.6]
    """
    return posterior_from_scores([log_or_minus_infinity(weight) for weight in joint(priors, likelihoods)])


def posterior_from_scores(scores: Vector) -> Floats:
    """Each exp(δₖ) / Σexp(δᵣ), for scores equal to log πₖfₖ(x) up to a shared constant.

    Refuses scores that are all −∞.

    >>> [round(value, 4) for value in posterior_from_scores([0, math.log(3)])]
    [0.25, 0.75]
    """
    top = max(scores, default=-math.inf)
    if not math.isfinite(top):
        raise Undefined("the observation is impossible in every class")
    return proportions([math.exp(score - top) for score in scores])


def log_sum_exp(logs: Vector) -> float:
    """log Σexp(lᵢ), without overflow or underflow.

    >>> round(log_sum_exp([1000, 1000]), 4)
    1000.6931
    """
    top = float(max(logs, default=-math.inf))
    return top + math.log(math.fsum([math.exp(log - top) for log in logs])) if math.isfinite(top) else top


def log_or_minus_infinity(probability: float) -> float:
    """The log of a probability, with log 0 = −∞. Refuses a negative value.

    >>> log_or_minus_infinity(0)
    -inf
    """
    return math.log(probability) if non_negative(probability, "a probability") else -math.inf


def classify(priors: Vector, likelihoods: Vector) -> int:
    """The class with the largest πₖfₖ(x). Refuses a tie.

    >>> classify([0.25, 0.75], [0.5, 0.25])
    1
    """
    return argmax(joint(priors, likelihoods))


def most_probable(scores: Vector) -> int:
    """The class with the largest posterior or score. A tie goes to the lowest-numbered class.

    >>> most_probable([0.2, 0.4, 0.4])
    1
    """
    top = max(scores)
    return next(k for k, score in enumerate(scores) if tied(score, top))


def discrete_risk(priors: Vector, likelihoods: Matrix) -> float:
    """The Bayes classifier's error rate, where likelihoods[k][j] = P(X = j | Y = k).

    Refuses a negative prior or likelihood.

    >>> discrete_risk([0.5, 0.5], [[0.75, 0.25], [0.5, 0.5]])
    0.375
    """
    cells = [sorted(joint(priors, column)) for column in transpose(likelihoods)]
    return math.fsum([weight for cell in cells for weight in cell[:-1]])


def normal_cutoff_errors(cutoff: float, means: Vector, sds: Vector) -> tuple[float, float]:
    """For two normal classes, each one's chance of falling on the other's side of the cutoff.

    The class with the smaller mean is predicted below the cutoff; class 0, if the means are equal.
    Refuses a standard deviation that is not positive.

    >>> [round(value, 4) for value in normal_cutoff_errors(1, means=[0, 3], sds=[1, 1])]
    [0.1587, 0.0228]
    """
    common_length((0, 1), means, sds)
    first, second = (normal_tail, normal_cdf) if means[0] <= means[1] else (normal_cdf, normal_tail)
    return first(cutoff, means[0], sds[0]), second(cutoff, means[1], sds[1])


def exponential_density(x: float, mean: float) -> float:
    """exp(−x/μ) / μ, and zero below x = 0. Refuses a mean that is not positive.

    >>> exponential_density(0, mean=4)
    0.25
    """
    rate = 1 / positive(mean, "an exponential mean")
    return rate * math.exp(-rate * x) if x >= 0 else 0.0


def exponential_boundary(means: Vector, priors: Vector) -> float:
    """Where two exponential classes' πₖfₖ cross: log(π₀μ₁ / π₁μ₀) / (1/μ₀ − 1/μ₁).

    The class with the smaller mean lies below it, so a negative result means that it is never
    predicted. Refuses equal means.

    >>> round(exponential_boundary([1, 2], [0.5, 0.5]), 4)
    1.3863
    """
    common_length((0, 1), means, priors)
    rates = [1 / positive(mean, "an exponential mean") for mean in means]
    if tied(rates[0], rates[1]):
        raise Undefined("the class means are equal, so there is no boundary")
    first, second = (positive(prior, "a prior") * rate for prior, rate in zip(priors, rates, strict=True))
    return math.log(first / second) / (rates[0] - rates[1])


def exponential_cutoff_errors(cutoff: float, means: Vector) -> tuple[float, float]:
    """For two exponential classes, each one's chance of falling on the other's side of the cutoff.

    Refuses a mean that is not positive.

    >>> [round(value, 4) for value in exponential_cutoff_errors(2, [1, 2])]
    [0.1353, 0.6321]
    """
    common_length((0, 1), means)
    first, second = (-max(cutoff, 0) / positive(mean, "an exponential mean") for mean in means)
    if means[0] <= means[1]:
        return math.exp(first), -math.expm1(second)
    return -math.expm1(first), math.exp(second)


def risk(priors: Vector, class_errors: Vector) -> float:
    """L(h) = ΣπₖP(h(X) ≠ k | Y = k).

    >>> risk([0.25, 0.75], [0.4, 0.2])
    0.25
    """
    return dot(priors, class_errors)


def parameter_count(model: Model, dimension: int, classes: int = 2) -> int:
    """How many free parameters the classifier estimates, counting K − 1 priors for a generative one.

    Naive Bayes is Gaussian, with a mean and a variance for each class and predictor.
    Refuses an unknown model, no predictors and a single class.

    >>> parameter_count("lda", dimension=2)
    8
    """
    if dimension < 1 or classes < 2:
        raise OutOfRange("a classifier needs at least one predictor and two classes")
    priors_and_means = classes - 1 + classes * dimension
    symmetric_matrix = math.comb(dimension + 1, 2)
    counts = {
        "logistic": (classes - 1) * (dimension + 1),
        "lda": priors_and_means + symmetric_matrix,
        "qda": priors_and_means + classes * symmetric_matrix,
        "naive-bayes": priors_and_means + classes * dimension,
    }
    if model not in counts:
        raise OutOfRange(f"the model must be one of {list(counts)}, not {model!r}")
    return int(counts[model])
