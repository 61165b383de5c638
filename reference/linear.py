"""Vectors, matrices and linear functions.

A matrix is a sequence of rows. Functions of a covariance-like matrix Σ use its symmetric part, so
entries that were rounded separately do no harm, and raise `Singular` unless it is positive definite.

numpy does the work on matrices, and is imported on first use. Vectors of a few numbers are quicker without it.
Products and `solve` use plain floats, whose last bits do not depend on the machine's linear algebra library. A draw may
compare their results with a round limit, so those bits decide which variant a seed gives.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from .errors import Singular, TooFew, Undefined, common_length

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[np.float64]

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
        """The x at which the line takes this value. Refuses a flat line.

        >>> Line(1, 2).reaches(7)
        3.0
        """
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
        """With two predictors, x₂ as a function of x₁ where the plane takes this value.

        Refuses a vertical contour, and another number of predictors.

        >>> Plane(-4, (1, 2)).contour()
        Line(intercept=2.0, slope=-0.5)
        """
        if len(self.weights) != 2 or self.weights[1] == 0:
            raise Undefined("x₂ is a function of x₁ only with two weights, the second not zero")
        first, second = self.weights
        return Line(float((level - self.intercept) / second), float(-first / second))


def dot(u: Vector, v: Vector) -> float:
    """uᵀv. Refuses unequal lengths.

    >>> dot([1, 2], [3, 4])
    11.0
    """
    common_length(u, v)
    return math.fsum(map(mul, u, v))


def subtract(u: Vector, v: Vector) -> Floats:
    """u − v. Refuses unequal lengths.

    >>> subtract([3, 4], [1, 1])
    (2.0, 3.0)
    """
    common_length(u, v)
    return tuple([float(a - b) for a, b in zip(u, v, strict=True)])


def scale(v: Vector, factor: float) -> Floats:
    """factor·v.

    >>> scale([1, 2], 3)
    (3.0, 6.0)
    """
    return tuple([float(factor * entry) for entry in v])


def diagonal(entries: Vector) -> Rows:
    """The matrix with these entries on its diagonal and zeros elsewhere.

    >>> diagonal([2, 3])
    ((2.0, 0.0), (0.0, 3.0))
    """
    import numpy as np

    return _rows(np.diag(np.array(entries, dtype=float)))


def transpose(matrix: Matrix) -> Rows:
    """The columns of a matrix. Refuses ragged rows, and no rows.

    >>> transpose([[1, 2], [3, 4]])
    ((1.0, 3.0), (2.0, 4.0))
    """
    if len(matrix) == 0:
        raise TooFew("there are no rows")
    common_length(*matrix)
    return tuple([tuple(map(float, column)) for column in zip(*matrix, strict=True)])


def apply(matrix: Matrix, v: Vector) -> Floats:
    """Av. Refuses shapes that do not fit.

    >>> apply([[1, 2], [3, 4]], [1, 1])
    (3.0, 7.0)
    """
    import numpy as np

    return tuple((_array(matrix, common_length(v, *matrix)) @ np.array(v, dtype=float)).tolist())


def gram(matrix: Matrix) -> Rows:
    """AᵀA. Refuses ragged rows, and no rows.

    >>> gram([[1, 2], [3, 4]])
    ((10.0, 14.0), (14.0, 20.0))
    """
    columns = _array(transpose(matrix), len(matrix))
    return _rows(columns @ columns.T)


def quadratic_form(matrix: Matrix, v: Vector) -> float:
    """vᵀAv. Refuses shapes that do not fit.

    >>> quadratic_form([[2, 1], [1, 2]], [1, 1])
    6.0
    """
    return dot(v, apply(matrix, v))


def solve(matrix: Matrix, v: Vector) -> Floats:
    """Σ⁻¹v. Refuses a Σ that is not positive definite.

    >>> [round(value, 4) for value in solve([[2, 1], [1, 2]], [4, 5])]
    [1.0, 2.0]
    """
    import numpy as np

    common_length(matrix, v)
    symmetric = _positive_definite(matrix)
    if len(v) != 2:
        return tuple(np.linalg.solve(symmetric, np.array(v, dtype=float)).tolist())
    # The bank's draws compare solutions of two equations with limits that they can equal, such as 2.5. LAPACK's
    # last bit varies with the processor, so these keep to plain floats, and a seed gives one variant everywhere.
    (a, b), (_, d) = symmetric.tolist()
    top, low = math.sqrt(a), b / math.sqrt(a)
    first, pivot = v[0] / top, math.sqrt(d - low * low)
    second = (v[1] - low * first) / pivot / pivot
    return float((first - low * second) / top), float(second)


def inverse(matrix: Matrix) -> Rows:
    """Σ⁻¹. Refuses a Σ that is not positive definite.

    >>> inverse([[4, 0], [0, 2]])
    ((0.25, 0.0), (0.0, 0.5))
    """
    import numpy as np

    return _rows(np.linalg.inv(_positive_definite(matrix)))


def log_determinant(matrix: Matrix) -> float:
    """log|Σ|, which neither overflows nor underflows. Refuses a Σ that is not positive definite.

    >>> round(log_determinant([[2, 1], [1, 2]]), 4)
    1.0986
    """
    import numpy as np

    return float(np.linalg.slogdet(_positive_definite(matrix)).logabsdet)


def determinant(matrix: Matrix) -> float:
    """|Σ|. Refuses a Σ that is not positive definite.

    >>> round(determinant([[2, 1], [1, 2]]), 4)
    3.0
    """
    return math.exp(log_determinant(matrix))


def _array(matrix: Matrix, columns: int) -> "Array":
    import numpy as np

    return np.array(matrix, dtype=float).reshape(len(matrix), columns)


def _rows(array: "NDArray[np.floating]") -> Rows:
    return tuple(map(tuple, array.tolist()))


def _positive_definite(matrix: Matrix) -> "Array":
    """The symmetric part of the matrix, unless a variable is redundant up to rounding error."""
    import numpy as np

    square = _array(matrix, common_length(matrix, *matrix))
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        symmetric: Array = (square + square.T) / 2
        # Row i makes what is left of variable i, at variance 1, from terms whose variances would cancel.
        whitening = np.linalg.inv(np.linalg.cholesky(symmetric))
        if (whitening**2 @ symmetric.diagonal() < 1 / _SMALLEST_PIVOT).all():
            return symmetric
    raise Singular("the matrix is not positive definite: the other variables leave one of them no variance")
