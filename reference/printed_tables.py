"""Extracts from the tables at the back of a textbook, and the values that their reader gets."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .distributions import chi_square_critical, f_critical, normal_quantile, standard_normal_cdf, t_quantile
from .linear import Vector

TAILS = 0.1, 0.05, 0.025, 0.01, 0.005


class Table(NamedTuple):
    """The entries as they are printed. Each row starts with its label."""

    rows: list[list[str]]
    header: list[str]


def normal_table(zs: Vector, block: int = 3) -> Table:
    """Φ to four decimals around each |z|. Rows come in fixed blocks, so that they do not point to z.

    >>> [row[:2] for row in normal_table([-1.04]).rows]
    [['0.9', '0.8159'], ['1.0', '0.8413'], ['1.1', '0.8643']]
    """
    starts = sorted({round(100 * round(abs(z), 2)) // (10 * block) * block for z in zs})
    tenths = [start + row for start in starts for row in range(block)]
    rows = [
        [f"{tenth / 10:.1f}", *[f"{standard_normal_cdf(tenth / 10 + k / 100):.4f}" for k in range(10)]]
        for tenth in tenths
    ]
    return Table(rows, ["z", *[f".0{k}" for k in range(10)]])


def tabled_cdf(z: float) -> float:
    """Φ(z) as a table gives it: z has two decimals, and the area four.

    >>> tabled_cdf(1.234)
    0.8907
    """
    return round(standard_normal_cdf(round(z, 2)), 4)


def tabled_quantile(probability: float) -> float:
    """The z of the normal table's entry that is nearest to the probability. Refuses one outside (0, 1).

    >>> tabled_quantile(0.9)
    1.28
    """
    return round(normal_quantile(probability), 2)


def t_table(dfs: Iterable[int]) -> Table:
    """Student's t by its upper-tail area. Refuses df ≤ 0.

    >>> t_table([10]).rows
    [['10', '1.372', '1.812', '2.228', '2.764', '3.169']]
    """
    return _by_tail(lambda tail, df: -t_quantile(tail, df), dfs)


def chi_square_table(dfs: Iterable[int]) -> Table:
    """χ² by its upper-tail area. Refuses df ≤ 0.

    >>> chi_square_table([1]).rows
    [['1', '2.706', '3.841', '5.024', '6.635', '7.879']]
    """
    return _by_tail(chi_square_critical, dfs)


def f_table(dfs: Iterable[tuple[int, int]]) -> Table:
    """F by its upper-tail area, for pairs of numerator and denominator df. Refuses df ≤ 0.

    >>> f_table([(2, 10)]).rows
    [['(2, 10)', '2.924', '4.103', '5.456', '7.559', '9.427']]
    """
    rows = [[str(pair), *[f"{f_critical(tail, *pair):.3f}" for tail in TAILS]] for pair in dfs]
    return Table(rows, ["df", *map(str, TAILS)])


def p_value_bounds(p_value: float, sides: int = 1) -> str:
    """What a table of critical values says of a p-value that is `sides` times a tail area.

    >>> p_value_bounds(0.03, sides=2), p_value_bounds(0.3), p_value_bounds(0.001)
    ('0.02 < p < 0.05', 'p > 0.1', 'p < 0.005')
    """
    levels = [sides * tail for tail in TAILS]
    low = max([level for level in levels if level < p_value], default=None)
    high = min([level for level in levels if level >= p_value], default=None)
    return f"p < {high}" if low is None else f"p > {low}" if high is None else f"{low} < p < {high}"


def _by_tail(critical: Callable[[float, int], float], dfs: Iterable[int]) -> Table:
    rows = [[str(df), *[f"{critical(tail, df):.3f}" for tail in TAILS]] for df in dfs]
    return Table(rows, ["df", *map(str, TAILS)])
