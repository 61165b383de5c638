"""Whose sheet do these answers fit? An answer that matches a key weighs as many bits as that key is rare."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from heapq import nlargest
from math import log2
from typing import NamedTuple

from autograder.authoring import Frozen
from autograder.marking.key_index import KeyIndex, Token, key_tokens, lettered_options
from autograder.marking.rarity import Rounded, numeric_keys, rounded
from autograder.marking.verdicts import Mark, Verdict

_FREE_MISSES = 2
_BLANKS_PER_MISS = 8
_MISS_BITS = 2
"""What an answer that misses a sheet's key says against that sheet."""
_ENOUGH_BITS = 18
"""A sheet with this much of its own is its student's, however much else is wrong."""
_LUCKY_BITS = 40
"""In a small class a key is weighed by its digits alone, so chance can give this much."""
_MUCH_FOLLOWED = 0.15
_BITS_IF_ALL_FOLLOWS = 8
"""A short sheet has too few numbers to miss three, so much follow-through needs a right one to vouch for it."""
_LEAD_BITS = 6
"""Another sheet must lead by this much, beyond what the best of so many sheets would by chance."""
_COMMON = 100
"""A key with more holders than this counts for a sheet, but is not used to find one."""
_CANDIDATES = 5
_LETTER = re.compile(r"\W*([A-Z])\W*")


class Outcome(Enum):
    RIGHT = auto()
    EXPLAINED = auto()
    """By an earlier answer or a known mistake."""
    MISSED = auto()


class Evidence(NamedTuple):
    """One answer. `written` are the keys that it would match, and `key` is that of the sheet it was marked on."""

    problem: str
    outcome: Outcome
    key: Token
    written: tuple[Token, ...]
    is_number: bool


class Match(NamedTuple):
    """A sheet that these problems' answers fit better than their own, by so many bits."""

    bits: float
    sheet: int
    problems: frozenset[str]


