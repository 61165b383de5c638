"""Vectors, matrices and linear functions in plain Python, which outruns numpy at hand size.

A matrix is a sequence of rows. Functions of a covariance-like matrix use its symmetric part, so
entries that were rounded separately do no harm, and raise `Singular` unless it is positive definite.
"""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from .errors import Singular, TooFew, Undefined, common_length

Vector = Sequence[float]
Matrix = Sequence[Vector]
Floats = tuple[float, ...]
Rows = tuple[Floats, ...]

# A variable is redundant when the earlier ones leave less than this share of its variance.
_SMALLEST_PIVOT = 1e-12


class Line(NamedTuple):
    """The function x ↦ intercept + slope·x."""

    intercept: float
    slope: float

    def __call__(self, x: float) -> float:
        return float(self.intercept + self.slope * x)

    def __sub__(self, other: "Line") -> "Line":
        return Line(self.intercept - other.intercept, self.slope - other.slope)

    def reaches(self, level: float = 0.0) -> float:
        """The x at which the line takes this value. Refuses a flat line."""
        if self.slope == 0:
            raise Undefined("the slope is zero, so no single x is the boundary")
        return float((level - self.intercept) / self.slope)


class Plane(NamedTuple):
    """The function x ↦ intercept + weightsᵀx."""

    intercept: float
    weights: Floats

    def __call__(self, x: Vector) -> float:
        return float(self.intercept + dot(self.weights, x))

    def __sub__(self, other: "Plane") -> "Plane":
        return Plane(self.intercept - other.intercept, subtract(self.weights, other.weights))

    def contour(self, level: float = 0.0) -> Line:
        """With two predictors, x₂ as a function of x₁ where the plane takes this value."""
        if len(self.weights) != 2 or self.weights[1] == 0:
            raise Undefined("x₂ is a function of x₁ only with two weights, the second not zero")
        first, second = self.weights
        return Line(float((level - self.intercept) / second), float(-first / second))


def dot(u: Vector, v: Vector) -> float:
    """uᵀv."""
    common_length(u, v)
    return math.fsum(map(mul, u, v))


def subtract(u: Vector, v: Vector) -> Floats:
    """u − v."""
    common_length(u, v)
    return tuple([float(a - b) for a, b in zip(u, v, strict=True)])


def scale(v: Vector, factor: float) -> Floats:
    """factor·v."""
    return tuple([float(factor * entry) for entry in v])


def diagonal(entries: Vector) -> Rows:
    """The matrix with these entries on its diagonal and zeros elsewhere."""
    size = len(entries)
    return tuple([(*[0.0] * i, float(entry), *[0.0] * (size - i - 1)) for i, entry in enumerate(entries)])


def transpose(matrix: Matrix) -> Rows:
    """The columns of a matrix. Refuses ragged rows, and no rows."""
    if len(matrix) == 0:
        raise TooFew("there are no rows")
    common_length(*matrix)
    return tuple([tuple(map(float, column)) for column in zip(*matrix, strict=True)])


def apply(matrix: Matrix, v: Vector) -> Floats:
    """Av."""
    return tuple([dot(row, v) for row in matrix])


def gram(matrix: Matrix) -> Rows:
    """AᵀA."""
    columns = transpose(matrix)
    return tuple([apply(columns, column) for column in columns])


def quadratic_form(matrix: Matrix, v: Vector) -> float:
    """vᵀAv."""
    return dot(v, apply(matrix, v))


def solve(matrix: Matrix, v: Vector) -> Floats:
    """Σ⁻¹v, for a positive definite Σ."""
    return _substitute(_cholesky(matrix), v)


def inverse(matrix: Matrix) -> Rows:
    """Σ⁻¹, for a positive definite Σ."""
    lower = _cholesky(matrix)
    return tuple([_substitute(lower, unit) for unit in diagonal([1.0] * len(lower))])


def log_determinant(matrix: Matrix) -> float:
    """log|Σ|, for a positive definite Σ; it neither overflows nor underflows."""
    return 2 * math.fsum([math.log(row[-1]) for row in _cholesky(matrix)])


def determinant(matrix: Matrix) -> float:
    """|Σ|, for a positive definite Σ."""
    return math.exp(log_determinant(matrix))


def _cholesky(matrix: Matrix) -> list[list[float]]:
    """The rows of the lower triangle L with LLᵀ = Σ."""
    common_length(matrix, *matrix)
    lower: list[list[float]] = []
    for i, given in enumerate(matrix):
        row: list[float] = []
        for j, above in enumerate(lower):
            entry = float(given[j] + matrix[j][i]) / 2
            row.append((entry - math.fsum(map(mul, row, above))) / above[j])
        pivot = given[i] - math.fsum(map(mul, row, row))
        # Rounding error grows with the terms that cancel when the earlier variables predict this one.
        weights = _back_substitute(lower, row)
        cancelled = abs(given[i]) + sum([w * w * matrix[j][j] for j, w in enumerate(weights)])
        if not pivot > _SMALLEST_PIVOT * cancelled:
            raise Singular(f"the matrix is not positive definite: variable {i + 1} has no variance left")
        lower.append([*row, math.sqrt(pivot)])
    return lower


def _substitute(lower: list[list[float]], v: Vector) -> Floats:
    """The x with LLᵀx = v."""
    common_length(lower, v)
    x: list[float] = []
    for row, entry in zip(lower, v, strict=True):
        x.append((float(entry) - math.fsum(map(mul, row, x))) / row[-1])
    return _back_substitute(lower, x)


def _back_substitute(lower: list[list[float]], v: Vector) -> Floats:
    """The x with Lᵀx = v."""
    x = list(v)
    for i in reversed(range(len(x))):
        x[i] /= lower[i][i]
        for j in range(i):
            x[j] -= lower[i][j] * x[i]
    return tuple(x)
