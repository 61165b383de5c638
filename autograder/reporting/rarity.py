"""Who in the class has each value, as their key or as a wrong answer."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from autograder.marking import Verdict
from autograder.marking.rarity import Numbers, by_digits, chance
from autograder.record.items import Item
from autograder.reporting.scripts import Script, outcome

Holders = dict[Numbers, NDArray[np.int_]]

_NOBODY = np.array([], dtype=int)
_UNSEEN_WRONG = 20
"""Added to the count of an item's wrong answers: two alike out of two are not everybody's."""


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
    """One item across the class: whose sheet each value is right for, and who wrote it in error."""

    def __init__(self, item: Item, scripts: Sequence[Script]) -> None:
        right_for: dict[Numbers, list[int]] = defaultdict(list)
        wrong_from: dict[Numbers, list[int]] = defaultdict(list)
        keys = {}
        for index, script in enumerate(scripts):
            if reading := script.readings.get(item):
                keys[index] = reading.key
                right_for[reading.key].append(index)
                if reading.written not in ((), reading.key):
                    right = outcome(script.marks[item]) == Verdict.CORRECT
                    (right_for if right else wrong_from)[reading.written].append(index)
        self.right_for: Holders = {value: np.array(own) for value, own in right_for.items()}
        self.wrong_from: Holders = {value: np.array(own) for value, own in wrong_from.items()}
        self.keys = Tally(keys.values())
        self.wrong = sum(map(len, wrong_from.values()))
        self._code = {key: code for code, key in enumerate(self.keys.counts)}
        self._codes = np.array([self._code.get(keys.get(index), -1) for index in range(len(scripts))])

    def others(self, holders: Holders, value: Numbers, key: Numbers) -> NDArray[np.int_]:
        """The places in the class of the value's holders, but for those who have this key."""
        found = holders.get(value, _NOBODY)
        return found.compress(self._codes[found] != self._code[key])

    def chance_right(self, value: Numbers) -> float:
        holders = len(self.right_for.get(value, ()))
        seen_once = 0 if holders > 1 else self.keys.chance(value)
        return chance(holders, self.keys.total, max(seen_once, by_digits(value)))

    def chance_wrong(self, value: Numbers) -> float:
        """Among wrong answers only, since a student who errs once tends to err again."""
        return max(len(self.wrong_from.get(value, ())) / (self.wrong + _UNSEEN_WRONG), by_digits(value))
