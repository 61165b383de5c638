"""Who in the class has each value, as their key or as a wrong answer."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from autograder.marking import Verdict
from autograder.marking.rarity import Numerals, by_digits, chance, from_numerals
from autograder.record.items import Item
from autograder.reporting.scripts import Script

Holders = dict[Numerals, NDArray[np.int_]]
"""Their places in the class."""

_NOBODY = np.array([], dtype=int)
_UNSEEN_WRONG = 20
"""Added to the count of an item's wrong answers: two alike out of two are not everybody's."""


def guessed(value: Numerals) -> float:
    """The chance of arriving at it without any sheet."""
    return by_digits(from_numerals(value))


class Tally:
    """How often each value occurs."""

    def __init__(self, values: Iterable[Hashable]) -> None:
        self.counts = Counter(values)
        self.total = self.counts.total()
        repeats = Counter(self.counts.values())
        self.once, self.twice = repeats[1], repeats[2]

    def chance(self, value: Hashable, *, unseen_pairs: int = 1) -> float:
        """Its share. A value seen once is rarer than that where few values repeat (Good and Turing)."""
        if (count := self.counts[value]) > 1:
            return count / self.total
        return min(1, 2 * (self.twice + unseen_pairs) / max(self.once, 1)) / self.total


class Column:
    """One item across the class: whose sheet each of the `sought` values is right for, and who wrote it in error."""

    def __init__(self, item: Item, scripts: Sequence[Script], sought: Container[Numerals]) -> None:
        right_for: dict[Numerals, list[int]] = defaultdict(list)
        wrong_from: dict[Numerals, list[int]] = defaultdict(list)
        self.wrong, keys = 0, {}
        for place, script in enumerate(scripts):
            if key := script.keys.get(item):
                keys[place], written = key, script.written.get(item)
                if key in sought:
                    right_for[key].append(place)
                if written and written != key:
                    is_right = script.scores[item].outcome == Verdict.CORRECT
                    self.wrong += not is_right
                    if written in sought:
                        (right_for if is_right else wrong_from)[written].append(place)
        self.right_for: Holders = {value: np.array(own) for value, own in right_for.items()}
        self.wrong_from: Holders = {value: np.array(own) for value, own in wrong_from.items()}
        self.keys = Tally(keys.values())
        self._code = {key: code for code, key in enumerate(self.keys.counts)}
        self._codes = np.full(len(scripts), -1)
        self._codes[list(keys)] = [self._code[key] for key in keys.values()]

    def others(self, holders: Holders, value: Numerals, key: Numerals) -> NDArray[np.int_]:
        """The places in the class of the value's holders, but for those who have this key."""
        found = holders.get(value, _NOBODY)
        return found.compress(self._codes[found] != self._code[key])

    def chance_right(self, value: Numerals) -> float:
        holders = len(self.right_for.get(value, ()))
        seen_once = 0 if holders > 1 else self.keys.chance(value)
        return chance(holders, self.keys.total, max(seen_once, guessed(value)))

    def chance_wrong(self, value: Numerals) -> float:
        """Among wrong answers only, since a student who errs once tends to err again."""
        return max(len(self.wrong_from.get(value, ())) / (self.wrong + _UNSEEN_WRONG), guessed(value))
