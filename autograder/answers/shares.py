"""What a partly right answer earns. An answer that needs no work, such as zeros or everything, earns nothing."""

from collections.abc import Hashable, Sequence, Set
from fractions import Fraction


def right_minus_wrong(value: Set[Hashable], key: Set[Hashable], possible: int) -> Fraction:
    """The share of the right members listed, less the share of the wrong ones."""
    if not key:
        return Fraction(not value)
    wrong = Fraction(len(value - key), max(possible - len(key), 1))
    return max(Fraction(len(value & key), len(key)) - wrong, Fraction(0))


def of_members(value: Set[Hashable], key: Set[Hashable], possible: int) -> Fraction:
    """As `right_minus_wrong`, but a wrong member costs as much as a missing one however many are possible."""
    overlap = Fraction(len(value & key), len(value | key) or 1)
    return min(right_minus_wrong(value, key, possible), overlap)


def of_entries(entries: Sequence[float], right: Sequence[bool], zeros: Sequence[bool]) -> Fraction:
    """The share of right entries. A right zero counts neither way, and one number throughout earns nothing."""
    counted = [is_right for is_right, is_zero in zip(right, zeros, strict=True) if not (is_right and is_zero)]
    return Fraction(sum(counted), len(counted)) if counted and len(set(entries)) > 1 else Fraction(0)


def in_words(items: Sequence[str]) -> str:
    """A list as it stands in a sentence: "A, B and C"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def wrong_members(extra: Sequence[str], missing: int, noun: str) -> str:
    """Names what was listed wrongly, but only counts what is missing."""
    faults = [f"{in_words(extra)} should not be listed."] if extra else []
    if missing:
        faults.append(f"One {noun} is missing." if missing == 1 else f"{missing} {noun}s are missing.")
    return " ".join(faults)
