"""A well-conditioned recoding of predictors, on which linear and logistic models are fitted."""

import math
from typing import NamedTuple

from .descriptive import degrees_of_freedom, mean
from .errors import Collinear
from .linear import Floats, Matrix, Plane, Rows, Vector, apply, dot, quadratic_form, transpose

# A predictor is collinear when the earlier ones leave less than this share of its length.
_SMALLEST_PIVOT = 1e-7


class Orthogonal(NamedTuple):
    """Predictors recoded as centred orthonormal columns, on which fits are well conditioned."""

    means: Floats
    columns: Rows
    recipes: Rows  # Column j is the centred predictors weighted by recipes[j].

    def plane(self, level: float, coordinates: Vector) -> Plane:
        """The function level + Σ coordinateⱼ·columnⱼ, in terms of the original predictors.

        >>> basis = orthogonalize([[1], [2], [6]])
        >>> basis.plane(5, [0]).intercept
        5.0
        """
        weights = apply(tuple(zip(*self.recipes, strict=True)), coordinates)
        return Plane(level - dot(self.means, weights), weights)

    def variances(self, covariance: Matrix) -> Floats:
        """The variances of `plane`'s intercept and weights, from the covariance of its arguments.

        >>> basis = orthogonalize([[1], [2], [6]])
        >>> [round(value, 4) for value in basis.variances([[1, 0], [0, 1]])]
        [1.6429, 0.0714]
        """
        weights = tuple(zip(*self.recipes, strict=True))
        gradients = [(1.0, *[-dot(self.means, recipe) for recipe in self.recipes])]
        gradients += [(0.0, *weight) for weight in weights]
        return tuple([quadratic_form(covariance, gradient) for gradient in gradients])


def orthogonalize(rows: Matrix) -> Orthogonal:
    """The QR decomposition of the centred predictors. Refuses collinear ones, and too few rows.

    >>> orthogonalize([[1], [2], [6]]).means
    (3.0,)
    """
    import numpy as np

    predictors = transpose(rows)
    degrees_of_freedom(len(rows), len(predictors))
    means = tuple(map(mean, predictors))
    centred = np.array(predictors).reshape(len(means), len(rows)).T - means
    q, r = np.linalg.qr(centred)
    # Values far from zero are stored coarsely, and that noise must not pass for variation.
    noise = 4 * np.spacing(np.abs(means)) * math.sqrt(len(rows))
    for j, length in enumerate(np.linalg.norm(centred, axis=0)):
        on_earlier = np.linalg.solve(r[:j, :j], r[:j, j])
        if abs(r[j, j]) <= _SMALLEST_PIVOT * length + noise[j] + np.abs(on_earlier) @ noise[:j]:
            raise Collinear(f"predictor {j + 1} is constant, or a linear combination of earlier ones")
    columns, recipes = q.T.tolist(), np.linalg.inv(r).T.tolist()
    return Orthogonal(means, tuple(map(tuple, columns)), tuple(map(tuple, recipes)))
