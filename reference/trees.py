"""Decision trees. A split sends x < threshold to the left, and predictors are numbered from 0."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from .descriptive import argmin, at_most, mean, proportions, sum_of_squares, weighted_mean
from .errors import MismatchedLengths, TooFew, common_length, non_negative, positive
from .linear import Floats, Matrix, Vector, transpose

Impurity = Callable[[Vector], float]


def gini(counts: Vector) -> float:
    """Σp̂ₖ(1 − p̂ₖ), from a node's class counts. Refuses an empty node.

    >>> gini([1, 3])
    0.375
    """
    return math.fsum([p * (1 - p) for p in proportions(counts)])


def entropy(counts: Vector, base: float = math.e) -> float:
    """−Σp̂ₖ log p̂ₖ, in nats unless the base is given. Refuses an empty node.

    >>> round(entropy([2, 2], base=2), 4)
    1.0
    """
    return math.fsum([p * math.log(1 / p, base) for p in proportions(counts) if p])


def misclassification(counts: Vector) -> float:
    """1 − max p̂ₖ. Refuses an empty node.

    >>> misclassification([1, 3])
    0.25
    """
    return 1 - max(proportions(counts))


def weighted_impurity(impurities: Vector, sizes: Vector) -> float:
    """The children's impurities, averaged by their sizes. Refuses a total size of zero.

    >>> weighted_impurity([0.5, 0], sizes=[2, 6])
    0.125
    """
    return weighted_mean(impurities, sizes)


def split_impurity(children: Matrix, impurity: Impurity = gini) -> float:
    """`weighted_impurity`, from each child's class counts. Refuses an empty child.

    >>> split_impurity([[1, 1], [0, 6]])
    0.125
    """
    return weighted_impurity([impurity(counts) for counts in children], [sum(counts) for counts in children])


def split_rss(children: Sequence[Vector]) -> float:
    """The RSS of predicting each child's responses by their mean. Refuses an empty child.

    >>> split_rss([[1, 3], [7, 7]])
    2.0
    """
    return math.fsum([sum_of_squares(child, mean(child)) for child in children])


def thresholds(x: Vector) -> Floats:
    """The midpoints between neighbouring distinct values.

    >>> thresholds([4, 1, 2, 2])
    (1.5, 3.0)
    """
    return tuple([float(low + high) / 2 for low, high in pairwise(sorted(set(x)))])


class Split(NamedTuple):
    """A candidate split, with its weighted impurity or its RSS."""

    predictor: int
    threshold: float
    cost: float


def classification_splits(rows: Matrix, y: Sequence[int], impurity: Impurity = gini) -> tuple[Split, ...]:
    """Every split at a midpoint with its weighted impurity, by predictor and then threshold.

    Refuses an empty sample.

    >>> classification_splits([[1], [1], [3], [3]], [0, 1, 1, 1])
    (Split(predictor=0, threshold=2.0, cost=0.25),)
    """

    def costs(labels: Sequence[float]) -> list[float]:
        left, right = Counter[float](), Counter(labels)
        found = []
        for label in labels[:-1]:
            left[label] += 1
            right[label] -= 1
            found.append(split_impurity([list(left.values()), list(right.values())], impurity))
        return found

    return _splits(rows, y, costs)


def regression_splits(rows: Matrix, y: Vector) -> tuple[Split, ...]:
    """Every split at a midpoint with its RSS, by predictor and then threshold. Refuses an empty sample.

    >>> regression_splits([[1], [1], [3], [3]], [1, 3, 7, 7])
    (Split(predictor=0, threshold=2.0, cost=2.0),)
    """

    def costs(responses: Vector) -> list[float]:
        left, right = _running_rss(responses[:-1]), _running_rss(responses[:0:-1])
        return [a + b for a, b in zip(left, reversed(right), strict=True)]

    return _splits(rows, y, costs)


def best_split(splits: Sequence[Split]) -> Split:
    """The split of least cost. Refuses a tie, and no splits.

    >>> best_split([Split(0, 1.5, cost=4), Split(1, 2.5, cost=3)])
    Split(predictor=1, threshold=2.5, cost=3)
    """
    return splits[argmin([split.cost for split in splits])]


def _splits(rows: Matrix, y: Vector, costs: Callable[[Vector], list[float]]) -> tuple[Split, ...]:
    """`costs` prices a cut after each but the last of the responses, sorted by one predictor."""
    common_length(rows, y)
    found = []
    for predictor, column in enumerate(transpose(rows)):
        x, responses = zip(*sorted(zip(column, y, strict=True)), strict=True)
        at_gaps = [
            cost for cost, (low, high) in zip(costs(responses), pairwise(x), strict=True) if low < high
        ]
        found += [Split(predictor, *pair) for pair in zip(thresholds(x), at_gaps, strict=True)]
    return tuple(found)


def _running_rss(values: Vector) -> list[float]:
    """The RSS of each prefix about its own mean, by Welford's update."""
    centre, total, totals = 0.0, 0.0, []
    for n, value in enumerate(values, 1):
        step = float(value - values[0]) - centre
        centre += step / n
        total += step * step * (n - 1) / n
        totals.append(total)
    return totals


class Branch(NamedTuple):
    """An internal node. A leaf is just its prediction, and nested lists in this order serve too."""

    predictor: int
    threshold: float
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Branch | float | str


def predict(tree: Tree, x: Vector) -> float | str:
    """The leaf in which x falls. Refuses a split on a predictor that x lacks.

    >>> predict(Branch(0, 1.5, "low", "high"), [1.5])
    'high'
    """
    while isinstance(tree, tuple | list):
        predictor, threshold, left, right = tree
        if not 0 <= predictor < len(x):
            raise MismatchedLengths(f"the tree splits on predictor {predictor}, but x has {len(x)} values")
        tree = left if x[predictor] < threshold else right
    return tree


def leaves(tree: Tree) -> tuple[float | str, ...]:
    """The leaves, from left to right.

    >>> leaves(Branch(0, 1.5, "low", "high"))
    ('low', 'high')
    """
    return (*leaves(tree[2]), *leaves(tree[3])) if isinstance(tree, tuple | list) else (tree,)


def cost_complexity(error: float, leaves: int, alpha: float) -> float:
    """R(T) + α|T|. Refuses a negative α.

    >>> cost_complexity(error=10, leaves=3, alpha=2)
    16.0
    """
    return float(error + non_negative(alpha, "alpha") * leaves)


def pruning_alpha(pruned_error: float, error: float, leaves_removed: int) -> float:
    """The α above which the pruned tree has the lower `cost_complexity`.

    Refuses a pruning that removes no leaf.

    >>> pruning_alpha(pruned_error=16, error=10, leaves_removed=2)
    3.0
    """
    return float(pruned_error - error) / positive(leaves_removed, "the number of leaves removed")


def best_size(sizes: Sequence[int], errors: Vector) -> int:
    """The size with the least cross-validated error or cost; a tie goes to the smaller tree.

    Refuses an empty list.

    >>> best_size([2, 3, 4], [0.3, 0.2, 0.2])
    3
    """
    if common_length(sizes, errors) == 0:
        raise TooFew("there are no trees to choose from")
    least = min(errors)
    return int(min(size for size, error in zip(sizes, errors, strict=True) if at_most(error, least)))
