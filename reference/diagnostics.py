"""Checks on a least-squares fit: unusual cases, and collinear predictors."""

import math

from .errors import Collinear, Singular, TooFew, in_unit_interval, positive


def average_leverage(n: int, predictors: int) -> float:
    """(p + 1) / n. Refuses n = 0.

    >>> average_leverage(n=8, predictors=1)
    0.25
    """
    return float((predictors + 1) / positive(n, "n", TooFew))


def standardized_residual(residual: float, sigma: float, leverage: float) -> float:
    """e / (σ̂√(1 − h)), also called internally studentized. Refuses σ̂ ≤ 0, and h outside [0, 1).

    >>> standardized_residual(3, sigma=2, leverage=0.75)
    3.0
    """
    return float(residual / (positive(sigma, "σ̂", Singular) * math.sqrt(_one_minus(leverage))))


def cooks_distance(standardized: float, leverage: float, predictors: int) -> float:
    """r²h / ((p + 1)(1 − h)), from the standardized residual r. Refuses h outside [0, 1).

    >>> cooks_distance(2, leverage=0.5, predictors=1)
    2.0
    """
    return float(standardized**2 * leverage / ((predictors + 1) * _one_minus(leverage)))


def _one_minus(leverage: float) -> float:
    return positive(1 - in_unit_interval(leverage, "a leverage"), "1 − h", Singular)


def variance_inflation(r_squared: float) -> float:
    """1 / (1 − R²), where R² is from regressing one predictor on the others. Refuses R² outside [0, 1).

    >>> variance_inflation(0.75)
    4.0
    """
    return 1 / positive(1 - in_unit_interval(r_squared, "R²"), "1 − R²", Collinear)


def slope_standard_error(sigma: float, sxx: float, inflation: float = 1) -> float:
    """σ̂√(VIF / Sxx), for a predictor with the sum of squares Sxx. Refuses a constant one, and VIF ≤ 0.

    >>> slope_standard_error(sigma=3, sxx=16, inflation=4)
    1.5
    """
    return float(sigma * math.sqrt(positive(inflation, "the VIF") / positive(sxx, "Sxx", Collinear)))
