"""Least squares with an intercept. RSS is the plain sum of squares; `predictors` leaves out the intercept."""

import math
from typing import NamedTuple

from .descriptive import (
    degrees_of_freedom,
    deviations,
    mean,
    sum_of_products,
    sum_of_squares,
    weighted_mean,
)
from .errors import Collinear, Singular, TooFew, common_length, positive
from .linear import Floats, Line, Matrix, Rows, Vector, apply, diagonal, dot, subtract, transpose
from .orthogonal import orthogonalize


def centred_sum(sum_xy: float, sum_x: float, sum_y: float, n: int) -> float:
    """Sxy = Σxy − ΣxΣy / n, from summary sums; with x in place of y, Sxx. Refuses n = 0.

    >>> centred_sum(sum_xy=23, sum_x=6, sum_y=9, n=3)
    5.0
    """
    return float(sum_xy - sum_x * sum_y / positive(n, "n", TooFew))


def slope(sxy: float, sxx: float) -> float:
    """β̂₁ = Sxy / Sxx. Refuses a constant x.

    >>> slope(sxy=5, sxx=2)
    2.5
    """
    if not sxx > 0:
        raise Collinear("x does not vary, so the slope is undefined")
    return float(sxy / sxx)


def intercept(mean_x: float, mean_y: float, slope: float) -> float:
    """β̂₀ = ȳ − β̂₁x̄.

    >>> intercept(mean_x=2, mean_y=3, slope=2.5)
    -2.0
    """
    return float(mean_y - slope * mean_x)


def predict(intercept: float, slope: float, x: float) -> float:
    """ŷ = β̂₀ + β̂₁x.

    >>> predict(intercept=-2, slope=2.5, x=4)
    8.0
    """
    return Line(intercept, slope)(x)


def residuals(x: Vector, y: Vector, intercept: float, slope: float) -> Floats:
    """Each yᵢ − β̂₀ − β̂₁xᵢ.

    >>> residuals([1, 2, 3], [1, 2, 6], intercept=-2, slope=2.5)
    (0.5, -1.0, 0.5)
    """
    line = Line(intercept, slope)
    return subtract(y, [line(value) for value in x])


def rss(residuals: Vector) -> float:
    """RSS = Σeᵢ².

    >>> rss([0.5, -1, 0.5])
    1.5
    """
    return dot(residuals, residuals)


def rss_from_sums(syy: float, sxy: float, slope: float) -> float:
    """RSS = Syy − β̂₁Sxy.

    >>> rss_from_sums(syy=14, sxy=5, slope=2.5)
    1.5
    """
    return float(syy - slope * sxy)


def rss_from_products(syy: float, products: Vector, slopes: Vector) -> float:
    """RSS = Syy − Σβ̂ⱼSⱼy, with several predictors. `products` holds each Sⱼy.

    >>> rss_from_products(syy=20, products=[4, 2], slopes=[3, 1])
    6.0
    """
    return float(syy - dot(slopes, products))


def r_squared(rss: float, tss: float) -> float:
    """R² = 1 − RSS / TSS. Refuses a constant y.

    >>> r_squared(rss=5, tss=20)
    0.75
    """
    if not tss > 0:
        raise Singular("y does not vary, so R² is undefined")
    return float(1 - rss / tss)


def residual_df(n: int, predictors: int) -> int:
    """n − p − 1. Refuses to leave none.

    >>> residual_df(n=10, predictors=2)
    7
    """
    return degrees_of_freedom(n, predictors + 1)


def adjusted_r_squared(r_squared: float, n: int, predictors: int) -> float:
    """1 − (1 − R²)(n − 1) / (n − p − 1). Refuses n ≤ p + 1.

    >>> adjusted_r_squared(0.75, n=9, predictors=4)
    0.5
    """
    return float(1 - (1 - r_squared) * (n - 1) / residual_df(n, predictors))


def rss_at_adjusted_r_squared(adjusted: float, tss: float, n: int, predictors: int) -> float:
    """The RSS that gives this adjusted R²: (1 − R²adj)·TSS·(n − p − 1) / (n − 1). Refuses n ≤ p + 1.

    >>> rss_at_adjusted_r_squared(0.5, tss=20, n=9, predictors=4)
    5.0
    """
    return float((1 - adjusted) * tss * residual_df(n, predictors) / (n - 1))


