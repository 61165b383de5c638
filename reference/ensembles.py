"""Bagging, random forests and boosting. A bag lists the rows, from 0, that one tree was grown on."""

import math
from collections.abc import Collection, Sequence

from .assessment import empirical_error
from .descriptive import argmax, majority, proportion, proportions, signs, weighted_mean
from .errors import (
    TooFew,
    common_length,
    in_open_unit_interval,
    in_unit_interval,
    non_negative,
    positive,
)
from .linear import Floats, Vector, dot, scale, subtract
from .logistic import logit


def out_of_bag_trees(bags: Sequence[Collection[int]], row: int) -> tuple[int, ...]:
    """The trees that never saw this row.

    >>> out_of_bag_trees([[0, 0, 1], [1, 2, 2]], row=2)
    (0,)
    """
    return tuple([tree for tree, bag in enumerate(bags) if row not in bag])


def out_of_bag_predictions(
    bags: Sequence[Sequence[int]], predictions: Sequence[Sequence[int]]
) -> tuple[int | None, ...]:
    """Each row's majority class among the trees that never saw it, or None if all did.

    predictions[tree][row] is a class. Refuses a tied vote.

    >>> out_of_bag_predictions([[0, 0, 1], [1, 2, 2]], [[0, 0, 1], [0, 1, 1]])
    (0, None, 1)
    """
    if common_length(bags, predictions) == 0:
        raise TooFew("there are no trees")
    seen = [set(bag) for bag in bags]
    rows = range(common_length(*predictions))
    votes = [[predictions[tree][row] for tree in out_of_bag_trees(seen, row)] for row in rows]
    return tuple([int(majority(cast)) if cast else None for cast in votes])


def out_of_bag_error(y: Sequence[int], predicted: Sequence[int | None]) -> float:
    """The error rate over the rows that have an out-of-bag prediction. Refuses a sample with no such row.

    >>> out_of_bag_error([0, 0, 0], [0, None, 1])
    0.5
    """
    common_length(y, predicted)
    rows = [i for i, guess in enumerate(predicted) if guess is not None]
    return empirical_error([y[i] for i in rows], [predicted[i] for i in rows])


def variance_of_average(variance: float, correlation: float, trees: int) -> float:
    """ρσ² + (1 − ρ)σ²/B, for B trees with a common variance and pairwise correlation.

    Refuses a negative variance, ρ outside [0, 1] and B = 0.

    >>> variance_of_average(4, correlation=0.5, trees=8)
    2.25
    """
    rho = in_unit_interval(correlation, "the trees' correlation")
    return non_negative(variance, "a variance") * (rho + (1 - rho) / positive(trees, "the number of trees"))


def candidate_probability(predictors: int, tried: int) -> float:
    """m / p, the chance that a forest's split may use a given predictor. Refuses m > p.

    >>> candidate_probability(predictors=12, tried=3)
    0.25
    """
    return in_unit_interval(proportion(tried, predictors), "the share of predictors tried")


def weighted_error(weights: Vector, missed: Sequence[bool]) -> float:
    """err = Σwᵢ·1{row i is misclassified} / Σwᵢ. Refuses a negative weight, and a total of zero.

    >>> weighted_error([1, 1, 2], [True, False, False])
    0.25
    """
    return weighted_mean([float(miss) for miss in missed], weights)


def learner_weight(error: float, *, halved: bool = False) -> float:
    """AdaBoost's α = log((1 − err) / err), or half of that as some books define it. Refuses 0 and 1.

    >>> round(learner_weight(0.25), 4)
    1.0986
    """
    return logit(1 - in_open_unit_interval(error, "the weighted error")) / (2 if halved else 1)


def reweight(weights: Vector, missed: Sequence[bool], alpha: float, *, halved: bool = False) -> Floats:
    """Multiply the misclassified rows' weights by exp(α), or exp(2α) if α is halved; rescale to sum to 1.

    Refuses a negative weight.

    >>> [round(value, 4) for value in reweight([0.25] * 4, [True, False, False, False], math.log(3))]
    [0.5, 0.1667, 0.1667, 0.1667]
    """
    common_length(weights, missed)
    factor = math.exp(2 * alpha if halved else alpha)
    return proportions([w * factor if miss else w for w, miss in zip(weights, missed, strict=True)])


def boosted_class(alphas: Vector, votes: Sequence[int]) -> int:
    """The sign of Σαₘhₘ(x), for votes of −1 and +1. Refuses a tie.

    >>> boosted_class([0.9, 0.3, 0.4], [-1, 1, 1])
    -1
    """
    return (-1, 1)[argmax([dot(alphas, [float(v == side) for v in signs(votes)]) for side in (-1, 1)])]


def boosted_fit(fitted: Vector, learner: Vector, rate: float) -> Floats:
    """f + λh at each row: one round of boosting for regression, where h was fitted to y − f.

    Refuses a rate that is not positive.

    >>> boosted_fit([1, 2], [4, -2], rate=0.5)
    (3.0, 1.0)
    """
    return subtract(fitted, scale(learner, -positive(rate, "the learning rate")))
