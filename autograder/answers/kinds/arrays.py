"""Vectors and matrices."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from autograder.answers import shares
from autograder.answers.arguments import check_unit, distinct_names, finite, listed
from autograder.answers.kind import Question, Unreadable, V
from autograder.answers.numeric import Bounded
from autograder.answers.reading.arithmetic import scalar
from autograder.answers.reading.arrays import MAX_ENTRIES, read_rows, with_row_ends, without_row_names
from autograder.answers.reading.conventions import both_signs
from autograder.answers.reading.entries import headed, in_order, labelled
from autograder.answers.reading.labels import unchain
from autograder.answers.reading.names import lookup
from autograder.answers.reading.text import normalize
from autograder.answers.reading.units import without_units

Entries: TypeAlias = tuple[float, ...]
Table: TypeAlias = tuple[Entries, ...]


@dataclass(frozen=True, kw_only=True)
class _Array(Bounded[V]):
    """With `up_to_scale`, any multiple of the key but zero is right, as for an eigenvector."""

    up_to_scale: bool = False

    @property
    def hint(self) -> str:
        form = "vector" if self.name == "vector" else "matrix, row by row"
        return f"{form}{', any multiple' * self.up_to_scale}; {self.precision}"

    def matches(self, value: V, key: V) -> bool:
        if not self.up_to_scale or self.align(value, key) is None:
            return super().matches(value, key)
        given, right = self.numbers(value), self.numbers(key)
        if given == right or not any(given) or not any(right):
            return given == right
        # The tolerance means little on a tiny scale, where every direction is near every other.
        size = math.hypot(*right)
        scaled = right if sum(map(abs, right)) > 0.95 else tuple(entry / size for entry in right)
        return (
            (super().matches(value, key) and max(self.tolerances(key)) < size / 10)
            or self._has_multiple_near(given, scaled)
            or (sum(map(abs, given)) > 0.95 and self._has_multiple_near(right, given))
        )

    def _has_multiple_near(self, entries: Entries, target: Entries) -> bool:
        low, high = -math.inf, math.inf
        largest, widest = max(map(abs, entries)), max(map(abs, target)) / 10
        for entry, aim in zip(entries, target, strict=True):
            reach = min(self.reach(aim), widest)
            if share := entry / largest:
                ends = (aim - reach) / share, (aim + reach) / share
                low, high = max(low, min(ends)), min(high, max(ends))
            elif abs(aim) > reach:
                return False
        return low <= high

    def right_entries(self, value: V, key: V) -> tuple[bool, ...]:
        """Whether each entry is right, row by row. Empty if the value has another shape than the key."""
        if self.align(value, key) is None:
            return ()
        given, right = self.numbers(value), self.numbers(key)
        if not self.up_to_scale:
            return tuple(map(self.close, given, right))
        scales = [aim / entry for entry, aim in zip(given, right, strict=True) if entry and aim] or [1.0]
        scaled = ([entry * scale for entry in given] for scale in scales)
        return max((tuple(map(self.close, entries, right)) for entries in scaled), key=sum)

    def credit(self, value: V, key: V) -> Fraction:
        if not (right := self.right_entries(value, key)):
            return Fraction(0)
        free = [self.close(0, entry) for entry in self.numbers(key)]
        if self.up_to_scale:  # Any one entry is right on some scale.
            free[next((at for at in range(len(right)) if right[at] and not free[at]), 0)] = True
        return Fraction(0) if all(right) else shares.of_entries(self.numbers(value), right, free)

    def wrong_entries(self, value: V, key: V) -> str:
        right = self.right_entries(value, key)
        if sum(right) <= self.up_to_scale or all(right):
            return ""
        places = [place for place, is_right in zip(self._places_of(key), right, strict=True) if not is_right]
        return (
            f"Entries {shares.in_words(places)} are wrong." if places[1:] else f"Entry {places[0]} is wrong."
        )

    @abstractmethod
    def _places_of(self, value: V) -> list[str]:
        """What each entry is called."""

    def _labelled(self, text: str, names: Sequence[str], question: Callable[[], Question]) -> Entries:
        """The entries in the order asked for, or none if they have no labels."""
        if entries := labelled(text):
            if names and len(entries) != len(names):
                raise Unreadable(f"Give one entry for each of {', '.join(names)}.")
            values = in_order(entries, names, asked := question())
        elif entries := headed(text):
            try:
                values = in_order(entries, names, asked := question())
            except Unreadable:
                return ()  # A heading such as (x, y) only names the answer.
        else:
            return ()
        for unit in self._units(asked):
            values = [without_units(value, unit) for value in values]
        return tuple(unchain(value, scalar, self.close) for value in values)

    def _row(self, entries: Entries, rounded: bool) -> str:
        return ", ".join(self.numeral(entry, rounded) for entry in entries)

    def _can_round(self, value: V) -> bool:
        """Not where rounding would lose the direction of a short vector."""
        if not self.up_to_scale:
            return True
        rounded = [float(self.numeral(entry)) for entry in self.numbers(value)]
        return self.matches(self.with_numbers(value, rounded), value)


@dataclass(frozen=True, kw_only=True)
class Vector(_Array[Entries]):
    """Numbers in order, written as a row or a column, or in any order with their `names`."""

    name = "vector"

    names: Sequence[str] = ()
    unit: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_unit(self.unit)
        if self.names != ():
            object.__setattr__(self, "names", distinct_names(self.names, "names"))
            lookup(self.names)

    def value(self, result: Any) -> Entries:
        entries = tuple(map(finite, listed(result, "numbers")))
        if not 0 < len(entries) <= MAX_ENTRIES:
            raise ValueError(f"A vector has 1 to {MAX_ENTRIES} entries, not {len(entries)}.")
        return entries

    def dump(self, value: Entries) -> list[float]:
        return list(value)

    def read(self, text: str) -> Entries:
        return self._read(text, Question)

    def _read(self, text: str, question: Callable[[], Question]) -> Entries:
        text = without_units(normalize(text), self.unit) if self.unit else normalize(text)
        return self._labelled(text, self.names, question) or unchain(
            text, self._side, self.matches, {"e", "pi", "π"}.__contains__
        )

    def _readings_of(self, spelling: str, question: Callable[[], Question]) -> list[Entries]:
        if labelled(text := normalize(spelling)) or headed(text):
            return [self._read(spelling, question)]
        return super()._readings_of(spelling, question)

    def standing_alone(self, text: str, question: Question) -> Iterator[str]:
        yield from super().standing_alone(text, question)
        if size := both_signs(normalize(text), question):
            yield f"-{size}, {size}"

    def _side(self, text: str) -> Entries:
        rows = read_rows(text, vector=True)
        if len(rows) > 1 and len(rows[0]) > 1:
            raise Unreadable("This has several rows and columns. Give one list of numbers.")
        return tuple(entry for row in rows for entry in row)

    def write(self, value: Entries, *, rounded: bool = True) -> str:
        return f"({self._row(value, rounded and self._can_round(value))})"

    def show(self, value: Entries, *, rounded: bool = True) -> str:
        rounded = rounded and self._can_round(value)
        return "$(" + ", ".join(self.typeset(entry, rounded) for entry in value) + ")$"

    def numbers(self, value: Entries) -> Entries:
        return value

    def with_numbers(self, value: Entries, numbers: Sequence[float]) -> Entries:
        return tuple(numbers)

    def align(self, value: Entries, key: Entries) -> Entries | None:
        return value if len(value) == len(key) else None

    def _places_of(self, value: Entries) -> list[str]:
        numbered = [str(place + 1) for place in range(len(value))]
        return [f"{at} ({name})" for at, name in zip(numbered, self.names, strict=False)] or numbered

    def slip(self, value: Entries, key: Entries, typed: str = "") -> str | None:
        if len(value) != len(key):
            return f"The shape is wrong: there are too {'few' if len(value) < len(key) else 'many'} entries."
        return super().slip(value, key, typed)


@dataclass(frozen=True, kw_only=True)
class Matrix(_Array[Table]):
    """Rows of numbers, or entries in any order with their `names`, which are given as rows too."""

    name = "matrix"

    names: Sequence[Sequence[str]] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        rows = tuple(distinct_names(row, "names") for row in listed(self.names, "rows of names"))
        if len(set(map(len, rows))) > 1:
            raise ValueError(f"The rows of names must be of one length: {self.names!r}.")
        object.__setattr__(self, "names", rows)
        if rows:
            lookup(sum(rows, ()))

    def value(self, result: Any) -> Table:
        rows = tuple(tuple(map(finite, listed(row, "numbers"))) for row in listed(result, "rows"))
        if len(set(map(len, rows))) != 1 or not 0 < len(rows) * len(rows[0]) <= MAX_ENTRIES:
            raise ValueError(f"A matrix has rows of one length, and 1 to {MAX_ENTRIES} entries.")
        return rows

    def dump(self, value: Table) -> list[list[float]]:
        return [list(row) for row in value]

    def read(self, text: str) -> Table:
        return self._readings_of(text, Question)[0]

    def _readings_of(self, spelling: str, question: Callable[[], Question]) -> list[Table]:
        """Entries on one line may be the rows of a matrix of any shape, one after the other."""
        text = without_row_names(normalize(spelling), question)
        entries = self._labelled(text, [name for row in self.names for name in row], question)
        if entries and self.names:
            return [_in_rows(entries, len(self.names[0]))]
        rows = (entries,) if entries else unchain(text, self._side, self.matches)
        if len(rows) > 1 or "[[" in text or "(" in text.partition("(")[2]:
            return [rows]
        return [_in_rows(rows[0], width) for width in range(len(rows[0]), 0, -1) if len(rows[0]) % width == 0]

    def _side(self, text: str) -> Table:
        return tuple(map(tuple, read_rows(with_row_ends(text), vector=False)))

    def write(self, value: Table, *, rounded: bool = True) -> str:
        rounded = rounded and self._can_round(value)
        return "[" + ", ".join(f"[{self._row(row, rounded)}]" for row in value) + "]"

    def show(self, value: Table, *, rounded: bool = True) -> str:
        rounded = rounded and self._can_round(value)
        rows = r" \\ ".join(" & ".join(self.typeset(entry, rounded) for entry in row) for row in value)
        return rf"$\begin{{pmatrix}} {rows} \end{{pmatrix}}$"

    def numbers(self, value: Table) -> Entries:
        return tuple(entry for row in value for entry in row)

    def with_numbers(self, value: Table, numbers: Sequence[float]) -> Table:
        return _in_rows(numbers, len(value[0]))

    def align(self, value: Table, key: Table) -> Table | None:
        return value if (len(value), len(value[0])) == (len(key), len(key[0])) else None

    def slip(self, value: Table, key: Table, typed: str = "") -> str | None:
        if not self.matches(value, key) and self.matches(tuple(zip(*value, strict=True)), key):
            return "Rows and columns are swapped."
        if self.align(value, key) is None:
            given, asked = (f"{len(rows)} by {len(rows[0])}" for rows in (value, key))
            return f"The shape is wrong: this matrix is {given}, and should be {asked}."
        return super().slip(value, key, typed)

    def _places_of(self, value: Table) -> list[str]:
        return [f"(row {i + 1}, column {j + 1})" for i in range(len(value)) for j in range(len(value[0]))]


def _in_rows(numbers: Sequence[float], width: int) -> Table:
    return tuple(tuple(numbers[start : start + width]) for start in range(0, len(numbers), width))