def residual_variance(rss: float, n: int, predictors: int) -> float:
    """σ̂² = RSS / (n − p − 1). Refuses n ≤ p + 1.

    >>> residual_variance(rss=14, n=10, predictors=2)
    2.0
    """
    return float(rss / residual_df(n, predictors))


def leverage(x: float, mean_x: float, sxx: float, n: int) -> float:
    """h = 1/n + (x − x̄)² / Sxx, with one predictor. Refuses a constant x.

    >>> leverage(3, mean_x=2, sxx=4, n=4)
    0.5
    """
    return float(1 / positive(n, "n", TooFew) + (x - mean_x) ** 2 / positive(sxx, "Sxx", Collinear))


class SimpleFit(NamedTuple):
    """A regression on one predictor. `syy` is the TSS."""

    n: int
    mean_x: float
    mean_y: float
    sxx: float
    sxy: float
    syy: float
    slope: float
    intercept: float
    residuals: Floats
    rss: float

    @property
    def r_squared(self) -> float:
        """1 − RSS / TSS. Refuses a constant y.

        >>> fit = fit_simple([1, 2, 3], [1, 3, 2])
        >>> fit.r_squared
        0.25
        """
        return r_squared(self.rss, self.syy)

    def predict(self, x: float) -> float:
        """ŷ at x.

        >>> fit = fit_simple([1, 2, 3], [1, 3, 2])
        >>> fit.predict(4)
        3.0
        """
        return predict(self.mean_y, self.slope, x - self.mean_x)


def fit_simple(x: Vector, y: Vector) -> SimpleFit:
    """The least-squares line. Refuses a constant x.

    >>> fit_simple([1, 2, 3], [1, 2, 6]).slope
    2.5
    """
    n = common_length(x, y)
    mean_x, mean_y = mean(x), mean(y)
    sxx, syy = sum_of_squares(x, mean_x), sum_of_squares(y, mean_y)
    sxy = sum_of_products(x, y, mean_x, mean_y)
    b = slope(sxy, sxx)
    # Centred data keep their digits when the offset is huge.
    errors = residuals(deviations(x, mean_x), deviations(y, mean_y), 0, b)
    return SimpleFit(n, mean_x, mean_y, sxx, sxy, syy, b, intercept(mean_x, mean_y, b), errors, rss(errors))


def design_matrix(rows: Matrix) -> Rows:
    """X: the rows of predictors, each behind a 1. Then `linear.gram` gives XᵀX.

    >>> design_matrix([[2], [5]])
    ((1.0, 2.0), (1.0, 5.0))
    """
    return tuple([(1.0, *map(float, row)) for row in rows])


def cross_products(design: Matrix, y: Vector) -> Floats:
    """Xᵀy. Then `linear.apply` of (XᵀX)⁻¹ to it gives β̂. Refuses an empty matrix.

    >>> cross_products([[1, 2], [1, 5]], [3, 4])
    (7.0, 26.0)
    """
    return apply(transpose(design), y)


def predict_multiple(coefficients: Vector, x: Vector) -> float:
    """ŷ = β̂₀ + Σβ̂ⱼxⱼ, with the intercept first among the coefficients.

    >>> predict_multiple([1, 2, 3], [10, 100])
    321.0
    """
    return dot(coefficients, (1.0, *x))


def residuals_multiple(rows: Matrix, y: Vector, coefficients: Vector) -> Floats:
    """Each yᵢ − ŷᵢ.

    >>> residuals_multiple([[1, 0], [0, 1]], [4, 4], [1, 2, 3])
    (1.0, 0.0)
    """
    return subtract(y, [predict_multiple(coefficients, row) for row in rows])


def simple_slope_from_multiple(direct: float, other: float, other_on_x: float) -> float:
    """X₁'s slope with X₂ left out: β̂₁ + β̂₂γ̂, where γ̂ is the slope of X₂ on X₁.

    >>> simple_slope_from_multiple(direct=2, other=3, other_on_x=0.5)
    3.5
    """
    return float(direct + other * other_on_x)


def group_line(coefficients: Vector, dummy: float) -> Line:
    """One group's line in x, from the coefficients of β₀ + β₁x + β₂d + β₃xd.

    >>> group_line([1, 2, 3, 4], dummy=1)
    Line(intercept=4.0, slope=6.0)
    """
    base, rate, shift, interaction = coefficients
    return Line(float(base + shift * dummy), float(rate + interaction * dummy))


