"""Summaries of samples and tables. Variances and covariances divide by n − 1."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeVar

from .errors import EmptyClass, OutOfRange, Singular, Tie, TooFew, common_length, non_negative, positive
from .linear import Floats, Matrix, Rows, Vector, dot, gram, scale, subtract, transpose

Item = TypeVar("Item")
Label = TypeVar("Label", bound=Hashable)


def mean(values: Vector) -> float:
    """Σx / n. Refuses an empty sample, and values that are not finite.

    >>> mean([1, 2, 6])
    3.0
    """
    n = len(values)
    if n == 0:
        raise TooFew("an empty sample has no mean")
    if not all(map(math.isfinite, values)):
        raise OutOfRange("a value is missing or infinite")
    rough = math.fsum(values) / n
    # The correction makes the mean of equal values exact, and so their variance exactly zero.
    return rough + math.fsum([*values, *[-rough] * n]) / n


def weighted_mean(values: Vector, weights: Vector) -> float:
    """Σwx / Σw. Refuses a negative weight, and a total of zero.

    >>> weighted_mean([2, 6], [3, 1])
    3.0
    """
    return dot(values, proportions(weights))


def proportion(part: float, whole: float, group: str = "the group") -> float:
    """part / whole. Refuses a negative part and an empty whole.

    >>> proportion(3, 12)
    0.25
    """
    if whole == 0:
        raise EmptyClass(f"{group} is empty")
    return non_negative(part, "a count") / positive(whole, "a total")


def proportions(counts: Vector) -> Floats:
    """Each count or weight as a share of their total. Refuses a negative count, and a total of zero.

    >>> proportions([1, 3])
    (0.25, 0.75)
    """
    total = math.fsum(counts)
    if len(counts) == 0:
        raise TooFew("there is nothing to count")
    return tuple([proportion(count, total) for count in counts])


def deviations(values: Vector, centre: float) -> Floats:
    """Each xᵢ − centre.

    >>> deviations([1, 2, 6], 3)
    (-2.0, -1.0, 3.0)
    """
    return tuple([float(value - centre) for value in values])


def sum_of_squares(values: Vector, centre: float) -> float:
    """Σ(xᵢ − centre)²: Sxx or the TSS, when the centre is the mean.

    >>> sum_of_squares([1, 2, 6], 3)
    14.0
    """
    centred = deviations(values, centre)
    return dot(centred, centred)


def sum_of_products(x: Vector, y: Vector, mean_x: float, mean_y: float) -> float:
    """Sxy = Σ(xᵢ − x̄)(yᵢ − ȳ).

    >>> sum_of_products([1, 2, 3], [1, 2, 6], 2, 3)
    5.0
    """
    return dot(deviations(x, mean_x), deviations(y, mean_y))


def variance(values: Vector, centre: float | None = None) -> float:
    """Σ(xᵢ − centre)² / (n − 1), about the mean by default. Refuses fewer than two values.

    >>> variance([1, 2, 6])
    7.0
    """
    squares = sum_of_squares(values, mean(values) if centre is None else centre)
    return squares / degrees_of_freedom(len(values), 1)


def standard_deviation(values: Vector, centre: float | None = None) -> float:
    """The square root of `variance`. Refuses fewer than two values.

    >>> standard_deviation([1, 3, 5])
    2.0
    """
    return math.sqrt(variance(values, centre))


def z_score(value: float, centre: float, sd: float) -> float:
    """(value − centre) / sd. Refuses a standard deviation that is not positive.

    >>> z_score(13, 10, 2)
    1.5
    """
    return float(value - centre) / positive(sd, "a standard deviation", Singular)


def correlation(sxy: float, sxx: float, syy: float) -> float:
    """r = Sxy / √(Sxx·Syy). Refuses a constant x or y.

    >>> correlation(sxy=3, sxx=4, syy=9)
    0.5
    """
    return float(sxy) / math.sqrt(positive(sxx, "Sxx", Singular) * positive(syy, "Syy", Singular))


def degrees_of_freedom(n: int, parameters: int) -> int:
    """n less the number of estimated parameters. Refuses to leave none.

    >>> degrees_of_freedom(10, 2)
    8
    """
    if n <= parameters:
        raise TooFew(f"at least {parameters + 1} observations are needed, not {n}")
    return int(n - parameters)


def mean_vector(rows: Matrix) -> Floats:
    """The mean of each column. Refuses an empty sample.

    >>> mean_vector([[1, 2], [3, 6]])
    (2.0, 4.0)
    """
    return tuple(map(mean, transpose(rows)))


def scatter(rows: Matrix, centre: Vector) -> Rows:
    """Σ(xᵢ − centre)(xᵢ − centre)ᵀ. Refuses an empty sample.

    >>> scatter([[1, 2], [3, 6]], [2, 4])
    ((2.0, 4.0), (4.0, 8.0))
    """
    return gram([subtract(row, centre) for row in rows])


def covariance(rows: Matrix, centre: Vector | None = None) -> Rows:
    """The scatter matrix over n − 1, about the mean by default. Refuses fewer than two rows.

    >>> covariance([[1, 2], [2, 4], [3, 6]])
    ((1.0, 2.0), (2.0, 4.0))
    """
    df = degrees_of_freedom(len(rows), 1)
    return tuple(
        [scale(row, 1 / df) for row in scatter(rows, mean_vector(rows) if centre is None else centre)]
    )


def by_class(items: Sequence[Item], labels: Sequence[int]) -> tuple[tuple[Item, ...], ...]:
    """The items of class 0, of class 1, and so on. Refuses a skipped number, and a single class.

    >>> by_class(["a", "b", "c"], [1, 0, 1])
    (('b',), ('a', 'c'))
    """
    common_length(items, labels)
    groups: dict[int, list[Item]] = {}
    for item, label in zip(items, labels, strict=True):
        if label < 0 or label % 1 != 0:
            raise OutOfRange(f"classes are numbered 0, 1, 2 and so on, not {label}")
        groups.setdefault(label, []).append(item)
    for label in range(max(len(groups), 2)):
        if label not in groups:
            raise EmptyClass(f"class {label} has no observations")
    return tuple([tuple(groups[label]) for label in range(len(groups))])


def tied(a: float, b: float) -> bool:
    """Whether two values differ only by floating-point error, as 0.1 + 0.2 and 0.3 do.

    >>> tied(0.1 + 0.2, 0.3)
    True
    """
    return math.isclose(a, b, rel_tol=1e-12)


def at_most(a: float, b: float) -> bool:
    """a ≤ b, counting `tied` values as equal.

    >>> at_most(0.1 + 0.2, 0.3)
    True
    """
    return bool(a <= b) or tied(a, b)


def argmax(values: Vector) -> int:
    """The position of the largest value. Refuses a tie.

    >>> argmax([2, 7, 5])
    1
    """
    if len(values) == 0:
        raise TooFew("there is nothing to choose from")
    if any(map(math.isnan, values)):
        raise OutOfRange("a value is missing")
    largest = max(values)
    winners = [i for i, value in enumerate(values) if tied(value, largest)]
    if len(winners) != 1:
        raise Tie(f"positions {winners} tie for the best value")
    return winners[0]


def argmin(values: Vector) -> int:
    """The position of the smallest value. Refuses a tie.

    >>> argmin([2, 7, 5])
    0
    """
    return argmax(scale(values, -1))


def majority(labels: Sequence[Label]) -> Label:
    """The most common label. Refuses a tie.

    >>> majority(["a", "b", "b"])
    'b'
    """
    counts = Counter(labels)
    return list(counts)[argmax(list(counts.values()))]


def binary(labels: Sequence[int]) -> tuple[int, ...]:
    """The labels 0 and 1 as ints. Refuses any other label.

    >>> binary([True, False])
    (1, 0)
    """
    if not set(labels) <= {0, 1}:
        raise OutOfRange("each label must be 0 or 1")
    return tuple(map(int, labels))


def signs(labels: Sequence[int]) -> tuple[int, ...]:
    """The labels −1 and +1 as ints. Refuses any other label.

    >>> signs([1.0, -1.0])
    (1, -1)
    """
    if not set(labels) <= {-1, 1}:
        raise OutOfRange("each label must be −1 or +1")
    return tuple(map(int, labels))
