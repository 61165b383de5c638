"""Shares a problem's points among its steps, in amounts that a marker would write."""

from collections.abc import Mapping
from fractions import Fraction

_QUARTER = Fraction(1, 4)
_UNITS = Fraction(1), Fraction(1, 2), _QUARTER
_NEAR = Fraction(15, 100)


def rounded(shares: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """The shares in whole, half or quarter points, with the same sum and none of them 0.

    The largest unit is taken that leaves every share near what it was. Where quarters can't make up the sum, or are
    too few to go round, the shares stay as they are.

    >>> [float(each) for each in rounded(dict.fromkeys("abc", Fraction(10, 3))).values()]
    [3.0, 3.5, 3.5]
    """
    total, found = sum(shares.values(), Fraction(0)), dict(shares)
    if not any(share % _QUARTER for share in shares.values()):
        return found
    for unit in _UNITS:
        if total % unit == 0 and total >= unit * len(shares):
            counts = _apportioned({name: share / unit for name, share in shares.items()})
            found = {name: count * unit for name, count in counts.items()}
            if all(abs(found[name] - share) <= _NEAR * share for name, share in shares.items()):
                break
    return found


def _apportioned(quotas: Mapping[str, Fraction]) -> dict[str, int]:
    """By largest remainders, with at least 1 each. Of equal steps, the later ones get more."""
    counts = {name: max(1, int(quota)) for name, quota in quotas.items()}

    def remainder(name: str) -> Fraction:
        return quotas[name] - counts[name]

    missing = int(sum(quotas.values())) - sum(counts.values())
    for _ in range(missing):
        counts[max(reversed(counts), key=remainder)] += 1
    for _ in range(-missing):
        counts[min((name for name in counts if counts[name] > 1), key=remainder)] -= 1
    return counts