class Fit(NamedTuple):
    """`bits` weighs the right numbers, and `misses` counts the wrong ones that nothing explains."""

    bits: float
    misses: int
    other: Match | None
    blanks: int = 0
    followed: float = 0

    @property
    def shows_own_numbers(self) -> bool:
        """False if the sheet has no more of them than chance would give."""
        return self.bits >= self._needed

    @property
    def may_be_chance(self) -> bool:
        """Whether a few lucky numbers could be all that vouches for the sheet."""
        return self.misses > _FREE_MISSES and self.bits < _LUCKY_BITS

    @property
    def _needed(self) -> float:
        if not self.misses:
            return 0
        for_misses = _MISS_BITS * (self.misses + self.blanks // _BLANKS_PER_MISS - _FREE_MISSES)
        for_credit = _BITS_IF_ALL_FOLLOWS * self.followed if self.followed >= _MUCH_FOLLOWED else 0
        return min(_ENOUGH_BITS, max(for_misses, for_credit))

    @property
    def is_misfit(self) -> bool:
        return self.other is not None or not self.shows_own_numbers

    def doubts(self, problem: str) -> bool:
        """Whether the problem's follow-through should wait for a person."""
        return not self.shows_own_numbers or (self.other is not None and problem in self.other.problems)


def numbers_of(frozen: Frozen, marks: Mapping[str, Mark]) -> dict[str, Rounded]:
    """Those of each numeric step."""
    found = {}
    for step, kind, key in numeric_keys(frozen):
        if (value := marks[step].value) is None:
            found[step] = Rounded(key)
        else:
            found[step] = Rounded(key, key if kind.numbers(value) == key else rounded(kind, value))
    return found


def evidence(
    problem: str,
    frozen: Frozen,
    texts: Mapping[str, str],
    marks: Mapping[str, Mark],
    numbers: Mapping[str, Rounded] | None = None,
) -> list[Evidence]:
    """What one marked problem says about whose sheet it was worked on. Give `numbers_of` it, if at hand."""
    numbers = numbers or numbers_of(frozen, marks)
    keys = key_tokens(frozen, {step: each.key for step, each in numbers.items()})
    parts, lettered, found = list(frozen["specs"]), lettered_options(frozen), []
    for step in keys:
        if step not in lettered and marks[step].value is not None:
            readings = [numbers[step].written]
            with suppress(ValueError):  # Another sheet may ask for more digits here.
                readings.append((float(texts[step]),))
            written = tuple(Token.of_numbers(parts.index(step), each) for each in dict.fromkeys(readings))
            found.append(Evidence(problem, _outcome(marks[step]), keys[step], written, True))
    for step, options in lettered.items():
        if step in keys and (letter := _LETTER.fullmatch(texts.get(step, "").upper())):
            token = Token.of_letter(frozen["problem"], step, letter[1], len(options))
            outcome = Outcome.RIGHT if token == keys[step] else Outcome.MISSED
            found.append(Evidence(problem, outcome, keys[step], (token,), False))
    return found


def fit(answers: Sequence[Evidence], index: KeyIndex, blanks: int = 0, followed: float = 0) -> Fit:
    """How one student's answers fit the sheet that they were marked on, and the others in the index.

    `followed` is the share of the sheet's points that follow-through earns. Where it earns any, give the number
    of `blanks` too: a crib may fill in only what pays.
    """
    numbers = [each for each in answers if each.is_number]
    bits = sum(index.bits(each.key) for each in numbers if each.outcome is Outcome.RIGHT)
    misses = sum(each.outcome is Outcome.MISSED and index.bits(each.key) > 0 for each in numbers)
    return Fit(bits, misses, best_match(answers, index), blanks, followed)


def best_match(answers: Sequence[Evidence], index: KeyIndex) -> Match | None:
    """The sheet that the wrong answers fit beyond chance, if there is one."""
    bar = _LEAD_BITS + log2(max(index.sheets, 1))
    missed = [token for each in answers if each.outcome is Outcome.MISSED for token in each.written]
    weights = {token: index.bits(token) for token in missed if index.count(token)}
    if sum(weights.get(token, 0) for token in missed) < bar:
        return None
    sums: Counter[int] = Counter()
    for token, bits in weights.items():
        if index.count(token) <= _COMMON:
            sums.update(dict.fromkeys(index.holders(token), bits))
    likeliest = nlargest(_CANDIDATES, sums, key=lambda sheet: (sums[sheet], sheet))
    best = max((_match(answers, index, sheet) for sheet in likeliest), default=None)
    return best if best and best.bits >= bar else None


def _match(answers: Sequence[Evidence], index: KeyIndex, sheet: int) -> Match:
    """Each problem is weighed alone, since a student may have copied only some, or had only one reissued."""
    leads: dict[str, float] = defaultdict(float)
    for problem, bits in _leads(answers, index, sheet):
        leads[problem] += bits
    # Picking out the problems that fit is itself worth about as much as a miss each.
    ahead = {problem: bits - _MISS_BITS for problem, bits in leads.items() if bits > _MISS_BITS}
    return Match(sum(ahead.values()), sheet, frozenset(ahead))


def _leads(answers: Sequence[Evidence], index: KeyIndex, sheet: int) -> Iterator[tuple[str, float]]:
    """What each answer says for the other sheet. One that its own sheet explains says little, however rare."""
    for each in answers:
        if each.outcome is not Outcome.RIGHT:
            there = (index.bits(token) for token in each.written if index.has(sheet, token))
            bits = max(there, default=-_MISS_BITS)
            yield each.problem, bits if each.outcome is Outcome.MISSED else min(bits, _MISS_BITS)
        elif not index.has(sheet, each.key):
            yield each.problem, -index.bits(each.key)


def _outcome(mark: Mark) -> Outcome:
    if mark.verdict is Verdict.CORRECT:
        return Outcome.RIGHT
    is_explained = mark.verdict is not Verdict.INCORRECT or mark.credit > 0 or mark.follows
    return Outcome.EXPLAINED if is_explained else Outcome.MISSED
