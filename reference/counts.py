"""Inference from counts: proportions and chi-square tests, all without a continuity correction."""

import math
from typing import NamedTuple

from .descriptive import proportion, proportions
from .distributions import chi_square_tail
from .errors import EmptyClass, TooFew, common_length, in_unit_interval, non_negative, positive
from .linear import Floats, Matrix, Rows, Vector, scale
from .probability import margins


def proportion_standard_error(p: float, n: float) -> float:
    """√(p(1 − p) / n). Refuses p outside [0, 1], and n ≤ 0.

    >>> proportion_standard_error(0.5, n=100)
    0.05
    """
    return math.sqrt(in_unit_interval(p, "a proportion") * (1 - p) / positive(n, "the sample size", TooFew))


def pooled_proportion(successes: Vector, sizes: Vector) -> float:
    """Σx / Σn. Refuses more successes than trials, and no trials.

    >>> pooled_proportion([1, 4], [8, 12])
    0.25
    """
    common_length(successes, sizes)
    return in_unit_interval(proportion(sum(successes), sum(sizes)), "a proportion")


def difference_standard_error(ps: Vector, sizes: Vector) -> float:
    """√Σ(pᵢ(1 − pᵢ) / nᵢ). A test takes the pooled proportion for each pᵢ. Refuses p outside [0, 1], and n ≤ 0.

    >>> difference_standard_error([0.5, 0.5], [2, 2])
    0.5
    """
    common_length(ps, sizes)
    pairs = zip(ps, sizes, strict=True)
    parts = [in_unit_interval(p, "a proportion") * (1 - p) / positive(n, "a size", TooFew) for p, n in pairs]
    return math.sqrt(sum(parts))


def expected_counts(counts: Vector, weights: Vector) -> Floats:
    """The counts' total, shared out in proportion to the weights. Refuses a negative weight.

    >>> expected_counts([10, 10], [3, 1])
    (15.0, 5.0)
    """
    common_length(counts, weights)
    return scale(proportions(weights), sum(counts))


def expected_table(counts: Matrix) -> Rows:
    """Row total × column total / n, for each cell. Refuses a negative count, and an empty table.

    >>> expected_table([[1, 3], [3, 1]])
    ((2.0, 2.0), (2.0, 2.0))
    """
    rows, columns = margins(counts)
    return tuple([tuple([proportion(row * column, sum(rows)) for column in columns]) for row in rows])


def contributions(observed: Vector, expected: Vector) -> Floats:
    """Each (O − E)² / E. Refuses a negative count, and an expected count of zero.

    >>> contributions([10, 10], [16, 4])
    (2.25, 9.0)
    """
    common_length(observed, expected)
    return tuple(
        [
            (non_negative(count, "a count") - mean) ** 2 / positive(mean, "an expected count", EmptyClass)
            for count, mean in zip(observed, expected, strict=True)
        ]
    )


def table_statistic(observed: Matrix, expected: Matrix) -> float:
    """Σ(O − E)² / E over all the cells. Refuses a negative count, and an expected count of zero.

    >>> table_statistic([[1, 3], [3, 1]], [[2, 2], [2, 2]])
    2.0
    """
    common_length(observed, expected)
    return math.fsum([term for row in map(contributions, observed, expected) for term in row])


def table_df(counts: Matrix) -> int:
    """(rows − 1)(columns − 1). Refuses a single row or column.

    >>> table_df([[1, 2, 3], [4, 5, 6]])
    2
    """
    if len(counts) < 2 or common_length(*counts) < 2:
        raise TooFew("a table needs at least two rows and two columns")
    return (len(counts) - 1) * (len(counts[0]) - 1)


class ChiSquareTest(NamedTuple):
    """Pearson's test."""

    statistic: float
    df: int
    p_value: float


def independence_test(counts: Matrix) -> ChiSquareTest:
    """Pearson's test of a two-way table. Refuses a single or an empty row or column, and a negative count.

    >>> independence_test([[1, 3], [3, 1]])[:2]
    (2.0, 1)
    """
    df, statistic = table_df(counts), table_statistic(counts, expected_table(counts))
    return ChiSquareTest(statistic, df, chi_square_tail(statistic, df))
