"""Linear and quadratic discriminant analysis, and Fisher's direction.

Pooled estimates divide by n − K and a class's own by nₖ − 1. Logs are natural. `samples` holds
one sample a class; `descriptive.by_class` makes it from rows and labels.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .bayes import class_priors, posterior_from_scores
from .descriptive import (
    argmin,
    by_class,
    covariance,
    degrees_of_freedom,
    mean,
    mean_vector,
    sum_of_squares,
    tied,
)
from .distributions import squared_mahalanobis
from .errors import Singular, Tie, Undefined, common_length, positive
from .linear import (
    Floats,
    Line,
    Matrix,
    Plane,
    Rows,
    Vector,
    dot,
    gram,
    log_determinant,
    quadratic_form,
    scale,
    solve,
    subtract,
)

Interval = tuple[float, float]


def pooled_variance(samples: Sequence[Vector], means: Vector) -> float:
    """σ̂² = ΣₖΣᵢ(xᵢ − μ̂ₖ)² / (n − K). Refuses n ≤ K.

    >>> pooled_variance([[1, 3], [4, 8]], [2, 6])
    5.0
    """
    classes = common_length(samples, means)
    squares = math.fsum(map(sum_of_squares, samples, means))
    return squares / degrees_of_freedom(sum(map(len, samples)), classes)


def linear_discriminant(mean: float, variance: float, prior: float) -> Line:
    """δ(x) = (μ/σ²)x − μ²/(2σ²) + log π. Refuses a zero variance.

    >>> round(linear_discriminant(mean=2, variance=1, prior=0.5)(3), 4)
    3.3069
    """
    slope = float(mean) / positive(variance, "the variance", Singular)
    return Line(_log_prior(prior) - slope * float(mean) / 2, slope)


def lda_boundary(means: Vector, variance: float, priors: Vector) -> float:
    """The x where two classes' δ are equal: (μ₀ + μ₁)/2 + σ² log(π₀/π₁) / (μ₁ − μ₀).

    The class with the smaller mean lies below it. Refuses equal means.

    >>> lda_boundary([2, 6], 5, [0.5, 0.5])
    4.0
    """
    common_length((0, 1), means, priors)
    if tied(means[0], means[1]):
        raise Undefined("the class means are equal, so there is no boundary")
    midpoint = mean(means)
    first, second = (linear_discriminant(means[k] - midpoint, variance, priors[k]) for k in (0, 1))
    return midpoint + (second - first).reaches(0)


def lda_posterior(x: float, means: Vector, variance: float, priors: Vector) -> Floats:
    """Each P(Y = k | X = x), with one predictor. Refuses a zero variance or prior.

    >>> [round(value, 4) for value in lda_posterior(1, [0, 2], 1, [0.25, 0.75])]
    [0.25, 0.75]
    """
    common_length(means, priors)
    # Moving the origin among the means changes no posterior, and avoids cancellation.
    origin = mean(means)
    pairs = zip(means, priors, strict=True)
    return posterior_from_scores([linear_discriminant(m - origin, variance, p)(x - origin) for m, p in pairs])


class SimpleLda(NamedTuple):
    """LDA with one predictor."""

    priors: Floats
    means: Floats
    variance: float
    discriminants: tuple[Line, ...]

    @property
    def boundary(self) -> float:
        """`lda_boundary`, at the estimates.

        >>> fit = fit_simple_lda([[1, 3], [5, 7]])
        >>> fit.boundary
        4.0
        """
        return lda_boundary(self.means, self.variance, self.priors)

    def posterior(self, x: float) -> Floats:
        """Each P(Y = k | X = x).

        >>> fit = fit_simple_lda([[1, 3], [5, 7]])
        >>> [round(value, 4) for value in fit.posterior(3)]
        [0.8808, 0.1192]
        """
        return lda_posterior(x, self.means, self.variance, self.priors)


def fit_simple_lda(samples: Sequence[Vector]) -> SimpleLda:
    """Fit LDA to one sample a class. Refuses an empty class and a zero variance.

    >>> fit_simple_lda([[1, 3], [4, 8]]).boundary
    4.0
    """
    priors, means = class_priors(samples), tuple(map(mean, samples))
    variance = pooled_variance(samples, means)
    lines = [linear_discriminant(m, variance, p) for m, p in zip(means, priors, strict=True)]
    return SimpleLda(priors, means, variance, tuple(lines))


def within_scatter(samples: Sequence[Matrix], means: Matrix) -> Rows:
    """ΣₖΣᵢ(xᵢ − μ̂ₖ)(xᵢ − μ̂ₖ)ᵀ. Refuses an empty sample.

    >>> within_scatter([[[0, 0], [2, 2]], [[4, 1], [6, 1]]], [[1, 1], [5, 1]])
    ((4.0, 2.0), (2.0, 2.0))
    """
    common_length(samples, means)
    return gram([subtract(row, m) for sample, m in zip(samples, means, strict=True) for row in sample])


def pooled_covariance(samples: Sequence[Matrix], means: Matrix) -> Rows:
    """Σ̂: the within-class scatter over n − K. Refuses n ≤ K.

    >>> pooled_covariance([[[0, 0], [2, 2]], [[4, 1], [6, 1]]], [[1, 1], [5, 1]])
    ((2.0, 1.0), (1.0, 1.0))
    """
    df = degrees_of_freedom(sum(map(len, samples)), len(samples))
    return tuple([scale(row, 1 / df) for row in within_scatter(samples, means)])


def plane_discriminant(mean: Vector, covariance: Matrix, prior: float) -> Plane:
    """δ(x) = xᵀΣ⁻¹μ − ½μᵀΣ⁻¹μ + log π. Refuses a singular Σ.

    δ₁ − δ₀ is LDA's log-odds, α₀ + αᵀx.

    >>> plane_discriminant([4, 1], [[4, 0], [0, 1]], 0.5).weights
    (1.0, 1.0)
    """
    return plane_from_weights(mean, solve(covariance, mean), prior)


def plane_from_weights(mean: Vector, weights: Vector, prior: float) -> Plane:
    """`plane_discriminant`, once w = Σ⁻¹μ is known. Refuses a zero prior.

    >>> round(plane_from_weights([4, 1], [1, 1], 0.5).intercept, 4)
    -3.1931
    """
    return Plane(_log_prior(prior) - dot(mean, weights) / 2, tuple(map(float, weights)))


def multivariate_lda_posterior(x: Vector, means: Matrix, covariance: Matrix, priors: Vector) -> Floats:
    """Each P(Y = k | X = x), with a covariance matrix common to the classes. Refuses a singular Σ.

    >>> posteriors = multivariate_lda_posterior([1, 5], [[0, 0], [2, 0]], [[1, 0], [0, 1]], [0.25, 0.75])
    >>> [round(value, 4) for value in posteriors]
    [0.25, 0.75]
    """
    common_length(means, priors)
    origin = mean_vector(means)
    pairs = zip(means, priors, strict=True)
    planes = [plane_discriminant(subtract(m, origin), covariance, p) for m, p in pairs]
    return posterior_from_scores([plane(subtract(x, origin)) for plane in planes])


def nearest_mean(x: Vector, means: Matrix, covariance: Matrix) -> int:
    """The class nearest in Mahalanobis distance, which is LDA's with equal priors. Refuses a tie.

    >>> nearest_mean([0, 0], [[3, 0], [0, 2]], [[9, 0], [0, 1]])
    0
    """
    return argmin([squared_mahalanobis(x, m, covariance) for m in means])


class Lda(NamedTuple):
    """LDA with any number of predictors."""

    priors: Floats
    means: Rows
    covariance: Rows
    discriminants: tuple[Plane, ...]

    def posterior(self, x: Vector) -> Floats:
        """Each P(Y = k | X = x).

        >>> fit = fit_lda([[1], [3], [5], [7]], [0, 0, 1, 1])
        >>> [round(value, 4) for value in fit.posterior([3])]
        [0.8808, 0.1192]
        """
        return multivariate_lda_posterior(x, self.means, self.covariance, self.priors)


def fit_lda(rows: Matrix, y: Sequence[int]) -> Lda:
    """Fit LDA. Refuses an empty class and a singular pooled covariance.

    >>> fit_lda([[0, 0], [2, 2], [4, 1], [6, 1]], [0, 0, 1, 1]).means
    ((1.0, 1.0), (5.0, 1.0))
    """
    samples = by_class(rows, y)
    priors, means = class_priors(samples), tuple(map(mean_vector, samples))
    pooled = pooled_covariance(samples, means)
    planes = [plane_discriminant(m, pooled, p) for m, p in zip(means, priors, strict=True)]
    return Lda(priors, means, pooled, tuple(planes))


def fisher_direction(mean_0: Vector, mean_1: Vector, within: Matrix) -> Floats:
    """w = S_W⁻¹(x̄₁ − x̄₀). Refuses a singular S_W.

    >>> fisher_direction([0, 0], [4, 2], [[4, 0], [0, 1]])
    (1.0, 2.0)
    """
    return solve(within, subtract(mean_1, mean_0))


def fisher_cutoff(direction: Vector, mean_0: Vector, mean_1: Vector) -> float:
    """m = ½wᵀ(x̄₀ + x̄₁). Fisher's rule predicts class 1 when wᵀx > m.

    >>> fisher_cutoff([1, 2], [0, 0], [4, 2])
    4.0
    """
    return (dot(direction, mean_0) + dot(direction, mean_1)) / 2


def fisher_ratio(direction: Vector, mean_0: Vector, mean_1: Vector, within: Matrix) -> float:
    """wᵀS_Bw / wᵀS_Ww, with S_B = (x̄₁ − x̄₀)(x̄₁ − x̄₀)ᵀ.

    Refuses a direction with no variation within classes.

    >>> fisher_ratio([1, 2], [0, 0], [4, 2], [[4, 0], [0, 1]])
    8.0
    """
    spread = positive(quadratic_form(within, direction), "the variation within classes", Singular)
    return dot(direction, subtract(mean_1, mean_0)) ** 2 / spread


def quadratic_score(log_determinant: float, squared_distance: float, prior: float) -> float:
    """δ = −½ log|Σ| − ½D² + log π, where D is the Mahalanobis distance from the class mean.

    Refuses a zero prior.

    >>> round(quadratic_score(log_determinant=0, squared_distance=4, prior=0.5), 4)
    -2.6931
    """
    return _log_prior(prior) - float(log_determinant + squared_distance) / 2


def quadratic_discriminant(x: Vector, mean: Vector, covariance: Matrix, prior: float) -> float:
    """QDA's δ(x) for one class. Refuses a singular Σ.

    >>> round(quadratic_discriminant([2, 0], [0, 0], [[1, 0], [0, 1]], 0.5), 4)
    -2.6931
    """
    return quadratic_score(log_determinant(covariance), squared_mahalanobis(x, mean, covariance), prior)


class Qda(NamedTuple):
    """QDA with any number of predictors."""

    priors: Floats
    means: Rows
    covariances: tuple[Rows, ...]
    log_determinants: Floats

    def scores(self, x: Vector) -> Floats:
        """Each class's δ(x).

        >>> fit = fit_qda([[1], [3], [4], [8]], [0, 0, 1, 1])
        >>> [round(value, 4) for value in fit.scores([3])]
        [-1.2897, -2.2954]
        """
        classes = zip(self.means, self.covariances, self.priors, strict=True)
        return tuple([quadratic_discriminant(x, *parameters) for parameters in classes])

    def posterior(self, x: Vector) -> Floats:
        """Each P(Y = k | X = x).

        >>> fit = fit_qda([[1], [3], [4], [8]], [0, 0, 1, 1])
        >>> [round(value, 4) for value in fit.posterior([3])]
        [0.7322, 0.2678]
        """
        return posterior_from_scores(self.scores(x))

    def along(self, point: Vector, direction: Vector) -> tuple["Parabola", ...]:
        """Each class's discriminant at point + t·direction, as a function of t.

        >>> fit = fit_qda([[1], [3], [4], [8]], [0, 0, 1, 1])
        >>> [round(value, 4) for value in fit.along([0], [1])[0]]
        [-0.25, 1.0, -2.0397]
        """
        behind, here, ahead = (self.scores(subtract(point, scale(direction, -t))) for t in (-1, 0, 1))
        heights = zip(behind, here, ahead, strict=True)
        return tuple([Parabola((u + w) / 2 - v, (w - u) / 2, v) for u, v, w in heights])


def fit_qda(rows: Matrix, y: Sequence[int]) -> Qda:
    """Fit QDA. Refuses an empty class, and a class whose covariance is singular.

    >>> fit_qda([[0], [2], [4], [8]], [0, 0, 1, 1]).covariances
    (((2.0,),), ((8.0,),))
    """
    samples = by_class(rows, y)
    means = tuple(map(mean_vector, samples))
    covariances = tuple(map(covariance, samples, means))
    return Qda(class_priors(samples), means, covariances, tuple(map(log_determinant, covariances)))


class Parabola(NamedTuple):
    """The function x ↦ a·x² + b·x + c."""

    a: float
    b: float
    c: float

    def __call__(self, x: float) -> float:
        return float((self.a * x + self.b) * x + self.c)

    def __sub__(self, other: "Parabola") -> "Parabola":
        return Parabola(*subtract(self, other))

    def roots(self) -> Floats:
        """The points where the sign changes, in order.

        >>> Parabola(1, -4, 3).roots()
        (1.0, 3.0)
        """
        a, b, c = map(float, self)
        if a == 0:
            return (Line(c, b).reaches(0),) if b else ()
        discriminant = b * b - 4 * a * c
        if discriminant <= 0:
            return ()
        # This form never subtracts nearly equal numbers.
        q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
        return tuple(sorted((q / a, c / q)))

    def positive_region(self) -> tuple[Interval, ...]:
        """The intervals, in order, on which the function is positive, up to single points.

        Refuses a function that is zero everywhere.

        >>> Parabola(1, -4, 3).positive_region()
        ((-inf, 1.0), (3.0, inf))
        """
        if not any(self):
            raise Tie("the function is zero everywhere")
        ends = (-math.inf, *self.roots(), math.inf)
        starts_positive = (self.a or -self.b or self.c) > 0
        return tuple(pairwise(ends))[0 if starts_positive else 1 :: 2]


def parabola_discriminant(mean: float, variance: float, prior: float) -> Parabola:
    """QDA's δ(x) = −½ log σ² − (x − μ)²/(2σ²) + log π, with one predictor. Refuses a zero variance.

    >>> round(parabola_discriminant(mean=2, variance=1, prior=0.5)(2), 4)
    -0.6931
    """
    line = linear_discriminant(mean, variance, prior)
    return Parabola(-0.5 / float(variance), line.slope, line.intercept - math.log(variance) / 2)


def qda_region(means: Vector, variances: Vector, priors: Vector) -> tuple[Interval, ...]:
    """The intervals on which QDA with one predictor prefers class 1 to class 0.

    Refuses a zero variance, and identical classes.

    >>> qda_region([0, 2], [1, 1], [0.5, 0.5])
    ((1.0, inf),)
    """
    common_length((0, 1), means, variances, priors)
    origin = mean(means)
    first, second = (parabola_discriminant(means[k] - origin, variances[k], priors[k]) for k in (0, 1))
    return tuple([(low + origin, high + origin) for low, high in (second - first).positive_region()])


def _log_prior(prior: float) -> float:
    return math.log(positive(prior, "a prior"))
