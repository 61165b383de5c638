"""K-means and agglomerative clustering, with Euclidean distance. Ties go to the lowest numbers."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple, get_args

from .descriptive import mean_vector, tied
from .errors import OutOfRange, TooFew, common_length, non_negative
from .linear import Floats, Matrix, Rows, Vector, dot, subtract
from .neighbours import distances

Linkage = Literal["single", "complete", "average", "weighted", "centroid", "ward"]
Cluster = tuple[int, ...]


def squared_distance(u: Vector, v: Vector) -> float:
    """Σ(uⱼ − vⱼ)².

    >>> squared_distance([0, 0], [3, 4])
    25.0
    """
    difference = subtract(u, v)
    return dot(difference, difference)


def assign(rows: Matrix, centres: Matrix) -> tuple[int, ...]:
    """The number of each row's nearest centre. Refuses an empty list of centres.

    >>> assign([[1], [5], [9]], centres=[[2], [8]])
    (0, 0, 1)
    """
    if len(centres) == 0:
        raise TooFew("there are no centres")
    return tuple([_first_least([squared_distance(row, centre) for centre in centres]) for row in rows])


def move_centres(rows: Matrix, labels: Sequence[int], centres: Matrix) -> Rows:
    """The mean of each cluster. An empty cluster keeps its centre. Refuses a label that has no centre.

    >>> move_centres([[1], [5], [9]], labels=[0, 0, 1], centres=[[2], [8]])
    ((3.0,), (9.0,))
    """
    groups = _members(rows, labels, len(centres))
    return tuple([mean_vector(group or [centre]) for group, centre in zip(groups, centres, strict=True)])


def within_squares(rows: Matrix, labels: Sequence[int], centres: Matrix) -> Floats:
    """Each cluster's sum of squared distances to its centre. Refuses a label that has no centre.

    >>> within_squares([[1], [5], [9]], labels=[0, 0, 1], centres=[[3], [9]])
    (8.0, 0.0)
    """
    groups = zip(_members(rows, labels, len(centres)), centres, strict=True)
    return tuple([math.fsum(squared_distance(row, centre) for row in group) for group, centre in groups])


def _members(rows: Matrix, labels: Sequence[int], count: int) -> list[list[Vector]]:
    common_length(rows, labels)
    if not all(label in range(count) for label in labels):
        raise OutOfRange(f"a label must be a whole number from 0 to {count - 1}")
    return [[row for row, label in zip(rows, labels, strict=True) if label == k] for k in range(count)]


def distance_matrix(rows: Matrix) -> Rows:
    """The distance between each two rows.

    >>> distance_matrix([[0, 0], [3, 4]])
    ((0.0, 5.0), (5.0, 0.0))
    """
    return tuple([distances(rows, row) for row in rows])


class Merge(NamedTuple):
    """Two clusters of rows, and the distance between them when they were joined."""

    left: Cluster
    right: Cluster
    height: float


def agglomerate(matrix: Matrix, linkage: Linkage) -> tuple[Merge, ...]:
    """Join the two nearest clusters until one is left, from the distances above the matrix's diagonal.

    Two clusters are as far apart as the least, greatest or mean distance between their members, or as their
    means are. Ward's distance is √(2·the rise in the within-cluster sum of squares). Those last two need Euclidean
    distances. Weighted linkage averages the distances to a cluster's two parts, whatever their sizes.
    Refuses another linkage, a negative distance, and fewer than two rows.

    >>> agglomerate(distance_matrix([[0], [1], [5]]), "average")[-1]
    Merge(left=(0, 1), right=(2,), height=4.5)
    """
    if linkage not in get_args(Linkage):
        raise OutOfRange(f"the linkage must be one of {', '.join(get_args(Linkage))}, not {linkage!r}")
    if (n := common_length(matrix, *matrix)) < 2:
        raise TooFew("clustering needs at least two rows")
    # A cluster goes by its lowest row, so the pairs stay in the order that breaks ties.
    clusters: dict[int, Cluster] = {i: (i,) for i in range(n)}
    apart = {(i, j): non_negative(matrix[i][j], "a distance") for i, j in combinations(range(n), 2)}
    merges = []
    while apart:
        i, j = list(apart)[_first_least(list(apart.values()))]
        merge = Merge(clusters[i], clusters.pop(j), apart.pop((i, j)))
        for k in clusters.keys() - {i}:
            to_left, to_right = apart[min(i, k), max(i, k)], apart.pop((min(j, k), max(j, k)))
            apart[min(i, k), max(i, k)] = _to_merged(linkage, merge, to_left, to_right, len(clusters[k]))
        clusters[i] = tuple(sorted(merge.left + merge.right))
        merges.append(merge)
    return tuple(merges)


def _to_merged(linkage: Linkage, merge: Merge, to_left: float, to_right: float, size: int) -> float:
    """Lance and Williams's update: how far a cluster of this size is from the union of two others."""
    a, b, between = len(merge.left), len(merge.right), merge.height
    match linkage:
        case "single":
            return min(to_left, to_right)
        case "complete":
            return max(to_left, to_right)
        case "average":
            return (a * to_left + b * to_right) / (a + b)
        case "weighted":
            return (to_left + to_right) / 2
        case "centroid":
            square = (a * to_left**2 + b * to_right**2 - a * b * between**2 / (a + b)) / (a + b)
        case "ward":
            square = ((a + size) * to_left**2 + (b + size) * to_right**2 - size * between**2) / (a + b + size)
    return math.sqrt(max(square, 0))


def cut(merges: Sequence[Merge], count: int) -> tuple[Cluster, ...]:
    """The clusters when `count` of them are left. Refuses a count outside 1 to n.

    >>> cut(agglomerate(distance_matrix([[0], [9], [1]]), "single"), 2)
    ((0, 2), (1,))
    """
    n = len(merges) + 1
    if not 1 <= count <= n:
        raise OutOfRange(f"the number of clusters must be from 1 to {n}, not {count}")
    clusters: set[Cluster] = {(i,) for i in range(n)}
    for left, right, _ in merges[: n - count]:
        clusters ^= {left, right, tuple(sorted(left + right))}
    return tuple(sorted(clusters))


class Dendrogram(NamedTuple):
    """The rows in the order of the leaves, which stand at 0, 1, …, and each merge's line as its xs and ys."""

    leaves: Cluster
    lines: tuple[tuple[Floats, Floats], ...]


def dendrogram(merges: Sequence[Merge]) -> Dendrogram:
    """A layout of the merges in which no branches cross.

    >>> dendrogram(agglomerate(distance_matrix([[0], [9], [1]]), "single")).leaves
    (0, 2, 1)
    """
    order: dict[int, Cluster] = {i: (i,) for i in range(len(merges) + 1)}
    for left, right, _ in merges:
        order[left[0]] += order[right[0]]
    tops = {row: (float(place), 0.0) for place, row in enumerate(order[0])}
    lines = []
    for left, right, height in merges:
        (x_left, y_left), (x_right, y_right) = tops[left[0]], tops[right[0]]
        lines.append(((x_left, x_left, x_right, x_right), (y_left, height, height, y_right)))
        tops[left[0]] = (x_left + x_right) / 2, height
    return Dendrogram(order[0], tuple(lines))


def _first_least(values: Vector) -> int:
    least = min(values)
    return next(i for i, value in enumerate(values) if tied(value, least))
