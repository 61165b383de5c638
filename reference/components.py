"""Principal components of a covariance or correlation matrix, and regression on them."""

import math
from typing import NamedTuple

from .errors import Singular, common_length, positive
from .linear import Floats, Matrix, Rows, Vector, apply, dot, scale, subtract, transpose


class Components(NamedTuple):
    """The components in order of falling variance. Each row of `loadings` is one component's unit vector."""

    variances: Floats
    loadings: Rows


def principal_components(covariance: Matrix) -> Components:
    """The eigenvalues and eigenvectors of a matrix's symmetric part. Refuses one that is not square.

    Each vector's first loading that is not zero is positive. Where variances tie, the vectors are one choice of many.

    >>> variances, loadings = principal_components([[5, 2], [2, 2]])
    >>> [round(value, 4) for value in (*variances, *loadings[0])]
    [6.0, 1.0, 0.8944, 0.4472]
    """
    import numpy as np

    common_length(covariance, *covariance)
    square = np.array(transpose(covariance))
    values, vectors = np.linalg.eigh((square + square.T) / 2)
    values[np.abs(values) < 1e-15 * len(values) * np.abs(values).max()] = 0  # Rounding error is no variance.
    return Components(tuple(values[::-1].tolist()), tuple(map(_first_positive, vectors.T[::-1].tolist())))


def _first_positive(vector: Vector) -> Floats:
    return scale(vector, math.copysign(1, next(entry for entry in vector if abs(entry) > 1e-12)))


def explained(variances: Vector, components: int = 1) -> float:
    """The share of the total variance that the first components have. Refuses a total of zero.

    >>> explained([6, 3, 1], components=2)
    0.9
    """
    total = positive(math.fsum(variances), "the total variance", Singular)
    return math.fsum(variances[:components]) / total


def score(x: Vector, means: Vector, loadings: Vector) -> float:
    """φᵀ(x − x̄), a case's value on the component with the loadings φ.

    >>> score([7, 3], means=[2, 3], loadings=[0.6, 0.8])
    3.0
    """
    return dot(loadings, subtract(x, means))


def regression_slopes(loadings: Matrix, coefficients: Vector) -> Floats:
    """βⱼ = Σθₘφₘⱼ, the variables' slopes in a regression on the components with these rows of loadings.

    >>> regression_slopes([[0.6, 0.8]], coefficients=[5])
    (3.0, 4.0)
    """
    return apply(transpose(loadings), coefficients)
