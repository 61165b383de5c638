"""Logistic regression. Labels are 0 and 1, and every probability is that of class 1."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .descriptive import at_most, binary, by_class, deviations, mean
from .errors import (
    Separable,
    Undefined,
    common_length,
    in_open_unit_interval,
    in_unit_interval,
    non_negative,
    positive,
)
from .linear import Floats, Line, Matrix, Plane, Vector
from .orthogonal import orthogonalize

if TYPE_CHECKING:
    from .linear import Array

_MAX_STEPS = 200
# Log-odds beyond this may be on their way to infinity, so separation is then tested exactly.
_SUSPECT_LOG_ODDS = 20


def log_odds(intercept: float, slope: float, x: float) -> float:
    """β₀ + β₁x. With several predictors, call a `linear.Plane`.

    >>> log_odds(intercept=-3, slope=0.5, x=8)
    1.0
    """
    return float(intercept + slope * x)


def additive_log_odds(intercept: float, terms: Sequence[Callable[[float], float]], x: Vector) -> float:
    """β₀ + Σfⱼ(xⱼ), the log-odds of a smooth additive model.

    >>> additive_log_odds(1, [abs, math.sqrt], [-2, 9])
    6.0
    """
    common_length(terms, x)
    return math.fsum([intercept, *[term(value) for term, value in zip(terms, x, strict=True)]])


def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e⁻ᶻ), the probability whose log-odds are z.

    >>> sigmoid(0)
    0.5
    """
    small = math.exp(-abs(z))
    return (1 if z >= 0 else small) / (1 + small)


def log_sigmoid(z: float) -> float:
    """log σ(z), accurate in both tails.

    >>> log_sigmoid(-1000)
    -1000.0
    """
    return float(min(z, 0)) - math.log1p(math.exp(-abs(z)))


def odds(probability: float) -> float:
    """p / (1 − p). Refuses p = 1.

    >>> odds(0.75)
    3.0
    """
    if in_unit_interval(probability, "a probability") == 1:
        raise Undefined("a certain event has no finite odds")
    return float(probability / (1 - probability))


def probability_from_odds(odds: float) -> float:
    """odds / (1 + odds). Refuses negative odds.

    >>> probability_from_odds(3)
    0.75
    """
    odds = non_negative(odds, "the odds")
    return odds / (1 + odds)


def logit(probability: float) -> float:
    """log(p / (1 − p)). Refuses 0 and 1.

    >>> round(logit(0.75), 4)
    1.0986
    """
    return math.log(odds(in_open_unit_interval(probability, "a probability")))


def odds_ratio(slope: float, change: float = 1.0) -> float:
    """exp(β·change): the factor on the odds when the predictor rises by `change`.

    >>> round(odds_ratio(math.log(2), change=3), 4)
    8.0
    """
    return math.exp(slope * change)


def classify(probability: float, threshold: float = 0.5) -> int:
    """Class 1 if the probability is at least the threshold, else class 0.

    >>> classify(0.5)
    1
    """
    return int(at_most(threshold, probability))


def boundary(intercept: float, slope: float, threshold: float = 0.5) -> float:
    """The x at which the probability equals the threshold. Refuses a zero slope.

    >>> boundary(intercept=-3, slope=0.5)
    6.0
    """
    return Line(intercept, slope).reaches(logit(threshold))


def boundary_line(intercept: float, slopes: Vector, threshold: float = 0.5) -> Line:
    """With two predictors, the boundary as x₂ against x₁. Refuses a vertical one.

    >>> boundary_line(-4, [1, 2])
    Line(intercept=2.0, slope=-0.5)
    """
    return Plane(intercept, tuple(slopes)).contour(logit(threshold))


def likelihood(probabilities: Vector, y: Sequence[int]) -> float:
    """Πpᵢ over class 1 times Π(1 − pᵢ) over class 0. Refuses a probability outside [0, 1].

    >>> likelihood([0.5, 0.25], [1, 0])
    0.375
    """
    common_length(probabilities, y)
    checked = [in_unit_interval(p, "a probability") for p in probabilities]
    return math.prod([p if label else 1 - p for p, label in zip(checked, binary(y), strict=True)], start=1.0)


def log_likelihood(log_odds: Vector, y: Sequence[int]) -> float:
    """The log of `likelihood`, from each observation's log-odds. Refuses labels other than 0 and 1.

    >>> round(log_likelihood([0, 0], [1, 0]), 4)
    -1.3863
    """
    common_length(log_odds, y)
    return math.fsum([log_sigmoid(z if label else -z) for z, label in zip(log_odds, binary(y), strict=True)])


