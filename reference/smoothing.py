"""Curves in one predictor: polynomials, step functions, splines and local regression."""

import math
from bisect import bisect_right
from itertools import pairwise

from .descriptive import deviations, mean, weighted_mean
from .errors import EmptyClass, OutOfRange, TooFew, common_length, non_negative, positive
from .linear import Floats, Line, Matrix, Rows, Vector, dot, inverse
from .regression import intercept, slope


def polynomial(coefficients: Vector, x: float) -> float:
    """β₀ + β₁x + β₂x² + ….

    >>> polynomial([1, 2, 3], 10)
    321.0
    """
    return dot(coefficients, [x**power for power in range(len(coefficients))])


def derivative(coefficients: Vector) -> Floats:
    """The coefficients of a polynomial's derivative, with the constant first.

    >>> derivative([1, 2, 3])
    (2.0, 6.0)
    """
    return tuple([float(power * value) for power, value in enumerate(coefficients)][1:])


def interval_of(x: float, cuts: Vector) -> int:
    """Which interval holds x, from 0. An interval holds its left end. Refuses cuts that do not rise.

    >>> interval_of(5, cuts=[2, 5])
    2
    """
    return bisect_right(_rising(cuts, "the cut points"), x)


def step_levels(x: Vector, y: Vector, cuts: Vector) -> Floats:
    """The least-squares step function, which is the mean of y in each interval. Refuses an empty interval.

    >>> step_levels([1, 2, 3], [4, 6, 9], cuts=[3])
    (5.0, 9.0)
    """
    common_length(x, y)
    groups: list[list[float]] = [[] for _ in range(len(cuts) + 1)]
    for place, value in zip(x, y, strict=True):
        groups[interval_of(place, cuts)].append(value)
    if not all(groups):
        raise EmptyClass("an interval holds no observation")
    return tuple(map(mean, groups))


def spline_basis(x: float, knots: Vector, degree: int = 3) -> Floats:
    """x, …, xᵈ, and then (x − ξ)₊ᵈ for each knot ξ. Refuses d < 1, and knots that do not rise.

    >>> spline_basis(3, knots=[1, 4])
    (3.0, 9.0, 27.0, 8.0, 0.0)
    """
    positive(degree, "the degree")
    truncated = [max(x - knot, 0) ** degree for knot in _rising(knots, "the knots")]
    return tuple(map(float, [*[x**power for power in range(1, degree + 1)], *truncated]))


def spline(coefficients: Vector, x: float, knots: Vector, degree: int = 3) -> float:
    """The intercept, which comes first, plus the other coefficients times `spline_basis`.

    >>> spline([1, 2, -3], x=5, knots=[4], degree=1)
    8.0
    """
    return dot(coefficients, (1.0, *spline_basis(x, knots, degree)))


def spline_df(knots: int, degree: int = 3) -> int:
    """K + d + 1 free parameters, with the intercept. Refuses a negative count or degree.

    >>> spline_df(knots=2)
    6
    """
    return int(non_negative(knots, "the number of knots") + non_negative(degree, "the degree") + 1)


def natural_spline_df(knots: int) -> int:
    """K free parameters, with the intercept, where K counts the boundary knots too. Refuses K < 2.

    >>> natural_spline_df(knots=5)
    5
    """
    if knots < 2:
        raise TooFew("a natural spline has at least its two boundary knots")
    return spline_df(knots) - 4


def smoother_matrix(x: Vector, penalty: float) -> Rows:
    """The S for which Sy holds the values at x of the g that minimizes RSS + λ∫g″².

    Refuses a negative λ, fewer than three points, and an x that does not rise.

    >>> [round(entry, 4) for entry in smoother_matrix([0, 1, 2], penalty=1)[1]]
    [0.3, 0.4, 0.3]
    """
    import numpy as np

    if len(x) < 3:
        raise TooFew("a smoothing spline needs at least three points")
    gaps = np.diff(_rising(x, "the values of x"))
    # Reinsch's form: the second derivatives γ at the inner knots solve Rγ = Dg, and the roughness is γᵀRγ.
    d = np.diff(np.diff(np.eye(len(x)), axis=0) / gaps[:, None], axis=0)
    r = np.diag(gaps[:-1] + gaps[1:]) / 3 + (np.diag(gaps[1:-1], 1) + np.diag(gaps[1:-1], -1)) / 6
    penalized = np.eye(len(x)) + non_negative(penalty, "λ") * d.T @ np.linalg.solve(r, d)
    return inverse(penalized.tolist())


def effective_df(smoother: Matrix) -> float:
    """The trace of a smoother matrix. Refuses one that is not square.

    >>> effective_df([[0.75, 0.25], [0.25, 0.75]])
    1.5
    """
    common_length(smoother, *smoother)
    return math.fsum(row[i] for i, row in enumerate(smoother))


def tricube(distance: float, radius: float) -> float:
    """(1 − |distance / radius|³)³ within the radius, and 0 beyond it. Refuses a radius that is not positive.

    >>> round(tricube(1, radius=2), 4)
    0.6699
    """
    return float(max(1 - abs(distance / positive(radius, "the radius")) ** 3, 0) ** 3)


def neighbourhood_radius(x: Vector, target: float, neighbours: int) -> float:
    """The distance from the target to its kth nearest x. Refuses k outside 1 to n.

    >>> neighbourhood_radius([1, 2, 4, 8], target=3, neighbours=3)
    2.0
    """
    if not 1 <= neighbours <= len(x):
        raise OutOfRange(f"the number of neighbours must be from 1 to {len(x)}, not {neighbours}")
    return sorted(map(abs, deviations(x, target)))[neighbours - 1]


def weighted_line(x: Vector, y: Vector, weights: Vector) -> Line:
    """The line that minimizes Σwᵢeᵢ². Refuses negative weights, and weight on fewer than two values of x.

    >>> weighted_line([0, 2, 9], [1, 5, 0], weights=[1, 1, 0])
    Line(intercept=1.0, slope=2.0)
    """
    mean_x, mean_y = weighted_mean(x, weights), weighted_mean(y, weights)
    if len({value for value, weight in zip(x, weights, strict=True) if weight}) < 2:
        raise TooFew("a line needs weight on two values of x")
    across, up = deviations(x, mean_x), deviations(y, mean_y)
    weighted = [weight * value for weight, value in zip(weights, across, strict=True)]
    b = slope(dot(weighted, up), dot(weighted, across))
    return Line(intercept(mean_x, mean_y, b), b)


def local_linear(x: Vector, y: Vector, target: float, neighbours: int) -> float:
    """The value at the target of the line with tricube weights that reach zero at the kth nearest x.

    Refuses what `neighbourhood_radius` and `weighted_line` do.

    >>> round(local_linear([1, 2, 4, 8], [1, 4, 6, 0], target=3, neighbours=3), 4)
    5.0
    """
    radius = neighbourhood_radius(x, target, neighbours)
    return weighted_line(x, y, [tricube(value - target, radius) for value in x])(target)


def _rising(values: Vector, name: str) -> Vector:
    if not all(left < right for left, right in pairwise(values)):
        raise OutOfRange(f"{name} must rise")
    return values