class MultipleFit(NamedTuple):
    """A regression on any number of predictors, with the intercept first among the coefficients."""

    n: int
    coefficients: Floats
    residuals: Floats
    rss: float
    tss: float
    leverages: Floats
    variance_factors: Floats  # The diagonal of (XᵀX)⁻¹.

    @property
    def predictors(self) -> int:
        """p, which leaves out the intercept.

        >>> fit = fit_multiple([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]], [1, 3, 2, 6, 5])
        >>> fit.predictors
        2
        """
        return len(self.coefficients) - 1

    @property
    def r_squared(self) -> float:
        """1 − RSS / TSS. Refuses a constant y.

        >>> fit = fit_multiple([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]], [1, 3, 2, 6, 5])
        >>> round(fit.r_squared, 4)
        0.8895
        """
        return r_squared(self.rss, self.tss)

    @property
    def adjusted_r_squared(self) -> float:
        """1 − (1 − R²)(n − 1) / (n − p − 1). Refuses a constant y, and n ≤ p + 1.

        >>> fit = fit_multiple([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]], [1, 3, 2, 6, 5])
        >>> round(fit.adjusted_r_squared, 4)
        0.7791
        """
        return adjusted_r_squared(self.r_squared, self.n, self.predictors)

    @property
    def residual_variance(self) -> float:
        """σ̂² = RSS / (n − p − 1). Refuses n ≤ p + 1.

        >>> fit = fit_multiple([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]], [1, 3, 2, 6, 5])
        >>> round(fit.residual_variance, 4)
        0.95
        """
        return residual_variance(self.rss, self.n, self.predictors)

    @property
    def standard_errors(self) -> Floats:
        """The square roots of the diagonal of σ̂²(XᵀX)⁻¹. Refuses n ≤ p + 1.

        >>> fit = fit_multiple([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]], [1, 3, 2, 6, 5])
        >>> [round(value, 4) for value in fit.standard_errors]
        [1.0223, 0.3775, 1.0897]
        """
        return tuple([math.sqrt(self.residual_variance * factor) for factor in self.variance_factors])

    def predict(self, x: Vector) -> float:
        """ŷ at x.

        >>> fit = fit_multiple([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]], [1, 3, 2, 6, 5])
        >>> round(fit.predict([2, 0]), 4)
        1.5
        """
        return predict_multiple(self.coefficients, x)


def fit_multiple(rows: Matrix, y: Vector) -> MultipleFit:
    """Least squares on rows of predictors, without a column of ones. Refuses collinear predictors.

    >>> coefficients = fit_multiple([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 8]).coefficients
    >>> [round(value, 4) for value in coefficients]
    [0.5, 3.0, 4.0]
    """
    n = common_length(rows, y)
    basis, mean_y = orthogonalize(rows), mean(y)
    centred = deviations(y, mean_y)
    coordinates = apply(basis.columns, centred)
    points = [row[1:] for row in zip(y, *basis.columns, strict=True)]
    errors = subtract(centred, apply(points, coordinates))
    plane = basis.plane(mean_y, coordinates)
    return MultipleFit(
        n,
        (plane.intercept, *plane.weights),
        errors,
        rss(errors),
        sum_of_squares(y, mean_y),
        leverages=tuple([1 / n + dot(point, point) for point in points]),
        variance_factors=basis.variances(diagonal([1 / n, *[1.0] * len(coordinates)])),
    )


def conditional_means(y_values: Vector, joint: Matrix) -> Floats:
    """E[Y | X = x] for each row x of a joint table of probabilities or counts. Refuses an empty row.

    >>> conditional_means([0, 4], [[1, 3], [2, 2]])
    (3.0, 2.0)
    """
    return tuple([weighted_mean(y_values, row) for row in joint])


def expected_squared_error(y_values: Vector, probabilities: Vector, prediction: float) -> float:
    """E[(Y − prediction)²]. It is least at E[Y], where it is the variance.

    >>> expected_squared_error([0, 4], [0.5, 0.5], prediction=2)
    4.0
    """
    return dot([error * error for error in deviations(y_values, prediction)], probabilities)
