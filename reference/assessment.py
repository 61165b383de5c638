"""How well a rule predicts. Class 1 is positive, and is predicted at or above the threshold."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .descriptive import binary, by_class, mean, proportion, sum_of_squares
from .errors import TooFew, common_length, in_unit_interval, non_negative, positive
from .linear import Floats, Vector, subtract
from .logistic import classify


def error_rate(tn: float, fp: float, fn: float, tp: float) -> float:
    """(FP + FN) / n. Refuses a negative count, and an empty matrix.

    >>> error_rate(tn=50, fp=10, fn=5, tp=35)
    0.15
    """
    return _share([fp, fn], [tn, tp], "the confusion matrix")


def accuracy(tn: float, fp: float, fn: float, tp: float) -> float:
    """(TN + TP) / n. Refuses a negative count, and an empty matrix.

    >>> accuracy(tn=50, fp=10, fn=5, tp=35)
    0.85
    """
    return _share([tn, tp], [fp, fn], "the confusion matrix")


def sensitivity(tp: float, fn: float) -> float:
    """TP / (TP + FN): the true positive rate, or recall. Refuses a negative count, and no positives.

    >>> sensitivity(tp=35, fn=5)
    0.875
    """
    return _share([tp], [fn], "the positive class")


def specificity(tn: float, fp: float) -> float:
    """TN / (TN + FP). Refuses a negative count, and no negatives.

    >>> specificity(tn=45, fp=15)
    0.75
    """
    return _share([tn], [fp], "the negative class")


def false_positive_rate(fp: float, tn: float) -> float:
    """FP / (FP + TN), which is 1 − specificity. Refuses a negative count, and no negatives.

    >>> false_positive_rate(fp=15, tn=45)
    0.25
    """
    return _share([fp], [tn], "the negative class")


def precision(tp: float, fp: float) -> float:
    """TP / (TP + FP). Refuses a negative count, and no predicted positives.

    >>> precision(tp=30, fp=10)
    0.75
    """
    return _share([tp], [fp], "the set of predicted positives")


def _share(part: Vector, rest: Vector, group: str) -> float:
    return proportion(sum(part), sum([non_negative(count, "a count") for count in (*part, *rest)]), group)


class Confusion(NamedTuple):
    """The four counts of a confusion matrix."""

    tn: int
    fp: int
    fn: int
    tp: int


def confusion(y: Sequence[int], predicted: Sequence[int]) -> Confusion:
    """Count each pair of true and predicted class. Refuses labels other than 0 and 1.

    >>> confusion([0, 0, 1, 1, 1], [0, 1, 0, 1, 1])
    Confusion(tn=1, fp=1, fn=1, tp=2)
    """
    common_length(y, predicted)
    counts = Counter(zip(binary(y), binary(predicted), strict=True))
    return Confusion(counts[0, 0], counts[0, 1], counts[1, 0], counts[1, 1])


def confusion_at(y: Sequence[int], scores: Vector, threshold: float) -> Confusion:
    """The confusion matrix of predicting class 1 where the score is at least the threshold.

    Refuses labels other than 0 and 1.

    >>> confusion_at([0, 0, 1], [0.2, 0.5, 0.9], 0.5)
    Confusion(tn=1, fp=1, fn=0, tp=1)
    """
    return confusion(y, [classify(score, threshold) for score in scores])


def empirical_error(y: Sequence[Hashable], predicted: Sequence[Hashable]) -> float:
    """The share of observations that are misclassified, with any number of classes. Refuses an empty sample.

    >>> empirical_error(["a", "b", "c", "c"], ["a", "b", "c", "a"])
    0.25
    """
    common_length(y, predicted)
    return mean([float(truth != guess) for truth, guess in zip(y, predicted, strict=True)])


def mean_squared_error(y: Vector, predicted: Vector) -> float:
    """Σ(yᵢ − ŷᵢ)² / n. Refuses an empty sample.

    >>> mean_squared_error([1, 2], [2, 5])
    5.0
    """
    return mean([error * error for error in subtract(y, predicted)])


class RocPoint(NamedTuple):
    """One threshold's place on the ROC curve."""

    false_positive_rate: float
    true_positive_rate: float


