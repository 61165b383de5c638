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
    """Σx / n. Refuses an empty sample, and values that are not finite."""
    n = len(values)
    if n == 0:
        raise TooFew("an empty sample has no mean")
    if not all(map(math.isfinite, values)):
        raise OutOfRange("a value is missing or infinite")
    rough = math.fsum(values) / n
    # The correction makes the mean of equal values exact, and so their variance exactly zero.
    return rough + math.fsum([*values, *[-rough] * n]) / n


def weighted_mean(values: Vector, weights: Vector) -> float:
    """Σwx / Σw."""
    return dot(values, proportions(weights))


def proportion(part: float, whole: float, group: str = "the group") -> float:
    """part / whole. Refuses a negative part and an empty whole."""
    if whole == 0:
        raise EmptyClass(f"{group} is empty")
    return non_negative(part, "a count") / positive(whole, "a total")


def proportions(counts: Vector) -> Floats:
    """Each count or weight as a share of their total."""
    total = math.fsum(counts)
    if len(counts) == 0:
        raise TooFew("there is nothing to count")
    return tuple([proportion(count, total) for count in counts])


def deviations(values: Vector, centre: float) -> Floats:
    """Each xᵢ − centre."""
    return tuple([float(value - centre) for value in values])


def sum_of_squares(values: Vector, centre: float) -> float:
    """Σ(xᵢ − centre)²: Sxx or the TSS, when the centre is the mean."""
    centred = deviations(values, centre)
    return dot(centred, centred)


def sum_of_products(x: Vector, y: Vector, mean_x: float, mean_y: float) -> float:
    """Sxy = Σ(xᵢ − x̄)(yᵢ − ȳ)."""
    return dot(deviations(x, mean_x), deviations(y, mean_y))


def variance(values: Vector, centre: float | None = None) -> float:
    """Σ(xᵢ − centre)² / (n − 1), about the mean by default. Refuses fewer than two values."""
    squares = sum_of_squares(values, mean(values) if centre is None else centre)
    return squares / degrees_of_freedom(len(values), 1)


def standard_deviation(values: Vector, centre: float | None = None) -> float:
    """The square root of `variance`."""
    return math.sqrt(variance(values, centre))


def z_score(value: float, centre: float, sd: float) -> float:
    """(value − centre) / sd."""
    return float(value - centre) / positive(sd, "a standard deviation", Singular)


def correlation(sxy: float, sxx: float, syy: float) -> float:
    """r = Sxy / √(Sxx·Syy)."""
    return float(sxy) / math.sqrt(positive(sxx, "Sxx", Singular) * positive(syy, "Syy", Singular))


def degrees_of_freedom(n: int, parameters: int) -> int:
    """n less the number of estimated parameters. Refuses to leave none."""
    if n <= parameters:
        raise TooFew(f"at least {parameters + 1} observations are needed, not {n}")
    return int(n - parameters)


def mean_vector(rows: Matrix) -> Floats:
    """The mean of each column."""
    return tuple(map(mean, transpose(rows)))


def scatter(rows: Matrix, centre: Vector) -> Rows:
    """Σ(xᵢ − centre)(xᵢ − centre)ᵀ."""
    return gram([subtract(row, centre) for row in rows])


def covariance(rows: Matrix, centre: Vector | None = None) -> Rows:
    """The scatter matrix over n − 1, about the mean by default. Refuses fewer than two rows."""
    df = degrees_of_freedom(len(rows), 1)
    return tuple(
        [scale(row, 1 / df) for row in scatter(rows, mean_vector(rows) if centre is None else centre)]
    )


def by_class(items: Sequence[Item], labels: Sequence[int]) -> tuple[tuple[Item, ...], ...]:
    """The items of class 0, of class 1, and so on. Refuses a skipped number, and a single class."""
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
    """Whether two values differ only by floating-point error, as 0.1 + 0.2 and 0.3 do."""
    return math.isclose(a, b, rel_tol=1e-12)


def at_most(a: float, b: float) -> bool:
    """a ≤ b, counting `tied` values as equal."""
    return bool(a <= b) or tied(a, b)


def argmax(values: Vector) -> int:
    """The position of the largest value. Refuses a tie."""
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
    """The position of the smallest value. Refuses a tie."""
    return argmax(scale(values, -1))


def majority(labels: Sequence[Label]) -> Label:
    """The most common label. Refuses a tie."""
    counts = Counter(labels)
    return list(counts)[argmax(list(counts.values()))]


def binary(labels: Sequence[int]) -> tuple[int, ...]:
    """The labels as ints, if each is 0 or 1."""
    if not set(labels) <= {0, 1}:
        raise OutOfRange("each label must be 0 or 1")
    return tuple(map(int, labels))


def signs(labels: Sequence[int]) -> tuple[int, ...]:
    """The labels as ints, if each is −1 or +1."""
    if not set(labels) <= {-1, 1}:
        raise OutOfRange("each label must be −1 or +1")
    return tuple(map(int, labels))
