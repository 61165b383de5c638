"""The plot of a class's scores."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Bar(NamedTuple):
    """`start` is in per cent, and `height` is a share of the highest bar's."""

    start: int
    students: int
    height: float


def histogram(shares: Sequence[float]) -> list[Bar]:
    """Ten bars, the last of which includes full marks, and one more if a bonus takes anyone past that."""
    counts = Counter(10 if share > 1 else min(int(round(10 * share, 9)), 9) for share in shares)
    tenths = range(10 + (10 in counts)) if counts else ()
    return [Bar(10 * tenth, counts[tenth], counts[tenth] / max(counts.values())) for tenth in tenths]
