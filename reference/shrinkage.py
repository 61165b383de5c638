"""Ridge minimizes RSS + λΣβⱼ², and the lasso RSS + λΣ|βⱼ|. The intercept is never penalized.

The closed forms are for one centred predictor, or for each of several orthogonal ones.
"""

import math

from .descriptive import deviations, mean, mean_vector
from .errors import common_length, non_negative
from .linear import Floats, Matrix, Vector, diagonal, dot, gram, solve, subtract
from .regression import cross_products, slope


def ridge_penalty(slopes: Vector, penalty: float) -> float:
    """λΣβⱼ². Refuses a negative λ.

    >>> ridge_penalty([3, -4], penalty=2)
    50.0
    """
    return non_negative(penalty, "λ") * dot(slopes, slopes)


def lasso_penalty(slopes: Vector, penalty: float) -> float:
    """λΣ|βⱼ|. Refuses a negative λ.

    >>> lasso_penalty([3, -4], penalty=2)
    14.0
    """
    return non_negative(penalty, "λ") * math.fsum(map(abs, slopes))


def soft_threshold(value: float, threshold: float) -> float:
    """The value moved towards zero by the threshold, stopping at zero. Refuses a negative threshold.

    >>> soft_threshold(-5, 2)
    -3.0
    """
    excess = abs(value) - non_negative(threshold, "a threshold")
    return math.copysign(excess, value) if excess > 0 else 0.0


def ridge_slope(sxy: float, sxx: float, penalty: float) -> float:
    """Sxy / (Sxx + λ). For an orthonormal design, pass the least-squares slope and Sxx = 1.

    Refuses a negative λ, and a zero denominator.

    >>> ridge_slope(sxy=6, sxx=2, penalty=1)
    2.0
    """
    return slope(sxy, sxx + non_negative(penalty, "λ"))


def lasso_slope(sxy: float, sxx: float, penalty: float) -> float:
    """Sxy soft-thresholded at λ/2, over Sxx. Refuses a negative λ, and a constant x.

    >>> lasso_slope(sxy=6, sxx=2, penalty=4)
    2.0
    """
    return slope(soft_threshold(sxy, penalty / 2), sxx)


def lasso_zero_penalty(sxy: float) -> float:
    """2|Sxy|, the smallest λ at which the lasso's slope is zero.

    >>> lasso_zero_penalty(sxy=-6)
    12.0
    """
    return float(2 * abs(sxy))


def fit_ridge(rows: Matrix, y: Vector, penalty: float) -> Floats:
    """The intercept, then (XᵀX + λI)⁻¹Xᵀy for centred, unscaled predictors. Refuses a singular matrix.

    >>> [round(value, 4) for value in fit_ridge([[1], [2], [3]], [1, 2, 6], penalty=2)]
    [0.5, 1.25]
    """
    common_length(rows, y)
    means, mean_y = mean_vector(rows), mean(y)
    centred = [subtract(row, means) for row in rows]
    # The penalty is the squared error of extra rows √λ·I whose response is zero.
    extra = diagonal([math.sqrt(non_negative(penalty, "λ"))] * len(means))
    slopes = solve(gram([*centred, *extra]), cross_products(centred, deviations(y, mean_y)))
    return (mean_y - dot(means, slopes), *slopes)
