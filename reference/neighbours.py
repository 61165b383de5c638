"""K nearest neighbours. Rows are numbered from 0."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, get_args

from .descriptive import majority, mean, standard_deviation, z_score
from .errors import OutOfRange, Tie, common_length
from .linear import Floats, Matrix, Rows, Vector, subtract, transpose

Metric = Callable[[Vector, Vector], float]
Ties = Literal["refuse", "first", "all"]

# Subtracting decimal coordinates loses digits, so equal distances can differ by this much.
_TIE_TOLERANCE = 1e-9


def euclidean(u: Vector, v: Vector) -> float:
    """√Σ(uⱼ − vⱼ)².

    >>> euclidean([0, 0], [3, 4])
    5.0
    """
    common_length(u, v)
    return math.dist(u, v)


def manhattan(u: Vector, v: Vector) -> float:
    """Σ|uⱼ − vⱼ|.

    >>> manhattan([0, 0], [3, 4])
    7.0
    """
    return math.fsum(map(abs, subtract(u, v)))


def distances(rows: Matrix, x: Vector, metric: Metric = euclidean) -> Floats:
    """The distance from x to each row.

    >>> distances([[3, 4], [0, 1]], [0, 0])
    (5.0, 1.0)
    """
    return tuple([metric(row, x) for row in rows])


def nearest(distances: Vector, k: int, ties: Ties = "refuse") -> tuple[int, ...]:
    """The rows with the k smallest distances, nearest first.

    A tie for the last place is refused, goes to the "first" rows, or admits "all" the tied rows.
    Refuses k outside 1 to n.

    >>> nearest([5, 1, 3], k=2)
    (1, 2)
    """
    if ties not in get_args(Ties):
        raise OutOfRange(f"ties must be one of {get_args(Ties)}, not {ties!r}")
    inside, edge = _inside_and_edge(distances, k)
    if ties == "refuse" and len(inside) + len(edge) > k:
        raise Tie(f"rows {edge} tie for the last of the {k} places")
    chosen = (*inside, *edge)
    return chosen if ties == "all" else chosen[:k]


def _inside_and_edge(distances: Vector, k: int) -> tuple[list[int], list[int]]:
    """The rows nearer than the kth distance, and those at it."""
    if k not in range(1, len(distances) + 1):
        raise OutOfRange(f"k must be a whole number from 1 to {len(distances)}, not {k}")
    order = sorted(range(len(distances)), key=distances.__getitem__)
    radius = distances[order[k - 1]]
    edge = [
        i for i, distance in enumerate(distances) if math.isclose(distance, radius, rel_tol=_TIE_TOLERANCE)
    ]
    nearest_at_edge = min([distances[i] for i in edge])
    return [i for i in order[:k] if distances[i] < nearest_at_edge], edge


def class_share(y: Sequence[int], neighbours: Sequence[int], label: int = 1) -> float:
    """The share of these rows that are in the class: the estimate of P(Y = label | x).

    Refuses an empty set of rows.

    >>> class_share([0, 1, 1, 1], neighbours=[0, 2])
    0.5
    """
    return mean([float(y[i] == label) for i in neighbours])


class Vote(NamedTuple):
    """The neighbours of one point, and their classes."""

    distances: Floats
    neighbours: tuple[int, ...]
    labels: tuple[int, ...]

    def probability(self, label: int = 1) -> float:
        """The share of the neighbours that are in the class.

        >>> vote([[0], [1], [2], [3], [9]], [0, 1, 1, 1, 0], [0], k=4).probability()
        0.75
        """
        return class_share(self.labels, range(len(self.labels)), label)

    @property
    def prediction(self) -> int:
        """The most common class. Refuses a tied vote.

        >>> vote([[0], [1], [2], [9]], [0, 1, 1, 0], [0], k=3).prediction
        1
        """
        return majority(self.labels)


def vote(
    rows: Matrix, y: Sequence[int], x: Vector, k: int, metric: Metric = euclidean, ties: Ties = "refuse"
) -> Vote:
    """Poll the k rows nearest to x.

    Refuses k outside 1 to n, and a tie for the last place between classes unless `ties` settles it.

    >>> vote([[0], [1], [2], [9]], [0, 1, 1, 0], [0], k=3).prediction
    1
    """
    common_length(rows, y)
    spans = distances(rows, x, metric)
    harmless = ties == "refuse" and len({y[i] for i in _inside_and_edge(spans, k)[1]}) == 1
    chosen = nearest(spans, k, "first" if harmless else ties)
    return Vote(spans, chosen, tuple([int(y[i]) for i in chosen]))


def leave_one_out(
    rows: Matrix, y: Sequence[int], k: int, metric: Metric = euclidean, ties: Ties = "refuse"
) -> tuple[int, ...]:
    """Each row's predicted class, from the other rows alone. Refuses what `vote` does, and a tied vote.

    >>> leave_one_out([[0], [1], [3], [9]], [0, 0, 1, 1], k=1)
    (0, 0, 0, 1)
    """
    return tuple(
        vote([*rows[:i], *rows[i + 1 :]], [*y[:i], *y[i + 1 :]], row, k, metric, ties).prediction
        for i, row in enumerate(rows)
    )


def standardize(x: Vector, means: Vector, sds: Vector) -> Floats:
    """Each coordinate's z-score. Refuses a zero standard deviation.

    >>> standardize([13, 4], means=[10, 5], sds=[2, 1])
    (1.5, -1.0)
    """
    common_length(x, means, sds)
    return tuple(map(z_score, x, means, sds))


def standardize_rows(rows: Matrix) -> Rows:
    """The rows with each column at mean 0 and standard deviation 1 (divisor n − 1).

    Refuses a constant column.

    >>> standardize_rows([[1], [3], [5]])
    ((-1.0,), (0.0,), (1.0,))
    """
    columns = transpose(rows)
    means, sds = tuple(map(mean, columns)), tuple(map(standard_deviation, columns))
    return tuple([standardize(row, means, sds) for row in rows])