def roc_curve(y: Sequence[int], scores: Vector) -> tuple[RocPoint, ...]:
    """(0, 0), then a point for each distinct score, from the highest down. Refuses an empty class.

    >>> [tuple(point) for point in roc_curve([0, 1, 1], [0.4, 0.3, 0.9])]
    [(0.0, 0.0), (0.0, 0.5), (1.0, 0.5), (1.0, 1.0)]
    """
    negatives, positives = map(Counter, by_class(scores, binary(y)))
    negative_total, positive_total = negatives.total(), positives.total()
    points, fp, tp = [RocPoint(0.0, 0.0)], 0, 0
    for score in sorted(set(scores), reverse=True):
        fp, tp = fp + negatives[score], tp + positives[score]
        points.append(
            RocPoint(false_positive_rate(fp, negative_total - fp), sensitivity(tp, positive_total - tp))
        )
    return tuple(points)


def roc_heights(y: Sequence[int], scores: Vector) -> Floats:
    """The highest true positive rate with at most 0, 1, … false positives, up to all negatives but one.

    Unless a positive ties with a negative, these are the heights of the ROC curve's steps.
    Refuses an empty class.

    >>> roc_heights([0, 0, 1, 1], [0.1, 0.4, 0.3, 0.9])
    (0.5, 1.0)
    """
    negatives, positives = by_class(scores, binary(y))
    bars = sorted(negatives, reverse=True)
    return tuple([mean([float(score > bar) for score in positives]) for bar in bars])


def area_under(points: Sequence[Vector]) -> float:
    """The area under straight lines through the (x, y) points, taken in the order given.

    >>> area_under([(0, 0), (0.5, 1), (1, 1)])
    0.75
    """
    return math.fsum([(x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(points)])


def auc(y: Sequence[int], scores: Vector) -> float:
    """The share of positive–negative pairs ranked correctly; a tied pair counts a half.

    Refuses an empty class.

    >>> auc([0, 0, 1, 1], [0.1, 0.4, 0.3, 0.9])
    0.75
    """
    return area_under(roc_curve(y, scores))


def cost_threshold(false_positive_cost: float, false_negative_cost: float) -> float:
    """c_FP / (c_FP + c_FN): predicting 1 costs less on average once P(Y = 1 | x) is above it.

    Refuses a cost that is not positive.

    >>> cost_threshold(1, 4)
    0.2
    """
    cost = positive(false_positive_cost, "a cost")
    return cost / (cost + positive(false_negative_cost, "a cost"))


def expected_losses(probability: float, false_positive_cost: float, false_negative_cost: float) -> Floats:
    """The expected loss of predicting 0 and of predicting 1, given P(Y = 1 | x).

    Refuses a probability outside [0, 1].

    >>> expected_losses(0.25, 1, 4)
    (1.0, 0.75)
    """
    p = in_unit_interval(probability, "a probability")
    return p * float(false_negative_cost), (1 - p) * float(false_positive_cost)


def empirical_loss(
    fp: float, fn: float, n: int, false_positive_cost: float, false_negative_cost: float
) -> float:
    """(c_FP·FP + c_FN·FN) / n: the mean loss per case. With unit costs it is the error rate.

    Refuses a negative count, and n = 0.

    >>> empirical_loss(fp=2, fn=1, n=8, false_positive_cost=1, false_negative_cost=4)
    0.75
    """
    return proportion(fp, n, "the sample") * false_positive_cost + proportion(fn, n) * false_negative_cost


def error_rate_standard_error(rate: float, m: int) -> float:
    """√(L̂(1 − L̂) / m), for an error rate measured on m cases that the rule was not fitted to.

    Refuses a rate outside [0, 1], and m = 0.

    >>> error_rate_standard_error(0.2, 100)
    0.04
    """
    return math.sqrt(in_unit_interval(rate, "an error rate") * (1 - rate) / positive(m, "m", TooFew))


def expected_test_error(bias: float, variance: float, noise_variance: float) -> float:
    """Bias² + variance + σ². Refuses a negative variance.

    >>> expected_test_error(2, 3, 1)
    8.0
    """
    return float(
        bias * bias + non_negative(variance, "a variance") + non_negative(noise_variance, "a variance")
    )


class Decomposition(NamedTuple):
    """The parts of the expected squared error at one point."""

    mean_prediction: float
    bias: float
    variance: float
    expected_error: float


def bias_variance(predictions: Vector, truth: float, noise_variance: float) -> Decomposition:
    """Decompose the error of equally likely predictions, so the variance divides by their number.

    Refuses an empty list, and a negative variance.

    >>> bias_variance([1, 3], truth=1, noise_variance=0.5)
    Decomposition(mean_prediction=2.0, bias=1.0, variance=1.0, expected_error=2.5)
    """
    centre = mean(predictions)
    bias, variance = float(centre - truth), sum_of_squares(predictions, centre) / len(predictions)
    return Decomposition(centre, bias, variance, expected_test_error(bias, variance, noise_variance))
