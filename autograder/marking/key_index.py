"""Which sheets have a given key. It is one sorted array, so that thousands of sheets load and search at once."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import chain, starmap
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


class OnSheet(NamedTuple):
    """A variant, and the number of a sheet that has it. Sheets are numbered in order of issue."""

    sheet: int
    frozen: Frozen
    is_repeated: bool = False
    """An earlier sheet of the same holder has it too, so its keys are no more common for this one."""


@dataclass(frozen=True)
class KeyIndex:
    """Each entry is a token's hash, whose last bit is set on a repeated variant, and then a sheet's number."""

    entries: "array[int]" = field(default_factory=lambda: array("Q"))
    newest: int = _ANY_SHEET
    """Later sheets are passed over."""

    @classmethod
    def from_bytes(cls, data: bytes) -> "KeyIndex":
        return cls(array("Q", data))

    def to_bytes(self) -> bytes:
        return self.entries.tobytes()

    def adding(self, variants: Iterable[OnSheet | tuple[int, Frozen]]) -> "KeyIndex":
        """The index with these too."""
        return self.with_entries(entries_of(variants))

    def with_entries(self, entries: Iterable[int]) -> "KeyIndex":
        return KeyIndex(array("Q", sorted(chain(self.entries, entries))))

    def until(self, newest: int) -> "KeyIndex":
        """The index as it was when this sheet was the newest."""
        return KeyIndex(self.entries, newest)

    @cached_property
    def sheets(self) -> int:
        """How many there are. Each has an entry with the hash 0."""
        return len(self._span(0))

    def holders(self, token: Token) -> Iterator[int]:
        places = chain(self._span(token.hash), self._span(token.hash | 1))
        return (self.entries[place] & _ANY_SHEET for place in places)

    def count(self, token: Token) -> int:
        return len(self._span(token.hash))

    def has(self, sheet: int, token: Token) -> bool:
        return any(self._span(hash, sheet, sheet) for hash in (token.hash, token.hash | 1))

    def bits(self, token: Token) -> float:
        """How much it says that an answer matches this key: 10 bits is a chance of 1 in 1,024."""
        return -log2(chance(self.count(token), self.sheets, token.guessed))

    def _span(self, hash: int, first: int = 0, last: int = _ANY_SHEET) -> range:
        start, end = (hash << _SHEET_BITS | sheet for sheet in (first, min(last, self.newest)))
        return range(bisect_left(self.entries, start), bisect_right(self.entries, end))


def entries_of(variants: Iterable[OnSheet | tuple[int, Frozen]]) -> set[int]:
    """What an index holds for these. All of a sheet's variants must come at once."""
    entries: set[int] = set()
    for sheet, frozen, is_repeated in starmap(OnSheet, variants):
        keys = {step: key for step, _, key in numeric_keys(frozen)}
        hashes = 0, *(token.hash for token in key_tokens(frozen, keys).values())
        entries.update([(each | is_repeated) << _SHEET_BITS | sheet for each in hashes])
    return entries


def key_tokens(frozen: Frozen, keys: Mapping[str, Numbers]) -> dict[str, Token]:
    """The keys that can tell this variant from others, by step: its rounded `keys`, and the letters of options."""
    parts = list(frozen["specs"])
    tokens = {
        step: Token.of_numbers(parts.index(step), numbers)
        for step, numbers in (() if frozen.get("pinned") else keys.items())
    }
    for step, options in lettered_options(frozen).items():
        for letter, option in zip(ascii_uppercase, options, strict=False):
            if _is_key(frozen, step, option):
                tokens[step] = Token.of_letter(frozen["problem"], step, letter, len(options))
    return tokens


def _is_key(frozen: Frozen, step: str, option: str) -> bool:
    """A choice's options are names. Those of a step that was turned into one are answers, as they would be typed."""
    if step not in frozen["options"]:
        return bool(option == frozen["key"][step])
    kind = issued_kind(frozen, step)
    return kind.matches(kind.read(option), kind.value(frozen["key"][step]))


def lettered_options(frozen: Frozen) -> dict[str, list[str]]:
    """The options of each step that is answered with one letter."""
    choices = {
        step: own for step, own in frozen["orders"].items() if frozen["specs"][step]["kind"] == "choice"
    }
    return {**choices, **frozen["options"]}


def _hash(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=(64 - _SHEET_BITS) // 8).digest()) & ~1
