"""Support vector machines. Labels are −1 and +1, and f(x) = b + wᵀx is a `linear.Plane`."""

import math
from collections.abc import Sequence
from itertools import product

from .descriptive import at_most, by_class, mean_vector, signs
from .errors import NotSeparable, Tie, common_length, non_negative, positive
from .linear import Floats, Matrix, Plane, Vector, apply, dot, scale, subtract, transpose

_TOLERANCE = 1e-7
_HAND_SIZE = 100  # pairs of points


def classify(decision_value: float) -> int:
    """The sign of f(x). Refuses a point on the boundary.

    >>> classify(-0.3)
    -1
    """
    if decision_value == 0:
        raise Tie("the point lies on the boundary")
    return 1 if decision_value > 0 else -1


def functional_margins(plane: Plane, rows: Matrix, y: Sequence[int]) -> Floats:
    """Each yᵢf(xᵢ). Refuses labels other than −1 and +1.

    >>> functional_margins(Plane(-1, (2,)), [[0], [2]], [-1, 1])
    (1.0, 3.0)
    """
    common_length(rows, y)
    return tuple([label * plane(row) for row, label in zip(rows, signs(y), strict=True)])


def signed_distance(decision_value: float, weights: Vector) -> float:
    """f(x) / ‖w‖. Refuses w = 0.

    >>> signed_distance(10, [3, 4])
    2.0
    """
    return float(decision_value) / positive(math.hypot(*weights), "the length of w")


def margin(weights: Vector) -> float:
    """1 / ‖w‖, the distance from the boundary to f = ±1; the band is twice as wide. Refuses w = 0.

    >>> margin([3, 4])
    0.2
    """
    return signed_distance(1, weights)


def hinge_loss(functional_margin: float) -> float:
    """max(0, 1 − y·f(x)), which is also the point's slack.

    >>> hinge_loss(0.25)
    0.75
    """
    return max(0.0, float(1 - functional_margin))


def objective(weights: Vector, total_hinge_loss: float, cost: float) -> float:
    """½‖w‖² + C·Σhinge. Refuses a negative C.

    >>> objective([3, 4], total_hinge_loss=1.5, cost=2)
    15.5
    """
    return dot(weights, weights) / 2 + non_negative(cost, "C") * float(total_hinge_loss)


def support_vectors(functional_margins: Vector) -> tuple[int, ...]:
    """The rows, from 0, on the margin or on its wrong side.

    >>> support_vectors([1, 2.5, -0.5])
    (0, 2)
    """
    return tuple([i for i, value in enumerate(functional_margins) if value <= 1 + _TOLERANCE])


def bisector(negative: Vector, positive: Vector) -> Plane:
    """The maximal margin between two points: w = 2d / ‖d‖² for their difference d, and f = 0 midway.

    Refuses points that coincide.

    >>> bisector([0, 0], [2, 0])
    Plane(intercept=-1.0, weights=(1.0, 0.0))
    """
    gap = subtract(positive, negative)
    if not any(gap):
        raise NotSeparable("the two points coincide")
    weights = scale(gap, 2 / dot(gap, gap))
    return Plane(1 - dot(weights, positive), weights)


def maximal_margin(rows: Matrix, y: Sequence[int]) -> Plane:
    """The separating hyperplane of widest margin, scaled so that the nearest points have yf(x) = 1.

    Refuses an empty class, and classes that no hyperplane separates.

    >>> maximal_margin([[0, 0], [2, 0], [5, 1]], [-1, 1, 1])
    Plane(intercept=-1.0, weights=(1.0, 0.0))
    """
    negatives, positives = by_class(rows, [(label + 1) // 2 for label in signs(y)])
    centre = mean_vector(rows)
    unit = max(math.dist(row, centre) for row in rows) or 1.0
    # No margin is wider than half the gap between two points, so a bisector that attains it is the answer.
    if len(negatives) * len(positives) <= _HAND_SIZE:
        pair = min(product(negatives, positives), key=lambda pair: math.dist(*pair))
        if math.dist(*pair) > _TOLERANCE * unit:
            plane = bisector(*pair)
            if at_most(1, min(functional_margins(plane, rows, y))):
                return plane

    import numpy as np
    from scipy.optimize import nnls

    # The widest margin bisects the shortest segment between the classes' convex hulls, which is the
    # point nearest the origin among mixtures of differences. Only pairs that matter are brought in.
    low, high = ((np.array(group) - centre) / unit for group in (negatives, positives))
    pairs = [(0, 0)]
    while True:
        differences = np.array([high[i] - low[j] for i, j in pairs]).T
        mixture, _ = nnls(np.vstack([differences, np.ones(len(pairs))]), [0.0] * len(centre) + [1.0])
        gap = differences @ mixture / mixture.sum()
        if math.hypot(*gap) < _TOLERANCE:
            raise NotSeparable("no hyperplane separates the classes")
        worst = int((high @ gap).argmin()), int((low @ gap).argmax())
        if worst in pairs:
            break
        pairs.append(worst)
    top, bottom = float(high[worst[0]] @ gap), float(low[worst[1]] @ gap)
    weights = tuple((2 * gap / ((top - bottom) * unit)).tolist())
    return Plane((top + bottom) / (bottom - top) - dot(weights, centre), weights)


def polynomial_kernel(u: Vector, v: Vector, degree: int, constant: float = 1.0) -> float:
    """(c + uᵀv)ᵈ. The linear kernel is `linear.dot`.

    >>> polynomial_kernel([1, 2], [1, 1], degree=2)
    16.0
    """
    return polynomial_kernel_at(dot(u, v), degree, constant)


def polynomial_kernel_at(inner_product: float, degree: int, constant: float = 1.0) -> float:
    """(c + uᵀv)ᵈ, from uᵀv.

    >>> polynomial_kernel_at(3, degree=2)
    16.0
    """
    return math.pow(constant + inner_product, degree)


def radial_kernel(u: Vector, v: Vector, gamma: float) -> float:
    """exp(−γ‖u − v‖²). Refuses γ ≤ 0.

    >>> round(radial_kernel([0, 0], [1, 1], gamma=0.5), 4)
    0.3679
    """
    offset = subtract(u, v)
    return radial_kernel_at(dot(offset, offset), gamma)


def radial_kernel_at(squared_distance: float, gamma: float) -> float:
    """exp(−γ‖u − v‖²), from ‖u − v‖². Refuses γ ≤ 0.

    >>> round(radial_kernel_at(2, gamma=0.5), 4)
    0.3679
    """
    return math.exp(-positive(gamma, "gamma") * squared_distance)


def decision_value(intercept: float, alphas: Vector, y: Sequence[int], kernel_values: Vector) -> float:
    """f(x) = b + ΣαᵢyᵢK(xᵢ, x), over the support vectors. Refuses a negative α.

    >>> decision_value(-1, alphas=[0.5, 0.5], y=[-1, 1], kernel_values=[0, 6])
    2.0
    """
    return Plane(intercept, _signed(alphas, y))(kernel_values)


def primal_weights(alphas: Vector, y: Sequence[int], rows: Matrix) -> Floats:
    """w = Σαᵢyᵢxᵢ, for the linear kernel. Refuses a negative α.

    >>> primal_weights([0.5, 0.5], [-1, 1], [[0, 0], [2, 0]])
    (1.0, 0.0)
    """
    return apply(transpose(rows), _signed(alphas, y))


def _signed(alphas: Vector, y: Sequence[int]) -> Floats:
    common_length(alphas, y)
    return tuple([non_negative(alpha, "an α") * label for alpha, label in zip(alphas, signs(y), strict=True)])
