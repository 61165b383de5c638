"""Which sheets have a given key. It is one sorted array, so that thousands of sheets load and search at once."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain
from math import log2
from string import ascii_uppercase
from typing import NamedTuple

from autograder.authoring import Frozen
from autograder.marking.rarity import Numbers, by_digits, chance, issued_kind, numeric_keys

_SHEET_BITS = 24
_ANY_SHEET = (1 << _SHEET_BITS) - 1


class Token(NamedTuple):
    """A key or an answer in its place on a sheet, as a hash, and the chance of guessing it."""

    hash: int
    guessed: float

    @classmethod
    def of_numbers(cls, part: int, numbers: Numbers) -> "Token":
        """The problem is left out, since the label 2c may stand for another problem's third part elsewhere."""
        return cls(_hash(part, numbers), by_digits(numbers))

    @classmethod
    def of_letter(cls, problem: str, step: str, letter: str, options: int) -> "Token":
        return cls(_hash(problem, step, letter), 1 / options)


@dataclass(frozen=True)
class KeyIndex:
    """Each entry is a token's hash followed by a sheet's number. Sheets are numbered in order of issue."""

    entries: "array[int]" = field(default_factory=lambda: array("Q"))
    newest: int = _ANY_SHEET
    """Later sheets are passed over."""

    def adding(self, variants: Iterable[tuple[int, Frozen]]) -> "KeyIndex":
        """The index with these variants too, each beside its sheet's number."""
        new = set()
        for sheet, frozen in variants:
            new |= {
                each << _SHEET_BITS | sheet for each in (0, *(t.hash for t in key_tokens(frozen).values()))
            }
        return KeyIndex(array("Q", sorted(chain(self.entries, new))))

    def until(self, newest: int) -> "KeyIndex":
        """The index as it was when this sheet was the newest."""
        return KeyIndex(self.entries, newest)

    @property
    def sheets(self) -> int:
        """How many there are. Each has an entry with the hash 0."""
        return len(self._span(0))

    def holders(self, token: Token) -> Iterator[int]:
        return (self.entries[place] & _ANY_SHEET for place in self._span(token.hash))

    def count(self, token: Token) -> int:
        return len(self._span(token.hash))

    def has(self, sheet: int, token: Token) -> bool:
        place = bisect_left(self.entries, entry := token.hash << _SHEET_BITS | sheet)
        return place < len(self.entries) and self.entries[place] == entry

    def bits(self, token: Token) -> float:
        """How much it says that an answer matches this key: 10 bits is a chance of 1 in 1,024."""
        return -log2(chance(self.count(token), self.sheets, token.guessed))

    def _span(self, hash: int) -> range:
        first = hash << _SHEET_BITS
        return range(bisect_left(self.entries, first), bisect_right(self.entries, first | self.newest))


def key_tokens(frozen: Frozen) -> dict[str, Token]:
    """The keys that can tell this variant from others, by step: numbers, and the letters of options."""
    parts = list(frozen["specs"])
    tokens = {
        step: Token.of_numbers(parts.index(step), numbers)
        for step, _, _, numbers in (() if frozen.get("pinned") else numeric_keys(frozen))
    }
    for step, options in lettered_options(frozen).items():
        kind = issued_kind(frozen, step)
        key, value = kind.value(frozen["key"][step]), kind.read if step in frozen["options"] else kind.value
        for letter, option in zip(ascii_uppercase, options, strict=False):
            if kind.matches(value(option), key):
                tokens[step] = Token.of_letter(frozen["problem"], step, letter, len(options))
    return tokens


def lettered_options(frozen: Frozen) -> dict[str, list[str]]:
    """The options of each step that is answered with one letter."""
    choices = {
        step: own for step, own in frozen["orders"].items() if frozen["specs"][step]["kind"] == "choice"
    }
    return {**choices, **frozen["options"]}


def _hash(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=(64 - _SHEET_BITS) // 8).digest())