class LogisticFit(NamedTuple):
    """A maximum-likelihood fit, with the intercept first among the coefficients."""

    coefficients: Floats
    standard_errors: Floats
    probabilities: Floats
    log_likelihood: float


def fit_simple(x: Vector, y: Sequence[int]) -> LogisticFit:
    """The maximum-likelihood fit with one predictor.

    Refuses an empty class, a constant x and separable classes.

    >>> [round(value, 4) for value in fit_simple([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1]).coefficients]
    [-0.6931, 1.3863]
    """
    return fit_multiple([(value,) for value in x], y)


def fit_multiple(rows: Matrix, y: Sequence[int]) -> LogisticFit:
    """Maximize the likelihood by Newton's method.

    Refuses an empty class, collinear predictors, and separable classes, even if they touch at the boundary.

    >>> coefficients = fit_multiple([[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1]).coefficients
    >>> [round(value, 4) for value in coefficients]
    [-0.6931, 1.3863]
    """
    import numpy as np

    groups = by_class(rows, binary(y))
    basis = orthogonalize(rows)
    if len(basis.columns) == 1:
        zeros, ones = ([row[0] for row in group] for group in groups)
        if max(zeros) <= min(ones) or max(ones) <= min(zeros):
            raise Separable("the classes do not overlap, so the likelihood has no maximum")
    design = np.array([[1.0] * len(y), *basis.columns]).T
    signed = design * (2.0 * np.array(y) - 1)[:, None]
    estimate, information = _newton(signed)
    scores = (design @ estimate).tolist()
    suspect = information is None or max(map(abs, scores)) > _SUSPECT_LOG_ODDS
    if suspect and len(basis.columns) > 1 and _separable(signed):
        raise Separable("a hyperplane separates the classes, so the likelihood has no maximum")
    if information is None:
        raise Separable("the classes overlap too little for the maximum to be found")
    level, *coordinates = estimate.tolist()
    plane = basis.plane(level, coordinates)
    errors = tuple(map(math.sqrt, basis.variances(np.linalg.inv(information).tolist())))
    return LogisticFit(
        (plane.intercept, *plane.weights), errors, tuple(map(sigmoid, scores)), log_likelihood(scores, y)
    )


def fit_penalized(x: Vector, y: Sequence[int], penalty: float) -> Line:
    """The log-odds that minimize −ℓ + λβ₁²/2. scikit-learn's default fit has λ = 1.

    Refuses an empty class, and λ ≤ 0.

    >>> round(fit_penalized([-1, 1], [0, 1], penalty=1).slope, 4)
    0.6748
    """
    import numpy as np

    by_class(x, binary(y))
    centre = mean(x)
    signed = np.array([[1.0] * len(x), deviations(x, centre)]).T * (2.0 * np.array(y) - 1)[:, None]
    estimate, information = _newton(signed, (0.0, positive(penalty, "λ")))
    if information is None:
        raise Separable("the penalty is too small for the minimum to be found")
    level, slope = estimate.tolist()
    return Line(level - slope * centre, slope)


def _newton(signed: "Array", penalties: Vector | float = 0.0) -> "tuple[Array, Array | None]":
    """The last estimate and, if it converged, its information matrix. Rows of class 0 come negated."""
    import numpy as np

    ridge = np.eye(signed.shape[1]) * penalties

    def loss(coefficients: "Array") -> float:
        return float(np.logaddexp(0, -signed @ coefficients).sum() + coefficients @ ridge @ coefficients / 2)

    estimate = np.zeros(signed.shape[1])
    for _ in range(_MAX_STEPS):
        misfit = np.exp(-np.logaddexp(0, signed @ estimate))
        information = (signed.T * (misfit * (1 - misfit))) @ signed + ridge
        try:
            step = np.linalg.solve(information, signed.T @ misfit - ridge @ estimate)
        except np.linalg.LinAlgError:
            break
        if np.abs(step).max() <= 1e-9 * (1 + np.abs(estimate).max()):
            return estimate + step, information
        # The allowance keeps rounding error from rejecting the last, tiny steps.
        allowed = loss(estimate) * (1 + 1e-10)
        while loss(estimate + step) > allowed:
            step /= 2
        estimate = estimate + step
    return estimate, None


def _separable(signed: "Array") -> bool:
    """Whether some direction has no row on its wrong side, and a row on its right side."""
    from scipy.optimize import linprog

    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=[0.0] * len(signed), bounds=(-1, 1))
    return bool(-best.fun > 1e-6)
