"""Finds sheets whose wrong answers fit another sheet's numbers. docs/limits.md explains the method.

For each pair, a likelihood ratio weighs "some problems were copied" against chance. If it is honest, a pair
reaches a ratio of T with probability at most 1/T, so the threshold grows with the number of pairs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import exp, log
from typing import NamedTuple

import numpy as np

from autograder.marking import Verdict
from autograder.marking.rarity import Numerals
from autograder.record.items import Item
from autograder.reporting.holders import Column, Tally, guessed
from autograder.reporting.scripts import Script

_FALSE_ALARMS = 0.01
"""The share of honest classes in which anyone may be listed."""
_SLACK = log(20)
"""The bound is loose. In simulation, honest classes stayed below a hundredth of it."""
_FEWEST_VALUES = 3
_COPIES_PROBLEM = 0.3
_COPIES_VALUE = 0.85
_MISREADS = 0.02
"""The chance that honest work amounts to solving another variant, as after misreading the data."""


class Clue(NamedTuple):
    """A wrong answer that is right for the other sheet, or else is its student's wrong answer too."""

    item: Item
    is_right_there: bool
    chance: float


class Match(NamedTuple):
    """`weight` is the log of the likelihood ratio. With versions, `other` stands for all who sat its version."""

    script: Script
    other: Script
    clues: list[Clue]
    weight: float


def search(scripts: Sequence[Script]) -> list[Match]:
    """The best fit of each sheet that has one beyond chance, strongest first. A pair is listed once."""
    found: dict[frozenset[Script], Match] = {}
    for match in sorted(_Search(scripts).matches(), key=lambda match: -match.weight):
        pair = [match.script] if match.other.version else [match.script, match.other]
        found.setdefault(frozenset(pair), match)
    return list(found.values())


def unexplained(script: Script) -> dict[Item, Numerals]:
    """Wrong answers that no earlier answer, named mistake or common slip accounts for, each value once."""
    items: dict[Numerals, Item] = {}
    for item, score in script.scores.items():
        if score.outcome == Verdict.INCORRECT and item in script.written:
            items.setdefault(script.written[item], item)
    return {item: value for value, item in items.items()}


class _Search:
    def __init__(self, scripts: Sequence[Script]) -> None:
        self.scripts = scripts
        self.versions = list({script.version: script for script in scripts if script.version}.values())
        self.column = cache(self._column)
        self.joint = cache(self._joint)
        wrong = {script: unexplained(script) for script in scripts}
        self.wrong = {script: values for script, values in wrong.items() if len(values) >= _FEWEST_VALUES}
        pairs = len(self.wrong) * (len(self.versions or scripts) - 1)
        self.threshold = log(max(pairs, 1) / _FALSE_ALARMS)

    def matches(self) -> Iterator[Match]:
        for script in self.wrong:
            fits = (self._weigh(script, other) for other in self.versions or self._candidates(script))
            if strong := list(filter(self._is_strong, fits)):
                # Of several who hold the same values, the one whose numbers they are tells most.
                yield max(strong, key=lambda fit: (sum(c.is_right_there for c in fit.clues), fit.weight))

    def _is_strong(self, fit: Match) -> bool:
        """One misreading can explain one problem, so a fit in just one gets no slack."""
        slack = _SLACK if len({clue.item.problem for clue in fit.clues}) > 1 else 0
        return len(fit.clues) >= _FEWEST_VALUES and fit.weight >= self.threshold - slack

    def _candidates(self, script: Script) -> list[Script]:
        """Those whose shared values would reach the threshold if nothing spoke against them."""
        sums = np.zeros(len(self.scripts))
        for item, value in self.wrong[script].items():
            column, key = self.column(item), script.keys[item]
            sums[column.others(column.right_for, value, key)] -= log(column.chance_right(value))
            sums[column.others(column.wrong_from, value, key)] -= log(column.chance_wrong(value))
        return [self.scripts[index] for index in np.flatnonzero(sums >= self.threshold - _SLACK).tolist()]

    def _weigh(self, script: Script, other: Script) -> Match:
        clues: dict[str, list[Clue]] = defaultdict(list)
        misses: dict[str, int] = defaultdict(int)
        for item, value in self.wrong[script].items():
            # With the same key, the same mistake gives the same answer.
            if item in other.keys and other.keys[item] != script.keys[item]:
                clue = self._clue(item, value, other)
                clues[item.problem] += [clue] if clue else []
                misses[item.problem] += not clue
        weight = 0.0
        for problem, own in clues.items():
            fit = self._rarity(own, other) + len(own) * log(_COPIES_VALUE)
            fit += misses[problem] * log(1 - _COPIES_VALUE)
            weight += log(1 - _COPIES_PROBLEM + _COPIES_PROBLEM * exp(min(fit, 700)))
        return Match(script, other, [clue for own in clues.values() for clue in own], weight)

    def _clue(self, item: Item, value: Numerals, other: Script) -> Clue | None:
        column, key = self.column(item), other.keys[item]
        if self.versions:
            # A version's key is no random draw. What counts is how readily a student arrives at it.
            chance = max(
                len(column.wrong_from.get(value, ())) / (len(self.scripts) + 100), 3 * guessed(value)
            )
            return Clue(item, True, chance) if value == key else None
        if value not in (key, other.written.get(item)):
            return None
        if value == key or other.scores[item].outcome == Verdict.CORRECT:
            return Clue(item, True, column.chance_right(value))
        return Clue(item, False, column.chance_wrong(value))

    def _rarity(self, clues: list[Clue], other: Script) -> float:
        """Minus the log of the chance of one problem's clues. Its keys go together, so they may say less."""
        rarity = -sum(log(clue.chance) for clue in clues)
        if len(clues) < 2 or self.versions:
            return rarity
        items = tuple(clue.item for clue in clues)
        keys = tuple(other.keys[item] for item in items)
        together = self.joint(items).chance(keys, unseen_pairs=0)
        return min(rarity, -log(together * _MISREADS)) if together else rarity

    def _column(self, item: Item) -> Column:
        return Column(item, self.scripts, {own[item] for own in self.wrong.values() if item in own})

    def _joint(self, items: tuple[Item, ...]) -> Tally:
        sat = (script.keys for script in self.scripts if script.keys.keys() >= set(items))
        return Tally(tuple(keys[item] for item in items) for keys in sat)
