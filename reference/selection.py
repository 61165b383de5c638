"""Choosing among linear models. A subset is a sorted tuple of predictors' names; () is the null model."""

import math
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

from .descriptive import argmin
from .errors import OutOfRange, Singular, TooFew, common_length, non_negative, positive
from .linear import Vector
from .regression import fit_multiple

Subset = tuple[str, ...]
RssTable = Mapping[Subset, float]


def subset_rss(predictors: Mapping[str, Vector], y: Vector) -> dict[Subset, float]:
    """The RSS of every subset of the named columns, smallest subsets first. Refuses collinear predictors.

    >>> round(subset_rss({"x": [1, 2, 3]}, [1, 2, 6])["x",], 4)
    1.5
    """
    n, names = common_length(y, *predictors.values()), sorted(predictors)
    subsets = [subset for size in range(len(names) + 1) for subset in combinations(names, size)]
    return {s: fit_multiple([[predictors[name][i] for name in s] for i in range(n)], y).rss for s in subsets}


def best_subsets(table: RssTable) -> tuple[Subset, ...]:
    """For each size from 0, the subset with the least RSS. Refuses a tie.

    >>> best_subsets({("a",): 9, ("b",): 7, ("a", "b"): 4})
    ((), ('b',), ('a', 'b'))
    """
    names = _names(table)
    return ((), *[_best(table, combinations(names, size)) for size in range(1, len(names) + 1)])


def forward_step(table: RssTable, current: Collection[str]) -> Subset:
    """The best subset with one predictor more. Refuses a tie.

    >>> forward_step({("a",): 9, ("b",): 7, ("a", "b"): 4}, [])
    ('b',)
    """
    return _best(table, [(*current, name) for name in _names(table) if name not in current])


def backward_step(table: RssTable, current: Collection[str]) -> Subset:
    """The best subset with one predictor fewer. Refuses a tie.

    >>> backward_step({("a",): 9, ("b",): 7, ("a", "b"): 4}, ["a", "b"])
    ('b',)
    """
    return _best(table, [set(current) - {name} for name in current])


def forward_selection(table: RssTable) -> tuple[Subset, ...]:
    """For each size from 0, the subset that forward selection reaches. Refuses a tie, and a missing RSS.

    >>> forward_selection({("a",): 9, ("b",): 7, ("a", "b"): 4})
    ((), ('b',), ('a', 'b'))
    """
    path: list[Subset] = [()]
    for _ in _names(table):
        path.append(forward_step(table, path[-1]))
    return tuple(path)


def backward_selection(table: RssTable) -> tuple[Subset, ...]:
    """For each size from 0, the subset that backward selection reaches. Refuses a tie, and a missing RSS.

    >>> backward_selection({("a",): 9, ("b",): 7, ("a", "b"): 4})
    ((), ('b',), ('a', 'b'))
    """
    path = [_names(table)]
    while len(path[-1]) > 1:
        path.append(backward_step(table, path[-1]))
    return ((), *reversed(path))


def _names(table: RssTable) -> Subset:
    if not any(table):
        raise TooFew("the table has no predictors")
    return tuple(sorted({name for subset in table for name in subset}))


def _best(table: RssTable, candidates: Iterable[Collection[str]]) -> Subset:
    subsets = [tuple(sorted(candidate)) for candidate in candidates]
    for subset in subsets:
        if subset not in table:
            raise OutOfRange(f"the table has no RSS for {subset}")
    return subsets[argmin([table[subset] for subset in subsets])]


def best_subset_count(predictors: int) -> int:
    """2ᵖ, the models that best-subset selection fits, the null model among them.

    >>> best_subset_count(4)
    16
    """
    return 1 << predictors


def stepwise_count(predictors: int) -> int:
    """1 + p(p + 1)/2, the models that forward or backward selection fits.

    >>> stepwise_count(4)
    11
    """
    return 1 + math.comb(predictors + 1, 2)


def cp(rss: float, n: int, predictors: int, noise_variance: float) -> float:
    """Cp = (RSS + 2dσ̂²) / n, on the scale of the test MSE; d leaves out the intercept.

    Refuses a negative variance, and n = 0.

    >>> cp(rss=20, n=10, predictors=2, noise_variance=2.5)
    3.0
    """
    return _penalized_mse(rss, n, 2 * predictors, noise_variance)


def bic_from_rss(rss: float, n: int, predictors: int, noise_variance: float) -> float:
    """(RSS + log(n)·dσ̂²) / n: BIC on the scale of `cp`. Refuses a negative variance, and n = 0.

    >>> round(bic_from_rss(rss=20, n=10, predictors=2, noise_variance=2.5), 4)
    3.1513
    """
    return _penalized_mse(rss, n, _log_size(n) * predictors, noise_variance)


def mallows_cp(rss: float, n: int, predictors: int, noise_variance: float) -> float:
    """RSS/σ̂² − n + 2(d + 1): Mallows's own scale, which ranks models as `cp` does. Refuses a zero variance.

    >>> mallows_cp(rss=20, n=10, predictors=2, noise_variance=2.5)
    4.0
    """
    return float(rss / positive(noise_variance, "the noise variance", Singular) - n + 2 * (predictors + 1))


def relative_log_likelihood(rss: float, n: int) -> float:
    """−(n/2)·log(RSS/n): `gaussian_log_likelihood` without the terms that all models share.

    Refuses a zero RSS.

    >>> round(relative_log_likelihood(rss=20, n=10), 4)
    -3.4657
    """
    return -float(n) / 2 * (math.log(positive(rss, "the RSS", Singular)) - _log_size(n))


def gaussian_log_likelihood(rss: float, n: int) -> float:
    """−(n/2)(log(2π·RSS/n) + 1), the maximum for a linear model. Refuses a zero RSS.

    >>> round(gaussian_log_likelihood(rss=20, n=10), 4)
    -17.6551
    """
    return relative_log_likelihood(rss, n) - float(n) / 2 * (math.log(2 * math.pi) + 1)


def aic(log_likelihood: float, parameters: int) -> float:
    """−2ℓ + 2k. For a linear model R takes k = d + 2, and statsmodels d + 1.

    >>> aic(log_likelihood=-10, parameters=3)
    26.0
    """
    return float(-2 * log_likelihood + 2 * parameters)


def bic(log_likelihood: float, parameters: int, n: int) -> float:
    """−2ℓ + k·log n. Refuses n = 0.

    >>> round(bic(log_likelihood=-10, parameters=3, n=100), 4)
    33.8155
    """
    return float(-2 * log_likelihood + parameters * _log_size(n))


def _penalized_mse(rss: float, n: int, penalty: float, noise_variance: float) -> float:
    return float(rss + penalty * non_negative(noise_variance, "the noise variance")) / positive(
        n, "n", TooFew
    )


def _log_size(n: int) -> float:
    return math.log(positive(n, "n", TooFew))
