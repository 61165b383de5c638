"""Cross-validation and the bootstrap. Rows are numbered from 0; the caller draws any random samples."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from .descriptive import argmin, at_most, mean, standard_deviation, variance, weighted_mean
from .errors import Collinear, OutOfRange, TooFew, common_length, non_negative, positive
from .linear import Floats, Vector, subtract
from .regression import fit_simple, leverage, rss

Item = TypeVar("Item")
Indices = tuple[int, ...]


def folds(n: int, k: int) -> tuple[Indices, ...]:
    """k runs of consecutive rows whose sizes differ by at most one, the larger first.

    Refuses k outside 2 to n.

    >>> folds(5, 2)
    ((0, 1, 2), (3, 4))
    """
    if not 2 <= k <= n:
        raise OutOfRange(f"the number of folds must be from 2 to {n}, not {k}")
    size, extra = divmod(n, k)
    starts = [i * size + min(i, extra) for i in range(k + 1)]
    return tuple([tuple(range(starts[i], starts[i + 1])) for i in range(k)])


def fold_errors(
    data: Sequence[Item],
    folds: Sequence[Sequence[int]],
    error: Callable[[Sequence[Item], Sequence[Item]], float],
) -> Floats:
    """error(training rows, held-out rows) for each fold. One fold makes a validation split.

    Refuses a row that does not exist.

    >>> fold_errors([1, 3, 8], [[0], [1, 2]], lambda training, held: abs(mean(training) - mean(held)))
    (4.5, 4.5)
    """
    errors = []
    for fold in folds:
        training = [data[i] for i in left_out(len(data), fold)]
        errors.append(float(error(training, [data[i] for i in fold])))
    return tuple(errors)


def cv_error(fold_errors: Vector, fold_sizes: Vector | None = None) -> float:
    """The plain mean of the folds' errors; given their sizes, the mean over observations.

    Refuses an empty list.

    >>> cv_error([2, 6], fold_sizes=[3, 1])
    3.0
    """
    return mean(fold_errors) if fold_sizes is None else weighted_mean(fold_errors, fold_sizes)


def cv_standard_error(fold_errors: Vector) -> float:
    """The folds' standard deviation (divisor K − 1) over √K. Refuses fewer than two folds.

    >>> cv_standard_error([2, 6])
    2.0
    """
    return standard_deviation(fold_errors) / math.sqrt(len(fold_errors))


def one_standard_error_choice(errors: Vector, standard_errors: Vector) -> int:
    """The first model within one standard error of the best, with models listed simplest first.

    Refuses a tie for the best.

    >>> one_standard_error_choice([9, 5.5, 5], [1, 1, 1])
    1
    """
    common_length(errors, standard_errors)
    best = argmin(errors)
    limit = errors[best] + non_negative(standard_errors[best], "a standard error")
    return next(i for i, error in enumerate(errors) if at_most(error, limit))


def deleted_residual(residual: float, leverage: float) -> float:
    """eᵢ / (1 − hᵢ): a least-squares fit's error on row i when fitted without it. Refuses hᵢ = 1.

    >>> deleted_residual(3, leverage=0.25)
    4.0
    """
    return float(residual) / positive(1 - leverage, "one minus the leverage", Collinear)


class LeaveOneOut(NamedTuple):
    """Leave-one-out cross-validation of a line; `errors` are y less the held-out predictions."""

    leverages: Floats
    predictions: Floats
    errors: Floats
    mse: float


def held_out_prediction(x: Vector, y: Vector, row: int) -> float:
    """One row's prediction by the line fitted to the others. Refuses a constant x among them.

    >>> held_out_prediction([1, 2, 3], [1, 2, 6], row=2)
    3.0
    """
    others = left_out(common_length(x, y), [row])
    return fit_simple([x[i] for i in others], [y[i] for i in others]).predict(x[row])


def loocv_simple(x: Vector, y: Vector) -> LeaveOneOut:
    """Cross-validate a line in linear time. Refuses data whose x is constant without some row.

    >>> [round(value, 4) for value in loocv_simple([1, 2, 3], [1, 2, 6]).errors]
    [3.0, -1.5, 3.0]
    """
    fit = fit_simple(x, y)
    leverages = tuple([leverage(value, fit.mean_x, fit.sxx, fit.n) for value in x])
    # The shortcut loses its digits as h nears 1. Leverages sum to 2, so at most two rows are refitted.
    errors = tuple(
        deleted_residual(fit.residuals[i], h) if h < 0.99 else float(y[i] - held_out_prediction(x, y, i))
        for i, h in enumerate(leverages)
    )
    return LeaveOneOut(leverages, subtract(y, errors), errors, rss(errors) / fit.n)


def loocv_mean(y: Vector) -> float:
    """The mean squared error of predicting each value by the mean of the others: s²·n / (n − 1).

    Refuses fewer than two values.

    >>> loocv_mean([1, 2, 6])
    10.5
    """
    return variance(y) * len(y) / (len(y) - 1)


def bootstrap_estimates(
    data: Sequence[Item], resamples: Sequence[Sequence[int]], statistic: Callable[[Sequence[Item]], float]
) -> Floats:
    """The statistic on each resample, which lists the rows drawn. Refuses a row that does not exist.

    >>> bootstrap_estimates([1, 4, 7], [[0, 0, 1], [1, 2, 2]], mean)
    (2.0, 6.0)
    """
    return tuple([float(statistic([data[i] for i in _rows(len(data), drawn)])) for drawn in resamples])


def bootstrap_standard_error(estimates: Vector, centre: float | None = None) -> float:
    """The standard deviation of B bootstrap estimates, with divisor B − 1. Refuses B < 2.

    >>> bootstrap_standard_error([1, 3, 5])
    2.0
    """
    return standard_deviation(estimates, centre)


def left_out(n: int, drawn: Sequence[int]) -> Indices:
    """The rows that a fold or resample does not hold: a bootstrap's out-of-bag rows.

    Refuses a row that does not exist.

    >>> left_out(4, [0, 0, 2, 2])
    (1, 3)
    """
    return tuple(sorted(set(range(n)).difference(_rows(n, drawn))))


def left_out_probability(n: int) -> float:
    """(1 − 1/n)ⁿ, the chance that a bootstrap sample misses a given row. Refuses n = 0.

    >>> round(left_out_probability(2), 4)
    0.25
    """
    return 0.0 if n == 1 else math.exp(n * math.log1p(-1 / positive(n, "n", TooFew)))


def _rows(n: int, drawn: Sequence[int]) -> Sequence[int]:
    if not all(0 <= i < n for i in drawn):
        raise OutOfRange(f"rows are numbered from 0 to {n - 1}")
    return drawn
